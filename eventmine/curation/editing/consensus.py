"""The settled version of a document: what its curators' reviews come to together.

Finished reviews count before unfinished ones. Whatever one curator kept and another denied is a suggestion again,
so it passes for reviewed work nowhere.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, KEPT_BY, STANDING, AnnotationSet, Entry, State
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.identity import Identities
from eventmine.document import Annotation, Equivalence, Normalization, Note, Range, repointed

# Which of several entries with one content speaks for them, when nobody has judged it or within one review.
_ORDER = (
    State.ADDED,
    State.ACCEPTED,
    State.GIVEN,
    State.SUGGESTED,
    State.REJECTED,
    State.SKIPPED,
    State.NEAR_MISS,
    State.UNUSED,
)
_CHOSEN = (State.ADDED, State.ACCEPTED)
_SETTLERS = "those who settled it"


class Status(StrEnum):
    NEW = "new"
    STARTED = "started"
    AWAITING = "awaiting"  # finished by some curators, but it needs more reviews
    FINISHED = "finished"
    DISPUTED = "disputed"  # finished by curators who differ, until they have settled it


class Settled(NamedTuple):
    annotation_set: AnnotationSet
    status: Status


def settle(annotation_sets: Mapping[str, AnnotationSet], sentences: Sequence[Range]) -> Settled:
    finished = {name: review for name, review in annotation_sets.items() if review.finished}
    counted = finished or annotation_sets
    if len(counted) > 1:
        return combine(counted, sentences)
    (annotation_set,) = counted.values()
    return Settled(annotation_set, Status.FINISHED if annotation_set.finished else Status.STARTED)


def settle_shared(shared: AnnotationSet, later: Mapping[str, AnnotationSet], sentences: Sequence[Range]) -> Settled:
    """The review that is shared for settling, with the reviews that were finished after it began."""
    result = shared
    if later:
        # It came of finished reviews, so whatever it lacks was denied.
        result = combine({_SETTLERS: replace(shared, finished=True), **later}, sentences).annotation_set
        result = replace(result, finished=result.finished and shared.finished)
    return Settled(result, Status.FINISHED if result.finished else Status.DISPUTED)


def by_content(annotation_set: AnnotationSet, numbers: Mapping[str, int]) -> dict[int, Entry]:
    """The entry that speaks for each content: what stands outweighs an earlier rejection of the same."""
    entries = sorted(annotation_set.entries.values(), key=lambda entry: _ORDER.index(entry.state))
    return {numbers[entry.annotation.id]: entry for entry in reversed(entries)}


def combine(annotation_sets: Mapping[str, AnnotationSet], sentences: Sequence[Range]) -> Settled:
    """Merge reviews by content, under the first one's ids."""
    identities = Identities()
    reviews = {name: _Opinions(review, identities) for name, review in annotation_sets.items()}
    draft = _union(list(reviews.values()))
    union = draft.annotation_set
    for id, number in identities(union.annotations).items():
        annotation, state, source = _verdict(union.annotations[id], number, union.anchor(id).start, reviews)
        needed = {draft.entries[reference].state for reference in annotation.references}
        if state in STANDING and not needed <= STANDING:
            state = State.UNUSED
        elif state in KEPT and not needed <= KEPT and not isinstance(annotation, Note):
            state, source = State.SUGGESTED, IMPORTED
        draft.put(annotation, state, source)

    all_finished = all(review.finished for review in annotation_sets.values())
    open_at = [union.anchor(annotation.id).start for annotation in draft.annotation_set.having(State.SUGGESTED)]
    draft.finished = all_finished and not open_at
    draft.skipped = frozenset.intersection(*(review.skipped for review in annotation_sets.values()))
    draft.reviewed = frozenset(
        (start, end)
        for start, end in sentences
        if any(review.covers(start) for review in annotation_sets.values())
        and not any(start <= at < end for at in open_at)
    )
    status = Status.FINISHED if draft.finished else Status.DISPUTED if all_finished else Status.STARTED
    return Settled(draft.annotation_set, status)


