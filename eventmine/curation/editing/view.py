"""What a curator sees of a document."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, StaleEdit, State, as_filed
from eventmine.curation.editing.conflicts import require_choices
from eventmine.curation.editing.deriving import sentence_index, statements_by_sentence
from eventmine.curation.editing.identity import Identities
from eventmine.curation.edits import statement_key
from eventmine.document import Annotation, Argument, Document, Event, Layer, Link, Normalization, Range, Span
from eventmine.entities.identifiers import identify
from eventmine.entities.own_names import NameList
from eventmine.phrasing import type_name
from eventmine.schema import Schema
from eventmine.statements import Meanings, Statement
from eventmine.statements.meanings import bundled_meanings
from eventmine.statements.standard_entities import with_standard_entities


@dataclass(frozen=True)
class View:
    """`paper` is the text alone. `settling` is true once the document's curators share one review.

    `meanings` and `names` give the workspace's own tables. A `blind` document gets no suggestions from a model.
    """

    paper: Document
    annotation_set: AnnotationSet
    schema: Schema
    revision: int = 0
    can_undo: bool = False
    can_redo: bool = False
    settling: bool = False
    meanings: Meanings = field(default_factory=bundled_meanings, repr=False)
    names: Callable[[], NameList] = field(default=NameList, repr=False)
    blind: bool = False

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

    @cached_property
    def statements(self) -> list[Statement]:
        """What stands comes to, as `statements.derive` gives it for the exported document."""
        standing = (*self.annotation_set.having(*STANDING), *self.looked_up)
        return statements_by_sentence(self.paper, standing, self.meanings)

    @cached_property
    def looked_up(self) -> tuple[Normalization, ...]:
        """The identifiers that statements take from the tables while the document has none of its own."""
        standing = self.annotation_set.having(*STANDING)
        if any(isinstance(annotation, Normalization) for annotation in standing):
            return ()
        entities = [span for span in standing if isinstance(span, Span) and span.layer is Layer.ENTITIES]
        return _looked_up(with_standard_entities(self.paper.with_annotations(entities), self.meanings))

    @cached_property
    def is_identified(self) -> bool:
        """Whether a model has given this document's entities their identifiers."""
        known = self.annotation_set.annotations.values()
        return any(isinstance(annotation, Normalization) and annotation.confidence is not None for annotation in known)

    @property
    def can_state(self) -> bool:
        """Whether any of the schema's events or relations has a meaning as a statement."""
        return any(type in self.meanings for type in (*self.schema.events, *self.schema.relations))

    @cached_property
    def statements_on(self) -> Mapping[str, list[Statement]]:
        """For each event or relation, the statements that rest on it."""
        found = defaultdict(list)
        for statement in self.statements:
            for id in statement.annotations:
                found[id].append(statement)
        return found

    def statement(self, key: str) -> Statement:
        for statement in self.statements:
            if statement_key(statement) == key:
                return statement
        raise StaleEdit("That statement was changed meanwhile, so your edit was not made. Check it and try again.")

    def is_pending(self, statement: Statement) -> bool:
        return any(self.states[id] is State.SUGGESTED for id in statement.annotations)

    def pending_statements(self, folded: Collection[int] = ()) -> list[Statement]:
        """Those that need a decision, outside the sections with these indices."""
        hidden = [section for index, section in enumerate(self.paper.sections) if index in folded]
        pending = filter(self.is_pending, self.statements)
        return [found for found in pending if not any(part.start <= found.sentence[0] < part.end for part in hidden)]

    def require_choices(self, ids: list[str]) -> None:
        """Refuse to accept many suggestions at once while they hold both sides of a conflict between curators."""
        require_choices(self.annotation_set, ids, self.label)

    def sentence_range(self, id: str) -> Range:
        return self.sentence_at(self.annotation_set.anchor(id).start)

    def sentence_at(self, offset: int) -> Range:
        sentences = self.paper.sentences
        return sentences[sentence_index(sentences, offset)] if sentences else (0, len(self.paper.text))

    def sentence_of(self, id: str) -> int:
        """The index of the sentence that an annotation stands in."""
        return sentence_index(self.paper.sentences, self.annotation_set.anchor(id).start)

    def like(self, id: str) -> list[Span]:
        """The other entities with this one's words and type."""
        span = self.annotation_set.annotations[id]
        triggers = {event.trigger for event in self.document.events}
        if not isinstance(span, Span) or id in triggers:
            return []
        others = (other for other in self.document.spans if other.type == span.type and other.id not in {id, *triggers})
        return [other for other in others if self.paper.quote(other) == self.paper.quote(span)]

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
        found = self.schema.relations.get(type, {}).get(role)
        return found is not None and filler_type in found.targets

    def relation_ends(self, type: str, start: Annotation, end: Annotation) -> tuple[Argument, ...] | None:
        """The arguments of a relation from one annotation to another; None if the schema forbids it.

        A symmetric one has its ends in the order of the text where it can, so that two curators give the same.
        """
        roles = list(self.schema.relations.get(type, ()))
        orders = [[start, end]]
        if type in self.schema.symmetric:
            in_text = sorted((start, end), key=lambda side: self.annotation_set.anchor(side.id).fragments)
            orders = [in_text, in_text[::-1]]

        for ends in orders if len(roles) == 2 else ():
            pairs = list(zip(roles, ends, strict=True))
            if all(self.relation_allows(type, role, filler.type) for role, filler in pairs):
                return tuple(Argument(role, filler.id) for role, filler in pairs)
        return None

    def _near_misses(self) -> tuple[Annotation, ...]:
        """Those that neither repeat a decision nor rest on something rejected."""
        entries = self.annotation_set.entries
        misses = {annotation.id for annotation in self.annotation_set.having(State.NEAR_MISS)}
        if not misses:
            return ()
        numbers = Identities()(self.annotation_set.annotations)
        known = {numbers[id] for id, entry in entries.items() if entry.state not in (State.NEAR_MISS, State.UNUSED)}
        possible: set[str] = set()
        for id, number in numbers.items():
            other, state, *_ = entries[id]
            is_repeat = isinstance(other, Event | Link) and number in known
            fresh = state is State.NEAR_MISS and not is_repeat and other.type not in self.schema.retired
            if state in STANDING or ((fresh or state is State.UNUSED) and possible.issuperset(other.references)):
                possible.add(id)
        offered = self.annotation_set.dependencies(
            id for id in possible & misses if not isinstance(entries[id].annotation, Span)
        )
        return tuple(
            annotation
            for annotation in self.annotation_set.having(State.NEAR_MISS, State.UNUSED)
            if annotation.id in offered
        )


@lru_cache(maxsize=8)
def _looked_up(entities: Document) -> tuple[Normalization, ...]:
    """Cached, since few edits change its entities."""
    return identify([entities])[0].all(Normalization)
