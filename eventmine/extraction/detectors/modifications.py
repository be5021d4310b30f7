"""The modification detector: which events are negated or speculated, or have another attribute."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.document import Attribute
from eventmine.extraction.batch import Batch
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.attributes import (
    allowed_attributes,
    attribute_labels,
    chosen_attributes,
    placed_attribute,
)
from eventmine.extraction.detectors.candidates import (
    Annotator,
    Detection,
    Detector,
    Questions,
    Structure,
    WrittenEvents,
)
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.learning.hashing import Bag, Floats, Mask, codes, ragged, summed
from eventmine.schema import Schema

_SCOPE = 10  # how far before its trigger a cue is sought


class ModificationCandidates(Detector):
    stage = "modifications"
    encoder_share = 0.65
    items: Sequence[Structure]

    def __init__(self, batch: Batch, schema: Schema, structures: Sequence[Structure]) -> None:
        self.batch, self.schema, self.items = batch, schema, structures
        self.tokens = np.array([each.trigger.token for each in structures], np.int64)
        self._places = [self._arguments(each) or [each.trigger.token] for each in structures]

    @classmethod
    def propose(cls, detection: Detection) -> Self:
        return cls(detection.batch, detection.schema, detection.events())

    def annotator(self, probabilities: Floats) -> Annotator:
        found = {self.items[row]: attributes for row, attributes in chosen_attributes(self, probabilities).items()}

        def annotate(written: WrittenEvents) -> Iterator[Attribute]:
            for structure, event_id in written.events:
                for attribute in found.get(structure, ()):
                    yield placed_attribute(attribute, event_id, written)

        return annotate

    def _arguments(self, structure: Structure) -> list[int]:
        """Where its arguments stand in its sentence. One from a corpus may have others, further off."""
        token = structure.trigger.token
        mentions = self.batch.mentions.get(int(self.batch.sentence_of[token]), {})
        places = (mentions.get(node, node.token) for _, node in structure.arguments)
        return [place for place in places if place in self.batch.sentence(token)]

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return attribute_labels(schema, schema.events)

    @cached_property
    def allowed(self) -> Mask:
        return allowed_attributes(self, [structure.trigger.type for structure in self.items])

    def condition(self, row: int) -> tuple[str, Hashable] | None:
        return EventCandidates.stage, self.items[row]

    def _groups(self) -> dict[str, csr_matrix]:
        batch, tokens = self.batch, self.tokens
        rows = np.repeat(np.arange(len(self)), [len(places) for places in self._places])
        places = np.array([place for each in self._places for place in each], np.int64)
        owners, back = ragged(np.minimum(tokens - batch.first[tokens], _SCOPE))
        cues = Bag(len(self))
        cues.add("cue", batch.readings[0].lemmas[tokens[owners] - back - 1], rows=owners)
        cues.add("modified type", codes(each.trigger.type for each in self.items))
        around = features.pair_ngrams("pair", batch, tokens[rows], places)
        groups = {
            "the trigger": features.word("modified", batch, tokens),
            "the words before it": cues.matrix(),
            "the words around it": features.word_ngrams("around", batch, tokens),
            "the words around its arguments": summed(around, rows, np.arange(len(rows)), len(self)),
        }
        for number, reading in enumerate(batch.readings):
            suffix = f" (parser {number + 1})" if number else ""
            paths = Bag(len(self))
            features.Paths(reading, tokens[rows], places).add_to(paths, f"path {number}", rows)
            groups[f"its dependencies{suffix}"] = features.neighbouring(f"near {number}", reading, tokens)
            groups[f"the paths to its arguments{suffix}"] = paths.matrix()
        return groups

    def questions(self) -> Questions:
        ends = np.array([(places[0], places[-1]) for places in self._places], np.int64).reshape(-1, 2)
        return Questions(
            np.column_stack([self.tokens, ends]), [(f"trigger {each.trigger.type}",) for each in self.items]
        )
