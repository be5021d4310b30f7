"""Who reviews what: how many reviews a document needs, assigning by name, and sharing out.

Examples
--------
>>> from tempfile import TemporaryDirectory
>>> from eventmine.curation.importing import import_files
>>> files = [(f"note-{number}.txt", b"TRAF2 binds to CD40.") for number in range(3)]
>>> with TemporaryDirectory() as folder, Workspace(folder) as workspace:
...     _ = import_files(workspace, files, curator="Ana")
...     set_reviews_needed(workspace, 2)
...     print(share_out(workspace, ["Ana", "Ben", "Cleo"]))
Shared out. To do: Ana 2, Ben 2, Cleo 2.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from eventmine.curation.store.curators import LONGEST_NAME, known_names
from eventmine.curation.store.records import SHARED, batches
from eventmine.curation.store.roster import Staff, read_staff
from eventmine.curation.store.staffing import REVIEWS_NEEDED, AssignmentKind, project_number
from eventmine.curation.store.tables import assignments, documents, reservations, reviews
from eventmine.curation.team.queue import reserved
from eventmine.curation.team.sharing import Vacancy, share, trim
from eventmine.curation.workspace import Workspace, write_setting
from eventmine.errors import EventMineError
from eventmine.phrasing import counted

MOST_REVIEWS = 20
MOST_CURATORS = 200
_BATCH = 5000


@dataclass(frozen=True)
class Shares:
    """The documents that each curator has to do after sharing out, and the reviews that none of them can make."""

    to_do: dict[str, int]
    unassigned: int

    def __str__(self) -> str:
        counts = ", ".join(f"{curator} {count:,}" for curator, count in self.to_do.items())
        if not self.unassigned:
            return f"Shared out. To do: {counts}."
        return f"Shared out. To do: {counts}. It takes another curator for {counted(self.unassigned, 'more review')}."


def reviews_needed(workspace: Workspace) -> int:
    """The independent reviews that a document needs, unless it has a number of its own."""
    with workspace.reading() as connection:
        return project_number(connection)


def set_reviews_needed(workspace: Workspace, number: int, keep_finished: bool = False) -> None:
    """Set the project's number. No review is changed, so setting it back restores every status.

    A finished document with fewer reviews awaits more. With `keep_finished` it keeps the old number as its own.
    """
    _check_number(number)
    with workspace.writing() as connection:
        before = project_number(connection)
        if number == before:
            return
        usual = documents.c.reviews_needed.is_(None)
        finished = _count_reviews(reviews.c.finished)
        if keep_finished and number > before:
            short = usual & finished.between(before, number - 1)
            connection.execute(documents.update().where(short).values(reviews_needed=before))

        changed = usual & (_count_reviews() > 0) & (finished < max(before, number))
        connection.execute(documents.update().where(changed).values(stale=True))
        write_setting(connection, REVIEWS_NEEDED, number)
        if number < before:
            with _changing(connection, None) as staffs:
                _trim(staffs)


def set_own_number(workspace: Workspace, names: Collection[str] | None, number: int | None) -> int:
    """Give these documents, or all, a number of reviews of their own, or with None the project's again.

    Returns how many they are.
    """
    if number is not None:
        _check_number(number)
    with workspace.writing() as connection, _changing(connection, names) as staffs:
        new_number = number or project_number(connection)
        for staff in staffs:
            staff.number = new_number
        for batch in batches([staff.id for staff in staffs], _BATCH):
            connection.execute(documents.update().where(documents.c.id.in_(batch)).values(reviews_needed=number))
        _trim(staffs)
    return len(staffs)


def assign(workspace: Workspace, names: Collection[str], curators: Iterable[str], replace: bool = False) -> int:
    """Give each of these documents to each of these curators, who need not have made an edit yet.

    A document then waits for them, even if it has its number of reviews. With `replace`, it is taken from the others
    who have it. Returns how many reviews are now expected of these curators there.
    """
    with workspace.writing() as connection, _changing(connection, names) as staffs:
        chosen = _checked_curators(connection, curators)
        for staff in staffs:
            if replace:
                _withdraw(staff, (staff.assigned.keys() | staff.begun) - chosen)
            staff.assigned |= dict.fromkeys(chosen - staff.joined, AssignmentKind.BY_NAME)
        _trim(staffs)
        _cancel_reservations(connection, staffs, lambda curator: replace and curator not in chosen)
    return sum(len(staff.expected & chosen) for staff in staffs)


def unassign(workspace: Workspace, names: Collection[str] | None = None, curators: Iterable[str] | None = None) -> int:
    """Take these documents, or all, from these curators, or from all. Returns how many reviews that frees.

    A review that one of the given `curators` has begun is kept, but no longer fills one of the document's places.
    """
    with workspace.writing() as connection, _changing(connection, names) as staffs:
        chosen = None if curators is None else _checked_curators(connection, curators)
        before = sum(len(staff.expected) for staff in staffs)
        for staff in staffs:
            if chosen is None:
                staff.assigned = dict.fromkeys(staff.having(AssignmentKind.WITHDRAWN), AssignmentKind.WITHDRAWN)
            else:
                _withdraw(staff, chosen)
        _cancel_reservations(connection, staffs, lambda curator: chosen is not None and curator in chosen)
    return before - sum(len(staff.expected) for staff in staffs)


def share_out(
    workspace: Workspace, curators: Iterable[str], seed: int = 0, names: Collection[str] | None = None
) -> Shares:
    """Share the reviews that all documents, or these, still need, so that each curator has as much left to do.

    Reviews that are begun or finished, and assignments by name, count and stay. Earlier shares stay as far as
    evenness allows, but those of curators who are not given go to those who are.
    """
    with workspace.writing() as connection, _changing(connection, names) as staffs:
        chosen = _checked_curators(connection, curators)
        reading = reserved(connection)
        vacancies = {staff.id: _vacancy(staff, reading.get(staff.id, set()) & chosen) for staff in staffs}
        share(list(vacancies.values()), chosen, seed)
        for staff in staffs:
            vacancy = vacancies[staff.id]
            _set_sharers(staff, vacancy.sharers | (vacancy.busy - staff.committed))

    to_do = Counter(curator for staff in staffs for curator in staff.expected)
    return Shares({curator: to_do[curator] for curator in sorted(chosen)}, sum(staff.unassigned for staff in staffs))


@contextmanager
def _changing(connection: Connection, names: Collection[str] | None) -> Iterator[list[Staff]]:
    """The documents' staff, to change in place. On leaving, what has changed is stored."""
    if isinstance(names, str):
        raise TypeError("Give a list of documents' names.")
    staffs = read_staff(connection, names)
    before = [(dict(staff.assigned), staff.needed) for staff in staffs]
    yield staffs

    gone, new, stale = [], [], []
    for staff, (assigned, needed) in zip(staffs, before, strict=True):
        if staff.assigned != assigned:
            gone.append({"id": staff.id})
            new += [{"document_id": staff.id, "curator": name, "kind": kind} for name, kind in staff.assigned.items()]
        if staff.needed != needed and (staff.finished or staff.begun):
            stale.append({"row": staff.id})
    if gone:
        connection.execute(assignments.delete().where(assignments.c.document_id == bindparam("id")), gone)
    if new:
        connection.execute(assignments.insert(), new)
    if stale:
        connection.execute(documents.update().where(documents.c.id == bindparam("row")).values(stale=True), stale)


