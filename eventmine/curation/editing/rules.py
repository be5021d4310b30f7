"""What each edit does to an annotation set. Nothing here touches the database."""

import re
from dataclasses import replace
from functools import singledispatchmethod
from typing import NamedTuple

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import AnnotationSet, State
from eventmine.curation.editing.arguments import with_site_of, without
from eventmine.curation.editing.building import Builder
from eventmine.curation.editing.finishing import bring_back_skipped, finish
from eventmine.curation.editing.outdated import newly_outdated, replacements
from eventmine.curation.editing.view import View
from eventmine.document import (
    ANAPHOR,
    ANTECEDENT,
    COREFERENCE,
    Annotation,
    Argument,
    Attribute,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Span,
)
from eventmine.entities.concepts import identifier_fault, look_up, standard_identifier
from eventmine.errors import EventMineError
from eventmine.phrasing import type_name
from eventmine.schema import base_role


class Edited(NamedTuple):
    """`ids` are the annotations that the edit made or was about."""

    annotation_set: AnnotationSet
    summary: str
    ids: tuple[str, ...]


def edited(view: View, edit: edits.Edit) -> Edited:
    editor = _Editor(view)
    summary, *ids = editor.apply(edit)
    draft = editor.draft

    if not isinstance(edit, edits.Finish):
        draft.outdated |= set(newly_outdated(view.paper, view.annotation_set, draft.annotation_set))
    draft.outdated = frozenset(replacements(draft.annotation_set))

    if draft.finished and (draft.outdated or draft.annotation_set.faults(view.schema)):
        draft.finished, summary = False, f"{summary}, which reopened the document"
    if draft.skipped and not draft.finished:
        bring_back_skipped(draft)
    return Edited(draft.annotation_set, summary, tuple(ids))


