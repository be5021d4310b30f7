"""Where each annotation of a settled document began: with a model, with a curator, or in an imported file."""

from collections.abc import Hashable, Iterator
from enum import StrEnum

from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, AnnotationSet, Entry, State
from eventmine.curation.editing.identity import Identities
from eventmine.curation.store.codec import load_annotation_set
from eventmine.curation.store.records import SHARED, Record
from eventmine.document import Annotation, Attribute, Event, Link, Normalization, Span


class Beginning(StrEnum):
    """Where curators came to one annotation in different ways, the earliest of these counts."""

    ACCEPTED = "accepted"  # a model's suggestion, kept as it was
    IMPORTED = "imported"
    CHANGED = "changed"  # a curator's, in the place of a model's suggestion
    ADDED = "added"


def beginnings(record: Record) -> dict[str, Beginning]:
    """For each kept annotation of the settled version, by id."""
    identities = Identities()
    found: dict[int, Beginning] = {}
    for review in record.finished_reviews.values():
        for number, beginning in _in_review(review, identities):
            found[number] = min(beginning, found.get(number, beginning), key=_ORDER.index)

    # Settling forgets the source of what curators differed on, so it speaks only for what was made there.
    if SHARED in record.reviews:
        found = dict(_in_review(load_annotation_set(record.reviews[SHARED].sheet), identities)) | found

    settled = record.settled.annotation_set
    numbers = identities(settled.annotations)
    return {annotation.id: found.get(numbers[annotation.id], Beginning.ADDED) for annotation in settled.having(*KEPT)}


def models(record: Record) -> set[str]:
    """The names of the models whose suggestions the curators had."""
    names = set()
    for review in record.finished_reviews.values():
        names |= {entry.source for entry in review.entries.values() if entry.state is not State.NEAR_MISS}
    return names - {"", IMPORTED}


_ORDER = list(Beginning)


def _in_review(review: AnnotationSet, identities: Identities) -> Iterator[tuple[int, Beginning]]:
    numbers = identities(review.annotations)
    given_up: set[Hashable] = set()
    for entry in review.entries.values():
        if entry.state is State.REJECTED and _is_suggestion(entry):
            given_up.update(_places(review, entry.annotation))

    for id, entry in review.entries.items():
        if entry.state not in KEPT:
            continue
        if _is_suggestion(entry):
            yield numbers[id], Beginning.ACCEPTED
        elif entry.source == IMPORTED:
            yield numbers[id], Beginning.IMPORTED
        elif given_up.isdisjoint(_places(review, entry.annotation)):
            yield numbers[id], Beginning.ADDED
        else:
            yield numbers[id], Beginning.CHANGED


def _is_suggestion(entry: Entry) -> bool:
    """An identifier that was looked up for a curator's own entity has no model's name, but it has a confidence."""
    return entry.source not in ("", IMPORTED) or entry.annotation.confidence is not None


def _places(review: AnnotationSet, annotation: Annotation) -> Iterator[Hashable]:
    """An annotation takes the place of another that shares any of these with it."""
    match annotation:
        case Span() | Event():
            for start, end in review.anchor(annotation.id).fragments:
                yield from ((type(annotation).__name__, annotation.layer, offset) for offset in range(start, end))
        case Link():
            ends = [review.anchor(target).fragments for _, target in annotation.arguments]
            yield frozenset(ends)
            yield from ((annotation.type, end) for end in ends)
        case Attribute() | Normalization():
            yield type(annotation).__name__, annotation.type, annotation.target
