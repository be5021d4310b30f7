"""A curator's review of a document: viewing it, and each edit as one transaction in an append-only log."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from eventmine.curation.editing.annotation_set import KEPT, STANDING, AnnotationSet, Change, StaleEdit
from eventmine.curation.editing.rules import Edited, edited
from eventmine.curation.editing.view import View
from eventmine.curation.edits import Edit, Redo, Undo
from eventmine.curation.store.codec import dump_annotation_set, load_annotation_set
from eventmine.curation.store.records import SHARED, Record, load_record, storable
from eventmine.curation.store.tables import documents, now, reviews, steps
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.errors import EventMineError
from eventmine.schema import Schema

# Built once, since an import runs them for every document.
_ADD_REVIEW, _ADD_STEP = reviews.insert().returning(reviews), steps.insert().returning(steps.c.id)
_UPDATE_REVIEW, _UPDATE_DOCUMENT = (each.update().where(each.c.id == bindparam("row")) for each in (reviews, documents))


@dataclass(frozen=True)
class Outcome:
    """The view after an edit, a sentence on what it did, and the standing annotations that it was about.

    `changed` says that it left a step in the log. `merged` says that the review had changed since the revision that
    the edit was made on.
    """

    view: View
    message: str
    ids: tuple[str, ...] = ()
    merged: bool = False
    changed: bool = False


class Step(NamedTuple):
    curator: str
    time: datetime
    summary: str


def view(workspace: Workspace, name: str, curator: str) -> View:
    with workspace.reading() as connection:
        return ReviewTransaction(connection, load_record(connection, name), curator).view


def apply(workspace: Workspace, name: str, curator: str, edit: Edit, revision: int | None = None) -> Outcome:
    """Make an edit. It is on disk when this returns.

    `revision` is that of the view that it was made on. If the review has changed since, the edit is merged,
    unless the change was to the same annotations: then StaleEdit is raised.
    """
    with workspace.writing() as connection:
        review = ReviewTransaction(connection, load_record(connection, name), curator)
        missed = review.changes_since(revision) if revision is not None else []
        if isinstance(edit, Undo | Redo):
            _refuse_if(bool(missed))
            return review.retrace("undo" if isinstance(edit, Undo) else "redo")
        _refuse_if(not _named(edit).isdisjoint(id for change in missed for id in _altered(change)))
        result = edited(review.view, edit)
        mine = Change.between(review.view.annotation_set, result.annotation_set).ids if missed else set()
        _refuse_if(any(mine & change.ids for change in missed))
        return replace(review.record(result), merged=bool(missed))


def history(workspace: Workspace, name: str, curator: str | None = None, limit: int = 100) -> list[Step]:
    """Who changed what, newest first. With `curator`, others' independent reviews are left out."""
    query = select(steps.c.curator, steps.c.time, steps.c.action, steps.c.summary)
    query = query.select_from(steps.join(reviews).join(documents))
    query = query.where(documents.c.name == storable(name)).order_by(steps.c.id.desc()).limit(limit)
    if curator is not None:
        query = query.where(reviews.c.curator.in_([signature(curator), SHARED]))
    with workspace.reading() as connection:
        return [Step(row.curator, row.time, _message(row.action, row.summary)) for row in connection.execute(query)]


