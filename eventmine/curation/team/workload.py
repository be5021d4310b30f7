"""How far each curator has come, and how long it took."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from sqlalchemy import Connection, Float, case, cast, extract, func, literal, select, union_all

from eventmine.curation.store.records import SHARED
from eventmine.curation.store.roster import HAS_OWN_NUMBER, Staff, read_busy_staff
from eventmine.curation.store.staffing import project_number
from eventmine.curation.store.tables import documents, openings, reviews, steps
from eventmine.curation.workspace import Workspace
from eventmine.phrasing import counted

IDLE = timedelta(minutes=5)  # a longer pause between two of a curator's steps is not work
COLUMNS = ("Curator", "Finished", "In progress", "Not begun", "Active time", "Per document", "Last edit")
_NONE = "-"
_BY_HAND = ("edit", "undo", "redo")


@dataclass(frozen=True)
class CuratorProgress:
    """Counts of documents; `waiting` are assigned and not begun. `per_document` is the median of the finished ones."""

    curator: str
    finished: int
    in_progress: int
    waiting: int
    active_time: timedelta
    per_document: timedelta | None
    last_edit: datetime | None

    def cells(self) -> list[str]:
        """Its row in a table with `COLUMNS`."""
        counts = (f"{count:,}" for count in (self.finished, self.in_progress, self.waiting))
        last_edit = f"{self.last_edit.astimezone():%Y-%m-%d %H:%M}" if self.last_edit else _NONE
        return [self.curator, *counts, _clock(self.active_time), _clock(self.per_document), last_edit]


@dataclass(frozen=True)
class TeamProgress:
    """`needed` and `finished` count reviews over all documents, and `unassigned` those that anybody may take.

    `own_numbers` counts the documents that do not follow the project's `number` of reviews.
    """

    number: int
    own_numbers: int
    needed: int
    finished: int
    unassigned: int
    curators: list[CuratorProgress]

    def __str__(self) -> str:
        but = f", but for {self.own_numbers:,} with a number of their own" if self.own_numbers else ""
        return (
            f"Each document needs {counted(self.number, 'review')}{but}. "
            f"Finished: {self.finished:,} of {counted(self.needed, 'review')}. Open to anybody: {self.unassigned:,}."
        )


def team_progress(workspace: Workspace) -> TeamProgress:
    """Deleted documents count towards the time alone."""
    count_documents = select(func.count(), func.count().filter(HAS_OWN_NUMBER)).where(~documents.c.deleted)
    with workspace.reading() as connection:
        staffs, number = read_busy_staff(connection), project_number(connection)
        total, own_numbers = connection.execute(count_documents).one()
        seconds, last_edits = _times(connection)

    alike: defaultdict[Hashable, list[Staff]] = defaultdict(list)
    for staff in staffs:
        alike[staff.situation].append(staff)

    finished: defaultdict[str, list[int]] = defaultdict(list)
    in_progress: Counter[str] = Counter()
    waiting: Counter[str] = Counter()
    needed = unassigned = (total - len(staffs)) * number
    made = 0
    for group in alike.values():
        staff, count = group[0], len(group)
        for curator in staff.finished:
            finished[curator] += (member.id for member in group)
        for curator in staff.expected:
            (in_progress if curator in staff.begun else waiting)[curator] += count
        needed += count * staff.needed
        made += count * min(len(staff.finished), staff.needed)
        unassigned += count * staff.unassigned

    curators = []
    for curator in sorted({*finished, *in_progress, *waiting, *last_edits}, key=str.casefold):
        spent = seconds[curator]
        timed = [spent[id] for id in finished[curator] if id in spent]
        counts = len(finished[curator]), in_progress[curator], waiting[curator]
        times = timedelta(seconds=sum(spent.values())), timedelta(seconds=median(timed)) if timed else None
        curators.append(CuratorProgress(curator, *counts, *times, last_edits.get(curator)))

    return TeamProgress(number, own_numbers, needed, made, unassigned, curators)


def _clock(time: timedelta | None) -> str:
    """Such as "45 s", "12 min" or "3 h 05 min"."""
    if time is None:
        return _NONE
    seconds = round(time.total_seconds())
    if seconds < 100:
        return f"{seconds} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes:02} min" if hours else f"{minutes} min"


def _times(connection: Connection) -> tuple[defaultdict[str, dict[int, float]], dict[str, datetime]]:
    """Each curator's seconds in each document that they edited, and the time of their last edit.

    An edit takes the time since the curator's previous edit or first opening of any document, unless that was a pause.
    """
    # An import or a refresh of many documents is logged under the name of whoever started it.
    by_hand = steps.c.action.in_(_BY_HAND) & ~steps.c.summary.startswith("Refreshed suggestions")
    in_own_review = (steps.c.curator == reviews.c.curator) | (reviews.c.curator == SHARED)
    edits = select(steps.c.curator, reviews.c.document_id, steps.c.time, literal(1).label("edit")).join(reviews)
    opened = select(openings.c.curator, openings.c.document_id, openings.c.time, literal(0))
    marks = union_all(edits.where(by_hand, in_own_review), opened).subquery()

    second = cast(extract("epoch", marks.c.time), Float)
    previous = func.lag(second).over(partition_by=marks.c.curator, order_by=(marks.c.time, marks.c.edit))
    gaps = select(marks, (second - previous).label("gap")).subquery()
    worked = func.sum(case((gaps.c.gap <= IDLE.total_seconds(), gaps.c.gap), else_=0))
    query = select(gaps.c.curator, gaps.c.document_id, worked, func.max(gaps.c.time)).where(gaps.c.edit == 1)

    seconds: defaultdict[str, dict[int, float]] = defaultdict(dict)
    last_edits: dict[str, datetime] = {}
    for curator, id, spent, last in connection.execute(query.group_by(gaps.c.curator, gaps.c.document_id)):
        seconds[curator][id] = spent
        last_edits[curator] = max(last, last_edits.get(curator, last))
    return seconds, last_edits
