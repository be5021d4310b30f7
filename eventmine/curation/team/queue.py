"""Which document a curator reviews next: one that is theirs, or else one with a place that nobody has."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, case, exists, func, select

from eventmine.curation.editing.consensus import Status
from eventmine.curation.queries.index import catch_up, current
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import SHARED, storable
from eventmine.curation.store.staffing import AssignmentKind, project_number
from eventmine.curation.store.tables import assignments, documents, now, reservations, reviews, summaries
from eventmine.curation.workspace import Workspace

# Digests are as good as random, and stay put. No other order that was tried teaches the model more.
ORDER = (documents.c.digest, documents.c.name)
# How long a document that the queue gave a curator is kept for them before their first edit.
RESERVATION = timedelta(hours=1)

_LACKING = [Status.NEW.value, Status.STARTED.value, Status.AWAITING.value]
_AWAITING = select(summaries.c.document_id).where(summaries.c.status == Status.AWAITING.value).correlate(None)


def next_document(workspace: Workspace, curator: str, after: str | None = None) -> str | None:
    """A document other than `after` for this curator to review now. Their place in it is reserved."""
    catch_up(workspace)
    with workspace.writing() as connection:  # so that two who ask at once are not given the same place
        curator = known_name(connection, curator)
        for choice in _Queue(connection, curator).choices():
            waiting = choice.where(documents.c.name != storable(after or "")).order_by(*ORDER)
            if found := _pick(connection, curator, waiting):
                _reserve(connection, curator, found.id)
                return str(found.name)
    return None


def has_next(workspace: Workspace, curator: str) -> bool:
    """Whether `next_document` would find one. Nothing is reserved."""
    with current(workspace) as connection:
        choices = _Queue(connection, known_name(connection, curator)).choices()
        return any(connection.execute(choice.limit(1)).first() for choice in choices)


def reserved(connection: Connection) -> dict[int, set[str]]:
    """The curators for whom each document is reserved, by its id."""
    found = defaultdict(set)
    for row in connection.execute(select(reservations).where(_is_fresh())):
        found[row.document_id].add(row.curator)
    return found


def _reserve(connection: Connection, curator: str, id: int) -> None:
    connection.execute(reservations.delete().where(reservations.c.curator == curator))
    connection.execute(reservations.insert().values(curator=curator, document_id=id, time=now()))
    # A review that was withdrawn from this document fills a place again.
    own = assignments.c.document_id == id, assignments.c.curator == curator
    connection.execute(assignments.delete().where(*own, assignments.c.kind == AssignmentKind.WITHDRAWN.value))


def _pick(connection: Connection, curator: str, waiting: Select[Any]) -> Row[Any] | None:
    """One that the curator has begun or was just given, or else the first.

    Those that others have finished come before new ones, so that documents get all their reviews early.
    """
    begun = select(reviews.c.document_id).where(reviews.c.curator == curator, reviews.c.active, ~reviews.c.finished)
    given = select(reservations.c.document_id).where(reservations.c.curator == curator, _is_fresh())
    for query in (waiting.where(documents.c.id.in_(ids)) for ids in (begun.union(given), _AWAITING)):
        if found := connection.execute(query.limit(1)).first():
            return found
    return connection.execute(waiting.limit(1)).first()


def _is_fresh() -> ColumnElement[bool]:
    return reservations.c.time > now() - RESERVATION


class _Queue:
    """One curator's choices, as conditions on `documents`."""

    def __init__(self, connection: Connection, curator: str) -> None:
        self._connection, self._curator = connection, curator
        self._number = func.coalesce(documents.c.reviews_needed, project_number(connection))

    def choices(self) -> Iterator[Select[Any]]:
        """The documents to choose from: their own, then those with a free place, then those that others have begun."""
        curator, by_name, shared_out = self._curator, AssignmentKind.BY_NAME, AssignmentKind.SHARED_OUT
        has_begun = _fills_place(curator)

        if self._connection.scalar(select(exists().where(assignments.c.curator == curator))):
            # A share is void once others have filled the document's places, as they can by opening it from the list.
            share_stands = _is_assigned(curator, shared_out) & (has_begun | self._has_place(by_name))
            yield self._open(_is_assigned(curator, by_name) | share_stands)

        yield self._open(has_begun | self._has_place(by_name, shared_out))

        # Where one review will do and nobody was told to make it, a curator may take over from another.
        nobody_has = ~exists().where(assignments.c.document_id == documents.c.id)
        yield self._open(nobody_has).where(self._number == 1)

    def _open(self, condition: ColumnElement[bool]) -> Select[Any]:
        """The documents that lack reviews, that the curator can still review, and that meet the condition."""
        own = reviews.c.document_id == documents.c.id, reviews.c.curator == self._curator
        done = exists().where(*own, reviews.c.finished | reviews.c.joined)
        # With CASE, the database looks at a document's curators only once it has seen that it lacks reviews.
        wanted = case((~summaries.c.status.in_(_LACKING), 0), (condition & ~done, 1), else_=0)
        return select(documents.c.id, documents.c.name).join(summaries).where(wanted == 1, ~documents.c.deleted)

    def _has_place(self, *kinds: AssignmentKind) -> ColumnElement[bool]:
        """Whether the others leave a place. Each counts once: by review, by such an assignment, or by reservation."""

        def count(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[int]:
            others = table.c.document_id == documents.c.id, table.c.curator.not_in([self._curator, SHARED])
            return select(func.count()).where(*others, *conditions).correlate(documents).scalar_subquery()

        reviewer, assignee, reader = reviews.c.curator, assignments.c.curator, reservations.c.curator
        reviewing = count(reviews, _fills_place(reviewer))
        promised = count(assignments, assignments.c.kind.in_([kind.value for kind in kinds]), ~_fills_place(assignee))
        reading = count(reservations, _is_fresh(), ~_fills_place(reader), ~_is_assigned(reader, *kinds))
        return reviewing + promised + reading < self._number


def _fills_place(curator: str | ColumnElement[str]) -> ColumnElement[bool]:
    """Whether a curator has finished the document, or has begun it and was not taken off it."""
    review = reviews.alias()
    own = review.c.document_id == documents.c.id, review.c.curator == curator, review.c.active
    goes_on = ~review.c.joined & ~_is_assigned(curator, AssignmentKind.WITHDRAWN)
    return exists().where(*own, review.c.finished | goes_on).correlate_except(review)


def _is_assigned(curator: str | ColumnElement[str], *kinds: AssignmentKind) -> ColumnElement[bool]:
    assignment = assignments.alias()
    own = assignment.c.document_id == documents.c.id, assignment.c.curator == curator
    return exists().where(*own, assignment.c.kind.in_([kind.value for kind in kinds])).correlate_except(assignment)
