"""A user's own names, which add to the tables and override them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from marisa_trie import Trie

from eventmine.entities.concepts import identifier_fault, look_up, standard_identifier
from eventmine.entities.types import TYPES, standard_type
from eventmine.entities.words import name_key
from eventmine.errors import InputError
from eventmine.small_tables import records, table_bytes

_HEADINGS = {
    "text": "name names text synonym synonyms alias aliases mention term word genename symbol",
    "identifier": "identifier identifiers id curie accession databaseid",
    "standard": "standardname standard preferredname symbol label",
    "type": "type entitytype kind category",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_NO_IDENTIFIER = ("-", "none")
_SPREADSHEET_DATE = re.compile(r"\d{1,2}-(?:Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d")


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

    @cached_property
    def _keys(self) -> Trie:
        return Trie(filter(None, self.by_key))

    def keys_that_begin(self, text: str) -> list[str]:
        return self._keys.prefixes(text)

    def get(self, text: str) -> OwnName | None:
        return self._by_text.get(text) or self.by_key.get(name_key(text))

    def to_json(self) -> list[dict[str, Any]]:
        return [name._asdict() | {"identifiers": list(name.identifiers)} for name in self.names]

    @classmethod
    def from_json(cls, rows: Iterable[Mapping]) -> "NameList":
        return cls(tuple(OwnName(**{**row, "identifiers": tuple(row["identifiers"])}) for row in rows))


def read_names(path: str | Path) -> NameList:
    """Read a CSV or TSV file with the columns `name` and `identifier`, and perhaps `standard name` and `type`."""
    return parse_names(table_bytes(path), str(path))


def parse_names(content: bytes, label: str) -> NameList:
    """The same for an uploaded file, which errors call `label`."""
    names: dict[str, tuple[int, OwnName]] = {}
    for line, cells in records(content, label, _HEADINGS, ("text", "identifier"), _is_record):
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


def _is_record(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and not identifier_fault(cells[1])


def _own_name(text: str, identifier: str, standard: str = "", type: str = "") -> OwnName:
    if not name_key(text):
        raise ValueError("the name is missing")
    if _CONTROL.search(text + identifier + standard):
        raise ValueError(f"the row of {text!r} has a control character; type it again")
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
