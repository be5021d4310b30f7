"""New suggestions from the active model: for one review, for all that is unfinished, or for what nobody has opened."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet, StaleEdit
from eventmine.curation.editing.rules import Edited
from eventmine.curation.editing.suggestions import merged, model_input
from eventmine.curation.own_tables import own_names
from eventmine.curation.project import Project, admit_suggestions, read_project
from eventmine.curation.queries.collection import TO_REVIEW
from eventmine.curation.queries.index import current, reindex
from eventmine.curation.reviews import Outcome, ReviewTransaction
from eventmine.curation.store.codec import dump_annotation_set
from eventmine.curation.store.location import resolve_model
from eventmine.curation.store.openings import UNOPENED
from eventmine.curation.store.records import SHARED, Record, batches, load_record, load_records
from eventmine.curation.store.tables import contents, documents, summaries
from eventmine.curation.team.queue import ORDER
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.progress import Progress, silent

if TYPE_CHECKING:
    from eventmine.extraction.model import Model

_BATCH = 20

# Conditions on `documents`: those whose suggestions are a model's, and those of them that nobody has seen.
_EXTRACTED = documents.c.extracted & ~documents.c.blind & ~documents.c.deleted
TO_RENEW = _EXTRACTED & UNOPENED


class Refreshed(NamedTuple):
    """`complete` is false if the refresh gave way before the end."""

    documents: int
    complete: bool


def load_model(workspace: Workspace, name: str) -> "Model":
    """Load a model once in this process. It gets the workspace's list of names."""
    model = _load(resolve_model(workspace.folder, name))
    names = own_names(workspace.folder)
    return model.with_names(names) if names else model


@lru_cache(maxsize=2)
def _load(source: str) -> "Model":
    from eventmine.extraction.model import load  # here, so that browsing loads no parser

    return load(source)


def refresh(workspace: Workspace, name: str, curator: str, model: str | None = None) -> Outcome:
    """Extract again with the curator's entities and links. Decisions stay, and it is one undo step."""
    model = model or workspace.active_model
    with workspace.reading() as connection:
        project, record = read_project(connection), load_record(connection, name)
        before = ReviewTransaction(connection, record, curator).view.annotation_set
    if record.row.blind:
        raise EventMineError(f"{name} was imported for blind work, so it gets no suggestions.")

    loaded = load_model(workspace, model)
    extracted = loaded(_question(project, loaded, record, before))
    with workspace.writing() as connection:
        review = ReviewTransaction(connection, load_record(connection, name), curator)
        changed = review.view.annotation_set != before
        return replace(_merge(review, admit_suggestions(connection, extracted), model), merged=changed)


def can_refresh(workspace: Workspace) -> bool:
    """Whether `refresh_all` would reach any document."""
    with current(workspace) as connection:
        return bool(connection.scalar(select(documents.c.id).join(summaries).where(TO_REVIEW, _EXTRACTED).limit(1)))


def refresh_all(workspace: Workspace, curator: str, progress: Progress = silent) -> int:
    """Refresh every unfinished document whose suggestions are a model's. Returns how many there were."""
    name, ids = workspace.active_model, _in_queue_order(workspace, TO_REVIEW & _EXTRACTED)
    progress("Loading the model", 0)
    for number, batch in enumerate(batches(ids, _BATCH)):
        progress("Refreshing suggestions", number * _BATCH / len(ids))
        _refresh_batch(workspace, name, curator, batch, _EXTRACTED, lambda record: True)
    return len(ids)


def refresh_unopened(
    workspace: Workspace, name: str, curator: str, gives_way: Callable[[], bool], progress: Progress = silent
) -> Refreshed:
    """Give a model's suggestions to the documents that nobody has opened, first to those that the queue offers first.

    It passes over those that have them, so it goes on where an earlier call gave way.
    """

    def is_behind(record: Record) -> bool:
        return {entry.source for entry in record.suggestions.entries.values()} - {IMPORTED} != {name}

    ids, count = _in_queue_order(workspace, TO_RENEW), 0
    for number, batch in enumerate(batches(ids, _BATCH)):
        progress("Refreshing the unopened documents", number * _BATCH / len(ids))
        if count and gives_way():
            return Refreshed(count, False)
        count += _refresh_batch(workspace, name, curator, batch, TO_RENEW, is_behind)
    return Refreshed(count, True)


