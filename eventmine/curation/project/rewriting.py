"""Changes the names in all that is stored of some documents: suggestions, reviews, and the steps that undo retraces."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Column, Connection, bindparam, select

from eventmine.annotations import Annotation
from eventmine.curation.project.renaming import Renaming, taken_back_together
from eventmine.curation.project.usage import names_in, record_names
from eventmine.curation.store.codec import dump_annotation_set, load_annotation_set
from eventmine.curation.store.records import batches
from eventmine.curation.store.tables import contents, documents, reviews, steps

# Takes the annotations of one stored set. For a step it also gets the step's id, and its review's annotations.
_Change = Callable[[Collection[Annotation], int | None, Collection[Annotation]], Iterable[Annotation]]


def rename_in(connection: Connection, ids: Sequence[int], renaming: Renaming) -> int:
    """Returns the number of documents that changed."""
    return _rewrite(connection, ids, lambda annotations, step, review: map(renaming, annotations))


def take_back_in(connection: Connection, ids: Sequence[int], renaming: Renaming, last_step: int) -> int:
    """`last_step` is the newest step that there was at the time of the renaming."""

    def change(
        annotations: Collection[Annotation], step: int | None, review: Collection[Annotation]
    ) -> Iterable[Annotation]:
        if step is not None and step <= last_step:
            return map(renaming.taken_back, annotations)
        return taken_back_together(renaming, annotations, review)

    return _rewrite(connection, ids, change)


def _rewrite(connection: Connection, ids: Sequence[int], change: _Change) -> int:
    return sum(_Batch(connection, change).rewrite(batch) for batch in batches(ids))


class _Batch:
    def __init__(self, connection: Connection, change: _Change) -> None:
        self._connection, self._change = connection, change
        self._names: defaultdict[int, set[str]] = defaultdict(set)
        self._changed: set[int] = set()
        self._updates: defaultdict[Column[Any], list[dict[str, Any]]] = defaultdict(list)

    def rewrite(self, ids: Sequence[int]) -> int:
        execute, reviewed = self._connection.execute, reviews.c.document_id.in_(ids)
        suggestions = select(contents.c.document_id, contents.c.suggestions).where(contents.c.document_id.in_(ids))
        for document, stored in execute(suggestions):
            self._one(document, contents.c.suggestions, document, stored)

        sheets = {}
        for id, document, stored in execute(
            select(reviews.c.id, reviews.c.document_id, reviews.c.sheet).where(reviewed)
        ):
            sheets[id] = self._one(document, reviews.c.sheet, id, stored)

        for step in execute(select(steps, reviews.c.document_id).join(reviews).where(reviewed)):
            self._one(step.document_id, steps.c.before, step.id, step.before, sheets[step.review_id])
            self._one(step.document_id, steps.c.after, step.id, step.after, sheets[step.review_id])

        for column, rows in self._updates.items():
            [key] = column.table.primary_key
            execute(column.table.update().where(key == bindparam("row")), rows)

        # The revision tells open pages and caches. The baseline stays, so that edits on their way are still made.
        moved_on = {"revision": documents.c.revision + 1, "stale": True}
        execute(documents.update().where(documents.c.id.in_(self._changed)).values(moved_on))
        record_names(self._connection, self._names)
        return len(self._changed)

    def _one(
        self, document: int, column: Column[Any], row: int, stored: str, review: Collection[Annotation] = ()
    ) -> Collection[Annotation]:
        """Change one stored set. Returns its annotations as they were."""
        annotation_set = load_annotation_set(stored)
        before = annotation_set.annotations.values()
        after = list(self._change(before, row if column.table is steps else None, review))
        self._names[document] |= names_in(after)

        entries = dict(annotation_set.entries)
        changed = [new for old, new in zip(before, after, strict=True) if new is not old]
        for annotation in changed:
            entries[annotation.id] = entries[annotation.id]._replace(annotation=annotation)
        if changed:
            self._changed.add(document)
            rewritten = dump_annotation_set(replace(annotation_set, entries=entries))
            self._updates[column].append({"row": row, column.name: rewritten})
        return before
