"""Keeps stored annotations valid when the schema changes under them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from eventmine.annotations import Annotation, Event
from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, STANDING, AnnotationSet, State
from eventmine.curation.project.fitting import lacking_for
from eventmine.curation.store.codec import load_annotation_set
from eventmine.curation.store.records import stream_records
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.schema import Schema


def stored_sets(connection: Connection, ids: Sequence[int]) -> Iterator[tuple[str, AnnotationSet]]:
    """The suggestions and each review of these documents, with the document's name."""
    for record in stream_records(connection, ids):
        yield record.row.name, record.suggestions
        for review in record.reviews.values():
            yield record.row.name, load_annotation_set(review.sheet)


def standing(annotation_set: AnnotationSet) -> Document:
    return Document("", "", tuple(annotation_set.having(*STANDING)))


def objections(schema: Schema, document: Document, annotation: Annotation) -> list[str]:
    if isinstance(annotation, Event):
        return schema.faults(document, annotation)
    return [f"the schema has no {words}" for words in lacking_for(schema, document, annotation)]


def require_still_valid(connection: Connection, ids: Sequence[int], type: str, old: Schema, new: Schema) -> None:
    """Refuse a schema that forbids anyone's annotation of this type. A model's mere suggestions do not count."""
    for name, annotation_set in stored_sets(connection, ids):
        document = standing(annotation_set)
        for annotation, state, source, _ in annotation_set.entries.values():
            is_work = state in KEPT or (state is State.SUGGESTED and source == IMPORTED)
            if annotation.type != type or not is_work or objections(old, document, annotation):
                continue
            if faults := objections(new, document, annotation):
                raise EventMineError(
                    f"That would make {annotation.id} in {name} invalid: {faults[0]}. "
                    "Correct such annotations first, or retire what should no longer be offered."
                )


def invalid_ids(schema: Schema, document: Document) -> set[str]:
    return {annotation.id for annotation in document.annotations if objections(schema, document, annotation)}


def only(document: Document, ids: set[str]) -> Document:
    """A document of just these annotations, in which what they refer to can still be looked up."""
    chosen = tuple(annotation for annotation in document.annotations if annotation.id in ids)
    return replace(document, annotations=chosen, near_misses=document.annotations)
