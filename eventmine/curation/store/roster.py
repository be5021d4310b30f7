"""Each document's curators, read in bulk: who has finished it, who has begun, and to whom it is assigned."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Connection, case, select, true

from eventmine.curation.store.records import SHARED, batches, storable
from eventmine.curation.store.staffing import AssignmentKind, count_places, project_number
from eventmine.curation.store.tables import assignments, documents, reviews
from eventmine.errors import EventMineError

_BATCH = 5000
_FINISHED, _JOINED, _BEGUN = "finished", "joined", "begun"
_Part = tuple[str, str]  # a curator, with the state of their review or the kind of their assignment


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


def read_alike_staff(connection: Connection) -> list[tuple[Staff, list[int]]]:
    """Each different staff, with the ids of the documents that have it. They are few even among very many documents."""
    usual, parts = project_number(connection), _read_parts(connection, true())
    query = select(documents.c.id, documents.c.reviews_needed).where(~documents.c.deleted)
    alike = defaultdict(list)
    for id, own in connection.execute(query):
        alike[own or usual, parts.get(id, ())].append(id)
    return [(_staff(ids[0], "", number, shared), ids) for (number, shared), ids in alike.items()]


def _read(connection: Connection, which: ColumnElement[bool]) -> list[Staff]:
    usual, parts = project_number(connection), _read_parts(connection, which)
    rows = connection.execute(select(documents.c.id, documents.c.name, documents.c.reviews_needed).where(which))
    return [_staff(id, name, own or usual, parts.get(id, ())) for id, name, own in rows.all()]


def _read_parts(connection: Connection, which: ColumnElement[bool]) -> dict[int, tuple[_Part, ...]]:
    state = case(
        (reviews.c.active & reviews.c.finished, _FINISHED), (reviews.c.joined, _JOINED), (reviews.c.active, _BEGUN)
    )
    made = select(reviews.c.document_id, reviews.c.curator, state).where(reviews.c.curator != SHARED)

    parts: defaultdict[int, tuple[_Part, ...]] = defaultdict(tuple)
    for query in (made, select(assignments)):
        for id, curator, part in connection.execute(query.join(documents).where(which)):
            if part:
                parts[id] += ((curator, part),)
    return parts


def _staff(id: int, name: str, number: int, parts: Iterable[_Part]) -> Staff:
    staff = Staff(id, name, number)
    for curator, part in parts:
        if part == _FINISHED:
            staff.finished |= {curator}
        elif part == _JOINED:
            staff.joined |= {curator}
        elif part == _BEGUN:
            staff.begun |= {curator}
        else:
            staff.assigned[curator] = part
    return staff
