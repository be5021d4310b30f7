"""Reviewed work as training documents. Only what a curator has judged teaches anything."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import func, select

from eventmine.curation.editing.annotation_set import KEPT, AnnotationSet, State, as_filed
from eventmine.curation.editing.identity import Identities
from eventmine.curation.queries.index import current
from eventmine.curation.store.records import BATCH, load_records, stream_records
from eventmine.curation.store.tables import documents, summaries
from eventmine.curation.team.consensus import Status, by_content
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.document import Annotation, Attribute, Coverage, Document, Event, Layer, Link, Span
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
            entities = (as_filed(span) for span in suggested if isinstance(span, Span) and span.layer is Layer.ENTITIES)
            yield record.paper.with_annotations(entities)


def lesson(paper: Document, annotation_set: AnnotationSet, schema: Schema) -> Document:
    """What was kept. Entities that nobody has reviewed are context: they shape the parse and teach nothing."""
    unfit, suggested = annotation_set.dependents(annotation_set.faults(schema)), annotation_set.having(State.SUGGESTED)
    left_out = unfit | annotation_set.dependents(each.id for each in suggested)
    kept = [each for each in annotation_set.having(*KEPT) if each.id not in left_out]
    entities = [each.id for each in suggested if isinstance(each, Span) and each.layer is Layer.ENTITIES]
    found = coverage(paper, annotation_set, {each.id for each in kept}, entities)
    # A sentence with a half-built event is missing something, whatever the curator said of it before.
    gaps = [annotation_set.anchor(id).start for id in unfit]
    complete = tuple(each for each in found.complete if not any(each[0] <= gap < each[1] for gap in gaps))
    annotations = tuple(as_reviewed(each, annotation_set) for each in kept)
    return replace(paper, annotations=annotations, entities_given=True, coverage=replace(found, complete=complete))


def coverage(
    paper: Document, annotation_set: AnnotationSet, present: Collection[str], shown: Collection[str] = ()
) -> Coverage:
    """What the annotation set says beyond the annotations with the ids `present`. Those in `shown` join the context."""
    rejected = []
    if annotation_set.having(State.REJECTED):
        entries = by_content(annotation_set, Identities()(annotation_set.annotations)).values()
        wrong = {each.annotation.id for each in entries if each.state is State.REJECTED}
        rejected = [each for each in annotation_set.having(State.REJECTED) if each.id in wrong and _teaches(each)]
    context = annotation_set.dependencies((*shown, *(each.id for each in rejected))).difference(
        present, (each.id for each in rejected)
    )
    complete = annotation_set.complete(len(paper.text))
    return Coverage(
        complete, tuple(rejected), tuple(each for id, each in annotation_set.annotations.items() if id in context)
    )


def as_reviewed(annotation: Annotation, annotation_set: AnnotationSet) -> Annotation:
    """The annotation for a file. What a curator has kept is no longer a model's guess."""
    if annotation.confidence is not None and annotation_set.entries[annotation.id].state in KEPT:
        annotation = replace(annotation, confidence=None, reasons=())
    return as_filed(annotation)


def _teaches(annotation: Annotation) -> bool:
    return isinstance(annotation, Span | Event | Attribute | Link)
