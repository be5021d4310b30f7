"""What a review says beyond the annotations that it keeps: what was rejected, and where nothing is missing."""

from collections.abc import Collection

from eventmine.curation.editing.annotation_set import AnnotationSet, State
from eventmine.curation.editing.consensus import by_content
from eventmine.curation.editing.identity import Identities
from eventmine.document import Annotation, Attribute, Coverage, Document, Event, Link, Normalization, Span


def coverage(
    paper: Document, annotation_set: AnnotationSet, present: Collection[str], shown: Collection[str] = ()
) -> Coverage:
    """What the annotation set says beyond the annotations with the ids `present`. Those in `shown` join the context."""
    rejected = _rejected(annotation_set)
    rejected_ids = [annotation.id for annotation in rejected]

    context_ids = annotation_set.dependencies((*shown, *rejected_ids)).difference(present, rejected_ids)
    context = [annotation for id, annotation in annotation_set.annotations.items() if id in context_ids]
    return Coverage(annotation_set.complete(len(paper.text)), tuple(rejected), tuple(context))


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
