"""The argument detector: which role, if any, an entity or another trigger has for a trigger."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from heapq import nsmallest
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import Detection, Detector, Questions, as_evidence, type_class
from eventmine.extraction.detectors.triggers import TriggerCandidates, nearest_entities
from eventmine.learning.hashing import Bag, Codes, Floats, Indices, Mask, codes, salted, summed
from eventmine.schema import Schema

# A trigger is paired with its nearest targets only: with so many, or with its share of a sentence's pairs if more.
_FEWEST_TARGETS, _PAIRS_IN_SENTENCE = 48, 1500
PATH = "the dependency path"


def _tokens(nodes: Sequence[Node]) -> Indices:
    return np.array([node.token for node in nodes], np.int64)


def _nesting(batch: Batch, node: Node) -> str:
    """How an entity lies among those that share its token, which is all that tells them apart."""
    spans = batch.entities[node.token] if node.rank >= 0 else ()
    if len(spans) < 2:
        return ""
    return f"{'inner' if node.rank else 'outer'} {' '.join(sorted({span.type for span in spans}))}"


class ArgumentCandidates(Detector):
    """Each trigger with each node of its sentence that the schema lets it take."""

    stage = "arguments"
    encoder_share = 0.5
    items: list[tuple[Node, Node]]

    def __init__(self, batch: Batch, schema: Schema, nodes: Mapping[Node, float]) -> None:
        self.batch, self.schema, self.nodes = batch, schema, nodes
        takes = {type: {t for role in roles.values() for t in role.targets} for type, roles in schema.events.items()}
        by_sentence: defaultdict[int, dict[Node, int]] = defaultdict(dict)
        for node in nodes:
            by_sentence[int(batch.sentence_of[node.token])][node] = node.token
        self.items, places = [], []
        for sentence, found in by_sentence.items():
            present = {**batch.mentions.get(sentence, {}), **found}
            most = max(_FEWEST_TARGETS, _PAIRS_IN_SENTENCE // len(found))
            for trigger in found:
                types = takes.get(trigger.type, ())
                targets = [node for node in present if node.type in types and node != trigger]
                if len(targets) > most:
                    targets = nsmallest(most, targets, key=lambda node: abs(present[node] - trigger.token))
                self.items += [(trigger, target) for target in targets]
                places += [present[target] for target in targets]
        self.tokens = _tokens([trigger for trigger, _ in self.items])
        self.places: Indices = np.array(places, np.int64)  # of the targets, or of their anaphors

    @classmethod
    def propose(cls, detection: Detection) -> Self:
        triggers, probabilities = detection[TriggerCandidates]
        nodes = triggers.nodes(probabilities, detection.required(triggers))
        return cls(detection.batch, detection.schema, nodes)

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return tuple(sorted({role for roles in schema.events.values() for role in roles}))

    @cached_property
    def allowed(self) -> Mask:
        kinds = [(trigger.type, target.type) for trigger, target in self.items]
        table = {(a, b): [self.schema.allows(a, role, b) for role in self.labels] for a, b in set(kinds)}
        return np.array([table[kind] for kind in kinds], bool).reshape(len(self), len(self.labels))

    @cached_property
    def confidences(self) -> Floats:
        trigger = as_evidence([self.nodes[trigger] for trigger, _ in self.items])
        target = as_evidence([self.nodes.get(target, 0.5) for _, target in self.items])
        return np.column_stack([trigger, target])

    def classes(self, nodes: Sequence[Node]) -> Codes:
        if not self.batch.config.type_generalisation:
            return codes(node.type for node in nodes)
        table = {node: type_class(self.schema, node) for node in set(nodes)}
        return codes(table[node] for node in nodes)

    def _groups(self) -> dict[str, csr_matrix]:
        batch, starts, ends = self.batch, self.tokens, self.places
        triggers, targets = [trigger for trigger, _ in self.items], [target for _, target in self.items]
        kinds = self.classes(triggers), self.classes(targets)
        lemmas = batch.readings[0].lemmas
        types = codes(node.type for node in triggers), codes(node.type for node in targets)
        ends_bag = Bag(len(self))
        context = {
            "types": (types[1],),
            "class": (kinds[1],),
            "lemma": (lemmas[ends],),
            "distance": (kinds[1], features.as_codes(features.distance_class(ends - starts))),
            "nesting": (types[1], codes(_nesting(batch, node) for node in targets)),
            "anaphor": (features.as_codes(ends != _tokens(targets)),),
            "name": (codes(batch.name(node).lower().rsplit(" ", 1)[-1] for node in targets),),
        }
        for name, parts in context.items():
            ends_bag.add(f"type {name}", types[0], *parts)
            ends_bag.add(f"class {name}", kinds[0], *parts)
        ends_bag.add("lemma and type", lemmas[starts], types[0], kinds[1])
        ends_bag.add("lemmas", lemmas[starts], lemmas[ends])
        groups = {
            "the two types": ends_bag.matrix(),
            "the trigger": features.word("from", batch, starts) * 0.7 + features.word("to", batch, ends) * 0.7,
            "the words around the pair": features.pair_ngrams("pair", batch, starts, ends),
        }
        onward = np.array([row for row, node in enumerate(targets) if node.rank < 0], np.int64)
        closest = [(nearest_entities(batch, token, 1) or [token])[0] for token in ends[onward].tolist()]
        occupied = np.zeros(len(batch.words), np.uint64)
        likely = [node for node, probability in self.nodes.items() if probability >= 0.3]
        occupied[_tokens(likely)] = self.classes(likely)
        for number, reading in enumerate(batch.readings):
            suffix = f" (parser {number + 1})" if number else ""
            paths = features.Paths(reading, starts, ends)
            path = groups[PATH + suffix] = paths.matrix(f"path {number}")
            groups[f"the path for these types{suffix}"] = salted(path, kinds[0] ^ (kinds[1] << np.uint64(32)))
            bag = Bag(len(self))
            crossed = paths.between(occupied)
            bag.add(f"crossed {number}", kinds[0], kinds[1], features.as_codes((crossed > 0).sum(axis=1)))
            bag.add(f"crossed class {number}", kinds[0][:, None], kinds[1][:, None], crossed, where=crossed > 0)
            bag.add(f"typed path {number}", types[0], types[1], paths.whole)
            groups[f"other triggers on the path{suffix}"] = bag.matrix()
            bag = Bag(len(self))
            features.Paths(reading, ends[onward], np.array(closest, np.int64)).add_to(bag, f"onward {number}", onward)
            groups[f"the path on to an entity{suffix}"] = bag.matrix()
        if batch.config.feature_extension:
            groups["the argument's anaphors"] = self._anaphor_features(targets)
        return groups

    def _anaphor_features(self, targets: Sequence[Node]) -> csr_matrix:
        """Feature extension: the word features of an argument's anaphors in the trigger's sentence, and their paths."""
        batch = self.batch
        found = [
            (row, anaphor)
            for row, node in enumerate(targets)
            for anaphor in batch.anaphors.get(node.token, ())
            if batch.sentence_of[anaphor] == batch.sentence_of[self.tokens[row]]
        ]
        rows, anaphors = (np.array([each[column] for each in found], np.int64) for column in (0, 1))
        path = features.Paths(batch.readings[0], self.tokens[rows], anaphors).matrix("path 0")
        return summed(path + features.word("anaphor", batch, anaphors) * 0.5, rows, np.arange(len(rows)), len(self))

    def questions(self) -> Questions:
        distances = features.distance_class(self.places - self.tokens).tolist()
        categories = [
            (
                f"trigger {trigger.type}",
                f"target {target.type}",
                f"distance {distance}",
                f"nesting {_nesting(self.batch, target)[:5]}",
            )
            for (trigger, target), distance in zip(self.items, distances, strict=True)
        ]
        return Questions(np.column_stack([self.tokens, self.places]), categories)
