"""A document as long as a book is annotated in parts, so that memory does not grow with it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby, pairwise

from eventmine.document import Annotation, Coverage, Document, Range, Span, in_batches, repointed, without_dangling
from eventmine.progress import Progress, silent

LONGEST_PART = 120_000  # characters; few papers are longer
# Where to cut, best first: after a paragraph, a sentence or a word.
_BOUNDARIES = (re.compile(r"[.?!]\s*\n\s*"), re.compile(r"[a-z)][.?!] (?=[A-Z])"), re.compile(r"\s"))

Annotate = Callable[[list[Document]], Iterable[Document]]


def in_parts(documents: Iterable[Document], annotate: Annotate, progress: Progress = silent) -> Iterator[Document]:
    """Annotate the documents in batches, in order. `progress` has the fraction of the document that is done."""
    for long, run in groupby(documents, lambda document: len(document.text) > LONGEST_PART):
        if long:
            yield from (_by_parts(document, annotate, progress) for document in run)
            continue
        for batch in in_batches(run):
            progress(batch[0].name, 0)
            yield from annotate(batch)


def _cuts(document: Document) -> list[int]:
    """From 0 to the text's length, and inside no span where that can be helped."""
    spans = sorted((span.start, span.end) for span in document.annotations if isinstance(span, Span))
    reach = list(accumulate((end for _, end in spans), max))

    def is_free(offset: int) -> bool:
        earlier = bisect_right(spans, (offset, 0))
        return earlier == 0 or reach[earlier - 1] <= offset

    cuts = [0]
    while (limit := cuts[-1] + LONGEST_PART) < len(document.text):
        window = document.text, limit - LONGEST_PART // 10, limit
        places = (found.end() for boundary in _BOUNDARIES for found in boundary.finditer(*window))
        cuts.append(next(filter(is_free, places), limit))
    return [*cuts, len(document.text)]


def _shifted(annotation: Annotation, by: int) -> Annotation:
    if not isinstance(annotation, Span):
        return annotation
    fragments = tuple((start + by, end + by) for start, end in annotation.fragments)
    head = annotation.head and (annotation.head[0] + by, annotation.head[1] + by)
    return replace(annotation, fragments=fragments, head=head)


def _dealt(document: Document, annotations: Sequence[Annotation], cuts: list[int]) -> list[list[Annotation]]:
    """Each part's annotations, at its own offsets. One whose span runs over a cut is in none."""
    parts: list[list[Annotation]] = [[] for _ in cuts[1:]]
    for annotation in annotations:
        span = annotation if isinstance(annotation, Span) else document.anchor(annotation.references[0])
        number = bisect_right(cuts, span.start) - 1
        if span.end <= cuts[number + 1]:
            parts[number].append(_shifted(annotation, -cuts[number]))
    return parts


def _clipped(offsets: Range, start: int, end: int) -> Range | None:
    first, stop = max(offsets[0], start), min(offsets[1], end)
    return (first - start, stop - start) if first < stop else None


def _parts(document: Document) -> Iterator[tuple[int, Document]]:
    """Each part's offset, and the part as a document with the annotations that lie wholly in it."""
    cuts, coverage = _cuts(document), document.coverage or Coverage()
    layers = [_dealt(document, layer, cuts) for layer in (document.annotations, coverage.rejected, coverage.context)]
    for (start, end), own, rejected, context in zip(pairwise(cuts), *layers, strict=True):
        whole = {annotation.id for annotation in without_dangling([*own, *rejected, *context])}
        complete = tuple(filter(None, (_clipped(offsets, start, end) for offsets in coverage.complete)))
        unsettled = (tuple(found for found in layer if found.id in whole) for layer in (rejected, context))
        sections = [
            section._replace(start=offsets[0], end=offsets[1])
            for section in document.sections
            if (offsets := _clipped((section.start, section.end), start, end))
        ]
        part = replace(
            document,
            text=document.text[start:end],
            annotations=without_dangling(own),
            near_misses=(),
            sentences=(),
            sections=tuple(sections),
            coverage=document.coverage and Coverage(complete, *unsettled),
        )
        yield start, part


def _by_parts(document: Document, annotate: Annotate, progress: Progress) -> Document:
    """What each part gains is added to the document, under ids that are new in all of it."""
    annotations, near_misses = list(document.annotations), list(document.near_misses)
    sentences: list[Range] = []
    fresh_ids = cache(document.fresh_ids)
    for start, part in _parts(document):
        progress(document.name, start / len(document.text))
        [found] = annotate([part])

        given = {annotation.id for annotation in part.annotations}
        gained = [annotation for annotation in found.annotations if annotation.id not in given]
        ids = {new.id: next(fresh_ids(new.id.rstrip("0123456789"))) for new in (*gained, *found.near_misses)}
        for whole, own in ((annotations, gained), (near_misses, found.near_misses)):
            whole += (replace(repointed(_shifted(new, start), ids), id=ids[new.id]) for new in own)
        sentences += ((first + start, end + start) for first, end in found.sentences)

    return replace(
        document,
        annotations=tuple(annotations),
        near_misses=tuple(near_misses),
        sentences=tuple(sentences) or document.sentences,
        entities_given=found.entities_given,
        answers_given=found.answers_given,
    )
