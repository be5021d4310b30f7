"""How far curators agree, and where they differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import func, select

from eventmine.curation.editing.annotation_set import KEPT, STANDING, AnnotationSet, as_filed
from eventmine.curation.editing.identity import Identities
from eventmine.curation.reviews import ReviewTransaction
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import SHARED, Record, load_record, stream_records
from eventmine.curation.store.tables import documents, reviews
from eventmine.curation.workspace import Workspace
from eventmine.document import MENTION, Attribute, Document, Event, Span, without_dangling
from eventmine.errors import EventMineError
from eventmine.phrasing import Phrases
from eventmine.scoring import Scores, mutual_scores


class Agreement(NamedTuple):
    """Core events in the documents that both have finished. `scores` has the first curator's as `gold`."""

    curators: tuple[str, str]
    documents: int
    scores: Scores

    @property
    def f(self) -> float | None:
        """None if neither kept any event, which leaves nothing to measure."""
        total = self.scores.total
        return total.f if total.gold or total.answers else None


class Difference(NamedTuple):
    """`document` holds what any curator kept, and `id` is the annotation in it that they differ on."""

    document: Document
    id: str
    kept_by: tuple[str, ...]
    not_by: tuple[str, ...]

    @property
    def heading(self) -> str:
        """In words that tell it from a rival: with its type and its own words, which a phrase leaves out."""
        document, phrases = self.document, Phrases(self.document)
        annotation, words = document[self.id], document.quote(document.anchor(self.id))
        if isinstance(annotation, Span):
            return f"“{words}” as {'a mention' if annotation.type == MENTION else annotation.type}"
        if isinstance(annotation, Event):
            return f"{phrases[self.id]} ({annotation.type} on “{words}”)"
        if isinstance(annotation, Attribute):
            unmarked = document.with_annotations(other for other in document.annotations if other != annotation)
            return (
                f"{annotation.type} {annotation.value or ''}".strip() + f" of: {Phrases(unmarked)[annotation.target]}"
            )
        return phrases[self.id]


def agreements(workspace: Workspace) -> list[Agreement]:
    """For each pair of curators. Settling a document later does not change their independent reviews."""
    query = select(reviews.c.document_id).join(documents).where(reviews.c.finished, reviews.c.curator != SHARED)
    query = query.where(~documents.c.deleted).group_by(reviews.c.document_id).having(func.count() > 1)
    scores: defaultdict[tuple[str, str], Scores] = defaultdict(Scores)
    counts: Counter[tuple[str, str]] = Counter()
    with workspace.reading() as connection:
        for record in stream_records(connection, connection.scalars(query).all()):
            for first, second in combinations(sorted(record.finished_reviews), 2):
                pair = record.finished_reviews[first], record.finished_reviews[second]
                scores[first, second] += mutual_scores(*(_read_by_both(record, review, pair) for review in pair))
                counts[first, second] += 1
    return [Agreement(pair, counts[pair], scores[pair]) for pair in sorted(scores)]


def differences(workspace: Workspace, name: str) -> list[Difference]:
    """What finished reviews differ on and nobody has decided, in text order. A trigger goes with its event."""
    with workspace.reading() as connection:
        record = load_record(connection, name)
    if len(record.finished_reviews) < 2:
        return []

    identities = Identities()
    kept: dict[str, set[int]] = {}
    for curator, review in record.finished_reviews.items():
        numbers = identities(review.annotations)
        kept[curator] = {numbers[annotation.id] for annotation in review.having(*KEPT)}

    settled = record.settled.annotation_set
    document, numbers = _standing(record, settled), identities(settled.annotations)
    found = []
    for id in settled.pending:
        kept_by = tuple(curator for curator in kept if numbers[id] in kept[curator])
        found.append(Difference(document, id, kept_by, tuple(curator for curator in kept if curator not in kept_by)))
    return found


def is_being_settled(workspace: Workspace, name: str) -> bool:
    with workspace.reading() as connection:
        return SHARED in load_record(connection, name).reviews


def has_unfinished_review(workspace: Workspace, name: str, curator: str) -> bool:
    """Such a curator must not see the others' decisions yet."""
    with workspace.reading() as connection:
        return load_record(connection, name).is_under_review_by(known_name(connection, curator))


def start_settling(workspace: Workspace, name: str, curator: str) -> None:
    """From now on those who have finished the document share one review, in which their differences are suggestions.

    An unfinished review stays its curator's own. Once it is finished, calling this again brings it in.
    """
    with workspace.writing() as connection:
        record, curator = load_record(connection, name), known_name(connection, curator)
        if SHARED not in record.reviews and len(record.finished_reviews) < 2:
            raise EventMineError(f"{name} has not been finished by two curators, so there is nothing to settle.")
        if record.is_under_review_by(curator):
            raise EventMineError(f"Finish your own review of {name} before you settle it.")

        if newcomers := list(record.unsettled_reviews):
            shared = ReviewTransaction(connection, record, curator, SHARED)
            shared.begin(record.settled.annotation_set, f"Began to settle the reviews by {', '.join(newcomers)}")
        joining = reviews.c.curator.in_([*newcomers, curator]) | ~reviews.c.active
        connection.execute(reviews.update().where(reviews.c.document_id == record.row.id, joining).values(joined=True))


def _read_by_both(record: Record, review: AnnotationSet, pair: Sequence[AnnotationSet]) -> Document:
    """A review without the events in the sections that either curator left unread."""
    document = _standing(record, review)
    unread = set()
    for event in document.events:
        if any(either.skips(document.anchor(event.id).start) for either in pair):
            unread.add(event.id)
    read = (annotation for annotation in document.annotations if annotation.id not in unread)
    return document.with_annotations(without_dangling(read))


def _standing(record: Record, annotation_set: AnnotationSet) -> Document:
    return record.paper.with_annotations(map(as_filed, annotation_set.having(*STANDING)))
