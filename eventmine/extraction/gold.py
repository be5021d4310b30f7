"""A corpus's annotations, or a curator's corrections, restated as facts about the detectors' candidates."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from eventmine.document import Document, Event, Layer, Span
from eventmine.extraction.batch import Batch, Node, Text
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.attributes import attribute_label
from eventmine.extraction.detectors.candidates import Candidates, Facts, Filler, Structure, is_secondary
from eventmine.extraction.detectors.entities import BEGIN, END, INSIDE, EntityCandidates
from eventmine.extraction.detectors.events import ATTACHMENT, EVENT, TOGETHER, Attachment, Couples, EventCandidates
from eventmine.extraction.detectors.modifications import ModificationCandidates
from eventmine.extraction.detectors.table import DETECTORS
from eventmine.extraction.detectors.triggers import TriggerCandidates
from eventmine.learning.hashing import Mask
from eventmine.learning.problem import NO, UNKNOWN, UNREVIEWED, YES, Truth
from eventmine.schema import Schema, base_role


class Gold:
    """The facts for each stage. On a `complete` token, whatever is not known to be true is false."""

    def __init__(self, text: Text) -> None:
        self.facts: defaultdict[str, Facts] = defaultdict(Facts)
        self.complete = np.zeros(len(text.words), bool)
        for number, document in enumerate(text.documents):
            for start, end in document.coverage.complete if document.coverage else ((0, len(document.text)),):
                tokens = text.overlapping(number, start, end)
                self.complete[tokens.start : tokens.stop] = True

    def truth(self, candidates: Candidates) -> Truth:
        facts = self.facts[candidates.stage]
        columns = {label: column for column, label in enumerate(candidates.labels)}
        truth = np.where(self.complete[candidates.tokens, None] & candidates.allowed, NO, UNREVIEWED)
        for row, item in enumerate(candidates.items):
            if condition := candidates.condition(row):
                stage, premise = condition
                truth[row] = NO if premise in self.facts[stage].true else UNKNOWN
            for value, known in ((NO, facts.false), (YES, facts.true)):
                for label in known.get(item, ()):
                    if label in columns:
                        truth[row, columns[label]] = value
        return np.where(candidates.allowed, truth, UNKNOWN).astype(np.int8)


class EntityGold(Gold):
    """Facts for the tagger, over text that was split without regard to its entities."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        facts = self.facts[EntityCandidates.stage]
        for number, document in enumerate(text.documents):
            taken: set[int] = set()
            for span in sorted(document.entities, key=lambda span: span.start - span.end):
                tokens = text.overlapping(number, span.start, span.end)
                if tokens and taken.isdisjoint(tokens):
                    taken.update(tokens)
                    for token in tokens:
                        parts = {BEGIN: token == tokens[0], INSIDE: True, END: token == tokens[-1]}
                        for part, holds in parts.items():
                            (facts.true if holds else facts.false)[token].add(f"{part} {span.type}")
            for each in document.coverage.rejected if document.coverage else ():
                if isinstance(each, Span) and each.layer is Layer.ENTITIES:
                    for token in text.overlapping(number, each.start, each.end):
                        facts.false[token].update(f"{part} {each.type}" for part in (BEGIN, INSIDE, END))


class EventGold(Gold):
    """Facts for the four detectors. `triggers` has each true trigger's tokens.

    A kept event vouches for its parts; a rejected one speaks only against itself.
    """

    def __init__(self, batch: Batch, schema: Schema) -> None:
        super().__init__(batch)
        self.batch, self._schema = batch, schema
        self.triggers: dict[Node, range] = {}
        for number, document in enumerate(batch.documents):
            marks = defaultdict(set)
            for attribute in document.attributes:
                marks[attribute.target].add(attribute_label(attribute))
            for event in document.events:
                if event.type in schema.events:
                    self._affirm(number, document, event, marks[event.id])
            for each in document.coverage.rejected if document.coverage else ():
                if isinstance(each, Event) and each.type in schema.events:
                    for structure, _ in self._structure(number, document, each):
                        self.facts[EventCandidates.stage].false[structure].add(EVENT)
                elif isinstance(each, Span) and (node := self.batch.node_of(number, each.id)):
                    self.facts[TriggerCandidates.stage].false[node.token].add(each.type)
        for detector in DETECTORS:
            if own := detector.facts(batch, schema):
                self.facts[detector.stage] = own
        couples = self.facts[Couples.stage]
        fillers: defaultdict[Node, set[Filler]] = defaultdict(set)
        for (trigger, node), roles in self.facts[ArgumentCandidates.stage].true.items():
            fillers[trigger].update((role, node) for role in roles)
        for trigger, found in fillers.items():
            for couple in combinations(sorted(found), 2):
                couples.false[trigger, *couple].add(TOGETHER)

    @property
    def structures(self) -> list[Structure]:
        return [each for each in self.facts[EventCandidates.stage].true if isinstance(each, Structure)]

    def _fillers(self, number: int, document: Document, event: Event) -> list[tuple[str, Node | None, str]]:
        return [
            (base_role(role), self.batch.node_of(number, target), target)
            for role, target in event.arguments
            if self._schema.allows(event.type, role, document[target].type)
        ]

    def _structure(self, number: int, document: Document, event: Event) -> Iterator[tuple[Structure, list[Filler]]]:
        """The event's core and its secondary arguments, unless a part of the core has no token."""
        trigger = self.batch.node_of(number, event.id)
        core, extra = set(), []
        for role, node, _ in self._fillers(number, document, event):
            if is_secondary(self._schema, event.type, role):
                extra += [(role, node)] if node else []
            elif node is None:
                return
            else:
                core.add((role, node))
        if trigger:
            yield Structure(trigger, tuple(sorted(core))), extra

    def _affirm(self, number: int, document: Document, event: Event, marks: set[str]) -> None:
        trigger = self.batch.node_of(number, event.id)
        if trigger is None:
            return
        for role, node, id in [("", trigger, event.id), *self._fillers(number, document, event)]:
            if node and node.rank < 0:
                self.triggers[node] = self.batch.overlapping(number, *max(document.anchor(id).fragments))
                self.facts[TriggerCandidates.stage].true[node.token].add(node.type)
            if node and role:
                self.facts[ArgumentCandidates.stage].true[trigger, node].add(role)
        for structure, extra in self._structure(number, document, event):
            self.facts[EventCandidates.stage].true[structure].add(EVENT)
            self.facts[ModificationCandidates.stage].true[structure] |= marks
            for filler in extra:
                self.facts[EventCandidates.stage].true[Attachment(structure, filler)].add(ATTACHMENT)
            for couple in combinations(sorted([*structure.arguments, *extra]), 2):
                self.facts[Couples.stage].true[trigger, *couple].add(TOGETHER)

    def required(self, candidates: Candidates) -> Mask:
        """The labels to hand on in training whatever their score: the true ones, and the parts of rejected events."""
        required = self.truth(candidates) == YES
        parts = Facts().true
        for trigger, arguments in self.facts[EventCandidates.stage].false:
            parts[trigger.token].add(trigger.type)
            for role, node in arguments:
                parts[trigger, node].add(role)
                parts[node.token].add(node.type)
        for row, item in enumerate(candidates.items if parts else ()):
            if item in parts:
                required[row] |= np.isin(candidates.labels, list(parts[item])) & candidates.allowed[row]
        return required
