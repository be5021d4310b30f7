"""A document as the drawing code takes it: plain JSON, with offsets in code points."""

import re
from collections.abc import Iterable
from typing import Any

from eventmine.document import (
    ANAPHOR,
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Range,
    Span,
)
from eventmine.phrasing import site_themes

Json = dict[str, Any]

# Only for a document that no model has split. A wrong guess here costs one line break.
_SENTENCE_START = re.compile(r"(?:\n|[.!?] (?=[A-Z]))(?=\S)")


def picture(document: Document, within: Range | None = None, highlight: Iterable[str] = ()) -> Json:
    """What the read-only drawing shows."""
    annotations = [record(annotation, "given") for annotation in document.annotations]
    return {
        "text": document.text,
        "sentences": blocks(document),
        "annotations": annotations,
        "within": within,
        "highlight": list(highlight),
    }


def blocks(document: Document) -> list[Range]:
    """The sentences, stretched so that they cover the whole text."""
    starts = [start for start, _ in document.sentences[1:]]
    if not document.sentences:
        starts = [found.end() for found in _SENTENCE_START.finditer(document.text)]
    return list(zip([0, *starts], [*starts, len(document.text)], strict=True))


def record(annotation: Annotation, status: str) -> Json:
    """`key` is the id, except for Equiv lines, which all have the id `*`."""
    data: Json = {
        "key": annotation.id,
        "id": annotation.id,
        "kind": type(annotation).__name__.lower(),
        "type": annotation.type,
        "status": status,
        "references": annotation.references,
    }
    if annotation.layer is Layer.COREFERENCE:
        data["coreference"] = True
    if annotation.confidence is not None:
        data["confidence"] = round(annotation.confidence, 3)
    match annotation:
        case Span():
            data["fragments"] = sorted(annotation.fragments)
        case Event():
            data |= {"trigger": annotation.trigger, "arguments": annotation.arguments}
            if themes := site_themes(annotation):
                data["siteThemes"] = themes
        case Link():
            # A link outlives the proteins that it lists, and its arrow leaves the anaphor.
            arguments = sorted(annotation.arguments, key=lambda argument: argument.role != ANAPHOR)
            data |= {"arguments": arguments, "references": [target for _, target in arguments]}
            if arguments[0].role == ANAPHOR:
                data["coreference"] = True
        case Equivalence():
            data["key"] = " ".join(("*", *annotation.members))
            data["arguments"] = [(annotation.type, member) for member in annotation.members]
        case Attribute(value=str()):
            data["value"] = annotation.value
        case Normalization():
            data |= {"identifier": annotation.identifier, "name": annotation.name}
        case Note():
            data["text"] = annotation.text
    return data
