"""A document as the rows that store it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet, State
from eventmine.curation.editing.draft import Draft
from eventmine.curation.importing.plan import Arrival
from eventmine.curation.store.codec import dump_annotation_set
from eventmine.curation.store.records import Record
from eventmine.curation.store.tables import contents, documents, now, originals
from eventmine.document import Document, Range

Content = dict[str, Any]  # a row of `contents`


def content_of(document: Document, sentences: Sequence[Range] | None = None) -> Content:
    """All but the suggestions. Sentences and abbreviations are found now, so that browsing needs no parser."""
    from eventmine.syntax.abbreviations import abbreviations
    from eventmine.syntax.parser import segment

    if sentences is None:
        sentences = segment(document).sentence_offsets
    return {
        "text": document.text,
        "entities_given": document.entities_given,
        "sentences": list(sentences) or [(0, len(document.text))],
        "abbreviations": abbreviations(document.text),
    }


def with_suggestions(content: Content, document: Document, source: str) -> Content:
    return content | {"suggestions": dump_annotation_set(AnnotationSet.suggested(document, source))}


def insert(connection: Connection, name: str, arrival: Arrival, content: Content, extracted: bool) -> int:
    document = arrival.document
    opening = " ".join(document.text[slice(*content["sentences"][0])][:200].split())
    row = {"name": name, "origin": document.name, "opening": opening, "deleted": False, **vars(document.citation)}
    row |= _version(arrival, extracted, revision=0)
    id = connection.execute(documents.insert().returning(documents.c.id), row).scalar_one()
    connection.execute(contents.insert(), {"document_id": id, "sections": document.sections, **content})
    if arrival.original:
        connection.execute(originals.insert(), {"document_id": id, "content": arrival.original})
    return id


def update(connection: Connection, record: Record, arrival: Arrival, content: Content, extracted: bool) -> None:
    row = _version(arrival, extracted, record.row.revision + 1)
    connection.execute(documents.update().where(documents.c.id == record.row.id), row)
    connection.execute(contents.update().where(contents.c.document_id == record.row.id), content)


def fill_in(connection: Connection, record: Record, arrival: Arrival) -> bool:
    """Add the citation, sections and file that a stored document lacks. Returns whether it lacked any."""
    id, document = record.row.id, arrival.document
    known = vars(record.paper.citation)
    details = {part: value for part, value in vars(document.citation).items() if value and not known[part]}
    if details:
        connection.execute(documents.update().where(documents.c.id == id), details | {"stale": True})

    lacks_sections = bool(document.sections) and not record.paper.sections
    if lacks_sections:
        connection.execute(contents.update().where(contents.c.document_id == id), {"sections": document.sections})

    stored_file = select(originals.c.document_id).where(originals.c.document_id == id)
    lacks_file = bool(arrival.original) and connection.scalar(stored_file) is None
    if lacks_file:
        connection.execute(originals.insert(), {"document_id": id, "content": arrival.original})
    return bool(details) or lacks_sections or lacks_file


def as_review(document: Document) -> AnnotationSet:
    """Everything accepted and finished; but exported corrections are reviewed only as far as they say."""
    coverage = document.coverage
    unsettled = (*coverage.rejected, *coverage.context) if coverage else ()
    draft = Draft(AnnotationSet.suggested(replace(document, near_misses=unsettled), IMPORTED))
    draft.mark((annotation.id for annotation in draft.annotation_set.having(State.SUGGESTED)), State.ACCEPTED)
    draft.finished = coverage is None or (0, len(document.text)) in coverage.complete
    if coverage:
        draft.mark((annotation.id for annotation in coverage.rejected), State.REJECTED)
        draft.mark((annotation.id for annotation in coverage.context), State.UNUSED)
    if coverage and not draft.finished:
        draft.reviewed = frozenset(
            (start, end)
            for start, end in document.sentences
            if any(first <= start and end <= last for first, last in coverage.complete)
        )
    return draft.annotation_set


def _version(arrival: Arrival, extracted: bool, revision: int) -> dict[str, Any]:
    state = {"digest": arrival.digest, "extracted": extracted, "blind": arrival.blind, "stale": True, "updated": now()}
    return state | {"revision": revision, "baseline": revision}
