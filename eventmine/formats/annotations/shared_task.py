"""What goes in the `.a2` of an event task, and what in that of the COREF task."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from eventmine.document import ANTECEDENT, COREFERENCE, MENTION, Annotation, Document, Event, Layer, Link, Span
from eventmine.formats.annotations.standoff import standoff_files
from eventmine.schema import base_role


def files(document: Document) -> dict[str, str | None]:
    return {".a1": None, ".a2": None, **standoff_files(document)}


def for_events(document: Document) -> Document:
    """Without the resolver's and curators' coreference, which the event tasks' tools would reject."""
    return _select(document, lambda each: each.layer is not Layer.COREFERENCE)


def for_coreference(document: Document) -> Document:
    """The entities, mentions and links. Each link of our own lists the entities inside its antecedent."""
    entities = sorted((span for span in document.entities if span.type != MENTION), key=lambda span: span.start)

    def listed(link: Link) -> Link:
        proteins = [
            entity.id
            for role, target in link.arguments
            if base_role(role) == ANTECEDENT
            for entity in spans_inside(document.anchor(target), entities)
        ]
        return replace(link, proteins=link.proteins or tuple(proteins))

    kept = _select(document, lambda each: each.layer is not Layer.ANSWERS or each.type in (MENTION, COREFERENCE))
    own = (
        listed(each) if isinstance(each, Link) and each.layer is Layer.COREFERENCE else each
        for each in kept.annotations
    )
    return replace(document, annotations=tuple(own), answers_given=True)


def spans_inside(outer: Span, spans: list[Span]) -> list[Span]:
    """`spans` are sorted by their start."""
    first, last = (bisect_left(spans, at, key=lambda each: each.start) for at in (outer.start, outer.end))
    return [each for each in spans[first:last] if each.end <= outer.end]


def _select(document: Document, wanted: Callable[[Annotation], bool]) -> Document:
    """Keep what is wanted, with whatever its events and links refer to, so that no id dangles."""
    chosen = [each for each in document.annotations if wanted(each)]
    if len(chosen) == len(document.annotations):
        return document
    ids = {each.id for each in chosen}
    pending = [each for each in chosen if isinstance(each, Event | Link)]
    while pending:
        missing = set(pending.pop().references) - ids
        ids |= missing
        pending += (document[id] for id in missing)  # type: ignore[misc]
    kept = (each for each in document.annotations if (wanted(each) if each.id == "*" else each.id in ids))
    return document.with_annotations(each for each in kept if ids.issuperset(each.references))
