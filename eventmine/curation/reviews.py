"""A curator's review of a document: viewing it, and each edit as one transaction in an append-only log."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from eventmine.curation.codec import dump_sheet, load_sheet
from eventmine.curation.editing import Edited, edited
from eventmine.curation.edits import Edit, Redo, Undo
from eventmine.curation.records import SHARED, Record, load_record, storable
from eventmine.curation.sheet import KEPT, STANDING, Change, Sheet, StaleEdit
from eventmine.curation.tables import documents, now, reviews, steps
from eventmine.curation.view import View
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.errors import EventMineError


@dataclass(frozen=True)
class Outcome:
    """The view after an edit, a sentence on what it did, and the standing annotations that it was about.

    `merged` says that the review had changed since the revision that the edit was made on.
    """

    view: View
    message: str
    ids: tuple[str, ...] = ()
    merged: bool = False


class Step(NamedTuple):
    curator: str
    time: datetime
    summary: str


def view(workspace: Workspace, name: str, curator: str) -> View:
    with workspace.reading() as connection:
        return Review(connection, load_record(connection, name), curator).view


def apply(workspace: Workspace, name: str, curator: str, edit: Edit, revision: int | None = None) -> Outcome:
    """Make an edit. It is on disk when this returns.

    `revision` is that of the view that it was made on. If the review has changed since, the edit is merged,
    unless the change was to the same annotations: then StaleEdit is raised.
    """
    with workspace.writing() as connection:
        review = Review(connection, load_record(connection, name), curator)
        missed = review.changes_since(revision) if revision is not None else []
        if isinstance(edit, Undo | Redo):
            _refuse_if(bool(missed))
            return review.retrace("undo" if isinstance(edit, Undo) else "redo")
        _refuse_if(not _named(edit).isdisjoint(id for change in missed for id in _altered(change)))
        result = edited(review.view, edit)
        mine = Change.between(review.view.sheet, result.sheet).ids if missed else set()
        _refuse_if(any(mine & change.ids for change in missed))
        return replace(review.record(result), merged=bool(missed))


def history(workspace: Workspace, name: str, curator: str | None = None, limit: int = 100) -> list[Step]:
    """Who changed what, newest first. With `curator`, others' independent reviews are left out."""
    query = select(steps.c.curator, steps.c.time, steps.c.action, steps.c.summary).join(reviews).join(documents)
    query = query.where(documents.c.name == storable(name)).order_by(steps.c.id.desc()).limit(limit)
    if curator is not None:
        query = query.where(reviews.c.curator.in_([signature(curator), SHARED]))
    with workspace.reading() as connection:
        return [Step(row.curator, row.time, _message(row.action, row.summary)) for row in connection.execute(query)]


