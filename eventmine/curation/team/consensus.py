"""The settled version of a document: what its curators' reviews come to together.

Finished reviews count before unfinished ones. Whatever one curator kept and another denied is a suggestion again,
so it passes for reviewed work nowhere.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, STANDING, AnnotationSet, Entry, State
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.identity import Identities
from eventmine.document import Equivalence, Normalization, Note, Range, repointed

# Which of several entries with one content speaks for them, when nobody has judged it or within one review.
_ORDER = (State.ADDED, State.ACCEPTED, State.GIVEN, State.SUGGESTED, State.REJECTED, State.NEAR_MISS, State.UNUSED)
_CHOSEN = (State.ADDED, State.ACCEPTED)


class Status(StrEnum):
    NEW = "new"
    STARTED = "started"
    FINISHED = "finished"
    DISPUTED = "disputed"  # finished by curators who differ


class Dispute(NamedTuple):
    kept_by: tuple[str, ...]
    not_by: tuple[str, ...]


@dataclass(frozen=True)
class Settled:
    annotation_set: AnnotationSet
    status: Status
    disputes: Mapping[str, Dispute] = field(default_factory=dict)


def settle(annotation_sets: Mapping[str, AnnotationSet], sentences: Sequence[Range]) -> Settled:
    counted = {
        name: annotation_set for name, annotation_set in annotation_sets.items() if annotation_set.finished
    } or annotation_sets
    if len(counted) > 1:
        return combine(counted, sentences)
    (annotation_set,) = counted.values()
    return Settled(annotation_set, Status.FINISHED if annotation_set.finished else Status.STARTED)


def by_content(annotation_set: AnnotationSet, numbers: Mapping[str, int]) -> dict[int, Entry]:
    """The entry that speaks for each content: what stands outweighs an earlier rejection of the same."""
    entries = sorted(annotation_set.entries.values(), key=lambda entry: _ORDER.index(entry.state))
    return {numbers[entry.annotation.id]: entry for entry in reversed(entries)}


def combine(annotation_sets: Mapping[str, AnnotationSet], sentences: Sequence[Range]) -> Settled:
    """Merge reviews by content, under the first one's ids."""
    identities = Identities()
    numbered = {name: identities(annotation_set.annotations) for name, annotation_set in annotation_sets.items()}
    opinions = {name: by_content(annotation_set, numbered[name]) for name, annotation_set in annotation_sets.items()}
    draft, disputes = _union(annotation_sets, numbered, next(iter(opinions.values()))), {}
    # To build on a given entity is to keep it.
    chosen = {
        name: {
            numbered[name][id]
            for id in annotation_set.dependencies(each.id for each in annotation_set.having(*_CHOSEN))
        }
        for name, annotation_set in annotation_sets.items()
    }
    union = draft.annotation_set
    for id, number in identities(union.annotations).items():
        each, start = union.annotations[id], union.anchor(id).start
        entries = {name: theirs[number] for name, theirs in opinions.items() if number in theirs}
        best = min(entries.values(), key=lambda entry: _ORDER.index(entry.state))
        state, source = best.state, best.source
        # One curator's note, identifier or Equiv is no quarrel with another who has none.
        if not isinstance(each, Note | Normalization | Equivalence):
            votes = {
                name: _vote(entries.get(name), number in chosen[name], annotation_set.covers(start))
                for name, annotation_set in annotation_sets.items()
            }
            kept_by, not_by = (tuple(name for name in votes if votes[name] is side) for side in (True, False))
            if kept_by and not_by:
                state, source, disputes[id] = State.SUGGESTED, IMPORTED, Dispute(kept_by, not_by)
                each = replace(each, reasons=(f"Kept by {', '.join(kept_by)}; not by {', '.join(not_by)}",))
            elif not_by:
                state = (
                    State.REJECTED if any(each.state is State.REJECTED for each in entries.values()) else State.UNUSED
                )
        needed = {draft.entries[reference].state for reference in each.references}
        if state in STANDING and not needed <= STANDING:
            state = State.UNUSED
        elif state in KEPT and not needed <= KEPT and not isinstance(each, Note):
            state, source = State.SUGGESTED, IMPORTED
        draft.put(each, state, source)

    all_finished = all(annotation_set.finished for annotation_set in annotation_sets.values())
    open_at = [union.anchor(each.id).start for each in draft.annotation_set.having(State.SUGGESTED)]
    draft.finished = all_finished and not open_at
    draft.reviewed = frozenset(
        (start, end)
        for start, end in sentences
        if any(annotation_set.covers(start) for annotation_set in annotation_sets.values())
        and not any(start <= at < end for at in open_at)
    )
    status = Status.FINISHED if draft.finished else Status.DISPUTED if all_finished else Status.STARTED
    return Settled(draft.annotation_set, status, disputes)


def _union(
    annotation_sets: Mapping[str, AnnotationSet], numbered: Mapping[str, dict[str, int]], first: Mapping[int, Entry]
) -> Draft:
    """One entry for each content that any review has."""
    known = {number: entry.annotation.id for number, entry in first.items()}
    entries = sorted(first.values(), key=lambda entry: entry.rank)
    draft = Draft(AnnotationSet({entry.annotation.id: entry for entry in entries}))
    for place, (name, annotation_set) in enumerate(annotation_sets.items()):
        ids: dict[str, str] = {}
        for id, number in numbered[name].items():
            each = repointed(annotation_set.annotations[id], ids)
            if number not in known:
                known[number] = draft.add(each).id
            elif place == 0 and known[number] == id:
                draft.put(each)
            ids[id] = known[number]
    return draft


def _vote(entry: Entry | None, chosen: bool, reviewed: bool) -> bool | None:
    """Whether a curator keeps an annotation, or None if they have not said."""
    kept = entry is not None and entry.state in KEPT
    return kept if reviewed or (kept and chosen) or (entry and entry.state is State.REJECTED) else None
