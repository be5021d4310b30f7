"""What each edit does to a sheet. Nothing here touches the database."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import singledispatchmethod
from typing import NamedTuple

from eventmine.curation import edits
from eventmine.curation.arguments import Arguments, with_argument, without
from eventmine.curation.draft import Draft
from eventmine.curation.sheet import STANDING, Sheet, State
from eventmine.curation.view import View
from eventmine.document import (
    ANAPHOR,
    ANTECEDENT,
    COREFERENCE,
    MENTION,
    Annotation,
    Argument,
    Attribute,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Range,
    Span,
)
from eventmine.errors import EventMineError
from eventmine.schema import base_role

# A line's worth of words: a span's text must fit on one line of a standoff file.
_WORDS = re.compile(r"\S+(?: +\S+)*")


class Edited(NamedTuple):
    """`ids` are the annotations that the edit made or was about."""

    sheet: Sheet
    summary: str
    ids: tuple[str, ...]


def edited(view: View, edit: edits.Edit) -> Edited:
    editor = _Editor(view)
    summary, *ids = editor.apply(edit)
    sheet = editor.draft.sheet
    if sheet.finished and sheet.faults(view.schema):
        sheet, summary = replace(sheet, finished=False), f"{summary}, which reopened the document"
    return Edited(sheet, summary, tuple(ids))


class _Editor:
    """Each handler returns a summary, and then the ids to select."""

    def __init__(self, view: View) -> None:
        self.view, self.schema, self.draft = view, view.schema, Draft(view.sheet)

    @singledispatchmethod
    def apply(self, edit: object) -> tuple[str, ...]:
        raise TypeError(f"{edit!r} is not an edit of a sheet")

    @apply.register
    def _(self, edit: edits.Accept) -> tuple[str, ...]:
        if edit.id not in self.draft.entries:
            raise EventMineError(f"{edit.id} is not in the document.")
        each, state, *_ = self.draft.entries[edit.id]
        ids = [edit.id]
        if isinstance(each, Span) and each.type in self.schema.events and each.layer is Layer.ANSWERS:
            # A trigger stands for its events.
            alike = (event for event in self.view.sheet.having(state) if isinstance(event, Event))
            ids = [event.id for event in self._events_on(edit.id) or alike if event.trigger == edit.id]
            ids = ids or [edit.id] * (state in STANDING)
        self.draft.accept(ids)
        return f"Accepted {self.view.label(edit.id)}", edit.id

    @apply.register
    def _(self, edit: edits.Remove) -> tuple[str, ...]:
        if self.view.states.get(edit.id) is not State.NEAR_MISS:
            self.draft.get(edit.id, Annotation)
        ids = self._targets(edit.id, edit.everywhere)
        self.draft.remove(ids)
        verb = "Rejected" if self.view.states[edit.id] in (State.SUGGESTED, State.NEAR_MISS) else "Removed"
        return f"{verb} {self.view.label(edit.id)}{_places(ids)}", edit.id

    @apply.register
    def _(self, edit: edits.AddSpan) -> tuple[str, ...]:
        layer, fragments = self._layer(edit.type), self._fragments(edit.fragments)
        span = self.draft.span(edit.type, fragments, layer)
        words, ids = self.view.paper.quote(span), [span.id]
        if edit.everywhere and len(fragments) == 1:
            marked = {
                at for each in self.draft.standing(Span) if each.layer is layer for at in range(each.start, each.end)
            }
            for found in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", self.view.paper.text):
                if marked.isdisjoint(range(*found.span())):
                    ids.append(self.draft.span(edit.type, (found.span(),), layer).id)
        return f"Added {self._label(span.id)}{_places(ids)}", *ids

    @apply.register
    def _(self, edit: edits.AddEvent) -> tuple[str, ...]:
        trigger = self.draft.span(self._event_type(edit.type), self._fragments(edit.fragments), Layer.ANSWERS)
        event = self.draft.add(Event("E", edit.type, trigger.id))
        for role, target in edit.arguments:
            event = replace(event, arguments=self._with(event, role, target))
        self.draft.alter(event)
        return f"Added {self._label(event.id)}", event.id

    @apply.register
    def _(self, edit: edits.AddArgument) -> tuple[str, ...]:
        event = self.draft.get(self._meant(edit.id), Event)
        rivals = [each for each in event.arguments if base_role(each.role) == base_role(edit.role)]
        role = self.schema.events.get(event.type, {}).get(base_role(edit.role))
        if role and len(rivals) == role.most and all(each.target != self._meant(edit.target) for each in rivals):
            others = without(event.arguments, rivals[-1:])
            event = self.draft.add(Event("E", event.type, event.trigger, others))
        self.draft.alter(replace(event, arguments=self._with(event, edit.role, edit.target)))
        return f"Added {self._label(edit.target)} as {base_role(edit.role)} of {self._label(event.id)}", event.id

    @apply.register
    def _(self, edit: edits.ChangeArgument) -> tuple[str, ...]:
        owner, old = self._argument(edit)
        role, target = edit.new_role or old.role, edit.new_target or old.target
        if isinstance(owner, Link):
            changed = tuple(Argument(role, target) if each == old else each for each in owner.arguments)
            self.draft.alter(replace(self._link(owner.type, changed), id=owner.id, layer=owner.layer))
        elif role in (old.role, base_role(old.role)):
            rest = replace(owner, arguments=tuple(each for each in owner.arguments if each != old))
            new = Argument(old.role, self._with(rest, role, target)[-1].target)
            self.draft.alter(replace(owner, arguments=tuple(new if each == old else each for each in owner.arguments)))
        else:
            rest = replace(owner, arguments=without(owner.arguments, [old]))
            self.draft.alter(replace(owner, arguments=self._with(rest, role, target)))
        self.draft.release([owner])
        return f"Changed the {base_role(old.role)} of {self.view.label(owner.id)}", owner.id

    @apply.register
    def _(self, edit: edits.RemoveArgument) -> tuple[str, ...]:
        owner, old = self._argument(edit)
        if isinstance(owner, Link):
            return self.apply(edits.Remove(owner.id))
        self.draft.alter(replace(owner, arguments=without(owner.arguments, [old])))
        self.draft.release([owner])
        return f"Removed the {base_role(old.role)} of {self.view.label(owner.id)}", owner.id

    @apply.register
    def _(self, edit: edits.ChangeType) -> tuple[str, ...]:
        each = self.draft.get(edit.id, Annotation)
        summary = f"Changed {self.view.label(edit.id)} to {edit.type}"
        if isinstance(each, Link):
            self.draft.alter(replace(self._link(edit.type, each.arguments), id=each.id))
            return summary, each.id
        events = [each] if isinstance(each, Event) else self._events_on(each.id)
        if not events:
            span = self.draft.get(each.id, Span)
            spans = [span, *(self.view.like(span.id) if edit.everywhere else ())]
            layer = self._layer(edit.type)
            ids = self._alter_spans(replace(span, type=edit.type, layer=layer) for span in spans)
            return summary + _places(ids), *ids
        lost = self._retrigger(each.id, events, self._event_type(edit.type), self.view.sheet.anchor(each.id).fragments)
        return summary + (f", which has no place for its {' and '.join(lost)}" if lost else ""), each.id

    @apply.register
    def _(self, edit: edits.ChangeSpan) -> tuple[str, ...]:
        each, fragments = self.draft.get(edit.id, Annotation), self._fragments(edit.fragments)
        span = self.draft.get(each.trigger if isinstance(each, Event) else each.id, Span)
        paper, moved = self.view.paper, replace(span, fragments=fragments, head=None)
        summary = f'Changed {self.view.label(span.id)} to "{paper.quote(moved)[:60]}"'
        if events := self._events_on(span.id):
            self._retrigger(each.id, events, span.type, fragments)
            return summary, each.id
        spans = [moved]
        for other in self.view.like(span.id) if edit.everywhere else ():
            shift = other.start - span.start
            other = replace(other, fragments=tuple((start + shift, end + shift) for start, end in fragments), head=None)
            if other.start >= 0 and paper.quote(other) == paper.quote(moved):
                spans.append(other)
        ids = self._alter_spans(spans)
        for link in self.draft.standing(Link):
            if link.type == COREFERENCE and Argument(ANTECEDENT, ids[0]) in link.arguments:
                self.draft.alter(replace(link, proteins=self._entities_in(moved)))
        return summary + _places(ids), *ids

    @apply.register
    def _(self, edit: edits.ToggleAttribute) -> tuple[str, ...]:
        target = self.draft.get(self._meant(edit.id), Annotation)
        present = [
            each for each in self.draft.standing(Attribute) if (each.target, each.type) == (target.id, edit.type)
        ]
        self.draft.remove(each.id for each in present)
        if any(edit.value in (None, each.value) for each in present):
            return f"Removed {edit.type} from {self.view.label(target.id)}", target.id
        if target.type not in self.schema.attributes.get(edit.type, ()):
            raise EventMineError(f"The schema has no {edit.type} for a {target.type}.")
        if edit.value not in (self.schema.values.get(edit.type) or [None]):
            raise EventMineError(f"{edit.type} cannot have the value {edit.value}.")
        self._attach(Attribute("A" if edit.value else "M", edit.type, target.id, edit.value))
        return f"Added {edit.type} to {self.view.label(target.id)}", target.id

    @apply.register
    def _(self, edit: edits.AddCoreference) -> tuple[str, ...]:
        ends = Argument(ANAPHOR, self._mention(edit.anaphor)), Argument(ANTECEDENT, self._mention(edit.antecedent))
        link = self._link(COREFERENCE, ends)
        rivals = [each for each in self.draft.standing(Link) if each.type == COREFERENCE and ends[0] in each.arguments]
        link = next((each for each in rivals if ends[1] in each.arguments), None) or self.draft.add(link)
        self.draft.accept([link.id, *link.references])
        self.draft.remove(each.id for each in rivals if self.draft.entries[each.id].state is State.SUGGESTED)
        return f"Linked {self._label(ends[0].target)} to {self._label(ends[1].target)}", link.id

    @apply.register
    def _(self, edit: edits.AddRelation) -> tuple[str, ...]:
        link = self._attach(self._link(edit.type, tuple(Argument(*each) for each in edit.arguments)))
        return f"Added {self._label(link.id)}", link.id

    @apply.register
    def _(self, edit: edits.AddEquivalent) -> tuple[str, ...]:
        pair = [self.draft.get(id, Span) for id in (edit.id, edit.other)]
        if edit.id == edit.other or pair[0].type != pair[1].type or self._events_on(edit.id):
            raise EventMineError("Equiv joins two entities of one type.")
        groups = [each for each in self.draft.standing(Equivalence) if {edit.id, edit.other} & set(each.members)]
        members = tuple(dict.fromkeys((*(id for each in groups for id in each.members), edit.id, edit.other)))
        self.draft.remove(each.id for each in groups)
        self._attach(Equivalence("*", "Equiv", members))
        return f"Made {self._label(edit.id)} and {self._label(edit.other)} equivalent", edit.id

    @apply.register
    def _(self, edit: edits.RemoveEquivalent) -> tuple[str, ...]:
        span = self.draft.get(edit.id, Span)
        for group in self.draft.standing(Equivalence):
            others = tuple(id for id in group.members if id != span.id)
            if others != group.members:
                self.draft.remove([group.id])
                if len(others) > 1:
                    self._attach(replace(group, members=others))
        return f"Took {self._label(span.id)} out of its Equiv group", span.id

    @apply.register
    def _(self, edit: edits.SetIdentifier) -> tuple[str, ...]:
        identifier = edit.identifier.strip()
        if identifier and not re.fullmatch(r"[^\s:]+:\S+", identifier):
            raise EventMineError("An identifier is a database, a colon and a key, with no spaces: UniProt:P40763.")
        ids = self._targets(self.draft.get(edit.id, Span).id, edit.everywhere)
        self.draft.remove(each.id for each in self.draft.standing(Normalization) if each.target in ids)
        for id in ids if identifier else ():
            span = self.draft.get(id, Span)
            name = _one_line(edit.name) or self.view.paper.quote(span)
            self._attach(Normalization("N", "Reference", id, identifier, name, layer=span.layer))
        return f"Set the identifier of {self._label(edit.id)} to {identifier or 'none'}{_places(ids)}", *ids

    @apply.register
    def _(self, edit: edits.SetNote) -> tuple[str, ...]:
        target, text = self.draft.get(edit.id, Annotation), _one_line(edit.text)
        self.draft.remove(each.id for each in self.draft.standing(Note) if each.target == target.id)
        if text:  # A note may well be a doubt, so it accepts nothing.
            self.draft.add(Note("#", "AnnotatorNotes", target.id, text, layer=target.layer))
        return f"{'Left a note on' if text else 'Removed the note from'} {self._label(target.id)}", target.id

    @apply.register
    def _(self, edit: edits.AcceptSentence) -> tuple[str, ...]:
        self.draft.reviewed |= {self._sentence(edit.sentence)}
        suggested = self.view.sheet.having(State.SUGGESTED)
        self.draft.accept(each.id for each in suggested if self.view.sentence_of(each.id) == edit.sentence)
        return (f"Accepted the rest of sentence {edit.sentence + 1}",)

    @apply.register
    def _(self, edit: edits.ReopenSentence) -> tuple[str, ...]:
        reviewed = frozenset(self.view.paper.sentences) if self.draft.finished else self.draft.reviewed
        self.draft.reviewed, self.draft.finished = reviewed - {self._sentence(edit.sentence)}, False
        return (f"Reopened sentence {edit.sentence + 1}",)

    @apply.register
    def _(self, edit: edits.Finish) -> tuple[str, ...]:
        left = len(self.view.pending)
        if left and edit.rest is None:
            raise EventMineError(f"{left} suggestion{' is' if left == 1 else 's are'} left. Accept or reject the rest.")
        while edit.rest == "reject" and (pending := self.draft.sheet.pending):
            self.draft.remove(pending)
        self.draft.accept(each.id for each in self.draft.sheet.having(State.SUGGESTED))
        for id, faults in self.draft.sheet.faults(self.schema).items():
            raise EventMineError(f"Complete or remove {self._label(id)} ({id}) first: {'; '.join(faults)}.")
        self.draft.merge_repeats()
        self.draft.finished = True
        return ("Finished" + (f", {edit.rest}ing the {left} left" if left else ""),)

    @apply.register
    def _(self, edit: edits.Reopen) -> tuple[str, ...]:
        self.draft.finished = False
        return ("Reopened",)

    def _label(self, id: str) -> str:
        return replace(self.view, sheet=self.draft.sheet).label(id)

    def _targets(self, id: str, everywhere: bool) -> list[str]:
        return [id, *(each.id for each in self.view.like(id))] if everywhere else [id]

    def _sentence(self, index: int) -> Range:
        if not 0 <= index < len(self.view.paper.sentences):
            raise EventMineError(f"The document has no sentence {index + 1}.")
        return self.view.paper.sentences[index]

    def _fragments(self, ranges: Iterable[Range]) -> tuple[Range, ...]:
        """Selected ranges without the space around them, split at line ends."""
        text, fragments, previous = self.view.paper.text, [], 0
        for start, end in sorted(ranges):
            if not previous <= start <= end <= len(text):
                raise EventMineError("A span's parts must lie inside the text and apart from one another.")
            fragments += [found.span() for found in _WORDS.finditer(text, start, end)]
            previous = end
        if not fragments:
            raise EventMineError("Select at least one word.")
        return tuple(fragments)

    def _layer(self, type: str) -> Layer:
        if type in self.schema.entities:
            return Layer.ENTITIES
        if type in self.schema.secondary:
            return Layer.ANSWERS
        if type == MENTION:
            return Layer.COREFERENCE
        raise EventMineError(f"{type} is not an entity type. Add it to the schema first.")

    def _event_type(self, type: str) -> str:
        if type not in self.schema.events:
            raise EventMineError(f"{type} is not an event type. Add it to the schema first.")
        return type

    def _events_on(self, trigger: str) -> list[Event]:
        return [event for event in self.draft.standing(Event) if event.trigger == trigger]

    def _meant(self, id: str) -> str:
        """A trigger's id stands for its event."""
        events = self._events_on(id)
        if len(events) > 1:
            raise EventMineError(f"{self._label(id)} has {len(events)} events. Choose one of them.")
        return events[0].id if events else id

    def _attach(self, annotation: Annotation) -> Annotation:
        self.draft.accept(annotation.references)
        return self.draft.add(annotation)

    def _argument(self, edit: edits.ChangeArgument | edits.RemoveArgument) -> tuple[Event | Link, Argument]:
        owner, argument = self.draft.get(edit.id, Annotation), Argument(edit.role, edit.target)
        if not isinstance(owner, Event | Link) or argument not in owner.arguments:
            raise EventMineError(f"{edit.id} has no argument {edit.role}:{edit.target}.")
        return owner, argument

    def _with(self, event: Event, role: str, target: str) -> Arguments:
        """The event's arguments and one more, if the schema allows it."""
        filler, name, sheet = self.draft.get(self._meant(target), Annotation), base_role(role), self.draft.sheet
        if not self.schema.allows(event.type, role, filler.type):
            raise EventMineError(f"{event.type} takes no {filler.type} as {name}.")
        rivals = [each.target for each in event.arguments if base_role(each.role) == name]
        if filler.id in rivals:
            raise EventMineError(f"{self._label(filler.id)} is a {name} of this event already.")
        if len(rivals) == self.schema.events[event.type][name].most:
            raise EventMineError(f"{event.type} takes at most {len(rivals)} {name}.")
        if event.id in sheet.dependencies([filler.id]):
            raise EventMineError("An event cannot be its own argument, directly or through others.")
        return with_argument(event.arguments, role, filler.id, lambda id: sheet.anchor(id).start)

    def _alter_spans(self, spans: Iterable[Span]) -> list[str]:
        ids = []
        for span in spans:
            self.draft.alter(span)
            ids.append(span.id)
        merged = self.draft.merge_repeats(Span)
        return [merged.get(id, id) for id in ids]

    def _retrigger(self, named: str, events: list[Event], type: str, fragments: tuple[Range, ...]) -> list[str]:
        """Put events on another trigger. Returns the roles that their new type has no place for."""
        old, known, lost = events[0].trigger, set(self.draft.entries), []
        new = self.draft.span(type, fragments, Layer.ANSWERS).id
        for event in events:
            kept: Arguments = ()
            for each in event.arguments:
                role = self.schema.events[type].get(base_role(each.role))
                filled = sum(base_role(other.role) == base_role(each.role) for other in kept)
                if role and self.draft.get(each.target, Annotation).type in role.targets and filled != role.most:
                    kept += (each,)
            dropped = [each for each in event.arguments if each not in kept and type != event.type]
            lost += [base_role(each.role) for each in dropped]
            changed = replace(event, type=type, trigger=new)
            changed = replace(changed, arguments=without(event.arguments, dropped)) if dropped else changed
            # The other events on a trigger follow it, but nobody has judged them.
            unjudged = self.view.states[event.id] is State.SUGGESTED and event.id != named and len(events) > 1
            (self.draft.put if unjudged else self.draft.alter)(changed)
        if new != old and not self._events_on(old):
            if new in known:
                self.draft.remove([old])
            else:
                self.draft.swap_triggers(old, new)
                self.draft.mark([new], State.REJECTED)
        self.draft.release(events)
        return list(dict.fromkeys(lost))

    def _mention(self, place: str | Range) -> str:
        """The `Exp` span on a range or on an annotation's words."""
        if isinstance(place, str):
            fragments = self.view.sheet.anchor(self.draft.get(place, Annotation).id).fragments
        else:
            fragments = self._fragments([place])
        return self.draft.span(MENTION, fragments, Layer.COREFERENCE).id

    def _entities_in(self, span: Span) -> tuple[str, ...]:
        entities = (each for each in self.draft.standing(Span) if each.layer is Layer.ENTITIES)
        return tuple(each.id for each in entities if span.start <= each.start and each.end <= span.end)

    def _link(self, type: str, arguments: Arguments) -> Link:
        """A link that the schema allows, not yet on the sheet."""
        fillers = {role: self.draft.get(target, Annotation) for role, target in arguments}
        if type == COREFERENCE and fillers.keys() == {ANAPHOR, ANTECEDENT}:
            ends = {role: each.id if each.type == MENTION else self._mention(each.id) for role, each in fillers.items()}
            arguments = tuple(Argument(*each) for each in ends.items())
            proteins = self._entities_in(self.draft.get(ends[ANTECEDENT], Span))
            link = Link("R", type, arguments, proteins, layer=Layer.COREFERENCE)
        else:
            roles = self.schema.relations.get(type, {})
            for name, filler in fillers.items():
                role = roles.get(name) or roles.get(base_role(name))
                if not role or filler.type not in role.targets:
                    raise EventMineError(f"The schema has no relation {type} with a {filler.type} as {name}.")
            link = Link("R", type, arguments)
        if len({target for _, target in arguments}) < 2:
            raise EventMineError("A link needs two different ends.")
        return link


def _places(ids: list[str]) -> str:
    return f" in {len(ids)} places" if len(ids) > 1 else ""


def _one_line(text: str) -> str:
    """Text as a standoff line can hold it."""
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise EventMineError("The text holds a character that cannot be stored.")
    return " ".join(text.split())
