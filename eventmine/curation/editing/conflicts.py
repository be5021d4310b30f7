"""Differences that are two curators' readings of the same words, between which someone must choose."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, State, dispute_reason
from eventmine.document import Annotation, Attribute, Event, Link, Normalization, Span
from eventmine.errors import EventMineError


def require_choices(annotation_set: AnnotationSet, ids: Iterable[str], label: Callable[[str], str]) -> None:
    """Refuse to accept these suggestions all at once, if that would keep both sides of a conflict."""
    accepted = {id for id in ids if annotation_set.entries[id].state is State.SUGGESTED}
    for first, second in conflicts(annotation_set):
        if first.id in accepted or second.id in accepted:
            sides = (f"{label(side.id)} ({side.id}. {dispute_reason(side)})" for side in (first, second))
            raise EventMineError(f"Choose between {' and '.join(sides)} first: reject one, or accept each by itself.")


def conflicts(annotation_set: AnnotationSet) -> list[tuple[Annotation, Annotation]]:
    """The pairs of standing differences that are of one kind, lie on the same words and come from different sides."""
    triggers = {event.trigger for event in annotation_set.annotations.values() if isinstance(event, Event)}
    by_kind: defaultdict[type, list[tuple[Span, Annotation]]] = defaultdict(list)
    for annotation in annotation_set.having(*STANDING):
        if dispute_reason(annotation) and annotation.id not in triggers:
            by_kind[type(annotation)] += [(place, annotation) for place in _places(annotation_set, annotation)]

    pairs = []
    for placed in by_kind.values():
        overlapping: list[tuple[Span, Annotation]] = []
        for place, annotation in sorted(placed, key=lambda pair: pair[0].start):
            overlapping = [(span, other) for span, other in overlapping if span.end > place.start]
            pairs += [(other, annotation) for _, other in overlapping if _are_rivals(other, annotation)]
            overlapping.append((place, annotation))
    return list(dict.fromkeys(pairs))


def _places(annotation_set: AnnotationSet, annotation: Annotation) -> list[Span]:
    """A link lies on both its ends, so that it meets one that points the other way."""
    ids = [target for _, target in annotation.arguments] if isinstance(annotation, Link) else [annotation.id]
    return list(map(annotation_set.anchor, ids))


def _are_rivals(first: Annotation, second: Annotation) -> bool:
    if dispute_reason(first) == dispute_reason(second):
        return False
    if isinstance(first, Attribute) and isinstance(second, Attribute):
        return (first.target, first.type) == (second.target, second.type)
    if isinstance(first, Normalization) and isinstance(second, Normalization):
        return first.target == second.target
    if isinstance(first, Link) and isinstance(second, Link):
        share_a_start = first.type == second.type and first.references[0] == second.references[0]
        return share_a_start or set(first.references) == set(second.references)
    return True
