"""Counts how curators took the models' suggestions in one document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet, State
from eventmine.curation.editing.consensus import by_content
from eventmine.curation.editing.identity import Identities
from eventmine.document import Annotation, Attribute, Event, Layer, Link, Span

ENTITIES, EVENTS, RELATIONS, ATTRIBUTES = KINDS = "entities", "events", "relations", "attributes"
_NO_MODEL = ("", IMPORTED)


def annotation_kind(annotation: Annotation) -> str | None:
    """One of `KINDS`. A trigger goes with its event, and coreference, identifiers and notes are of none."""
    if isinstance(annotation, Span):
        return ENTITIES if annotation.layer is Layer.ENTITIES else None
    if annotation.layer is Layer.COREFERENCE:
        return None
    return {Event: EVENTS, Link: RELATIONS, Attribute: ATTRIBUTES}.get(type(annotation))


def tally_rows(reviews: Iterable[AnnotationSet]) -> Iterator[dict[str, Any]]:
    """For each model and kind, how many suggestions were kept as they were, and how many rejected or changed."""
    counts: defaultdict[tuple[str, str], Counter[State]] = defaultdict(Counter)
    for review in reviews:
        if all(entry.source in _NO_MODEL for entry in review.entries.values()):
            continue
        for annotation, state, source, _ in by_content(review, Identities()(review.annotations)).values():
            if source not in _NO_MODEL and (kind := annotation_kind(annotation)):
                counts[source, kind][state] += 1

    for (model, kind), states in counts.items():
        accepted, rejected = states[State.ACCEPTED], states[State.REJECTED]
        if accepted or rejected:
            yield {"model": model, "kind": kind, "accepted": accepted, "rejected": rejected}
