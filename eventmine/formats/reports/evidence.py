"""The sentences that an event stands on."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import replace

from eventmine.document import Annotation, Document, Event

# A document's review state for each annotation id, by the document's name.
States = Callable[[str], Mapping[str, str]]


def with_sentences(document: Document) -> Document:
    """The document, split into sentences if it has events and no model has done so."""
    if document.sentences or not document.events:
        return document
    from eventmine.syntax.parser import segment

    return replace(document, sentences=tuple(segment(document).sentence_offsets))


def evidence(document: Document, event: Event) -> str:
    """The sentences with the event's trigger and its arguments; empty if the document is not split."""
    indices: set[int] = set()
    for span in map(document.anchor, event.references):
        first = bisect_right(document.sentences, span.start, key=lambda sentence: sentence[1])
        indices.update(range(first, bisect_left(document.sentences, span.end, key=lambda sentence: sentence[0])))
    pieces = (
        ("… " if place and index - 1 not in indices else "") + document.text[slice(*document.sentences[index])]
        for place, index in enumerate(sorted(indices))
    )
    return " ".join(" ".join(pieces).split())


def review_state(event: Annotation, states: Mapping[str, str]) -> str:
    return str(states.get(event.id) or ("given" if event.confidence is None else "suggested"))


def section_at(document: Document, offset: int) -> str:
    """The kind of the innermost section that holds this offset; empty if there is none."""
    inside = [section for section in document.sections if section.start <= offset < section.end]
    return inside[-1].kind if inside else ""
