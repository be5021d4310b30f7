"""EventMine's own JSON Lines: a document to a line, with nothing left out."""

import json
from collections.abc import Iterable

from eventmine.document import Document
from eventmine.formats.files.notices import LeaveOut
from eventmine.formats.reports.evidence import States
from eventmine.formats.serialization import Json, document_from_json, document_to_json
from eventmine.formats.validity import validate


def from_json(name: str, data: Json, leave_out: LeaveOut) -> Document:
    document = document_from_json(data)
    if document.near_misses:
        validate(document.with_annotations((*document.annotations, *document.near_misses)))
    return document


def dumps(documents: Iterable[Document], states: States | None) -> bytes:
    return "".join(json.dumps(document_to_json(document)) + "\n" for document in documents).encode()
