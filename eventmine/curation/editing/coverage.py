"""What a review says beyond the annotations that it keeps: what was rejected, and where nothing is missing."""

from bisect import bisect_left
from collections.abc import Collection, Iterator

from eventmine.curation.editing.annotation_set import AnnotationSet, State
from eventmine.curation.editing.consensus import by_content
from eventmine.curation.editing.identity import Identities
from eventmine.document import Annotation, Attribute, Coverage, Document, Event, Layer, Link, Normalization, Range, Span


def coverage(
    paper: Document, annotation_set: AnnotationSet, present: Collection[str], shown: Collection[str] = ()
) -> Coverage:
    """What the annotation set says beyond the annotations with the ids `present`. Those in `shown` join the context."""
    rejected = _rejected(annotation_set)
    rejected_ids = [annotation.id for annotation in rejected]

    checked, unseen = _checked_for_statements(paper, annotation_set)
    unseen_entities = [span.id for span in unseen if span.layer is Layer.ENTITIES]
    complete = sorted((*annotation_set.complete(len(paper.text)), *_around(checked, unseen)))

    context_ids = annotation_set.dependencies((*shown, *unseen_entities, *rejected_ids))
    context_ids = context_ids.difference(present, rejected_ids)
    context = [annotation for id, annotation in annotation_set.annotations.items() if id in context_ids]
    return Coverage(tuple(complete), tuple(rejected), tuple(context))


def _checked_for_statements(paper: Document, annotation_set: AnnotationSet) -> tuple[list[Range], list[Span]]:
    """The sentences that were finished as statements, and the spans of the suggestions there that no statement showed.

    Such a sentence is no complete annotation of events. But on its other words, whatever would have made one more
    statement is wrong.
    """
    if not (annotation_set.finished and annotation_set.skipped):
        return [], []
    folded = {(section.start, section.end) for section in paper.sections}
    checked = sorted(annotation_set.skipped.intersection(paper.sentences) - folded - annotation_set.reviewed)

    unseen: dict[str, Span] = {}
    for annotation in annotation_set.having(State.SKIPPED):
        if isinstance(annotation, Span | Event | Attribute | Link):
            ids = annotation.references if isinstance(annotation, Link) else [annotation.id]
            unseen |= {span.id: span for span in map(annotation_set.anchor, ids)}
    there = (span for span in unseen.values() if any(start <= span.start < end for start, end in checked))
    return checked, sorted(there, key=lambda span: span.start)


def _around(sentences: list[Range], spans: list[Span]) -> Iterator[Range]:
    """The parts of these sentences that none of the spans covers. The spans are in the order of the text."""
    starts = [span.start for span in spans]
    for start, end in sentences:
        for span in spans[bisect_left(starts, start) : bisect_left(starts, end)]:
            if start < span.start:
                yield start, span.start
            start = max(start, span.end)
        if start < end:
            yield start, end


def _rejected(annotation_set: AnnotationSet) -> list[Annotation]:
    """The rejections that teach something: of what a model finds, and not since made again."""
    rejected = annotation_set.having(State.REJECTED)
    if not rejected:
        return []
    entries = by_content(annotation_set, Identities()(annotation_set.annotations)).values()
    wrong = {entry.annotation.id for entry in entries if entry.state is State.REJECTED}
    found = (annotation for annotation in rejected if annotation.id in wrong)
    return [
        annotation for annotation in found if isinstance(annotation, Span | Event | Attribute | Link | Normalization)
    ]
