"""A user's own names, which add to the tables and override them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bs4 import UnicodeDammit

from eventmine.entities.concepts import identifier_fault, look_up, standard_identifier
from eventmine.entities.types import TYPES, standard_type
from eventmine.entities.words import name_key
from eventmine.errors import InputError

_HEADINGS = {
    "text": "text name names synonym synonyms alias aliases mention term word",
    "identifier": "identifier identifiers id curie accession databaseid",
    "standard": "standard standardname preferredname symbol label",
    "type": "type entitytype kind category",
}
_NO_IDENTIFIER = ("-", "none")
_SPREADSHEET_DATE = re.compile(r"\d{1,2}-(?:Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d")
_LARGEST = 20_000_000  # bytes


class OwnName(NamedTuple):
    """`identifiers` is empty for a name that must stay unidentified. One with a `type` is tagged wherever it occurs.

    With `any_species`, a gene gives way to its orthologue in the document's species.
    """

    text: str
    identifiers: tuple[str, ...] = ()
    standard: str = ""
    type: str = ""
    any_species: bool = False


@dataclass(frozen=True)
class NameList:
    """Names are matched without their case, spaces and punctuation, unless the list tells two spellings apart.

    In `first | second`, the second's names win.

    >>> names = NameList((OwnName("my kinase", ("HGNC:391",)),))
    >>> NameList.from_json(names.to_json()).get("My-Kinase").identifiers
    ('HGNC:391',)
    """

    names: tuple[OwnName, ...] = ()

    def __len__(self) -> int:
        return len(self.names)

    def __or__(self, other: "NameList | None") -> "NameList":
        if not other:
            return self
        kept = (name for name in self.names if name_key(name.text) not in other.by_key)
        return NameList((*kept, *other.names))

    @cached_property
    def by_key(self) -> dict[str, OwnName]:
        return {name_key(name.text): name for name in self.names}

    @cached_property
    def _by_text(self) -> dict[str, OwnName]:
        return {name.text: name for name in self.names}

    def get(self, text: str) -> OwnName | None:
        return self._by_text.get(text) or self.by_key.get(name_key(text))

    def to_json(self) -> list[dict[str, Any]]:
        return [name._asdict() | {"identifiers": list(name.identifiers)} for name in self.names]

    @classmethod
    def from_json(cls, rows: Iterable[Mapping]) -> "NameList":
        return cls(tuple(OwnName(**{**row, "identifiers": tuple(row["identifiers"])}) for row in rows))


def read_names(path: str | Path) -> NameList:
    """Read a CSV or TSV file with the columns `name` and `identifier`, and perhaps `standard name` and `type`."""
    try:
        with Path(path).open("rb") as file:
            return parse_names(file.read(_LARGEST + 1), str(path))
    except OSError as error:
        raise InputError(str(path), None, f"the list of names cannot be read: {error.strerror}") from error


def parse_names(content: bytes, label: str) -> NameList:
    """The same for an uploaded file, which errors call `label`."""
    if len(content) > _LARGEST:
        raise InputError(label, None, f"a list of names may have at most {_LARGEST // 10**6} MB")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(label, None, "this is a workbook; save it as CSV")
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""

    names: dict[str, tuple[int, OwnName]] = {}
    for line, cells in _records(text, label):
        try:
            name = _own_name(**cells)
        except ValueError as error:
            raise InputError(label, line, str(error)) from error
        earlier_line, earlier = names.setdefault(name.text, (line, name))
        if earlier != name:
            raise InputError(label, line, f"{name.text!r} has another meaning on line {earlier_line}; keep one")
    if not names:
        raise InputError(label, None, "there are no names in it; each row needs a name and an identifier")
    return NameList(tuple(name for _, name in names.values()))


def _records(text: str, label: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's cells by column. Rows above a heading are a title; with no heading, the columns come in order."""
    for delimiter in "\t,;|":
        rows = _rows(text, delimiter, label)
        for place, (_, heading) in enumerate(rows):
            columns = _columns(heading)
            if {"text", "identifier"} <= columns.keys():
                body = [(line, cells) for line, cells in rows[place + 1 :] if cells != heading]
                return _by_column(body, columns, len(heading), label)

    for delimiter in "\t,;":
        rows = _rows(text, delimiter, label)
        if rows and len(rows[0][1]) > 1 and not identifier_fault(rows[0][1][1]):
            return _by_column(rows, {column: place for place, column in enumerate(_HEADINGS)}, len(_HEADINGS), label)
    raise InputError(label, None, "a list of names needs a row of headings with the columns 'name' and 'identifier'")


def _rows(text: str, delimiter: str, label: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(label, reader.line_num, f"this is not a table: {error}") from error
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _columns(heading: Sequence[str]) -> dict[str, int]:
    """Where several columns could serve, the one with the plainest heading does."""
    keys = [name_key(cell) for cell in heading]
    columns = {}
    for column, words in _HEADINGS.items():
        if word := next((word for word in words.split() if word in keys), None):
            columns[column] = keys.index(word)
    if "text" not in columns and "standard" in columns:
        columns["text"] = columns["standard"]
    return columns


def _by_column(
    rows: list[tuple[int, list[str]]], columns: dict[str, int], width: int, label: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(label, line, "there are more cells than columns; put a name with a comma in quotes")
        yield line, {column: "".join(cells[place : place + 1]) for column, place in columns.items()}


def _own_name(text: str, identifier: str, standard: str = "", type: str = "") -> OwnName:
    if not name_key(text):
        raise ValueError("the name is missing")
    if _SPREADSHEET_DATE.fullmatch(text):
        raise ValueError(f"the name {text!r} looks like a gene symbol that a spreadsheet has turned into a date")
    if not identifier:
        raise ValueError(f"{text!r} has no identifier; write - to leave it unidentified")
    if type and not standard_type(type):
        raise ValueError(f"{type!r} is not a type; choose from {', '.join(TYPES)}")

    listed = [] if identifier.lower() in _NO_IDENTIFIER else re.split(r"\s*[|;,]\s*", identifier)
    for fault in filter(None, map(identifier_fault, listed)):
        raise ValueError(fault)
    identifiers = tuple(map(standard_identifier, listed))
    concept = look_up(identifiers[0]) if identifiers else None
    return OwnName(text, identifiers, standard, standard_type(type) or (concept.type if concept else ""))