class _Editor(Builder):
    """Each handler returns a summary, and then the ids to select."""

    @singledispatchmethod
    def apply(self, edit: object) -> tuple[str, ...]:
        raise TypeError(f"{edit!r} is not an edit of annotations")

    @apply.register
    def _(self, edit: edits.Accept) -> tuple[str, ...]:
        if edit.id not in self.draft.entries:
            raise EventMineError(f"{edit.id} is not in the document.")
        ids = self.view.accepting(edit.id)
        if isinstance(chosen := self.draft.entries[edit.id].annotation, Attribute):  # it can have only one value
            self.draft.remove(other.id for other in self.marks(chosen.target, chosen.type) if other.id != chosen.id)
        self.draft.accept(ids)
        self.draft.outdated = frozenset(argument for argument in self.draft.outdated if argument.event not in ids)
        return f"Accepted {self.view.label(edit.id)}", edit.id

    @apply.register
    def _(self, edit: edits.Remove) -> tuple[str, ...]:
        if self.view.states.get(edit.id) is not State.NEAR_MISS:
            self.draft.get(edit.id, Annotation)
        ids = self.targets(edit.id, edit.everywhere)
        self.draft.remove(ids)
        verb = "Rejected" if self.view.states[edit.id] in (State.SUGGESTED, State.NEAR_MISS) else "Removed"
        return f"{verb} {self.view.label(edit.id)}{_places(ids)}", edit.id

    @apply.register
    def _(self, edit: edits.AddSpan) -> tuple[str, ...]:
        layer, fragments = self.layer(edit.type), self.fragments(edit.fragments)
        span = self.draft.span(edit.type, fragments, layer)
        words, ids = self.view.paper.quote(span), [span.id]
        if edit.everywhere and len(fragments) == 1:
            marked = {
                at for span in self.draft.standing(Span) if span.layer is layer for at in range(span.start, span.end)
            }
            for found in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", self.view.paper.text):
                if marked.isdisjoint(range(*found.span())):
                    ids.append(self.draft.span(edit.type, (found.span(),), layer).id)
        self.identify(ids)
        return f"Added {self.label(span.id)}{_places(ids)}", *ids

    @apply.register
    def _(self, edit: edits.AddEvent) -> tuple[str, ...]:
        trigger = self.draft.span(self.event_type(edit.type), self.fragments(edit.fragments), Layer.ANSWERS)
        event = self.draft.add(Event("E", edit.type, trigger.id))
        for role, target in edit.arguments:
            event = replace(event, arguments=self.with_argument(event, role, target))
        self.draft.alter(event)
        return f"Added {self.label(event.id)}", event.id

    @apply.register
    def _(self, edit: edits.AddArgument) -> tuple[str, ...]:
        event = self.draft.get(self.meant(edit.id), Event)
        rivals = [argument for argument in event.arguments if base_role(argument.role) == base_role(edit.role)]
        role = self.schema.events.get(event.type, {}).get(base_role(edit.role))
        if role and len(rivals) == role.most and all(argument.target != self.meant(edit.target) for argument in rivals):
            others = without(event.arguments, rivals[-1:])
            event = self.draft.add(Event("E", event.type, event.trigger, others))
        self.draft.alter(replace(event, arguments=self.with_argument(event, edit.role, edit.target, edit.theme)))
        return f"Added {self.label(edit.target)} as {base_role(edit.role)} of {self.label(event.id)}", event.id

    @apply.register
    def _(self, edit: edits.ChangeArgument) -> tuple[str, ...]:
        owner, old = self.argument(edit)
        role, target = edit.new_role or old.role, edit.new_target or old.target
        if isinstance(owner, Link):
            changed = tuple(Argument(role, target) if argument == old else argument for argument in owner.arguments)
            self.draft.alter(replace(self.link(owner.type, changed), id=owner.id, layer=owner.layer))
        elif role in (old.role, base_role(old.role)):
            rest = replace(owner, arguments=tuple(argument for argument in owner.arguments if argument != old))
            new = Argument(old.role, self.with_argument(rest, role, target)[-1].target)
            arguments = tuple(new if argument == old else argument for argument in owner.arguments)
            if edit.new_theme:
                arguments = with_site_of(arguments, new, edit.new_theme)
            self.draft.alter(replace(owner, arguments=arguments))
        else:
            rest = replace(owner, arguments=without(owner.arguments, [old]))
            self.draft.alter(replace(owner, arguments=self.with_argument(rest, role, target, edit.new_theme)))
        self.draft.release([owner])
        return f"Changed the {base_role(old.role)} of {self.view.label(owner.id)}", owner.id

    @apply.register
    def _(self, edit: edits.RemoveArgument) -> tuple[str, ...]:
        owner, old = self.argument(edit)
        if isinstance(owner, Link):
            return self.apply(edits.Remove(owner.id))
        self.draft.alter(replace(owner, arguments=without(owner.arguments, [old])))
        self.draft.release([owner])
        return f"Removed the {base_role(old.role)} of {self.view.label(owner.id)}", owner.id

    @apply.register
    def _(self, edit: edits.ChangeType) -> tuple[str, ...]:
        annotation = self.draft.get(edit.id, Annotation)
        summary = f"Changed {self.view.label(edit.id)} to {type_name(edit.type)}"
        ids, lost = [annotation.id], []
        if isinstance(annotation, Link):
            self.require_offered(edit.type)
            self.draft.alter(replace(self.link(edit.type, annotation.arguments), id=annotation.id))
            lost = self.drop_unfit_attributes(ids)
        elif events := [annotation] if isinstance(annotation, Event) else self.events_on(annotation.id):
            fragments = self.view.annotation_set.anchor(annotation.id).fragments
            lost = self.retrigger(annotation.id, events, self.event_type(edit.type), fragments)
            lost += self.drop_unfit_attributes(event.id for event in events)
        else:
            span = self.draft.get(annotation.id, Span)
            spans = [span, *(self.view.like(span.id) if edit.everywhere else ())]
            layer = self.layer(edit.type)
            ids = self.alter_spans(replace(span, type=edit.type, layer=layer) for span in spans)
            lost = self.drop_unfit_attributes(ids)
        return summary + _places(ids) + (f", which has no place for its {' and '.join(lost)}" if lost else ""), *ids

    @apply.register
    def _(self, edit: edits.ChangeSpan) -> tuple[str, ...]:
        annotation, fragments = self.draft.get(edit.id, Annotation), self.fragments(edit.fragments)
        span = self.draft.get(annotation.trigger if isinstance(annotation, Event) else annotation.id, Span)
        paper, moved = self.view.paper, replace(span, fragments=fragments, head=None)
        summary = f'Changed {self.view.label(span.id)} to "{paper.quote(moved)[:60]}"'
        if events := self.events_on(span.id):
            self.retrigger(annotation.id, events, span.type, fragments)
            return summary, annotation.id
        spans = [moved]
        for other in self.view.like(span.id) if edit.everywhere else ():
            shift = other.start - span.start
            other = replace(other, fragments=tuple((start + shift, end + shift) for start, end in fragments), head=None)
            if other.start >= 0 and paper.quote(other) == paper.quote(moved):
                spans.append(other)
        ids = self.alter_spans(spans)
        for link in self.draft.standing(Link):
            if link.type == COREFERENCE and Argument(ANTECEDENT, ids[0]) in link.arguments:
                self.draft.alter(replace(link, proteins=self.entities_in(moved)))
        return summary + _places(ids), *ids

    @apply.register
    def _(self, edit: edits.ToggleAttribute) -> tuple[str, ...]:
        target = self.draft.get(self.meant(edit.id), Annotation)
        present = self.marks(target.id, edit.type)
        is_on = any(edit.value in (None, attribute.value) for attribute in present)
        if edit.on == is_on:
            return "Nothing changed", target.id
        self.draft.remove(attribute.id for attribute in present)
        if is_on:
            return f"Removed {edit.type} from {self.view.label(target.id)}", target.id
        self.require_offered(edit.type)
        if target.type not in self.schema.attributes.get(edit.type, ()):
            raise EventMineError(f"The schema has no {edit.type} for a {type_name(target.type)}.")
        if edit.value not in (self.schema.values.get(edit.type) or [None]):
            raise EventMineError(f"{edit.type} cannot have the value {edit.value}.")
        self.attach(Attribute("A" if edit.value else "M", edit.type, target.id, edit.value))
        name = f"{edit.type}: {edit.value}" if edit.value else edit.type
        return f"Added {name} to {self.view.label(target.id)}", target.id

    @apply.register
    def _(self, edit: edits.AddCoreference) -> tuple[str, ...]:
        ends = Argument(ANAPHOR, self.mention(edit.anaphor)), Argument(ANTECEDENT, self.mention(edit.antecedent))
        link = self.keep_link(self.link(COREFERENCE, ends))
        self.drop_other_links(link)
        return f"Linked {self.label(ends[0].target)} to {self.label(ends[1].target)}", link.id

    @apply.register
    def _(self, edit: edits.FollowLink) -> tuple[str, ...]:
        outdated = replacements(self.view.annotation_set).items()
        chosen = [(argument, entities) for argument, entities in outdated if argument.event in edit.ids and entities]
        if not chosen:
            raise EventMineError("No corrected link offers this event another argument.")
        for (id, old, _), (first, *others) in chosen:
            role = next(role for role, target in self.draft.get(id, Event).arguments if target == old)
            self.apply(edits.ChangeArgument(id, role, old, new_target=first))
            for other in others:
                self.apply(edits.AddArgument(id, base_role(role), other))
        events = list(dict.fromkeys(argument.event for argument, _ in chosen))
        return f"Made {self.label(events[0])} follow the corrected link{_places(events)}", *events

    @apply.register
    def _(self, edit: edits.AddRelation) -> tuple[str, ...]:
        self.require_offered(edit.type)
        link = self.keep_link(self.link(edit.type, tuple(Argument(*argument) for argument in edit.arguments)))
        return f"Added {self.label(link.id)}", link.id

    @apply.register
    def _(self, edit: edits.ReverseRelation) -> tuple[str, ...]:
        link = self.draft.get(edit.id, Link)
        if link.layer is Layer.COREFERENCE or link.type in self.schema.symmetric or len(link.arguments) != 2:
            raise EventMineError("Only a relation that has a direction can be reversed.")
        first, second = link.arguments
        arguments = Argument(first.role, second.target), Argument(second.role, first.target)
        self.draft.alter(replace(self.link(link.type, arguments), id=link.id, layer=link.layer))
        return f"Reversed {self.view.label(link.id)}", link.id

    @apply.register
    def _(self, edit: edits.AddEquivalent) -> tuple[str, ...]:
        pair = [self.draft.get(id, Span) for id in (edit.id, edit.other)]
        if edit.id == edit.other or pair[0].type != pair[1].type or self.events_on(edit.id):
            raise EventMineError("Equiv joins two entities of one type.")
        groups = [group for group in self.draft.standing(Equivalence) if {edit.id, edit.other} & set(group.members)]
        members = tuple(dict.fromkeys((*(id for group in groups for id in group.members), edit.id, edit.other)))
        self.draft.remove(group.id for group in groups)
        self.attach(Equivalence("*", "Equiv", members))
        return f"Made {self.label(edit.id)} and {self.label(edit.other)} equivalent", edit.id

    @apply.register
    def _(self, edit: edits.RemoveEquivalent) -> tuple[str, ...]:
        span = self.draft.get(edit.id, Span)
        for group in self.draft.standing(Equivalence):
            others = tuple(id for id in group.members if id != span.id)
            if others != group.members:
                self.draft.remove([group.id])
                if len(others) > 1:
                    self.attach(replace(group, members=others))
        return f"Took {self.label(span.id)} out of its Equiv group", span.id

    @apply.register
    def _(self, edit: edits.SetIdentifier) -> tuple[str, ...]:
        identifier = standard_identifier(edit.identifier)
        if identifier and (fault := identifier_fault(identifier)):
            raise EventMineError(f"{fault}.")
        concept = look_up(identifier) if identifier else None
        ids = self.targets(self.draft.get(edit.id, Span).id, edit.everywhere)
        self.draft.remove(
            normalization.id for normalization in self.draft.standing(Normalization) if normalization.target in ids
        )
        for id in ids if identifier else ():
            span = self.draft.get(id, Span)
            name = _one_line(edit.name) or (concept.name if concept else self.view.paper.quote(span))
            self.attach(Normalization("N", "Reference", id, identifier, name, layer=span.layer))
        if edit.keep_others:
            self.suggest_identifiers(found for found in self.view.looked_up if found.target not in ids)
        return f"Set the identifier of {self.label(edit.id)} to {identifier or 'none'}{_places(ids)}", *ids

    @apply.register
    def _(self, edit: edits.SetNote) -> tuple[str, ...]:
        target, text = self.draft.get(edit.id, Annotation), _one_line(edit.text)
        self.draft.remove(note.id for note in self.draft.standing(Note) if note.target == target.id)
        if text:  # A note may well be a doubt, so it accepts nothing.
            self.draft.add(Note("#", "AnnotatorNotes", target.id, text, layer=target.layer))
        return f"{'Left a note on' if text else 'Removed the note from'} {self.label(target.id)}", target.id

    @apply.register
    def _(self, edit: edits.AcceptSentence) -> tuple[str, ...]:
        sentence = self.sentence(edit.sentence)
        if self.view.annotation_set.skips(sentence[0]):
            raise EventMineError("This sentence was left unreviewed. Reopen the document to review it.")
        self.draft.reviewed |= {sentence}
        suggested = (annotation.id for annotation in self.view.annotation_set.having(State.SUGGESTED))
        self.accept_all([id for id in suggested if self.view.sentence_of(id) == edit.sentence])
        return (f"Accepted the rest of sentence {edit.sentence + 1}",)

    @apply.register
    def _(self, edit: edits.ReopenSentence) -> tuple[str, ...]:
        reviewed = frozenset(self.view.paper.sentences[index] for index in self.view.reviewed)
        self.draft.reviewed, self.draft.finished = reviewed - {self.sentence(edit.sentence)}, False
        return (f"Reopened sentence {edit.sentence + 1}",)

    @apply.register
    def _(self, edit: edits.Finish) -> tuple[str, ...]:
        return (finish(self, edit),)

    @apply.register
    def _(self, edit: edits.Reopen) -> tuple[str, ...]:
        self.draft.finished = False
        return ("Reopened",)


def _places(ids: list[str]) -> str:
    return f" in {len(ids)} places" if len(ids) > 1 else ""


def _one_line(text: str) -> str:
    """Text as a standoff line can hold it."""
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise EventMineError("The text holds a character that cannot be stored.")
    return " ".join(text.split())
