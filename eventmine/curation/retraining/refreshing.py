"""New suggestions from the active model, for one review or for all that is unfinished."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from eventmine.curation.editing.annotation_set import StaleEdit
from eventmine.curation.editing.rules import Edited
from eventmine.curation.editing.suggestions import merged, model_input
from eventmine.curation.own_tables import own_names
from eventmine.curation.queries.collection import TO_REVIEW
from eventmine.curation.queries.index import current, reindex
from eventmine.curation.reviews import Outcome, ReviewTransaction, view
from eventmine.curation.store.codec import dump_annotation_set
from eventmine.curation.store.location import resolve_model
from eventmine.curation.store.records import SHARED, Record, batches, load_record, load_records
from eventmine.curation.store.tables import contents, documents, summaries
from eventmine.curation.workspace import Workspace, widen_schema
from eventmine.document import Document
from eventmine.progress import Progress, silent

if TYPE_CHECKING:
    from eventmine.extraction.model import Model

_BATCH = 20


def load_model(workspace: Workspace, name: str) -> "Model":
    """Load a model once in this process, and let curators use its types. It gets the workspace's list of names."""
    model = _load(resolve_model(workspace.folder, name))
    with workspace.writing() as connection:
        widen_schema(connection, model.schema)
    names = own_names(workspace.folder)
    return model.with_names(names) if names else model


@lru_cache(maxsize=2)
def _load(source: str) -> "Model":
    from eventmine.extraction.model import load  # here, so that browsing loads no parser

    return load(source)


def refresh(workspace: Workspace, name: str, curator: str, model: str | None = None) -> Outcome:
    """Extract again with the curator's entities and links. Decisions stay, and it is one undo step."""
    model = model or workspace.active_model
    before = view(workspace, name, curator)
    extracted = load_model(workspace, model)(model_input(before.paper, before.annotation_set))
    with workspace.writing() as connection:
        review = ReviewTransaction(connection, load_record(connection, name), curator)
        changed = review.view.annotation_set != before.annotation_set
        return replace(_merge(review, extracted, model), merged=changed)


def refresh_all(workspace: Workspace, curator: str, progress: Progress = silent) -> int:
    """Refresh every unfinished document whose suggestions are a model's. Returns how many there were."""
    name = workspace.active_model
    progress("Loading the model", 0)
    model = load_model(workspace, name)
    query = select(documents.c.id).join(summaries).where(TO_REVIEW, documents.c.extracted, ~documents.c.deleted)
    with current(workspace) as connection:
        ids = connection.scalars(query.order_by(summaries.c.uncertainty.desc())).all()
    for number, batch in enumerate(batches(ids, _BATCH)):
        progress("Refreshing suggestions", number * _BATCH / len(ids))
        which = documents.c.id.in_(batch)
        with workspace.reading() as connection:
            records = load_records(connection, which)
        # The model runs outside any transaction, so that curators keep working.
        inputs = {
            (record.row.id, record.row.digest, owner): model_input(record.paper, annotation_set)
            for record in records
            for owner, annotation_set in (*record.annotation_sets.items(), (None, record.suggestions))
            if not annotation_set.finished
        }
        results = list(model.pipe(inputs.values()))
        with workspace.writing() as connection:
            for (id, digest, owner), extracted in zip(inputs, results, strict=True):
                for record in load_records(connection, (documents.c.id == id) & (documents.c.digest == digest)):
                    if SHARED in record.reviews:
                        continue
                    if owner is None:
                        _renew(connection, record, extracted, name, curator)
                    else:
                        _merge(ReviewTransaction(connection, record, curator, owner), extracted, name)
            reindex(connection, load_records(connection, which))
    return len(ids)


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
