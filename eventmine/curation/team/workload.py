"""How far each curator has come, and how long it took."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from sqlalchemy import func, select

from eventmine.curation.store.roster import read_alike_staff
from eventmine.curation.store.staffing import project_number
from eventmine.curation.store.tables import documents
from eventmine.curation.team.timesheet import read_timesheet
from eventmine.curation.workspace import Workspace
from eventmine.phrasing import counted

COLUMNS = ("Curator", "Finished", "In progress", "Not begun", "Active time", "Per document", "Last edit")
_NONE = "-"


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
    timesheet = read_timesheet(workspace)
    with_own_number = select(func.count(documents.c.reviews_needed)).where(~documents.c.deleted)
    with workspace.reading() as connection:
        alike, number = read_alike_staff(connection), project_number(connection)
        own_numbers = connection.execute(with_own_number).scalar_one()

    finished: defaultdict[str, list[int]] = defaultdict(list)
    in_progress: Counter[str] = Counter()
    waiting: Counter[str] = Counter()
    needed = made = unassigned = 0
    for staff, ids in alike:
        for curator in staff.finished:
            finished[curator] += ids
        for curator in staff.expected:
            (in_progress if curator in staff.begun else waiting)[curator] += len(ids)
        needed += len(ids) * staff.needed
        made += len(ids) * min(len(staff.finished), staff.needed)
        unassigned += len(ids) * staff.unassigned

    curators = []
    for curator in sorted({*finished, *in_progress, *waiting, *timesheet.last_edits}, key=str.casefold):
        spent = timesheet.seconds.get(curator, {})
        timed = [spent[id] for id in finished[curator] if id in spent]
        counts = len(finished[curator]), in_progress[curator], waiting[curator]
        times = timedelta(seconds=sum(spent.values())), timedelta(seconds=median(timed)) if timed else None
        curators.append(CuratorProgress(curator, *counts, *times, timesheet.last_edits.get(curator)))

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
