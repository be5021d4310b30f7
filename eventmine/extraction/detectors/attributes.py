"""Attributes, with a value or without. This detector marks entities; that of modifications marks events."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.document import Attribute
from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import (
    Annotator,
    Candidates,
    Detection,
    Detector,
    Facts,
    Questions,
    WrittenEvents,
)
from eventmine.learning.hashing import Bag, Floats, Mask, codes
from eventmine.schema import Schema

_MARKED = 0.3  # the probability from which an attribute is written
_VALUE = "\t"  # between an attribute's type and its value in a label; no standoff name has one


def attribute_label(attribute: Attribute) -> str:
    return attribute.type if attribute.value is None else f"{attribute.type}{_VALUE}{attribute.value}"


def attribute_labels(schema: Schema, marking: Collection[str]) -> tuple[str, ...]:
    """A label for each attribute that can mark one of these types, or for each of its values."""
    labels = []
    for type, targets in schema.attributes.items():
        if not targets.isdisjoint(marking):
            labels += [f"{type}{_VALUE}{value}" for value in schema.values.get(type, ())] or [type]
    return tuple(sorted(labels))


def allowed_attributes(candidates: Detector, types: list[str]) -> Mask:
    """For candidates of these types, which of their detector's labels may mark them."""
    names = (label.partition(_VALUE)[0] for label in candidates.labels)
    targets = [candidates.batch.read_as(candidates.schema.attributes[name]) for name in names]
    rows = [[type in marked for marked in targets] for type in types]
    return np.array(rows, bool).reshape(len(types), len(targets))


def chosen_attributes(candidates: Candidates, probabilities: Floats) -> dict[int, list[Attribute]]:
    """By row, the attributes to write, still without an id or a target. Of a type's values, the likeliest."""
    best: dict[int, dict[str, Attribute]] = {}
    for row, label, probability in candidates.likely(probabilities):
        type, valued, value = label.partition(_VALUE)
        rival = best.get(row, {}).get(type)
        if probability >= _MARKED and (rival is None or probability > (rival.confidence or 0)):
            attribute = Attribute("", type, "", value if valued else None, confidence=round(probability, 3))
            best.setdefault(row, {})[type] = attribute
    return {row: list(by_type.values()) for row, by_type in best.items()}


class AttributeCandidates(Detector):
    """Each entity of a type that some attribute marks."""

    stage = "attributes"
    items: list[Node]

    def __init__(self, batch: Batch, schema: Schema) -> None:
        self.batch, self.schema, self.items = batch, schema, []
        marked = batch.read_as(frozenset().union(*schema.attributes.values()))
        for sentence in batch.active:
            mentions = batch.mentions.get(int(batch.sentence_of[sentence.start]), {})
            self.items += [node for node in mentions if node.type in marked and node.token in sentence]
        self.tokens = np.array([node.token for node in self.items], np.int64)

    @classmethod
    def propose(cls, detection: Detection) -> Self:
        return cls(detection.batch, detection.schema)

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return attribute_labels(schema, schema.entities)

    @cached_property
    def allowed(self) -> Mask:
        return allowed_attributes(self, [node.type for node in self.items])

    @classmethod
    def facts(cls, batch: Batch, schema: Schema) -> Facts:
        facts = Facts()
        for number, document in enumerate(batch.documents):
            rejected = document.coverage.rejected if document.coverage else ()
            for known, annotations in ((facts.true, document.attributes), (facts.false, rejected)):
                for attribute in annotations:
                    if isinstance(attribute, Attribute) and (node := batch.node_of(number, attribute.target)):
                        known[node].add(attribute_label(attribute))
        return facts

    def _groups(self) -> dict[str, csr_matrix]:
        batch, tokens = self.batch, self.tokens
        names = [batch.name(node) for node in self.items]
        own = Bag(len(self))
        own.add("marked type", codes(node.type for node in self.items))
        own.add("marked name", codes(name.lower() for name in names))
        return {
            "the entity": own.matrix(),
            "its spelling": features.spelling("marked", names),
            "the words around it": features.word_ngrams("around", batch, tokens),
            "its dependencies": features.neighbouring("near 0", batch.readings[0], tokens),
        }

    def questions(self) -> Questions:
        return Questions(self.tokens[:, None], [()] * len(self))

    def pooled(self, vectors: Callable[[], Floats]) -> Floats:
        return features.unit(vectors()[self.tokens]) / 2

    def annotator(self, probabilities: Floats) -> Annotator:
        chosen = chosen_attributes(self, probabilities)

        def annotate(written: WrittenEvents) -> Iterator[Attribute]:
            if written.near_misses:
                return
            given = {(known.type, known.target) for known in self.batch.documents[written.document].attributes}
            for row, attributes in chosen.items():
                if self.batch.document_of(self.tokens[row]) == written.document:
                    for target, attribute in product(self.batch.ids_of(self.items[row]), attributes):
                        if (attribute.type, target) not in given:
                            yield placed_attribute(attribute, target, written)

        return annotate


def placed_attribute(attribute: Attribute, target: str, written: WrittenEvents) -> Attribute:
    """The shared tasks' `M` lines have no value, so one with a value is an `A` line."""
    return replace(attribute, id=written.fresh_id("M" if attribute.value is None else "A"), target=target)
