"""The objects in a JSON or JSON Lines file that may each be a document."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from eventmine.errors import InputError
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File


class JsonObject(NamedTuple):
    """`name` is for a document that has none of its own."""

    line: int | None
    name: str
    data: Any


def json_objects(file: File, stem: str, lines: bool) -> Iterator[list[JsonObject] | InputError]:
    """The objects of the whole file, or of each line."""
    if not lines:
        yield _objects(stem, None, _parse(file, None, file.text(limits.COLLECTION_BYTES)))
        return
    for number, line in file.lines():
        if line.strip():
            try:
                yield _objects(f"{stem}-{number}", number, [_parse(file, number, line)])
            except InputError as error:
                yield error


def _parse(file: File, line: int | None, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(file.label, line or error.lineno, f"is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(file.label, line, "has JSON nested too deeply, or a number too long, to be read") from None


def _objects(stem: str, line: int | None, data: Any) -> list[JsonObject]:
    items = []
    for value in data if isinstance(data, list) else [data]:
        # A BioC collection, or what PubTator's service returns, wraps its documents.
        wrapped = isinstance(value, dict) and value.get("documents", value.get("PubTator3"))
        items += wrapped if isinstance(wrapped, list) else [value]

    objects = []
    for number, item in enumerate(items, 1):
        name = stem if len(items) == 1 else f"{stem}-{number}"
        objects.append(JsonObject(line, (isinstance(data, list) and _source_name(item)) or name, item))
    return objects


def _source_name(item: Any) -> str | None:
    """In a list, PubAnnotation's documents go by their database and id."""
    if not isinstance(item, dict) or "sourceid" not in item:
        return None
    database = item.get("sourcedb")
    parts = ("PMID" if database == "PubMed" else database, item["sourceid"], item.get("divid"))
    return "-".join(str(part) for part in parts if part is not None)
