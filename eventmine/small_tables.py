"""Reads a small table that a user wrote, as CSV or TSV, however a spreadsheet or an editor saved it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from eventmine.errors import InputError
from eventmine.saved_text import decode

_LARGEST = 20_000_000  # bytes
_DELIMITERS = "\t,;|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Row = tuple[int, list[str]]


def table_bytes(path: str | Path) -> bytes:
    """A file's content, but no more than `records` needs in order to refuse it."""
    try:
        with Path(path).open("rb") as file:
            return file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(str(path), None, f"it cannot be read: {error.strerror}") from error


def records(
    content: bytes,
    label: str,
    headings: Mapping[str, str],
    required: Collection[str],
    is_record: Callable[[Sequence[str]], bool] = lambda cells: False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its cells, by the columns that the table has.

    `headings` gives each column the words that may head it, best first, in lower case and with no spaces inside.
    Rows above the headings are a title, and empty rows and those that start with # are passed over. A table with no
    headings is read in the order of `headings` if `is_record` accepts its first row. Errors call the file `label`.

    >>> list(records(b"Gene name;Id\\r\\np53;7157\\r\\n", "a.csv", {"name": "name genename", "id": "id"}, ["name"]))
    [(2, {'name': 'p53', 'id': '7157'})]
    """
    text = _text(content, label)
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter, label)
        for place, (_, heading) in enumerate(rows):
            columns = _columns(heading, headings)
            if columns.keys() >= set(required):
                body = [(line, cells) for line, cells in rows[place + 1 :] if cells != heading]
                return _by_column(body, columns, len(heading), label)

    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter, label)
        if rows and is_record(rows[0][1]):
            return _by_column(rows, {column: place for place, column in enumerate(headings)}, len(headings), label)
    wanted = " and ".join(repr(headings[column].split()[0]) for column in required)
    raise InputError(label, None, f"the table needs a row of headings that has {wanted}")


def _text(content: bytes, label: str) -> str:
    if len(content) > _LARGEST:
        raise InputError(label, None, f"the table may have at most {_LARGEST // 10**6} MB")
    if content.startswith(_WORKBOOKS):
        raise InputError(label, None, "this is a workbook; save it as CSV")
    try:
        return decode(content)
    except UnicodeError as error:
        raise InputError(label, None, "its encoding is unknown; save it as CSV in UTF-8") from error


def _rows(text: str, delimiter: str, label: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(label, reader.line_num, f"this is not a table: {error}") from error
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _columns(heading: Sequence[str], headings: Mapping[str, str]) -> dict[str, int]:
    keys = [re.sub(r"[\W_]", "", cell.lower()) for cell in heading]
    columns = {}
    for column, words in headings.items():
        if word := next((word for word in words.split() if word in keys), None):
            columns[column] = keys.index(word)
    return columns


def _by_column(
    rows: list[Row], columns: dict[str, int], width: int, label: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(label, line, "there are more cells than columns; put a cell with a comma in quotes")
        yield line, {column: "".join(cells[place : place + 1]) for column, place in columns.items()}