class Review:
    """The review that a curator works on, inside a transaction. It is first stored with its first change."""

    def __init__(self, connection: Connection, record: Record, curator: str, owner: str | None = None) -> None:
        self._connection, self._document, self._curator = connection, record.row, signature(curator)
        self._owner = SHARED if SHARED in record.reviews else self._curator if owner is None else owner
        self._row = row = record.reviews.get(self._owner)
        self._tops = {"undo": row.undo if row else None, "redo": row.redo if row else None}
        self.view = View(
            record.paper,
            load_sheet(row.sheet) if row else record.suggestions,
            read_schema(connection),
            record.row.revision,
            *(top is not None for top in self._tops.values()),
            settling=self._owner == SHARED,
        )

    def changes_since(self, revision: int) -> list[Change]:
        if revision < (self._row or self._document).baseline:
            raise StaleEdit("This document has new suggestions, so that edit was not made. Check it and try again.")
        if self._row is None:
            return []
        query = select(steps).where(steps.c.review_id == self._row.id, steps.c.revision > revision)
        return [Change(load_sheet(row.before), load_sheet(row.after)) for row in self._connection.execute(query)]

    def record(self, result: Edited) -> Outcome:
        """Log a change as one step that can be undone."""
        change = Change.between(self.view.sheet, result.sheet)
        if not change:
            return Outcome(self.view, "Nothing changed", result.ids)
        self._tops["redo"] = None
        return self._write("edit", result, change, "undo")

    def retrace(self, action: str) -> Outcome:
        """Undo or redo: take back the step on top of one stack, by a new step that goes on the other."""
        step = self._connection.execute(select(steps).where(steps.c.id == self._tops[action])).first()
        if step is None:
            return Outcome(self.view, f"Nothing to {action}")
        change = Change(load_sheet(step.after), load_sheet(step.before))
        self._tops[action] = step.below
        result = Edited(change.applied_to(self.view.sheet), step.summary, tuple(step.selection))
        return self._write(action, result, change, "redo" if action == "undo" else "undo")

    def begin(self, sheet: Sheet, summary: str, digest: str | None = None) -> None:
        """Start the review afresh from this sheet, with nothing to undo."""
        self._tops = {"undo": None, "redo": None}
        start = {"baseline": self.view.revision + 1, "digest": digest}
        self._write("start", Edited(sheet, summary, ()), Change(Sheet(), Sheet()), None, **start)

    def _write(self, action: str, result: Edited, change: Change, stack: str | None, **start: Any) -> Outcome:
        execute, revision, sheet = self._connection.execute, self.view.revision + 1, result.sheet
        if self._row is None:
            fresh = {"document_id": self._document.id, "curator": self._owner, "baseline": self._document.baseline}
            fresh |= {"active": False, "finished": False, "sheet": ""}
            self._row = execute(reviews.insert().returning(reviews), fresh).one()
        step = {
            "review_id": self._row.id,
            "revision": revision,
            "curator": self._curator,
            "time": now(),
            "action": action,
            "summary": result.summary,
            "below": self._tops[stack] if stack else None,
            "selection": result.ids,
            "before": dump_sheet(change.before),
            "after": dump_sheet(change.after),
        }
        step_id = execute(steps.insert().returning(steps.c.id), step).scalar_one()
        if stack:
            self._tops[stack] = step_id
        can_undo, can_redo = (top is not None for top in self._tops.values())
        active = can_undo or bool(start.get("digest", self._row.digest)) or self._owner == SHARED
        state = {"sheet": dump_sheet(sheet), "finished": sheet.finished, "active": active, **self._tops, **start}
        execute(reviews.update().where(reviews.c.id == self._row.id), state)
        changed = {"revision": revision, "stale": True, "updated": step["time"]}
        execute(documents.update().where(documents.c.id == self._document.id), changed)
        self.view = replace(self.view, sheet=sheet, revision=revision, can_undo=can_undo, can_redo=can_redo)
        ids = tuple(id for id in result.ids if id in sheet.entries and sheet.entries[id].state in STANDING)
        return Outcome(self.view, _message(action, result.summary), ids)


def signature(curator: str) -> str:
    if not (name := storable(curator).strip()):
        raise EventMineError("Give the curator's name first: each edit carries it.")
    return name


def _message(action: str, summary: str) -> str:
    return {"undo": "Undid: ", "redo": "Redid: "}.get(action, "") + summary


def _refuse_if(conflict: bool) -> None:
    if conflict:
        raise StaleEdit("That was changed meanwhile in another tab, so your edit was not made. Check it and try again.")


def _named(edit: Edit) -> set[str]:
    """The ids that an edit may name, among its other strings."""
    values = (*vars(edit).values(), *(target for _, target in getattr(edit, "arguments", ())))
    return {value for value in values if isinstance(value, str)}


def _altered(change: Change) -> set[str]:
    """The ids that a change did more to than accept."""
    before, after = change.before.entries, change.after.entries
    accepted = (id for id, entry in after.items() if entry.state in KEPT and id in before)
    return change.ids - {id for id in accepted if before[id].annotation == after[id].annotation}
