"""Extracts again for a review, and merges the result without touching any decision."""

from dataclasses import replace

from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, STANDING, AnnotationSet, Entry, State, as_filed
from eventmine.curation.editing.consensus import by_content
from eventmine.curation.editing.coverage import coverage
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.identity import Identities
from eventmine.document import Document, Event, Layer, Span, repointed


def model_input(paper: Document, annotation_set: AnnotationSet) -> Document:
    """The text with the entities and coreference links that the curator has, and with those that they rejected."""
    chosen = (
        entry.annotation
        for entry in annotation_set.entries.values()
        if entry.state in STANDING and not _replaceable(entry)
    )
    ids = annotation_set.dependencies(annotation.id for annotation in chosen if annotation.layer is not Layer.ANSWERS)
    given = tuple(as_filed(annotation) for annotation in annotation_set.having(*STANDING) if annotation.id in ids)
    return replace(paper, annotations=given, coverage=coverage(paper, annotation_set, ids))


def merged(annotation_set: AnnotationSet, extracted: Document, model: str) -> AnnotationSet:
    """Put a model's new suggestions in place of the unreviewed old ones. Those that recur keep their ids."""
    draft = Draft(annotation_set)
    recurring = _enter(draft, AnnotationSet.suggested(extracted, model))
    both = draft.annotation_set

    def standing_on(ids: set[str]) -> set[str]:
        return both.dependencies(id for id in ids if both.entries[id].state in STANDING)

    lasting = {
        id
        for id, entry in annotation_set.entries.items()
        if not _replaceable(entry) or _builds_on_edits(annotation_set, entry)
    }
    # A trigger, site or mention lasts only with an event or a link, and those may have been rejected.
    lasting |= {
        id for id in recurring if not isinstance(other := both.annotations[id], Span) or other.layer is Layer.ENTITIES
    }
    # A trigger that must stay, say for a note on it, is never left without its events.
    standing, events = (
        standing_on(lasting),
        [annotation for annotation in both.having(*STANDING) if isinstance(annotation, Event)],
    )
    bare = standing - {event.trigger for event in events if event.id in standing}
    lasting |= {event.id for event in events if event.trigger in bare}

    standing, held = standing_on(lasting), both.dependencies(lasting)
    missed = both.dependencies(id for id in lasting if both.entries[id].state is State.NEAR_MISS)
    draft.mark((id for id in standing if both.entries[id].state not in KEPT), State.SUGGESTED)
    draft.mark(missed - lasting - standing, State.NEAR_MISS)
    draft.mark(held - missed - lasting - standing, State.UNUSED)
    draft.drop(both.entries.keys() - held)
    return draft.annotation_set


def _enter(draft: Draft, new: AnnotationSet) -> set[str]:
    """Add the new suggestions that neither are nor rest on something rejected. Returns their ids on the draft."""
    annotation_set, identities = draft.annotation_set, Identities()
    known = by_content(annotation_set, identities(annotation_set.annotations))
    ids: dict[str, str] = {}
    for id, number in identities(new.annotations).items():
        annotation, state, model, _ = new.entries[id]
        old = known.get(number)
        if (old and old.state is State.REJECTED) or not ids.keys() >= set(annotation.references):
            continue
        if old and not _replaceable(old):
            ids[id] = old.annotation.id
        elif annotation.confidence is not None:
            annotation = repointed(annotation, ids)
            stands = all(draft.entries[reference].state in STANDING for reference in annotation.references)
            # Where the curator has said that nothing is missing, a newcomer is no more than a near miss.
            if not stands or annotation_set.finished or annotation_set.covers(new.anchor(id).start):
                state = State.NEAR_MISS
            if old:
                draft.put(annotation := replace(annotation, id=old.annotation.id), state, model)
            else:
                annotation = draft.add(annotation, state, model)
            ids[id] = annotation.id
    return set(ids.values())


def _replaceable(entry: Entry) -> bool:
    """Whether it is only a model's opinion. Imported suggestions stay, since nothing could bring them back."""
    unjudged = entry.state is State.SUGGESTED and entry.source != IMPORTED
    return unjudged or entry.state in (State.NEAR_MISS, State.UNUSED)


def _builds_on_edits(annotation_set: AnnotationSet, entry: Entry) -> bool:
    """Whether a suggestion now rests on a curator's own event or trigger, so that no model could make it again."""
    if entry.state is not State.SUGGESTED:
        return False
    needed = (annotation_set.annotations[id] for id in annotation_set.dependencies([entry.annotation.id]))
    parts = (id for annotation in needed if isinstance(annotation, Event) for id in (annotation.id, annotation.trigger))
    return any(annotation_set.entries[id].state is State.ADDED for id in parts)