class _Opinions:
    """What one review says of each content, by the content's number."""

    def __init__(self, review: AnnotationSet, identities: Identities) -> None:
        self.review, self.numbers = review, identities(review.annotations)
        self.entries = by_content(review, self.numbers)
        # To build on a given entity is to keep it.
        chosen = review.dependencies(annotation.id for annotation in review.having(*_CHOSEN))
        self._chosen = {self.numbers[id] for id in chosen}

        self.identifiers: defaultdict[int, set[int]] = defaultdict(set)  # those kept, for each entity
        for annotation in review.having(*KEPT):
            if isinstance(annotation, Normalization):
                self.identifiers[self.numbers[annotation.target]].add(self.numbers[annotation.id])

    def state(self, number: int) -> State | None:
        return self.entries[number].state if number in self.entries else None

    def keeps(self, number: int, start: int) -> bool | None:
        """None if the curator has not said."""
        kept = self.state(number) in KEPT
        judged = self.review.covers(start) or (kept and number in self._chosen) or self.state(number) is State.REJECTED
        return kept if judged else None


def _verdict(
    annotation: Annotation, number: int, start: int, reviews: Mapping[str, _Opinions]
) -> tuple[Annotation, State, str]:
    """An annotation with the state and the source that the reviews give it together."""
    entries = [opinions.entries[number] for opinions in reviews.values() if number in opinions.entries]
    best = min(entries, key=lambda entry: _ORDER.index(entry.state))
    # One curator's note or Equiv is no quarrel with another who has none.
    if isinstance(annotation, Note | Equivalence):
        return annotation, best.state, best.source
    # A difference that is being settled stays open, whichever side a later review takes.
    if any(opinions.review.finished and opinions.state(number) is State.SUGGESTED for opinions in reviews.values()):
        return annotation, State.SUGGESTED, IMPORTED

    if isinstance(annotation, Normalization):
        votes = _identifier_votes(number, reviews)
    else:
        votes = {name: opinions.keeps(number, start) for name, opinions in reviews.items()}
    kept_by = ", ".join(name for name, vote in votes.items() if vote)
    not_by = ", ".join(name for name, vote in votes.items() if vote is False)
    if kept_by and not_by:
        return replace(annotation, reasons=(f"{KEPT_BY}{kept_by}; not by {not_by}",)), State.SUGGESTED, IMPORTED
    if not_by:
        rejected = any(entry.state is State.REJECTED for entry in entries)
        return annotation, State.REJECTED if rejected else State.UNUSED, best.source
    return annotation, best.state, best.source


def _identifier_votes(number: int, reviews: Mapping[str, _Opinions]) -> dict[str, bool | None]:
    """To have no identifier denies none. A curator denies one by clearing it, or by giving its entity another."""
    owner = next(opinions for opinions in reviews.values() if number in opinions.entries)
    entity = owner.numbers[owner.entries[number].annotation.references[0]]
    keepers = [opinions for opinions in reviews.values() if opinions.state(number) in KEPT]

    def vote(opinions: _Opinions) -> bool | None:
        if opinions.state(number) in KEPT:
            return True
        if opinions.state(entity) not in KEPT:  # they differ on the entity, and its identifier goes with it
            return None
        has_another = any(opinions.identifiers[entity] - keeper.identifiers[entity] for keeper in keepers)
        return False if has_another or opinions.state(number) is State.REJECTED else None

    return {name: vote(opinions) for name, opinions in reviews.items()}


def _union(reviews: Sequence[_Opinions]) -> Draft:
    """One entry for each content that any review has."""
    first = reviews[0]
    known = {number: entry.annotation.id for number, entry in first.entries.items()}
    entries = sorted(first.entries.values(), key=lambda entry: entry.rank)
    draft = Draft(AnnotationSet({entry.annotation.id: entry for entry in entries}))
    for opinions in reviews:
        ids: dict[str, str] = {}
        for id, number in opinions.numbers.items():
            annotation = repointed(opinions.review.annotations[id], ids)
            if number not in known:
                known[number] = draft.add(annotation).id
            elif opinions is first and known[number] == id:
                draft.put(annotation)
            ids[id] = known[number]
    return draft
