"""A curator's review of a document: viewing it, and each edit as one transaction in an append-only log."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, select

from eventmine.curation.editing.annotation_set import KEPT, STANDING, AnnotationSet, Change, StaleEdit
from eventmine.curation.editing.rules import Edited
from eventmine.curation.editing.statements import edited_with_statements
from eventmine.curation.editing.view import View
from eventmine.curation.edits import Edit, Redo, Undo
from eventmine.curation.own_tables import own_meanings, own_names
from eventmine.curation.project import Project, read_project
from eventmine.curation.store.codec import dump_annotation_set, load_annotation_set
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import SHARED, Record, load_record, storable
from eventmine.curation.store.tables import documents, now, reviews, steps
from eventmine.curation.workspace import Workspace
from eventmine.document import Event, Link
from eventmine.entities.own_names import NameList
from eventmine.schema import Schema
from eventmine.statements.meanings import bundled_meanings

# Built once, since an import runs them for every document.
_ADD_REVIEW, _ADD_STEP = reviews.insert().returning(reviews), steps.insert().returning(steps.c.id)
_UPDATE_REVIEW, _UPDATE_DOCUMENT = (
    table.update().where(table.c.id == bindparam("row")) for table in (reviews, documents)
)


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


@dataclass(frozen=True)
class Submission:
    """Which edit of which browser tab this is. A tab numbers its edits in order, and may send one more than once.

    `shown` are the annotations that the page showed it to affect. `undoes` is the receipt of the edit that an Undo
    is meant for.
    """

    tab: str
    number: int
    shown: frozenset[str] | None = None
    undoes: str | None = None

    @property
    def receipt(self) -> str:
        return storable(f"{self.tab}:{self.number}")

    def number_of(self, step: Row[Any]) -> int:
        """The number under which this tab made a step, or 0 if it did not."""
        tab, _, number = (step.receipt or "").rpartition(":")
        return int(number) if number and tab == self.tab else 0


class Step(NamedTuple):
    curator: str
    time: datetime
    summary: str


def view(workspace: Workspace, name: str, curator: str) -> View:
    with workspace.reading() as connection:
        return _open(workspace, connection, name, curator).view


def view_since(workspace: Workspace, name: str, curator: str, revision: int | None) -> tuple[View, set[str] | None]:
    """The view, and the ids that have changed since a revision, with those that they referred to. None means all."""
    with workspace.reading() as connection:
        review = _open(workspace, connection, name, curator)
        if revision is None or not review.baseline <= revision <= review.view.revision:
            return review.view, None

        changed: set[str] = set()
        for change in map(_change, review.steps_since(revision)):
            former = change.before.annotations.values()
            changed = changed.union(change.ids, *(annotation.references for annotation in former))
        return review.view, changed


def apply(
    workspace: Workspace,
    name: str,
    curator: str,
    edit: Edit,
    revision: int | None = None,
    submission: Submission | None = None,
) -> Outcome:
    """Make an edit. It is on disk when this returns.

    `revision` is that of the view that it was made on. If the review has changed since, the edit is merged,
    unless the change was to the same annotations: then StaleEdit is raised. With a `submission`, it is made only
    once, and the same tab's earlier edits do not make it stale.
    """
    with workspace.writing() as connection:
        review = _open(workspace, connection, name, curator)
        edit = review.project.current_edit(edit, review.view.annotation_set.annotations)
        later = review.steps_since(revision) if revision is not None else []
        if submission:
            if repeated := _already_answered(review, submission, later):
                return repeated
            later = [step for step in later if not submission.number_of(step)]
            review.receipt = submission.receipt
        if revision is not None and revision < review.baseline:
            raise StaleEdit("This document has new suggestions, so that edit was not made. Check it and try again.")

        if submission and submission.undoes and isinstance(edit, Undo):
            return review.undo_only(submission.undoes)
        if isinstance(edit, Undo | Redo):
            _refuse_if(bool(later))
            return review.retrace("undo" if isinstance(edit, Undo) else "redo")
        return _merge(review, edit, list(map(_change, later)), submission.shown if submission else None)


def history(workspace: Workspace, name: str, curator: str | None = None, limit: int = 100) -> list[Step]:
    """Who changed what, newest first. With `curator`, only the reviews that they have worked on or joined."""
    query = select(steps.c.curator, steps.c.time, steps.c.action, steps.c.summary)
    query = query.select_from(steps.join(reviews).join(documents))
    query = query.where(documents.c.name == storable(name)).order_by(steps.c.id.desc()).limit(limit)
    with workspace.reading() as connection:
        if curator is not None:
            curator = known_name(connection, curator)
            owners = [curator, load_record(connection, name).review_of(curator)]
            query = query.where(reviews.c.curator.in_(owners))
        return [Step(row.curator, row.time, _message(row.action, row.summary)) for row in connection.execute(query)]


class ReviewTransaction:
    """The review that a curator works on, for one change inside a transaction. Its first change creates it.

    `owner` picks another review than the curator's own. `receipt` is stored with the step.
    """

    def __init__(self, connection: Connection, record: Record, curator: str, owner: str | None = None) -> None:
        self._connection, self._record, self._curator = connection, record, known_name(connection, curator)
        self._owner = record.review_of(self._curator) if owner is None else owner
        self._row = row = record.reviews.get(self._owner)
        self._tops = {"undo": row.undo if row else None, "redo": row.redo if row else None}
        self._revision = record.row.revision
        self.receipt: str | None = None
        self.meanings = bundled_meanings()
        self.names: Callable[[], NameList] = NameList

    @cached_property
    def project(self) -> Project:
        return read_project(self._connection)

    @cached_property
    def view(self) -> View:
        """As it was before the change."""
        annotation_set = load_annotation_set(self._row.sheet) if self._row else self._record.suggestions
        return self._view(annotation_set, self.project.schema)

    @property
    def baseline(self) -> int:
        """The revision from which this review's steps lead to its present state."""
        return (self._row or self._record.row).baseline

    def steps_since(self, revision: int) -> list[Row[Any]]:
        if self._row is None or revision >= self._revision:
            return []
        query = select(steps).where(steps.c.review_id == self._row.id, steps.c.revision > revision)
        return list(self._connection.execute(query))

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

    def undo_only(self, receipt: str) -> Outcome:
        """Undo one edit and no other: it may have changed nothing, and another tab may have edited since."""
        own = steps.c.review_id == (self._row and self._row.id)
        step_id = self._connection.scalar(select(steps.c.id).where(own, steps.c.receipt == storable(receipt)))
        if step_id is None:
            return Outcome(self.view, "Nothing to undo")
        _refuse_if(step_id != self._tops["undo"])
        return self.retrace("undo")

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
            "receipt": self.receipt,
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
            self._record.paper,
            annotation_set,
            schema,
            self._revision,
            can_undo,
            can_redo,
            settling=self._owner == SHARED,
            meanings=self.meanings,
            names=self.names,
            blind=self._record.row.blind,
        )

    def _outcome(self, action: str, result: Edited) -> Outcome:
        entries = result.annotation_set.entries
        ids = tuple(id for id in result.ids if id in entries and entries[id].state in STANDING)
        return Outcome(
            self._view(result.annotation_set, self.view.schema), _message(action, result.summary), ids, changed=True
        )


