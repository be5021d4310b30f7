"""Extracts again for a review, and merges the result without touching any decision."""

from collections.abc import Callable
from dataclasses import replace

from eventmine.curation.consensus import by_content
from eventmine.curation.corrections import coverage
from eventmine.curation.draft import Draft
from eventmine.curation.identity import Identities
from eventmine.curation.sheet import IMPORTED, KEPT, STANDING, Entry, Sheet, State, as_filed, repointed
from eventmine.document import Annotation, Document, Event, Layer, Span


def extract(model: Callable[[Document], Document], paper: Document, sheet: Sheet) -> Document:
    """Run a model on the entities and coreference links as the curator has them."""
    chosen = (each.annotation for each in sheet.entries.values() if each.state in STANDING and not _replaceable(each))
    ids = sheet.dependencies(each.id for each in chosen if each.layer is not Layer.ANSWERS)
    given = [as_filed(each) for each in sheet.having(*STANDING) if each.id in ids]
    document = replace(paper, annotations=tuple(given), coverage=coverage(paper, sheet, ids))
    extracted = model(document)
    if paper.entities_given:
        return extracted

    # The tagger may have found again what the curator rejected. Then the events are found anew without it.
    def content(each: Annotation) -> object:
        return isinstance(each, Span) and (each.type, each.fragments)

    rejected = {content(each) for each in sheet.having(State.REJECTED)} - set(map(content, given))
    tagged = [span for span in extracted.entities if span.id not in ids]
    if not rejected.intersection(map(content, tagged)):
        return extracted
    allowed = (span for span in tagged if content(span) not in rejected)
    fresh = document.fresh_ids("T")
    annotations = (*given, *(replace(span, id=next(fresh)) for span in allowed))
    return model(replace(document, annotations=annotations, entities_given=True))


def merged(sheet: Sheet, extracted: Document, model: str) -> Sheet:
    """The sheet with a model's new suggestions in place of the unreviewed old ones. Those that recur keep their ids."""
    identities, draft = Identities(), Draft(sheet)
    known = by_content(sheet, identities(sheet.annotations))
    new = Sheet.suggested(extracted, model)
    ids: dict[str, str] = {}
    for id, number in identities(new.annotations).items():
        each, state, *_ = new.entries[id]
        old = known.get(number)
        if (old and old.state is State.REJECTED) or not ids.keys() >= set(each.references):
            continue
        if old and not _replaceable(old):
            ids[id] = old.annotation.id
        elif each.confidence is not None:
            each = repointed(each, ids)
            stands = all(draft.entries[reference].state in STANDING for reference in each.references)
            # Where the curator has said that nothing is missing, a newcomer is no more than a near miss.
            if not stands or sheet.covers(new.anchor(id).start):
                state = State.NEAR_MISS
            if old:
                draft.put(each := replace(each, id=old.annotation.id), state, model)
            else:
                each = draft.add(each, state, model)
            ids[id] = each.id

    def built_on_corrections(entry: Entry) -> bool:
        """No model can suggest this again, for it rests on an event or trigger of the curator's."""
        needed = (sheet.entries[id] for id in sheet.dependencies(entry.annotation.references))
        events = (each.annotation for each in needed if isinstance(each.annotation, Event))
        parts = {
            id for each in (entry.annotation, *events) if isinstance(each, Event) for id in (each.id, each.trigger)
        }
        return entry.state is State.SUGGESTED and any(sheet.entries[id].state is State.ADDED for id in parts)

    lasting = {id for id, entry in sheet.entries.items() if not _replaceable(entry) or built_on_corrections(entry)}
    lasting |= set(ids.values())
    result = draft.sheet
    standing = result.dependencies(id for id in lasting if result.entries[id].state in STANDING)
    held = result.dependencies(lasting)
    draft.mark((id for id in standing if result.entries[id].state not in KEPT), State.SUGGESTED)
    draft.mark(held - lasting - standing, State.UNUSED)
    draft.drop(result.entries.keys() - held)
    return draft.sheet


def _replaceable(entry: Entry) -> bool:
    """Whether it is only a model's opinion. Imported suggestions stay, since nothing could bring them back."""
    unjudged = entry.state is State.SUGGESTED and entry.source != IMPORTED
    return unjudged or entry.state in (State.NEAR_MISS, State.UNUSED)
