"""Choose a file's reader from the table, and check what it gives. A bad document does not stop the rest of its file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.json_objects import json_objects
from eventmine.formats.files.notices import Notice, Unbuilt, UnknownFormat
from eventmine.formats.serialization import MALFORMED, explain
from eventmine.formats.table import READERS, STANDOFF, TABLE, Reader, function
from eventmine.formats.validity import validate

_MOST_NAMED = 5  # of the things left out of one document


def readers_for(file: File, suffix: str) -> list[Reader]:
    """The readers that may take this file. There are none for plain text."""
    readers = [reader for reader in READERS if suffix in reader.suffixes]
    if len(readers) == 1 and suffix not in STANDOFF and not readers[0].roots:
        return readers
    if any(reader.starts for reader in readers):
        head = file.head()
        readers = [reader for reader in readers if re.match(reader.starts, head)]
    if any(reader.roots for reader in readers):
        from eventmine.formats.files.markup import root_tag

        root = root_tag(file)
        readers = [reader for reader in readers if not reader.roots or root in reader.roots]
        if not readers:
            raise UnknownFormat(file.label, None, f"is XML of a kind that cannot be read: its root is <{root}>")
    return readers


def read_file(file: File, suffix: str, stem: str, readers: list[Reader]) -> Iterator[Document | InputError]:
    """Documents are named within the file's folder by their own ids, or by the file where they have none."""
    folder = stem[: stem.rfind("/") + 1]
    for record in _records(file, suffix, stem.removeprefix(folder), readers):
        for result in _checked(file, record):
            if isinstance(result, Document):
                # Our own files hold a nested document's whole name, and lie at that path.
                is_own_path = f"/{stem}".endswith(f"/{result.name}")
                result = replace(result, name=stem if is_own_path else folder + result.name)
            yield result


def _records(file: File, suffix: str, name: str, readers: list[Reader]) -> Iterator[Document | InputError | Unbuilt]:
    unknown = UnknownFormat(file.label, None, "is not of a kind that can be read")
    for reader in readers:
        try:
            yield from _json_records(file, suffix, name) if reader.keys else function(reader.read)(file, name)
            return
        except UnknownFormat as error:
            unknown = error
        if reader.keys:
            break
    raise unknown


def _json_records(file: File, suffix: str, stem: str) -> Iterator[InputError | Unbuilt]:
    """Each object is read by the format that asks for most of its keys."""
    known = False
    for found in json_objects(file, stem, lines=suffix == ".jsonl"):
        if isinstance(found, InputError):
            yield found
            continue
        readers = [_json_reader(item.data) for item in found]
        if not known and not any(readers):
            raise UnknownFormat(file.label, found[0].line if found else None, _not_known_json())
        known = True
        for number, (item, reader) in enumerate(zip(found, readers, strict=True), 1):
            if reader:
                yield Unbuilt(item.line, item.name, partial(function(reader.read), item.name, item.data))
            else:
                yield InputError(file.label, item.line, f"item {number} has no text")


def _json_reader(data: Any) -> Reader | None:
    present = data.keys() if isinstance(data, dict) else set()
    matches = [(len(keys), reader) for reader in READERS for keys in reader.keys if present >= set(keys)]
    return max(matches, key=lambda match: match[0])[1] if matches else None


def _not_known_json() -> str:
    names = [name for name, format in TABLE.items() if format.reader and format.reader.keys]
    return f"holds no document in a JSON format that can be read ({', '.join(names)})"


def _checked(file: File, record: Document | InputError | Unbuilt) -> Iterator[Document | InputError]:
    if isinstance(record, InputError):
        yield record
        return
    line, name, build = record if isinstance(record, Unbuilt) else Unbuilt(None, None, lambda leave_out: record)
    left_out: list[str] = []
    try:
        document = validate(build(left_out.append), file.label, line)
    except InputError as error:
        yield error
    except MALFORMED as error:
        yield InputError(file.label, line, (f"document {name!r}: " if name else "") + explain(error))
    else:
        if left_out:
            more = f"; and {len(left_out) - _MOST_NAMED:,} more" if left_out[_MOST_NAMED:] else ""
            listed = "; ".join(left_out[:_MOST_NAMED]) + more
            yield Notice(file.label, line, f"document {document.name!r}: left out {listed}")
        yield document
