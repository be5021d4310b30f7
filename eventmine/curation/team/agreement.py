"""Where curators' finished reviews differ, and settling that. `agreement_scores` measures how far they agree."""

from typing import NamedTuple

from sqlalchemy import select

from eventmine.curation.editing.annotation_set import KEPT, STANDING, AnnotationSet, as_filed
from eventmine.curation.editing.consensus import Status
from eventmine.curation.editing.identity import Identities
from eventmine.curation.queries.index import current
from eventmine.curation.reviews import ReviewTransaction
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import SHARED, Record, load_record, storable
from eventmine.curation.store.tables import documents, reviews, summaries
from eventmine.curation.workspace import Workspace
from eventmine.document import MENTION, Attribute, Document, Event, Link, Normalization, Range, Span
from eventmine.errors import EventMineError
from eventmine.phrasing import Phrases


class Difference(NamedTuple):
    """`document` holds what any curator kept, and `id` is the annotation in it that they differ on."""

    document: Document
    id: str
    kept_by: tuple[str, ...]
    not_by: tuple[str, ...]

    @property
    def heading(self) -> str:
        """In words that tell it from a rival: with its type and its own words, which a phrase leaves out."""
        document = self.document
        annotation, words = document[self.id], document.quote(document.anchor(self.id))
        if isinstance(annotation, Span):
            return f"“{words}” as {'a mention' if annotation.type == MENTION else annotation.type}"
        if isinstance(annotation, Event):
            return f"{Phrases(document)[self.id]} ({annotation.type} on “{words}”)"
        if isinstance(annotation, Normalization):
            return f"“{words}” is {annotation.identifier}" + (f" ({annotation.name})" if annotation.name else "")
        if isinstance(annotation, Attribute):
            unmarked = document.with_annotations(other for other in document.annotations if other != annotation)
            marked = Phrases(unmarked)[annotation.target]
            if annotation.value is None:
                return f"{annotation.type} of: {marked}"
            return f"{annotation.type} is {annotation.value} for: {marked}"
        return Phrases(document)[self.id]

    @property
    def place(self) -> Range:
        """The text that shows it. A relation's ends may be in different sentences."""
        annotation = self.document[self.id]
        ids = [target for _, target in annotation.arguments] if isinstance(annotation, Link) else [self.id]
        spans = [self.document.anchor(id) for id in ids]
        return min(span.start for span in spans), max(span.end for span in spans)


def differences(workspace: Workspace, name: str) -> list[Difference]:
    """What finished reviews differ on and nobody has decided, in text order. A trigger goes with its event."""
    with workspace.reading() as connection:
        record = load_record(connection, name)
    if len(record.finished_reviews) < 2 or record.is_held_back:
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
        if record.is_held_back:
            raise EventMineError(f"{name} awaits more reviews, so it cannot be settled yet.")
        if record.is_under_review_by(curator):
            raise EventMineError(f"Finish your own review of {name} before you settle it.")

        if newcomers := list(record.unsettled_reviews):
            shared = ReviewTransaction(connection, record, curator, SHARED)
            shared.begin(record.settled.annotation_set, f"Began to settle the reviews by {', '.join(newcomers)}")
        joining = reviews.c.curator.in_([*newcomers, curator]) | ~reviews.c.active
        connection.execute(reviews.update().where(reviews.c.document_id == record.row.id, joining).values(joined=True))


def settle_next(workspace: Workspace, curator: str, after: str = "") -> str | None:
    """Start to settle the disputed document that follows `after` by name, or else the first. Returns its name."""
    query = select(documents.c.name).join(summaries).where(summaries.c.status == Status.DISPUTED.value)
    query = query.where(~documents.c.deleted, documents.c.name != storable(after))
    with current(workspace) as connection:
        names = connection.scalars(query.order_by(documents.c.name < storable(after), documents.c.name)).all()
    for name in names:
        if not has_unfinished_review(workspace, name, curator):
            start_settling(workspace, name, curator)
            return name
    return None


def _standing(record: Record, annotation_set: AnnotationSet) -> Document:
    return record.paper.with_annotations(map(as_filed, annotation_set.having(*STANDING)))
