"""What accepting or removing an annotation does to the others.

Edits apply these, and the review page shows the same results while an edit is on its way.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from eventmine.curation.editing.annotation_set import KEPT, STANDING, AnnotationSet, State, reach
from eventmine.document import Annotation, Equivalence, Event, Layer, Link, Span


class Removal(NamedTuple):
    """`shortened` are the Equiv groups and the links that only lose a name. `unused` are left with no purpose."""

    rejected: set[str]
    unused: set[str]
    shortened: dict[str, Annotation]


def acceptance(annotation_set: AnnotationSet, ids: Iterable[str]) -> set[str]:
    """What is not yet kept of these, all that they refer to, and the modifications that were suggested with them."""
    entries = annotation_set.entries
    accepted = {id for id in annotation_set.dependencies(ids) if entries[id].state not in KEPT}

    modifications = {}
    for id in accepted:
        for attribute in annotation_set.modifications.get(id, ()):
            if entries[attribute.id].state is entries[id].state:
                modifications[id, attribute.type] = attribute.id
    return accepted | set(modifications.values())


def removal(annotation_set: AnnotationSet, ids: Iterable[str]) -> Removal:
    """These go, with all that stands on them."""
    named, users = set(ids), annotation_set.users
    shortened = {}
    for user in {user for id in named for user in users.get(id, ())} - named:
        if shorter := _without(annotation_set.annotations[user], named):
            shortened[user] = shorter

    def falling_with(id: str) -> list[str]:
        return [user for user in users.get(id, ()) if user not in shortened or id in shortened[user].references]

    rejected = reach(named, falling_with)
    former = [annotation_set.annotations[id] for id in rejected]
    return Removal(rejected, unused(annotation_set, former, rejected), shortened)


def unused(annotation_set: AnnotationSet, former: Iterable[Annotation], gone: Collection[str] = ()) -> set[str]:
    """The triggers, mentions and predicted sites that only these events and links had a use for, with their notes."""

    def still_used(id: str) -> bool:
        users = (annotation_set.annotations[user] for user in annotation_set.users.get(id, ()) if user not in gone)
        return any(isinstance(user, Event | Link) for user in users)

    spans = set()
    for user in former:
        if isinstance(user, Event | Link):
            spans |= {id for id in user.references if id not in gone and _serves(annotation_set, id, user)}
    return annotation_set.dependents(id for id in spans if not still_used(id)).difference(gone)


def _serves(annotation_set: AnnotationSet, id: str, user: Annotation) -> bool:
    """Whether a span is there for an event's or a link's sake."""
    span, state, *_ = annotation_set.entries[id]
    if state not in STANDING or not isinstance(span, Span) or span.layer is Layer.ENTITIES:
        return False
    predicted = state is State.SUGGESTED and span.confidence is not None
    return predicted or span.layer is Layer.COREFERENCE or (isinstance(user, Event) and user.trigger == id)


def _without(user: Annotation, gone: set[str]) -> Annotation | None:
    if isinstance(user, Link):
        return replace(user, proteins=tuple(id for id in user.proteins if id not in gone))
    if isinstance(user, Equivalence) and len(set(user.members) - gone) > 1:
        return replace(user, members=tuple(id for id in user.members if id not in gone))
    return None
