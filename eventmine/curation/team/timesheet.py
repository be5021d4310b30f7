"""The time that each curator has spent in each document, from the log of edits."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, func, null, select

from eventmine.curation.store.records import SHARED
from eventmine.curation.store.tables import openings, reviews, steps
from eventmine.curation.workspace import Workspace

IDLE = timedelta(minutes=5)  # a longer pause between two of a curator's steps is not work
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)

_EDITS = (
    select(steps.c.time, steps.c.curator, reviews.c.document_id)
    .join(reviews)
    .where(steps.c.action.in_(["edit", "undo", "redo"]))
    # A refresh of many documents is logged under the name of whoever started it.
    .where(~steps.c.summary.startswith("Refreshed suggestions"))
    .where((steps.c.curator == reviews.c.curator) | (reviews.c.curator == SHARED))
)


@dataclass(frozen=True)
class Timesheet:
    """Each curator's `seconds` by document id, and the time of their last edit, up to the step `last_step`.

    `last_marks` has the time of their last edit or opening, and `openings` counts the openings that were read.
    """

    seconds: dict[str, dict[int, float]] = field(default_factory=dict)
    last_edits: dict[str, datetime] = field(default_factory=dict)
    last_marks: dict[str, datetime] = field(default_factory=dict)
    last_step: int = 0
    openings: int = 0

    @property
    def until(self) -> datetime:
        return max(self.last_edits.values(), default=_NEVER)


# The log only grows, so each visit to the Team page reads just the steps since the one before.
_REMEMBERED: WeakKeyDictionary[Workspace, Timesheet] = WeakKeyDictionary()


def read_timesheet(workspace: Workspace) -> Timesheet:
    """An edit takes the time since the curator's previous edit or first opening of any document, but for a pause."""
    known = _REMEMBERED.get(workspace, Timesheet())
    with workspace.reading() as connection:
        # A thread of its own stores openings, so one can come after the edit that followed it.
        if connection.scalar(select(func.count()).where(openings.c.time <= known.until)) != known.openings:
            known = Timesheet()
        timesheet = _REMEMBERED[workspace] = _continued(connection, known)
    return timesheet


def _continued(connection: Connection, known: Timesheet) -> Timesheet:
    last_step = connection.scalar(select(func.max(steps.c.id))) or 0
    edits = connection.execute(_EDITS.where(steps.c.id > known.last_step)).all()
    until = max(map(itemgetter(0), edits), default=known.until)
    since_known = select(openings.c.time, openings.c.curator, null()).where(openings.c.time > known.until)
    opened = connection.execute(since_known.where(openings.c.time <= until)).all()

    seconds = defaultdict(dict, {curator: dict(spent) for curator, spent in known.seconds.items()})
    last_edits, last_marks = dict(known.last_edits), dict(known.last_marks)
    for time, curator, document in sorted([*opened, *edits], key=itemgetter(0)):
        gap = time - last_marks.get(curator, _NEVER)
        last_marks[curator] = time
        if document is not None:
            worked = gap.total_seconds() if timedelta(0) < gap <= IDLE else 0
            seconds[curator][document] = seconds[curator].get(document, 0) + worked
            last_edits[curator] = time
    return Timesheet(dict(seconds), last_edits, last_marks, last_step, known.openings + len(opened))