class ReviewTransaction:
    """The review that a curator works on, for one change inside a transaction. Its first change creates it.

    `owner` picks another review than the curator's own.
    """

    def __init__(self, connection: Connection, record: Record, curator: str, owner: str | None = None) -> None:
        self._connection, self._record, self._curator = connection, record, signature(curator)
        self._owner = SHARED if SHARED in record.reviews else self._curator if owner is None else owner
        self._row = row = record.reviews.get(self._owner)
        self._tops = {"undo": row.undo if row else None, "redo": row.redo if row else None}
        self._revision = record.row.revision

    @cached_property
    def view(self) -> View:
        """As it was before the change."""
        annotation_set = load_annotation_set(self._row.sheet) if self._row else self._record.suggestions
        return self._view(annotation_set, read_schema(self._connection))

    def changes_since(self, revision: int) -> list[Change]:
        if revision < (self._row or self._record.row).baseline:
            raise StaleEdit("This document has new suggestions, so that edit was not made. Check it and try again.")
        if self._row is None:
            return []
        query = select(steps).where(steps.c.review_id == self._row.id, steps.c.revision > revision)
        return [
            Change(load_annotation_set(row.before), load_annotation_set(row.after))
            for row in self._connection.execute(query)
        ]

    def record(self, result: Edited) -> Outcome:
        """Log a change as one step that can be undone."""
        change = Change.between(self.view.annotation_set, result.annotation_set)
        if not change:
            return Outcome(self.view, "Nothing changed", result.ids)
        self._tops["redo"] = None
        self._write("edit", result, change, "undo")
        return self._outcome("edit", result)

    def retrace(self, action: str) -> Outcome:
        """Undo or redo: take back the step on top of one stack, by a new step that goes on the other."""
        step = self._connection.execute(select(steps).where(steps.c.id == self._tops[action])).first()
        if step is None:
            return Outcome(self.view, f"Nothing to {action}")
        change = Change(load_annotation_set(step.after), load_annotation_set(step.before))
        result = Edited(change.applied_to(self.view.annotation_set), step.summary, tuple(step.selection))
        self._tops[action] = step.below
        self._write(action, result, change, "redo" if action == "undo" else "undo")
        return self._outcome(action, result)

    def begin(self, annotation_set: AnnotationSet, summary: str, digest: str | None = None) -> None:
        """Start the review afresh from this annotation set, with nothing to undo."""
        self._tops = {"undo": None, "redo": None}
        start = {"baseline": self._revision + 1, "digest": digest}
        self._write(
            "start", Edited(annotation_set, summary, ()), Change(AnnotationSet(), AnnotationSet()), None, **start
        )

    def _write(self, action: str, result: Edited, change: Change, stack: str | None, **start: Any) -> None:
        execute, document = self._connection.execute, self._record.row
        self._revision += 1
        if self._row is None:
            fresh = {"document_id": document.id, "curator": self._owner, "baseline": document.baseline}
            self._row = execute(_ADD_REVIEW, fresh | {"active": False, "finished": False, "sheet": ""}).one()
        step = {
            "review_id": self._row.id,
            "revision": self._revision,
            "curator": self._curator,
            "time": now(),
            "action": action,
            "summary": result.summary,
            "below": self._tops[stack] if stack else None,
            "selection": result.ids,
            "before": dump_annotation_set(change.before),
            "after": dump_annotation_set(change.after),
        }
        step_id = execute(_ADD_STEP, step).scalar_one()
        if stack:
            self._tops[stack] = step_id
        active = bool(self._tops["undo"] or start.get("digest", self._row.digest) or self._owner == SHARED)
        state = {
            "sheet": dump_annotation_set(result.annotation_set),
            "finished": result.annotation_set.finished,
            "active": active,
        }
        execute(_UPDATE_REVIEW, {"row": self._row.id, **state, **self._tops, **start})
        execute(_UPDATE_DOCUMENT, {"row": document.id, "revision": self._revision, "stale": True, "updated": now()})

    def _view(self, annotation_set: AnnotationSet, schema: Schema) -> View:
        can_undo, can_redo = (top is not None for top in self._tops.values())
        return View(
            self._record.paper, annotation_set, schema, self._revision, can_undo, can_redo, self._owner == SHARED
        )

    def _outcome(self, action: str, result: Edited) -> Outcome:
        entries = result.annotation_set.entries
        ids = tuple(id for id in result.ids if id in entries and entries[id].state in STANDING)
        return Outcome(
            self._view(result.annotation_set, self.view.schema), _message(action, result.summary), ids, changed=True
        )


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
