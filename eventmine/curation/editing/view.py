"""What a curator sees of a document."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, State, as_filed
from eventmine.curation.editing.identity import Identities
from eventmine.document import Annotation, Document, Event, Layer, Span
from eventmine.phrasing import type_name
from eventmine.schema import Schema, base_role


@dataclass(frozen=True)
class View:
    """`paper` is the text alone. `settling` is true once the document's curators share one review."""

    paper: Document
    annotation_set: AnnotationSet
    schema: Schema
    revision: int = 0
    can_undo: bool = False
    can_redo: bool = False
    settling: bool = False

    @cached_property
    def document(self) -> Document:
        """What stands, reviewed or not, and the near misses that could join it."""
        standing = tuple(map(as_filed, self.annotation_set.having(*STANDING)))
        return replace(self.paper, annotations=standing, near_misses=self._near_misses())

    @cached_property
    def states(self) -> dict[str, State]:
        return {id: entry.state for id, entry in self.annotation_set.entries.items()}

    @property
    def pending(self) -> tuple[str, ...]:
        return self.annotation_set.pending

    @property
    def finished(self) -> bool:
        return self.annotation_set.finished

    @cached_property
    def faults(self) -> dict[str, list[str]]:
        return self.annotation_set.faults(self.schema)

    @property
    def reviewed(self) -> list[int]:
        """The indices of the sentences in which a curator has said that nothing is missing."""
        covers = self.annotation_set.covers
        return [index for index, (start, _) in enumerate(self.paper.sentences) if covers(start)]

    def sentence_of(self, id: str) -> int:
        """The index of the sentence that an annotation stands in."""
        return max(
            bisect_right(self.paper.sentences, (self.annotation_set.anchor(id).start, len(self.paper.text))) - 1, 0
        )

    def like(self, id: str) -> list[Span]:
        """The other entities with this one's words and type."""
        span = self.annotation_set.annotations[id]
        triggers = {event.trigger for event in self.document.events}
        if not isinstance(span, Span) or id in triggers:
            return []
        others = (each for each in self.document.spans if each.type == span.type and each.id not in {id, *triggers})
        return [each for each in others if self.paper.quote(each) == self.paper.quote(span)]

    def label(self, id: str) -> str:
        """An annotation in a few words, for messages and the history."""
        words = self.paper.quote(self.annotation_set.anchor(id))[:60]
        return f'{type_name(self.annotation_set.annotations[id].type)} "{words}"'

    def events_of(self, id: str) -> list[Event]:
        """An event itself, or the standing events of a trigger."""
        annotations = self.annotation_set.annotations
        candidates = (annotations[other] for other in (id, *self.annotation_set.users.get(id, ())))
        return [event for event in candidates if isinstance(event, Event) and id in (event.id, event.trigger)]

    def accepting(self, id: str) -> list[str]:
        """What a curator means by accepting this annotation: a trigger stands for its events."""
        annotation, state, *_ = self.annotation_set.entries[id]
        is_trigger = annotation.type in self.schema.events and annotation.layer is Layer.ANSWERS
        if not isinstance(annotation, Span) or not is_trigger:
            return [id]
        if state in STANDING:
            return [event.id for event in self.events_of(id)] or [id]
        alike = self.annotation_set.having(state)
        return [event.id for event in alike if isinstance(event, Event) and event.trigger == id]

    def relation_allows(self, type: str, role: str, filler_type: str) -> bool:
        roles = self.schema.relations.get(type, {})
        found = roles.get(role) or roles.get(base_role(role))
        return found is not None and filler_type in found.targets

    def _near_misses(self) -> tuple[Annotation, ...]:
        """Those that neither repeat a decision nor rest on something rejected."""
        entries = self.annotation_set.entries
        misses = {each.id for each in self.annotation_set.having(State.NEAR_MISS)}
        if not misses:
            return ()
        numbers = Identities()(self.annotation_set.annotations)
        known = {numbers[id] for id, entry in entries.items() if entry.state not in (State.NEAR_MISS, State.UNUSED)}
        possible: set[str] = set()
        for id, number in numbers.items():
            each, state, *_ = entries[id]
            fresh = state is State.NEAR_MISS and not (isinstance(each, Event) and number in known)
            if state in STANDING or ((fresh or state is State.UNUSED) and possible.issuperset(each.references)):
                possible.add(id)
        offered = self.annotation_set.dependencies(
            id for id in possible & misses if not isinstance(entries[id].annotation, Span)
        )
        return tuple(each for each in self.annotation_set.having(State.NEAR_MISS, State.UNUSED) if each.id in offered)