def _in_queue_order(workspace: Workspace, which: ColumnElement[bool]) -> Sequence[int]:
    with current(workspace) as connection:
        return connection.scalars(select(documents.c.id).join(summaries).where(which).order_by(*ORDER)).all()


def _refresh_batch(
    workspace: Workspace,
    name: str,
    curator: str,
    ids: Sequence[int],
    which: ColumnElement[bool],
    wanted: Callable[[Record], bool],
) -> int:
    """The model runs outside any transaction, and each document is stored in its own, so that curators keep working.

    `which` must still hold when a document is stored. Returns how many were.
    """
    with workspace.reading() as connection:
        project = read_project(connection)
        records = list(filter(wanted, load_records(connection, documents.c.id.in_(ids) & which)))
    if not records:
        return 0

    model = load_model(workspace, name)
    unfinished = [_unfinished(record) for record in records]
    questions = []
    for record, by_owner in zip(records, unfinished, strict=True):
        questions += [_question(project, model, record, annotation_set) for annotation_set in by_owner.values()]
    results = iter(list(model.pipe(questions)))

    stored = 0
    for record, by_owner in zip(records, unfinished, strict=True):
        same = (documents.c.id == record.row.id) & (documents.c.digest == record.row.digest)
        with workspace.writing() as connection:
            stored += _store(connection, same & which, {owner: next(results) for owner in by_owner}, name, curator)
    return stored


def _unfinished(record: Record) -> dict[str | None, AnnotationSet]:
    """Each unfinished review by its owner, and under None the suggestions that a new review starts from."""
    everything = (*record.annotation_sets.items(), (None, record.suggestions))
    return {owner: annotation_set for owner, annotation_set in everything if not annotation_set.finished}


def _question(project: Project, model: "Model", record: Record, annotation_set: AnnotationSet) -> Document:
    return project.for_model(model_input(record.paper, annotation_set), model.schema)


def _store(
    connection: Connection, which: ColumnElement[bool], results: dict[str | None, Document], model: str, curator: str
) -> bool:
    """Merge the results into one document, unless it has ceased to meet the condition or is being settled."""
    for owner, extracted in results.items():
        records = load_records(connection, which)
        if not records or SHARED in records[0].reviews:
            return False
        suggested = admit_suggestions(connection, extracted)
        if owner is None:
            _renew(connection, records[0], suggested, model, curator)
        else:
            _merge(ReviewTransaction(connection, records[0], curator, owner), suggested, model)
    reindex(connection, load_records(connection, which))
    return True


def _merge(review: ReviewTransaction, extracted: Document, model: str) -> Outcome:
    if extracted.text != review.view.paper.text:
        raise StaleEdit("The document's text was replaced meanwhile. Try again.")
    return review.record(
        Edited(merged(review.view.annotation_set, extracted, model), f"Refreshed suggestions with {model}", ())
    )


def _renew(connection: Connection, record: Record, extracted: Document, model: str, curator: str) -> None:
    """Replace the suggestions that a review starts from, also for those who have undone all their work."""
    annotation_set = merged(record.suggestions, extracted, model)
    if annotation_set == record.suggestions:
        return
    for owner in record.reviews.keys() - record.annotation_sets.keys():
        ReviewTransaction(connection, record, curator, owner).begin(
            annotation_set, f"Refreshed suggestions with {model}"
        )
    revision = documents.c.revision + 1
    connection.execute(
        documents.update().where(documents.c.id == record.row.id).values(revision=revision, baseline=revision)
    )
    connection.execute(
        contents.update().where(contents.c.document_id == record.row.id),
        {"suggestions": dump_annotation_set(annotation_set)},
    )
