"""A project's annotations as training documents.

INCEpTION does not say what is finished, and sends a document after every change. So what is annotated counts as right,
but what is missing counts as wrong only in the sentences that a curator has worked on and passed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from eventmine.document import Annotation, Coverage, Document, Layer, Range, without_dangling
from eventmine.extraction.known_entities import RangeIndex
from eventmine.remote.server.inception.curated import CuratedCas


class Skill(StrEnum):
    """A project's model is asked only for what the project annotates. Else it would have learned to suggest none."""

    ENTITIES = "entities"
    TRIGGERS = "triggers"
    ARCS = "arcs"  # arguments and relations


@dataclass(frozen=True)
class WorkSoFar:
    """A document without its CAS, which takes far more memory. `worked` has the sentences with work on each skill."""

    document: Document
    changed: int
    worked: dict[Skill, set[Range]]
    half_built: set[Range]  # sentences with an event that has no argument
    unlabelled: set[Range]  # sentences with an annotation that has no label, which `document` leaves out

    @classmethod
    def of(cls, curated: CuratedCas) -> "WorkSoFar":
        document = _without(curated.document, curated.unlabelled)

        def sentences(annotations: Iterable[Annotation]) -> set[Range]:
            spans = (curated.document.anchor(annotation.id) for annotation in annotations)
            return {sentence for span in spans for sentence in curated.sentences.overlapping(span.start, span.end)}

        links = [link for link in document.links if link.layer is not Layer.COREFERENCE]
        worked = {
            Skill.ENTITIES: sentences(document.entities),
            Skill.TRIGGERS: sentences(document.events),
            Skill.ARCS: sentences([*links, *(event for event in document.events if event.arguments)]),
        }
        half_built = sentences(event for event in document.events if not event.arguments)
        return cls(document, curated.changed, worked, half_built, sentences(curated.unlabelled))


def lessons(works: Sequence[WorkSoFar]) -> tuple[list[Document], set[Skill]]:
    """The training documents, and what they teach."""
    skills = {skill for skill in Skill for work in works if work.worked[skill]}
    begun = [work for work in works if any(work.worked.values())]
    in_hand = max(reversed(begun), key=lambda work: work.changed, default=None)
    needs_arguments = any(event.arguments for work in works for event in work.document.events)

    documents = []
    for work in begun:
        document, complete = work.document, _passed(work, skills, work is in_hand) - work.unlabelled
        if needs_arguments:
            document = _without(document, [event for event in document.events if not event.arguments])
            complete -= work.half_built
        documents.append(replace(document, entities_given=True, coverage=Coverage(tuple(sorted(complete)))))
    return documents, skills


def _passed(work: WorkSoFar, skills: set[Skill], in_hand: bool) -> set[Range]:
    """The annotated sentences as far as every kind of work has come. In the latest document, the last is under way."""
    if not all(work.worked[skill] for skill in skills):
        return set()
    front = min(max(work.worked[skill]) for skill in skills)
    annotated = set().union(*work.worked.values())
    return {sentence for sentence in annotated if sentence < front or (sentence == front and not in_hand)}


def _without(document: Document, unwanted: Iterable[Annotation]) -> Document:
    """What depends on them goes too, and so do the triggers that are left with no event."""
    ids = {annotation.id for annotation in unwanted}
    kept = document.with_annotations(without_dangling(found for found in document.annotations if found.id not in ids))
    unused = {event.trigger for event in document.events} - {event.trigger for event in kept.events}
    return kept.with_annotations(without_dangling(found for found in kept.annotations if found.id not in unused))


def with_tagged_entities(lesson: Document, tagged: Document) -> Document:
    """A project that marks only triggers is learned with the entities that its texts will be given."""
    ids = lesson.fresh_ids("T")
    entities = [replace(entity, id=next(ids), confidence=None) for entity in tagged.entities]
    return lesson.with_annotations([*entities, *lesson.annotations])


def with_retyped_as_rejected(lesson: Document, tagged: Document) -> Document:
    """INCEpTION sends no rejections, but a curator who gives the same words another type has made one."""
    curated = RangeIndex(((entity.start, entity.end), entity.type) for entity in lesson.entities)
    ids, rejected = lesson.fresh_ids("T"), []
    for entity in tagged.entities:
        types = curated.overlapping(entity.start, entity.end)
        if types and entity.type not in types:
            rejected.append(replace(entity, id=next(ids)))
    return replace(lesson, coverage=replace(lesson.coverage or Coverage(), rejected=tuple(rejected)))