def _vacancy(staff: Staff, reading: Collection[str] = ()) -> Vacancy:
    """Those who are `reading` it have not edited it yet, and keep it all the same."""
    if not staff.is_open:
        return Vacancy(staff.name, 0)
    readers = sorted(set(reading) - staff.done - staff.committed)[: staff.places]
    busy = frozenset([*staff.committed, *readers])
    return Vacancy(staff.name, staff.places - len(readers), set(staff.sharers - busy), busy, frozenset(staff.done))


def _trim(staffs: Sequence[Staff]) -> None:
    vacancies = [_vacancy(staff) for staff in staffs]
    trim(vacancies)
    for staff, vacancy in zip(staffs, vacancies, strict=True):
        _set_sharers(staff, vacancy.sharers)


def _set_sharers(staff: Staff, sharers: set[str]) -> None:
    for curator in staff.sharers - sharers:
        del staff.assigned[curator]
    staff.assigned |= dict.fromkeys(sharers, AssignmentKind.SHARED_OUT)


def _withdraw(staff: Staff, curators: Iterable[str]) -> None:
    for curator in curators:
        if curator in staff.begun:
            staff.assigned[curator] = AssignmentKind.WITHDRAWN
        else:
            staff.assigned.pop(curator, None)


def _cancel_reservations(connection: Connection, staffs: Sequence[Staff], is_taken_off: Callable[[str], bool]) -> None:
    ids = {staff.id for staff in staffs}
    rows = connection.execute(select(reservations)).all()
    curators = [row.curator for row in rows if row.document_id in ids and is_taken_off(row.curator)]
    connection.execute(reservations.delete().where(reservations.c.curator.in_(curators)))


def _count_reviews(*conditions: ColumnElement[bool]) -> ColumnElement[int]:
    own = reviews.c.document_id == documents.c.id, reviews.c.active, reviews.c.curator != SHARED
    return select(func.count()).where(*own, *conditions).scalar_subquery()


def _check_number(number: int) -> None:
    if not isinstance(number, int) or not 1 <= number <= MOST_REVIEWS:
        raise EventMineError(f"A document needs from 1 to {MOST_REVIEWS} reviews.")


def _checked_curators(connection: Connection, curators: Iterable[str]) -> set[str]:
    if isinstance(curators, str):
        raise TypeError("Give a list of curators' names.")
    names = list(curators)
    if not names:
        raise EventMineError("Name at least one curator.")
    if not all(0 < len(name.strip()) <= LONGEST_NAME for name in names):
        raise EventMineError(f"A curator's name has 1 to {LONGEST_NAME} characters.")
    if len(names) > MOST_CURATORS:
        raise EventMineError(f"Name at most {MOST_CURATORS} curators at once.")
    return set(known_names(connection, names))
