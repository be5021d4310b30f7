"""A corpus folder's `manifest.json`: what standoff cannot say about its documents.

That is a curator's `Coverage`, and the layers of a brat file's annotations where they cannot be inferred.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from eventmine.document import Document, Layer
from eventmine.errors import InputError
from eventmine.formats.annotations.standoff import inferred_layers
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.serialization import MALFORMED, Json, coverage_from_json, coverage_to_json, explain

NAME = "manifest.json"
_FORMAT, _VERSION = "eventmine-corpus", 1


def describe(document: Document) -> Json:
    """The document's entry, empty if it needs none."""
    return {"coverage": coverage_to_json(document.coverage)} if document.coverage else {}


def describe_with_layers(document: Document) -> Json:
    """For a brat file. A layer is keyed by id and type, since brat gives a deleted annotation's id to a new one."""
    pairs = zip(document.annotations, inferred_layers(document.annotations), strict=True)
    layers = {f"{each.id} {each.type}": str(each.layer) for each, inferred in pairs if each.layer is not inferred}
    return {**describe(document), **({"layers": layers} if layers else {})}


def restore(document: Document, entry: Mapping[str, Any]) -> Document:
    try:
        layers = entry.get("layers", {})
        annotations = (
            replace(each, layer=Layer(layers[key])) if (key := f"{each.id} {each.type}") in layers else each
            for each in document.annotations
        )
        coverage = coverage_from_json(entry["coverage"]) if "coverage" in entry else None
        return replace(document, annotations=tuple(annotations), coverage=coverage)
    except MALFORMED as error:
        raise InputError(NAME, None, f"the entry for {document.name!r} is damaged ({explain(error)})") from None


def dumps(entries: Mapping[str, Json]) -> str:
    return json.dumps({"format": _FORMAT, "version": _VERSION, "documents": entries}, ensure_ascii=False) + "\n"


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