def _open(workspace: Workspace, connection: Connection, name: str, curator: str) -> ReviewTransaction:
    review = ReviewTransaction(connection, load_record(connection, name), curator)
    review.meanings = review.project.meanings(own_meanings(workspace.folder))
    review.names = partial(own_names, workspace.folder)
    return review


def _already_answered(review: ReviewTransaction, submission: Submission, later: list[Row[Any]]) -> Outcome | None:
    """The outcome of an edit that comes a second time, because the first answer was lost on its way."""
    for step in later:
        if step.receipt == submission.receipt:
            return Outcome(review.view, _message(step.action, step.summary), tuple(step.selection), changed=True)
    if any(submission.number_of(step) > submission.number for step in later):
        return Outcome(review.view, "Nothing changed")
    return None


def _merge(review: ReviewTransaction, edit: Edit, missed: list[Change], shown: frozenset[str] | None) -> Outcome:
    """Make an edit after changes that its curator had not seen, if it has nothing to do with them."""
    _refuse_if(not _named(edit).isdisjoint(id for change in missed for id in _altered(change)))
    result = edited_with_statements(review.view, edit)
    change = Change.between(review.view.annotation_set, result.annotation_set)
    _refuse_if(any(change.ids & other.ids for other in missed))

    decided = (id for id, annotation in change.after.annotations.items() if isinstance(annotation, Event | Link))
    if shown is not None and any(id not in shown for id in decided if _changes_state(change, id)):
        raise StaleEdit("That edit would have changed more than the page showed, so it was not made.")
    return replace(review.record(result), merged=bool(missed))


def _changes_state(change: Change, id: str) -> bool:
    before = change.before.entries.get(id)
    return before is None or before.state is not change.after.entries[id].state


def _change(step: Row[Any]) -> Change:
    return Change(load_annotation_set(step.before), load_annotation_set(step.after))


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
