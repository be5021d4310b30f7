"""Loads documents with their suggestions and reviews."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from sqlalchemy import BindParameter, ColumnElement, Connection, Row, bindparam, select

from eventmine.curation.editing.annotation_set import AnnotationSet
from eventmine.curation.editing.consensus import Settled, Status, settle, settle_shared
from eventmine.curation.store.codec import load_annotation_set
from eventmine.curation.store.staffing import PROJECT_NUMBER, AssignmentKind, count_places
from eventmine.curation.store.tables import assignments, contents, documents, reviews
from eventmine.document import Citation, Document, Section
from eventmine.errors import EventMineError

# In place of a curator's name: the one review that a document's curators share once they settle their differences.
SHARED = ""
BATCH = 100

# Built once, since every edit runs them.
_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_ROWS = (
    select(documents, contents, PROJECT_NUMBER.label("project_number"))
    .join_from(documents, contents)
    .order_by(documents.c.name)
)
_REVIEWS = select(reviews).where(reviews.c.document_id.in_(_IDS)).order_by(reviews.c.id)
_NAMED = select(assignments.c.document_id, assignments.c.curator).where(
    assignments.c.document_id.in_(_IDS), assignments.c.kind == AssignmentKind.BY_NAME.value
)


@dataclass(frozen=True)
class Record:
    """`row` has the columns of `documents` and `contents`. `reviews` has a row for each curator, oldest first.

    `at_hand` has the curators' annotation sets that the caller has just stored, which need not be decoded again.
    `named` are the curators to whom it is assigned by name.
    """

    row: Row[Any]
    reviews: dict[str, Row[Any]]
    at_hand: Mapping[str, AnnotationSet] = field(default_factory=dict)
    named: frozenset[str] = frozenset()

    @cached_property
    def paper(self) -> Document:
        """The text, without annotations."""
        row = self.row
        return Document(
            row.name,
            row.text,
            entities_given=row.entities_given,
            sentences=tuple(map(tuple, row.sentences)),
            sections=tuple(map(Section._make, row.sections)),
            citation=Citation(**{part.name: getattr(row, part.name) for part in fields(Citation)}),
        )

    @cached_property
    def suggestions(self) -> AnnotationSet:
        """What a new review starts from.

        Where one review will do, that may be a curator's imported work. It is withheld while others are awaited.
        """
        is_a_review = any(review.digest == self.row.digest for review in self.reviews.values())
        if is_a_review and self.is_held_back and not self.row.blind:
            return AnnotationSet()
        return load_annotation_set(self.row.suggestions)

    @cached_property
    def annotation_sets(self) -> dict[str, AnnotationSet]:
        """Each curator's own work, unless they have undone all of it."""
        active = ((name, row) for name, row in self.reviews.items() if row.active and name != SHARED)
        return {name: self.at_hand.get(name) or load_annotation_set(row.sheet) for name, row in active}

    @cached_property
    def finished_reviews(self) -> dict[str, AnnotationSet]:
        return {name: review for name, review in self.annotation_sets.items() if review.finished}

    @cached_property
    def unsettled_reviews(self) -> dict[str, AnnotationSet]:
        """The finished reviews that are no part of a shared one."""
        return {name: review for name, review in self.finished_reviews.items() if not self.reviews[name].joined}

    @cached_property
    def finishers(self) -> set[str]:
        return {name for name, row in self.reviews.items() if row.active and row.finished and name != SHARED}

    @cached_property
    def reviews_needed(self) -> int:
        joined = {name for name, row in self.reviews.items() if row.joined}
        number = self.row.reviews_needed or self.row.project_number or 1
        return count_places(number, self.finishers, self.named - joined)

    @property
    def is_held_back(self) -> bool:
        """Whether it needs several reviews and lacks some. Until it has them, none of them counts or is shown."""
        return self.reviews_needed > max(len(self.finishers), 1)

    @cached_property
    def settled(self) -> Settled:
        """What export, search and retraining use."""
        if self.is_held_back and self.annotation_sets:
            return Settled(self.suggestions, Status.AWAITING if self.finishers else Status.STARTED)
        if SHARED in self.reviews:
            shared = load_annotation_set(self.reviews[SHARED].sheet)
            return settle_shared(shared, self.unsettled_reviews, self.paper.sentences)
        if self.annotation_sets:
            return settle(self.annotation_sets, self.paper.sentences)
        return Settled(self.suggestions, Status.NEW)

    def review_of(self, curator: str) -> str:
        """Whose review a curator works on: the shared one if there is one, unless they are to make their own."""
        own = self.reviews.get(curator)
        shares = own.joined if own else not self.is_held_back
        return SHARED if SHARED in self.reviews and shares else curator

    def is_under_review_by(self, curator: str) -> bool:
        own = self.reviews.get(curator)
        return own is not None and own.active and not own.finished and not own.joined


def load_records(connection: Connection, which: ColumnElement[bool]) -> list[Record]:
    rows = connection.execute(_ROWS.where(which)).all()
    ids = {"ids": [row.id for row in rows]}

    found: defaultdict[int, dict[str, Row[Any]]] = defaultdict(dict)
    for review in connection.execute(_REVIEWS, ids):
        found[review.document_id][review.curator] = review
    named: defaultdict[int, set[str]] = defaultdict(set)
    for id, curator in connection.execute(_NAMED, ids):
        named[id].add(curator)
    return [Record(row, found[row.id], named=frozenset(named[row.id])) for row in rows]


def load_record(connection: Connection, name: str) -> Record:
    found = load_records(connection, documents.c.name == storable(name))
    if not found:
        raise EventMineError(f"The workspace has no document named {name}.")
    if found[0].row.deleted:
        raise EventMineError(f"{name} was deleted. Restore it from the deleted documents to work on it.")
    return found[0]


def stream_records(connection: Connection, ids: Sequence[int]) -> Iterator[Record]:
    for batch in batches(ids):
        yield from load_records(connection, documents.c.id.in_(batch))


def batches(values: Sequence[Any], size: int = BATCH) -> Iterator[Sequence[Any]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def storable(text: str) -> str:
    """Text from an address or a form, without what no database can hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()
