"""Whose work a curator may see, so that reviews stay independent."""

from sqlalchemy import select

from eventmine.curation.editing.consensus import Status
from eventmine.curation.queries.index import current
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import SHARED, load_record
from eventmine.curation.store.tables import documents, reviews, summaries
from eventmine.curation.workspace import Workspace


def hidden_documents(workspace: Workspace, curator: str) -> set[str]:
    """The names of the documents that a curator is reviewing, or may yet be asked to, and that others have edited."""
    with current(workspace) as connection:
        curator = known_name(connection, curator)
        reviewed = select(reviews.c.document_id).where(reviews.c.active)
        own = reviewed.where(reviews.c.curator == curator)
        done = reviews.c.finished | reviews.c.joined

        is_open = summaries.c.status.in_([Status.STARTED.value, Status.AWAITING.value])
        may_review = is_open & documents.c.id.not_in(own.where(done))
        is_reviewing = documents.c.id.in_(own.where(~done))
        by_others = documents.c.id.in_(reviewed.where(reviews.c.curator != curator))
        query = select(documents.c.name).join(summaries).where(by_others, may_review | is_reviewing)
        return set(connection.scalars(query.where(~documents.c.deleted)))


def edits_settled_version(workspace: Workspace, name: str, curator: str) -> bool:
    """Whether this curator's edits go to the review that is shared for settling."""
    with workspace.reading() as connection:
        return load_record(connection, name).review_of(known_name(connection, curator)) == SHARED
