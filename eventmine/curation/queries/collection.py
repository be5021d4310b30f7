"""The workspace's documents as a list: their status, the queue, and deletion that can be undone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, func, select

from eventmine.curation.editing.consensus import Status
from eventmine.curation.papers import find_twins
from eventmine.curation.queries.index import current
from eventmine.curation.queries.names import fold
from eventmine.curation.store.naming import bring_back
from eventmine.curation.store.records import SHARED, batches, storable
from eventmine.curation.store.tables import documents, reviews, summaries
from eventmine.curation.workspace import Workspace

__all__ = [
    "DocumentRow",
    "Page",
    "Status",
    "curators",
    "delete",
    "list_documents",
    "next_document",
    "restore",
    "totals",
]

_Item = TypeVar("_Item")
TO_REVIEW = summaries.c.status.in_([Status.NEW.value, Status.STARTED.value])
_QUEUE = (TO_REVIEW.desc(), summaries.c.uncertainty.desc(), documents.c.name)
# Digests are as good as random, and stay put. Retraining gains more from such a mix than from the most uncertain.
MIXED = (documents.c.digest, documents.c.name)
_LONGEST_FILTER = 500
UNCERTAIN_FIRST = "uncertain first"  # the workspace's setting for the next document
_ORDERS = {"name": (documents.c.name,), "queue": _QUEUE, "recent": (documents.c.updated.desc(), documents.c.name)}


@dataclass(frozen=True)
class Page(Generic[_Item]):
    """Some rows, and how many there are in all."""

    rows: list[_Item]
    total: int


class DocumentRow(NamedTuple):
    name: str
    title: str
    status: Status
    events: int
    pending: int
    progress: float
    uncertainty: float
    curators: list[str]
    updated: datetime
    journal: str
    year: str
    twins: Sequence[str] = ()  # the other documents with its PMID, PMC id or DOI


def list_documents(
    workspace: Workspace,
    status: Status | str | None = None,
    name: str = "",
    curator: str | None = None,
    deleted: bool = False,
    order: Literal["name", "queue", "recent"] = "name",
    offset: int = 0,
    limit: int = 50,
) -> Page[DocumentRow]:
    """The words of `name` are looked for in names and citations. `curator` keeps those that they worked on."""
    table = documents.join(summaries)
    conditions = [documents.c.deleted == deleted]
    if status:
        conditions.append(summaries.c.status == str(status))
    for word in fold(storable(name))[:_LONGEST_FILTER].split():
        conditions.append(summaries.c.folded.contains(word, autoescape=True))
    if curator:
        conditions.append(_worked_on_by(curator))
    columns: dict[str, ColumnElement[Any]] = dict(summaries.c.items()) | dict(documents.c.items())
    columns["title"] = func.coalesce(func.nullif(documents.c.title, ""), documents.c.opening)
    fields = (columns[field] for field in DocumentRow._fields if field != "twins")
    query = select(*fields).select_from(table).where(*conditions).order_by(*_ORDERS[order])
    with current(workspace) as connection:
        found = connection.execute(query.offset(offset).limit(limit)).all()
        twins: dict[str, list[str]] = {}
        for batch in batches([row.name for row in found]):
            twins |= find_twins(connection, batch)
        rows = [DocumentRow(*row)._replace(status=Status(row.status), twins=twins.get(row.name, ())) for row in found]
        return Page(rows, connection.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one())


def totals(workspace: Workspace) -> dict[Status, int]:
    query = select(summaries.c.status, func.count()).join(documents).where(~documents.c.deleted)
    with current(workspace) as connection:
        counts = dict(connection.execute(query.group_by(summaries.c.status)).all())
    return {status: counts.get(status, 0) for status in Status}


def curators(workspace: Workspace) -> list[str]:
    query = select(reviews.c.curator).where(reviews.c.active, reviews.c.curator != SHARED).distinct()
    with workspace.reading() as connection:
        return sorted(connection.scalars(query))


def next_document(workspace: Workspace, curator: str, after: str | None = None) -> str | None:
    """An unfinished document other than `after`. Those that others are working on come last."""
    order = _QUEUE if workspace.setting(UNCERTAIN_FIRST) else MIXED
    free = (summaries.c.status == Status.NEW.value) | _worked_on_by(curator)
    query = select(documents.c.name).join(summaries).where(TO_REVIEW, ~documents.c.deleted)
    query = query.where(documents.c.name != storable(after or "")).order_by(free.desc(), *order).limit(1)
    with current(workspace) as connection:
        return connection.scalar(query)


def delete(workspace: Workspace, names: Iterable[str]) -> None:
    """Hide documents from lists, search, exports and retraining. Their reviews are kept."""
    with workspace.writing() as connection:
        for batch in batches(list(names)):
            connection.execute(documents.update().where(documents.c.name.in_(batch)).values(deleted=True, stale=True))


def restore(workspace: Workspace, names: Iterable[str]) -> list[str]:
    """Returns their names. A document that gave its name to another gets it back, with a number if it is in use."""
    restored = []
    with workspace.writing() as connection:
        for batch in batches(list(names)):
            query = select(documents.c.id, documents.c.name).where(documents.c.name.in_(batch), documents.c.deleted)
            restored += [bring_back(connection, *row) for row in connection.execute(query).all()]
    return restored


def _worked_on_by(curator: str) -> ColumnElement[bool]:
    return documents.c.id.in_(select(reviews.c.document_id).where(reviews.c.curator == curator, reviews.c.active))
