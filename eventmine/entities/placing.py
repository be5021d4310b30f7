"""Puts the entities that a tagger found into a document."""

from collections.abc import Iterable
from dataclasses import replace

from eventmine.document import Document, Span


def with_entities(document: Document, found: Iterable[Span]) -> Document:
    """Add them around the entities that a curator has already placed or refused."""
    refused = document.coverage.rejected if document.coverage else ()
    barred = {(span.type, span.fragments) for span in refused if isinstance(span, Span)}
    occupied = {offset for span in document.entities for offset in range(span.start, span.end)}
    new = (
        span
        for span in sorted(found, key=lambda span: span.fragments)
        if (span.type, span.fragments) not in barred and occupied.isdisjoint(range(span.start, span.end))
    )
    named = (replace(span, id=id) for span, id in zip(new, document.fresh_ids("T"), strict=False))
    return document.with_annotations([*document.annotations, *named])
