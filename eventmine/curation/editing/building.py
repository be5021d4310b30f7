"""Builds the annotations that edits ask for, as far as the text and the schema allow."""

import re
from collections.abc import Iterable
from dataclasses import replace

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, STANDING, State
from eventmine.curation.editing.arguments import Arguments, misfits, with_argument, with_site_of, without
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.view import View
from eventmine.document import (
    ANAPHOR,
    ANTECEDENT,
    COREFERENCE,
    MENTION,
    Annotation,
    Argument,
    Attribute,
    Event,
    Layer,
    Link,
    Normalization,
    Range,
    Span,
)
from eventmine.entities.identifiers import identify
from eventmine.errors import EventMineError
from eventmine.phrasing import type_name
from eventmine.schema import base_role
from eventmine.statements.standard_entities import with_standard_entities

# A line's worth of words: a span's text must fit on one line of a standoff file.
_WORDS = re.compile(r"\S+(?: +\S+)*")


class Builder:
    """`view` is the review before the edit, and `draft` is what it becomes."""

    def __init__(self, view: View) -> None:
        self.view, self.schema, self.draft = view, view.schema, Draft(view.annotation_set)

    def label(self, id: str) -> str:
        return replace(self.view, annotation_set=self.draft.annotation_set).label(id)

    def targets(self, id: str, everywhere: bool) -> list[str]:
        return [id, *(span.id for span in self.view.like(id))] if everywhere else [id]

    def sentence(self, index: int) -> Range:
        if not 0 <= index < len(self.view.paper.sentences):
            raise EventMineError(f"The document has no sentence {index + 1}.")
        return self.view.paper.sentences[index]

    def fragments(self, ranges: Iterable[Range]) -> tuple[Range, ...]:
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

    def require_offered(self, type: str) -> None:
        if type in self.schema.retired:
            raise EventMineError(f"{type_name(type)} has been retired, so no new annotation can have it.")

    def layer(self, type: str) -> Layer:
        self.require_offered(type)
        if type in self.schema.entities:
            return Layer.ENTITIES
        if type in self.schema.secondary:
            return Layer.ANSWERS
        if type == MENTION:
            return Layer.COREFERENCE
        raise EventMineError(f"{type} is not an entity type. Add it to the schema first.")

    def event_type(self, type: str) -> str:
        self.require_offered(type)
        if type not in self.schema.events:
            raise EventMineError(f"{type} is not an event type. Add it to the schema first.")
        return type

    def events_on(self, trigger: str) -> list[Event]:
        return [event for event in self.draft.standing(Event) if event.trigger == trigger]

    def marks(self, target: str, type: str) -> list[Attribute]:
        return [mark for mark in self.draft.standing(Attribute) if (mark.target, mark.type) == (target, type)]

    def meant(self, id: str) -> str:
        """A trigger's id stands for its event."""
        events = self.events_on(id)
        if len(events) > 1:
            raise EventMineError(f"{self.label(id)} has {len(events)} events. Choose one of them.")
        return events[0].id if events else id

    def accept_all(self, ids: list[str]) -> None:
        """Accept many suggestions that the curator has not decided one by one."""
        self.view.require_choices(ids)
        self.draft.accept(ids)

    def suggest_identifiers(self, found: Iterable[Normalization]) -> None:
        """A finished document has no suggestions, so there they are kept at once."""
        for normalization in found:
            is_kept = self.draft.finished and self.draft.entries[normalization.target].state in KEPT
            self.draft.add(normalization, State.ACCEPTED if is_kept else State.SUGGESTED, IMPORTED)

    def identify(self, ids: list[str]) -> None:
        """Look new entities up, as the model did the others."""
        if self.view.is_identified:
            new = (self.draft.get(id, Span) for id in ids if self.view.states.get(id) not in STANDING)
            entities = with_standard_entities(self.view.paper.with_annotations(new), self.view.meanings)
            [document] = identify([entities], self.view.names())
            self.suggest_identifiers(document.all(Normalization))

    def attach(self, annotation: Annotation) -> Annotation:
        self.draft.accept(annotation.references)
        return self.draft.add(annotation)

    def argument(self, edit: edits.ChangeArgument | edits.RemoveArgument) -> tuple[Event | Link, Argument]:
        owner, argument = self.draft.get(edit.id, Annotation), Argument(edit.role, edit.target)
        if not isinstance(owner, Event | Link) or argument not in owner.arguments:
            raise EventMineError(f"{edit.id} has no argument {edit.role}:{edit.target}.")
        return owner, argument

    def with_argument(self, event: Event, role: str, target: str, theme: str | None = None) -> Arguments:
        """The event's arguments and one more, if the schema allows it. `theme` is the Theme that a site belongs to."""
        filler = self.draft.get(self.meant(target), Annotation)
        name, annotation_set = base_role(role), self.draft.annotation_set
        if not self.schema.allows(event.type, role, filler.type):
            raise EventMineError(f"{event.type} takes no {type_name(filler.type)} as {name}.")
        rivals = [argument.target for argument in event.arguments if base_role(argument.role) == name]
        if filler.id in rivals:
            raise EventMineError(f"{self.label(filler.id)} is a {name} of this event already.")
        if len(rivals) == self.schema.events[event.type][name].most:
            raise EventMineError(f"{event.type} takes at most {len(rivals)} {name}.")
        if event.id in annotation_set.dependencies([filler.id]):
            raise EventMineError("An event cannot be its own argument, directly or through others.")

        arguments = with_argument(event.arguments, role, filler.id, lambda id: annotation_set.anchor(id).start)
        if theme is None:
            return arguments
        moved = with_site_of(arguments, arguments[-1], theme)
        if moved[:-1] != event.arguments:
            raise EventMineError(f"{self.label(theme)} has a {name} in this event already. Change or remove that one.")
        return moved

    def alter_spans(self, spans: Iterable[Span]) -> list[str]:
        ids = []
        for span in spans:
            self.draft.alter(span)
            ids.append(span.id)
        merged = self.draft.merge_repeats(Span)
        return [merged.get(id, id) for id in ids]

    def retrigger(self, named: str, events: list[Event], type: str, fragments: tuple[Range, ...]) -> list[str]:
        """Put events on another trigger. Returns the roles that their new type has no place for."""
        old, known, lost = events[0].trigger, set(self.draft.entries), []
        new = self.draft.span(type, fragments, Layer.ANSWERS).id
        for event in events:
            dropped = (
                misfits(event, type, self.schema, self.view.annotation_set.annotations) if type != event.type else []
            )
            lost += [base_role(argument.role) for argument in dropped]
            changed = replace(event, type=type, trigger=new)
            changed = replace(changed, arguments=without(event.arguments, dropped)) if dropped else changed
            # The other events on a trigger follow it, but nobody has judged them.
            unjudged = self.view.states[event.id] is State.SUGGESTED and event.id != named and len(events) > 1
            (self.draft.put if unjudged else self.draft.alter)(changed)
        if new != old and not self.events_on(old):
            if new in known:
                self.draft.remove([old])
            else:
                self.draft.swap_triggers(old, new)
                self.draft.mark([new], State.REJECTED)
        self.draft.release(events)
        return list(dict.fromkeys(lost))

    def mention(self, place: str | Range) -> str:
        """The `Exp` span on a range or on an annotation's words."""
        if isinstance(place, str):
            fragments = self.view.annotation_set.anchor(self.draft.get(place, Annotation).id).fragments
        else:
            fragments = self.fragments([place])
        return self.draft.span(MENTION, fragments, Layer.COREFERENCE).id

    def drop_other_links(self, link: Link) -> None:
        """A mention refers to one thing."""
        anaphor = next(argument for argument in link.arguments if argument.role == ANAPHOR)
        links = (other for other in self.draft.standing(Link) if other.type == COREFERENCE and other.id != link.id)
        self.draft.remove([other.id for other in links if anaphor in other.arguments])

    def entities_in(self, span: Span) -> tuple[str, ...]:
        entities = (span for span in self.draft.standing(Span) if span.layer is Layer.ENTITIES)
        return tuple(other.id for other in entities if span.start <= other.start and other.end <= span.end)

    def drop_unfit_attributes(self, ids: Iterable[str]) -> list[str]:
        """Remove what these annotations cannot have since their type changed, and return the attributes' types."""
        types = {id: self.draft.get(id, Annotation).type for id in ids}
        marks = (mark for mark in self.draft.standing(Attribute) if mark.target in types)
        unfit = [mark for mark in marks if types[mark.target] not in self.schema.attributes.get(mark.type, ())]
        self.draft.remove(mark.id for mark in unfit)
        return list(dict.fromkeys(mark.type for mark in unfit))

    def keep_link(self, link: Link) -> Link:
        """Add a link, unless the document has it already."""
        for other in self.draft.standing(Link):
            if other.type == link.type and set(link.arguments) <= set(other.arguments):
                self.draft.accept([other.id, *other.references])
                return other
        self.draft.accept(link.references)
        return self.draft.add(link)

    def link(self, type: str, arguments: Arguments) -> Link:
        """A link that the schema allows, not yet on the annotation set."""
        fillers = {role: self.draft.get(target, Annotation) for role, target in arguments}
        if type == COREFERENCE and fillers.keys() == {ANAPHOR, ANTECEDENT}:
            ends = {
                role: annotation.id if annotation.type == MENTION else self.mention(annotation.id)
                for role, annotation in fillers.items()
            }
            arguments = tuple(Argument(*pair) for pair in ends.items())
            proteins = self.entities_in(self.draft.get(ends[ANTECEDENT], Span))
            link = Link("R", type, arguments, proteins, layer=Layer.COREFERENCE)
        else:
            link = Link("R", type, self._relation_ends(type, fillers))
        if len({target for _, target in arguments}) < 2:
            raise EventMineError("A link needs two different ends.")
        return link

    def _relation_ends(self, type: str, fillers: dict[str, Annotation]) -> Arguments:
        """In the order of the schema's roles. Ends under another type's roles keep their places."""
        roles = list(self.schema.relations.get(type, ()))
        ends = [fillers[role] for role in roles] if fillers.keys() == set(roles) else list(fillers.values())
        if len(ends) == 2 and (arguments := self.view.relation_ends(type, *ends)):
            return arguments
        if len(ends) > 2 and all(self.view.relation_allows(type, role, end.type) for role, end in fillers.items()):
            return tuple(Argument(role, end.id) for role, end in fillers.items())
        route = " to ".join(type_name(end.type) for end in ends)
        raise EventMineError(f"The schema has no relation {type} from {route}.")
