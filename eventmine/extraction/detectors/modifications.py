"""The modification detector: which events are negated or speculated."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.extraction.batch import Batch
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import Candidates, Questions, Structure
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.learning.hashing import Bag, Mask, codes, ragged, summed
from eventmine.schema import Schema

_SCOPE = 10  # how far before its trigger a cue is sought


class ModificationCandidates(Candidates):
    stage = "modifications"
    batch: Batch
    items: Sequence[Structure]

    def __init__(self, batch: Batch, schema: Schema, structures: Sequence[Structure]) -> None:
        self.batch, self.schema, self.items = batch, schema, structures
        self.tokens = np.array([each.trigger.token for each in structures], np.int64)
        self._places = [self._arguments(each) or [each.trigger.token] for each in structures]

    def _arguments(self, structure: Structure) -> list[int]:
        """Where its arguments stand in its sentence. One from a corpus may have others, further off."""
        token = structure.trigger.token
        mentions = self.batch.mentions.get(int(self.batch.sentence_of[token]), {})
        places = (mentions.get(node, node.token) for _, node in structure.arguments)
        return [place for place in places if place in self.batch.sentence(token)]

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        marks_events = (type for type, targets in schema.attributes.items() if not targets.isdisjoint(schema.events))
        return tuple(sorted(type for type in marks_events if type not in schema.values))

    @cached_property
    def allowed(self) -> Mask:
        rows = [[each.trigger.type in self.schema.attributes[label] for label in self.labels] for each in self.items]
        return np.array(rows, bool).reshape(len(self), len(self.labels))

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
