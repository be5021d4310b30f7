"""A corpus folder's `manifest.json`: what standoff cannot say about its documents.

That is a paper's sections and citation, a curator's `Coverage`, the alternatives to identifiers, and the layers of a
brat file's annotations where they cannot be inferred.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from eventmine.document import Annotation, Document, Layer, Normalization
from eventmine.errors import InputError
from eventmine.formats.annotations.layers import found_nothing, unexpected_layers
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import Notice, OnError
from eventmine.formats.serialization import (
    MALFORMED,
    Json,
    coverage_from_json,
    coverage_to_json,
    explain,
    json_text,
    paper_from_json,
    paper_to_json,
    string,
)

NAME = "manifest.json"
_FORMAT, _VERSION = "eventmine-corpus", 1


def describe_paper(document: Document) -> Json:
    """The text's checksum shows later whether the sections' offsets still hold."""
    return {**paper_to_json(document), **({"checksum": _checksum(document)} if document.sections else {})}


def describe(document: Document) -> Json:
    """The document's entry, empty if it needs none."""
    entry = describe_paper(document)
    if document.coverage:
        entry["coverage"] = coverage_to_json(document.coverage)
    doubtful = [named for named in document.all(Normalization) if named.alternatives]
    if doubtful:
        entry["alternatives"] = {f"{named.id} {named.identifier}": list(named.alternatives) for named in doubtful}
    return entry


def describe_with_layers(document: Document) -> Json:
    """For a brat file. A layer is keyed by id and type, since brat gives a deleted annotation's id to a new one."""
    entry = describe(document)
    for annotation in unexpected_layers(document.annotations):
        entry.setdefault("layers", {})[f"{annotation.id} {annotation.type}"] = str(annotation.layer)
    if found_nothing(document):
        entry["answered"] = True  # as an empty .a2 would say
    return entry


def restore(document: Document, entry: Mapping[str, Any], on_error: OnError) -> Document:
    try:
        paper = paper_from_json(entry)
        if paper["sections"] and entry.get("checksum") != _checksum(document):
            on_error(Notice(NAME, None, f"left out the sections of {document.name!r}, whose text has changed"))
            del paper["sections"]
        document = replace(
            document,
            annotations=tuple(_restored(annotation, entry) for annotation in document.annotations),
            coverage=coverage_from_json(entry["coverage"]) if "coverage" in entry else None,
            **paper,
        )
        return replace(document, entities_given=True, answers_given=True) if entry.get("answered") else document
    except MALFORMED as error:
        raise InputError(NAME, None, f"the entry for {document.name!r} is damaged ({explain(error)})") from None


def _restored(annotation: Annotation, entry: Mapping[str, Any]) -> Annotation:
    if layer := entry.get("layers", {}).get(f"{annotation.id} {annotation.type}"):
        annotation = replace(annotation, layer=Layer(layer))
    if isinstance(annotation, Normalization):
        alternatives = entry.get("alternatives", {}).get(f"{annotation.id} {annotation.identifier}", ())
        annotation = replace(annotation, alternatives=tuple(map(string, alternatives)))
    return annotation


def _checksum(document: Document) -> int:
    return zlib.crc32(document.text.encode())


def dumps(entries: Mapping[str, Json]) -> str:
    return json_text({"format": _FORMAT, "version": _VERSION, "documents": dict(sorted(entries.items()))})


def load(file: File) -> dict[str, Json]:
    """The entries by document name; none if the file is some other program's manifest."""
    text = file.text(limits.COLLECTION_BYTES)
    if _FORMAT not in text:
        return {}
    try:
        data = json.loads(text)
        if data["version"] > _VERSION:
            raise InputError(file.label, None, "was written by a newer EventMine; upgrade to read it")
        return dict(data["documents"])
    except MALFORMED as error:
        raise InputError(file.label, None, f"is damaged ({explain(error)})") from None
