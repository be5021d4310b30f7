"""The workspace's documents as a list: their status, their curators, and deletion that can be undone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, exists, func, select

from eventmine.curation.editing.consensus import Status
from eventmine.curation.papers import find_twins
from eventmine.curation.queries.index import current
from eventmine.curation.queries.names import fold
from eventmine.curation.store.naming import bring_back
from eventmine.curation.store.records import SHARED, batches, storable
from eventmine.curation.store.roster import read_staff
from eventmine.curation.store.staffing import AssignmentKind
from eventmine.curation.store.tables import assignments, documents, reviews, summaries
from eventmine.curation.workspace import Workspace

__all__ = [
    "NOBODY",
    "DocumentRow",
    "Page",
    "Status",
    "assignees",
    "curators",
    "delete",
    "has_documents",
    "list_documents",
    "matching_names",
    "restore",
    "totals",
]

_Item = TypeVar("_Item")
TO_REVIEW = summaries.c.status.in_([Status.NEW.value, Status.STARTED.value])
_LISTED = documents.join(summaries)
NOBODY = ""  # in place of a curator, for the documents that are not assigned
_IS_GIVEN = assignments.c.kind != AssignmentKind.WITHDRAWN.value
_LONGEST_FILTER = 500
_ORDERS = {"name": (documents.c.name,), "recent": (documents.c.updated.desc(), documents.c.name)}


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
    curators: list[str]
    updated: datetime
    journal: str
    year: str
    blind: bool
    twins: Sequence[str] = ()  # the other documents with its PMID, PMC id or DOI
    expected: Sequence[str] = ()  # the curators who are to review it and have not begun
    reviews: int = 0  # how many are finished
    needed: int = 1


def list_documents(
    workspace: Workspace,
    status: Status | str | None = None,
    name: str = "",
    curator: str | None = None,
    deleted: bool = False,
    order: Literal["name", "recent"] = "name",
    offset: int = 0,
    limit: int = 50,
    assigned_to: str | None = None,
) -> Page[DocumentRow]:
    """The words of `name` are looked for in names and citations. `curator` keeps those that they worked on.

    `assigned_to` keeps those that were given to a curator, or with `NOBODY` to none.
    """
    conditions = _conditions(status, name, curator, deleted, assigned_to)
    columns: dict[str, ColumnElement[Any]] = dict(summaries.c.items()) | dict(documents.c.items())
    columns["title"] = func.coalesce(func.nullif(documents.c.title, ""), documents.c.opening)
    stored = [columns[field] for field in DocumentRow._fields if field not in DocumentRow._field_defaults]
    query = select(*stored).select_from(_LISTED).where(*conditions).order_by(*_ORDERS[order])

    with current(workspace) as connection:
        rows: list[DocumentRow] = []
        for batch in batches(connection.execute(query.offset(offset).limit(limit)).all()):
            rows += _completed(connection, [DocumentRow(*row) for row in batch], deleted)
        total = connection.execute(select(func.count()).select_from(_LISTED).where(*conditions)).scalar_one()
    return Page(rows, total)


def matching_names(
    workspace: Workspace,
    status: Status | str | None = None,
    name: str = "",
    curator: str | None = None,
    deleted: bool = False,
    assigned_to: str | None = None,
) -> list[str]:
    """The name of every document that `list_documents` finds with these filters."""
    conditions = _conditions(status, name, curator, deleted, assigned_to)
    with current(workspace) as connection:
        return list(connection.scalars(select(documents.c.name).select_from(_LISTED).where(*conditions)))


def has_documents(workspace: Workspace) -> bool:
    with workspace.reading() as connection:
        return connection.scalar(select(documents.c.id).where(~documents.c.deleted).limit(1)) is not None


def totals(workspace: Workspace) -> dict[Status, int]:
    query = select(summaries.c.status, func.count()).join(documents).where(~documents.c.deleted)
    with current(workspace) as connection:
        counts = dict(connection.execute(query.group_by(summaries.c.status)).all())
    return {status: counts.get(status, 0) for status in Status}


def curators(workspace: Workspace) -> list[str]:
    query = select(reviews.c.curator).where(reviews.c.active, reviews.c.curator != SHARED).distinct()
    with workspace.reading() as connection:
        return sorted(connection.scalars(query))


def assignees(workspace: Workspace) -> list[str]:
    """The curators who have been given documents, whether or not they have made an edit."""
    with workspace.reading() as connection:
        return sorted(connection.scalars(select(assignments.c.curator).where(_IS_GIVEN).distinct()))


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


def _conditions(
    status: Status | str | None, name: str, curator: str | None, deleted: bool, assigned_to: str | None
) -> list[ColumnElement[bool]]:
    conditions = [documents.c.deleted == deleted]
    if status:
        conditions.append(summaries.c.status == str(status))
    for word in fold(storable(name))[:_LONGEST_FILTER].split():
        conditions.append(summaries.c.folded.contains(word, autoescape=True))
    if curator:
        conditions.append(_worked_on_by(curator))

    given = assignments.c.document_id == documents.c.id, _IS_GIVEN
    if assigned_to == NOBODY:
        conditions.append(~exists().where(*given))
    elif assigned_to:
        conditions.append(exists().where(*given, assignments.c.curator == assigned_to))
    return conditions


def _completed(connection: Connection, rows: list[DocumentRow], deleted: bool) -> Iterator[DocumentRow]:
    names = [row.name for row in rows]
    twins = find_twins(connection, names)
    staffs = {} if deleted else {staff.name: staff for staff in read_staff(connection, names)}
    for row in rows:
        row = row._replace(status=Status(row.status), twins=twins.get(row.name, ()))
        if staff := staffs.get(row.name):
            row = row._replace(
                expected=sorted(staff.expected - staff.begun), reviews=len(staff.finished), needed=staff.needed
            )
        yield row


def _worked_on_by(curator: str) -> ColumnElement[bool]:
    return documents.c.id.in_(select(reviews.c.document_id).where(reviews.c.curator == curator, reviews.c.active))
