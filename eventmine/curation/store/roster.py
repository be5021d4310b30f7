"""Each document's curators, read in bulk: who has finished it, who has begun, and to whom it is assigned."""

from collections.abc import Collection, Hashable, Set
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Connection, exists, select

from eventmine.curation.store.records import SHARED, batches, storable
from eventmine.curation.store.staffing import AssignmentKind, count_places, project_number
from eventmine.curation.store.tables import assignments, documents, reviews
from eventmine.errors import EventMineError

HAS_OWN_NUMBER = documents.c.reviews_needed.is_not(None)
_BATCH = 5000


@dataclass(slots=True)
class Staff:
    """One document's curators. Those who have `joined` its settling have seen the others' work."""

    id: int
    name: str
    number: int
    finished: frozenset[str] = frozenset()
    begun: frozenset[str] = frozenset()
    joined: frozenset[str] = frozenset()
    assigned: dict[str, str] = field(default_factory=dict)  # each curator's AssignmentKind

    def having(self, kind: AssignmentKind) -> Set[str]:
        """Those with such an assignment who can still make a review."""
        if kind not in self.assigned.values():
            return frozenset()
        return {curator for curator, own in self.assigned.items() if own == kind} - self.done

    @property
    def done(self) -> Set[str]:
        return self.finished | self.joined

    @property
    def needed(self) -> int:
        return count_places(self.number, self.finished, self.having(AssignmentKind.BY_NAME))

    @property
    def is_open(self) -> bool:
        return len(self.finished) < self.needed

    @property
    def committed(self) -> Set[str]:
        """Those whose review is still to come, and who cannot be swapped for others."""
        return (self.begun - self.having(AssignmentKind.WITHDRAWN)) | self.having(AssignmentKind.BY_NAME)

    @property
    def places(self) -> int:
        """The places that are left for sharing out."""
        return max(self.needed - len(self.finished) - len(self.committed), 0)

    @property
    def sharers(self) -> Set[str]:
        return self.having(AssignmentKind.SHARED_OUT) - self.begun

    @property
    def expected(self) -> Set[str]:
        """Those from whom a review is still expected."""
        if not self.is_open:
            return set()
        return self.committed | (self.sharers if self.places else set())

    @property
    def unassigned(self) -> int:
        """The places that anybody may take."""
        return max(self.places - len(self.sharers), 0)

    @property
    def situation(self) -> Hashable:
        """Equal for documents whose properties are, which are few even among very many documents."""
        return self.number, self.finished, self.begun, self.joined, frozenset(self.assigned.items())


def read_staff(connection: Connection, names: Collection[str] | None = None) -> list[Staff]:
    """Of these documents, which must exist, or of all that are not deleted."""
    if names is None:
        return _read(connection, ~documents.c.deleted)

    wanted = sorted({storable(name) for name in names})
    found: list[Staff] = []
    for batch in batches(wanted, _BATCH):
        found += _read(connection, documents.c.name.in_(batch) & ~documents.c.deleted)
    if missing := sorted(set(wanted) - {staff.name for staff in found}):
        more = f", nor {len(missing) - 1:,} more of those given" if len(missing) > 1 else ""
        raise EventMineError(f"The workspace has no document named {missing[0]}{more}. Nothing was changed.")
    return found


def read_busy_staff(connection: Connection) -> list[Staff]:
    """Leaves out the documents with no review, assignment or number of their own, which are all alike."""
    reviewed, assigned = (exists().where(table.c.document_id == documents.c.id) for table in (reviews, assignments))
    return _read(connection, ~documents.c.deleted, HAS_OWN_NUMBER | assigned | reviewed)


def _read(connection: Connection, which: ColumnElement[bool], *only: ColumnElement[bool]) -> list[Staff]:
    """`only` may leave out documents that have no curators."""
    usual = project_number(connection)
    query = select(documents.c.id, documents.c.name, documents.c.reviews_needed)
    rows = connection.execute(query.where(which, *only)).all()
    found = {id: Staff(id, name, own or usual) for id, name, own in rows}

    made = select(reviews.c.document_id, reviews.c.curator, reviews.c.active, reviews.c.finished, reviews.c.joined)
    made = made.join(documents).where(which, reviews.c.curator != SHARED)
    for id, curator, active, finished, joined in connection.execute(made).all():
        if active and finished:
            found[id].finished |= {curator}
        elif joined:
            found[id].joined |= {curator}
        elif active:
            found[id].begun |= {curator}

    for id, curator, kind in connection.execute(select(assignments).join(documents).where(which)).all():
        found[id].assigned[curator] = kind
    return list(found.values())
