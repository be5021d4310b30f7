"""Cuts a partly read paper down to what was read. In a corpus, text without annotations says that it has none."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from eventmine.document import Annotation, Document, Range, Section, Span, without_dangling


def excerpt(document: Document, read: Sequence[Range]) -> Document:
    """The document with only these ranges of its text, each ending its line, and with what stands wholly in them."""
    ranges = _joined(document.text, read)
    pieces = [document.text[start:end].removesuffix("\n") + "\n" for start, end in ranges]
    new_starts = list(accumulate(map(len, pieces), initial=0))
    old_starts = [start for start, _ in ranges]

    def moved(old: Range) -> Range | None:
        index = bisect_right(old_starts, old[0]) - 1
        if index < 0 or old[1] > ranges[index][1]:
            return None
        shift = new_starts[index] - old_starts[index]
        return old[0] + shift, old[1] + shift

    annotations: list[Annotation] = []
    for annotation in document.annotations:
        if not isinstance(annotation, Span):
            annotations.append(annotation)
        elif len(fragments := tuple(filter(None, map(moved, annotation.fragments)))) == len(annotation.fragments):
            head = annotation.head and moved(annotation.head)
            annotations.append(replace(annotation, fragments=fragments, head=head))

    sections = []
    for heading, kind, first, last in document.sections:
        overlaps = ((max(start, first), min(end, last)) for start, end in ranges)
        if parts := [part for overlap in overlaps if overlap[0] < overlap[1] and (part := moved(overlap))]:
            sections.append(Section(heading, kind, parts[0][0], parts[-1][1]))

    return replace(
        document,
        text="".join(pieces),
        annotations=without_dangling(annotations),
        sentences=tuple(filter(None, map(moved, document.sentences))),
        sections=tuple(sections),
    )


def _joined(text: str, ranges: Sequence[Range]) -> list[Range]:
    """Those with only space between them as one, and none that is blank."""
    joined: list[Range] = []
    for start, end in sorted(ranges):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif text[start:end].strip():
            joined.append((start, end))
    return joined
