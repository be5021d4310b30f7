"""Reviewed work as training documents. Only what a curator has judged teaches anything."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import func, select

from eventmine.curation.editing.annotation_set import KEPT, AnnotationSet, State, as_filed
from eventmine.curation.editing.consensus import Status
from eventmine.curation.editing.coverage import coverage
from eventmine.curation.queries.index import current
from eventmine.curation.queries.tallies import ENTITIES, RELATIONS, annotation_kind
from eventmine.curation.store.records import BATCH, load_records, stream_records
from eventmine.curation.store.tables import documents, summaries
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.document import Annotation, Attribute, Document, Layer, Span
from eventmine.schema import Schema

_REVIEWED = (summaries.c.decisions > 0) & ~documents.c.deleted


class Amount(NamedTuple):
    """The documents with any reviewed work, those of them that are finished, and the decisions in them."""

    documents: int
    finished: int
    decisions: int


def reviewed_amount(workspace: Workspace) -> Amount:
    finished = func.count().filter(summaries.c.status == Status.FINISHED.value)
    query = select(func.count(), finished, func.coalesce(func.sum(summaries.c.decisions), 0))
    with current(workspace) as connection:
        return Amount(*connection.execute(query.select_from(summaries.join(documents)).where(_REVIEWED)).one())


def corrections(workspace: Workspace) -> Iterator[Document]:
    """The settled version of each document with reviewed work, by name."""
    with current(workspace) as connection:
        schema = read_schema(connection)
        ids = connection.scalars(select(documents.c.id).join(summaries).where(_REVIEWED).order_by(documents.c.name))
        for record in stream_records(connection, ids.all()):
            yield lesson(record.paper, record.settled.annotation_set, schema)


def unreviewed(workspace: Workspace) -> Iterator[Document]:
    """Some documents without reviewed work, as they came: the text, and the entities if those were given."""
    untouched = (summaries.c.decisions == 0) & ~documents.c.deleted
    query = select(documents.c.id).join(summaries).where(untouched).order_by(documents.c.digest).limit(BATCH)
    with current(workspace) as connection:
        ids = connection.scalars(query).all()
    for id in ids:
        with workspace.reading() as connection:
            records = load_records(connection, documents.c.id == id)
        for record in records:
            suggested = record.suggestions.having(State.SUGGESTED, *KEPT) if record.paper.entities_given else ()
            entities = (as_filed(annotation) for annotation in suggested if _is_entity(annotation))
            yield record.paper.with_annotations(entities)


def lesson(paper: Document, annotation_set: AnnotationSet, schema: Schema) -> Document:
    """What was kept. The entities, their attributes and the relations that nobody has reviewed are context.

    Those entities shape the parse, and none of it teaches anything.
    """
    suggested = annotation_set.having(State.SUGGESTED)
    unfit = annotation_set.dependents(annotation_set.faults(schema))
    left_out = unfit | annotation_set.dependents(annotation.id for annotation in suggested)
    kept = [annotation for annotation in annotation_set.having(*KEPT) if annotation.id not in left_out]

    waiting = [annotation.id for annotation in suggested if _is_context(annotation, annotation_set)]
    found = coverage(paper, annotation_set, {annotation.id for annotation in kept}, waiting)

    # A sentence with a half-built event is missing something, whatever the curator said of it before.
    gaps = [annotation_set.anchor(id).start for id in unfit]
    complete = tuple((start, end) for start, end in found.complete if not any(start <= gap < end for gap in gaps))

    annotations = tuple(as_reviewed(annotation, annotation_set) for annotation in kept)
    return replace(paper, annotations=annotations, entities_given=True, coverage=replace(found, complete=complete))


def as_reviewed(annotation: Annotation, annotation_set: AnnotationSet) -> Annotation:
    """The annotation for a file. What a curator has kept is no longer a model's guess."""
    if annotation.confidence is not None and annotation_set.entries[annotation.id].state in KEPT:
        annotation = replace(annotation, confidence=None, reasons=())
    return as_filed(annotation)


def _is_context(suggestion: Annotation, annotation_set: AnnotationSet) -> bool:
    if isinstance(suggestion, Attribute):
        return _is_entity(annotation_set.annotations[suggestion.target])
    return annotation_kind(suggestion) in (ENTITIES, RELATIONS)


def _is_entity(annotation: Annotation) -> bool:
    return isinstance(annotation, Span) and annotation.layer is Layer.ENTITIES
