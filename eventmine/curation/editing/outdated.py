"""Finds the events that rest on a coreference link which a curator has corrected, and what they should take now."""

from collections import defaultdict
from collections.abc import Iterator

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, OutdatedArgument
from eventmine.document import ANAPHOR, COREFERENCE, Document, Event, Link, Range, Span


def referents(annotation_set: AnnotationSet) -> dict[Range, list[str]]:
    """For the words of each anaphor, the entities that its standing links lead to."""
    found: defaultdict[Range, list[str]] = defaultdict(list)
    for link in annotation_set.having(*STANDING):
        if not isinstance(link, Link) or link.type != COREFERENCE:
            continue
        for role, target in link.arguments:
            if role == ANAPHOR:
                anaphor = annotation_set.anchor(target)
                found[anaphor.start, anaphor.end] += link.proteins
    return dict(found)


def newly_outdated(paper: Document, before: AnnotationSet, after: AnnotationSet) -> Iterator[OutdatedArgument]:
    """The arguments that came through a link which `before` has and `after` has not."""
    present = referents(after)
    for anaphor, entities in referents(before).items():
        # Moving a mention's ends does not change what it refers to.
        overlapping = (ids for (start, end), ids in present.items() if start < anaphor[1] and anaphor[0] < end)
        for entity in set(entities).difference(*overlapping):
            for user in after.users.get(entity, ()):
                is_event = isinstance(after.annotations[user], Event)
                if is_event and _came_through(paper, anaphor, after.anchor(entity), after.anchor(user)):
                    yield OutdatedArgument(user, entity, anaphor)


def replacements(annotation_set: AnnotationSet) -> dict[OutdatedArgument, list[str]]:
    """The arguments that are still outdated, each with the entities that its anaphor now refers to."""
    if not annotation_set.outdated:
        return {}
    present = referents(annotation_set)
    found = {}
    for argument in sorted(annotation_set.outdated):
        entities = present.get(argument.anaphor, [])
        if argument.event in annotation_set.users.get(argument.entity, ()) and argument.entity not in entities:
            found[argument] = entities
    return found


def _came_through(paper: Document, anaphor: Range, entity: Span, trigger: Span) -> bool:
    """Whether a trigger is in the anaphor's sentence and, if the entity is there too, nearer to the anaphor."""
    sentences = (sentence for sentence in paper.sentences if sentence[0] <= anaphor[0] < sentence[1])
    start, end = next(sentences, (0, len(paper.text)))
    if not start <= trigger.start < end:
        return False
    return not start <= entity.start < end or abs(trigger.start - anaphor[0]) < abs(trigger.start - entity.start)
