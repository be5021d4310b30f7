"""The relation detector: which typed, directed links hold between two entities or events of a sentence."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import islice, product
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.document import Argument, Layer, Link
from eventmine.extraction.agreement import agreed
from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import (
    CUTOFF,
    Annotator,
    Detection,
    Detector,
    Facts,
    Questions,
    WrittenEvents,
)
from eventmine.learning.hashing import Bag, Codes, Floats, Indices, Mask, codes, ragged
from eventmine.learning.linear import logit, sigmoid
from eventmine.schema import Schema

# A last label, for a pair with a relation of any type. It learns from all the types' examples.
RELATED = "any relation"
_RELATED_SHARE = 0.4  # of a type's log-odds
_DECIDED = 6.99  # log-odds
_VECTOR_SCALE = 0.7
_NAME_SCALE = 1.2
_BESIDE, _IN_SENTENCE = 0.7, 0.3  # what a word of a name counts for, against one on the path
_STEM = 6  # letters
_MOST_TARGETS = 48  # the nearest, for each source
_MOST_COPIES = 1000  # of one pair, whose ends may each stand for several events or a long list
_ALSO = 0.5  # the probability from which a pair has a second type too


def relation_roles(schema: Schema, type: str) -> tuple[str, str] | None:
    """The roles of a relation's source and target. None unless it has two, which entities or events can fill."""
    roles = schema.relations.get(type, {})
    ends = schema.entities.union(schema.events)
    if len(roles) != 2 or any(ends.isdisjoint(role.targets) for role in roles.values()):
        return None
    source, target = sorted(roles)
    return source, target


def relation_ends(batch: Batch, schema: Schema, number: int, link: Link) -> tuple[Node, Node] | None:
    """The nodes of an annotated relation's source and target, if it has them."""
    roles, fillers = relation_roles(schema, link.type), dict(link.arguments)
    if roles is None or link.layer is Layer.COREFERENCE or set(fillers) != set(roles):
        return None
    source, target = (batch.node_of(number, fillers[role]) for role in roles)
    return (source, target) if source and target else None


def _name_stems(label: str) -> list[str]:
    """Of the words in a name such as `PRODUCT-OF` or `bindsTo`, but for the short ones."""
    words = re.findall("[A-Z]{4,}|[A-Za-z][a-z]{3,}", label) if label != RELATED else ()
    return [word[:_STEM].lower() for word in words]


def _incidence(rows: Indices, tokens: Indices, shape: tuple[int, int]) -> csr_matrix:
    return csr_matrix((np.ones(len(rows), np.float32), (rows, tokens)), shape=shape)


class RelationCandidates(Detector):
    """Each ordered pair of a sentence's entities and events' triggers that the schema lets a relation join."""

    stage = "relations"
    items: list[tuple[Node, Node]]

    def __init__(self, batch: Batch, schema: Schema, triggers: Sequence[Node]) -> None:
        self.batch, self.schema = batch, schema
        in_sentence: defaultdict[int, dict[Node, int]] = defaultdict(dict)
        for trigger in triggers:
            in_sentence[int(batch.sentence_of[trigger.token])][trigger] = trigger.token

        self.items, places = [], []
        for sentence in batch.active:
            number = int(batch.sentence_of[sentence.start])
            present = {**batch.mentions.get(number, {}), **in_sentence[number]}
            for source, place in present.items():
                targets = [node for node in present if node != source and (source.type, node.type) in self._types]
                for target in nsmallest(_MOST_TARGETS, targets, key=lambda node: abs(present[node] - place)):
                    # Each pair is asked about once, in the sentence of its later end.
                    if max(source.token, target.token) in sentence:
                        self.items.append((source, target))
                        places.append((place, present[target]))
        self.tokens, self._ends = np.array(places, np.int64).reshape(-1, 2).T

    @classmethod
    def propose(cls, detection: Detection) -> Self:
        triggers = dict.fromkeys(structure.trigger for structure in detection.events())
        return cls(detection.batch, detection.schema, list(triggers))

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        types = [type for type in sorted(schema.relations) if relation_roles(schema, type)]
        return (*types, RELATED) if types else ()

    @cached_property
    def _types(self) -> dict[tuple[str, ...], set[str]]:
        """For the types of a source and a target, the relations that may join them."""
        types: dict[tuple[str, ...], set[str]] = {}
        for label in self.labels[:-1]:
            roles = self.schema.relations[label]
            for ends in product(*(self.batch.read_as(roles[name].targets) for name in sorted(roles))):
                types.setdefault(ends, {RELATED}).add(label)
        return types

    @cached_property
    def allowed(self) -> Mask:
        rows = {ends: [label in types for label in self.labels] for ends, types in self._types.items()}
        allowed = [rows[source.type, target.type] for source, target in self.items]
        return np.array(allowed, bool).reshape(len(self), len(self.labels))

    @classmethod
    def facts(cls, batch: Batch, schema: Schema) -> Facts:
        facts = Facts()
        for number, document in enumerate(batch.documents):
            rejected = document.coverage.rejected if document.coverage else ()
            for known, annotations in ((facts.true, document.links), (facts.false, rejected)):
                for link in annotations:
                    if isinstance(link, Link) and (ends := relation_ends(batch, schema, number, link)):
                        known[ends].add(link.type)
        for types in facts.true.values():
            types.add(RELATED)
        return facts

    def questions(self) -> Questions:
        return Questions(np.column_stack([self.tokens, self._ends]), [()] * len(self))

    @cached_property
    def _on_path(self) -> tuple[Indices, Indices]:
        """The tokens inside each pair's dependency path, each with its pair's row."""
        graph = self.batch.readings[0].graph
        found = []
        for row, ends in enumerate(zip(self.tokens.tolist(), self._ends.tolist(), strict=True)):
            found += [(row, token) for token, _ in graph.path(*ends)[:-1]]
        rows, tokens = np.array(found, np.int64).reshape(-1, 2).T
        return rows, tokens

    @property
    def _in_sentence(self) -> tuple[Indices, Indices]:
        """The same for all the tokens of each pair's sentence."""
        first = self.batch.first[self.tokens]
        rows, offsets = ragged(self.batch.stop[self.tokens] - first)
        return rows, first[rows] + offsets

    @property
    def _beside(self) -> tuple[Indices, Indices]:
        """The same for the tokens that are one dependency away from either end."""
        edges = self.batch.readings[0].graph.edges
        found = []
        for row, (start, end) in enumerate(zip(self.tokens.tolist(), self._ends.tolist(), strict=True)):
            found += [(row, token) for token in (*edges[start], *edges[end])]
        rows, tokens = np.array(found, np.int64).reshape(-1, 2).T
        return rows, tokens

    def _layout(self) -> csr_matrix:
        starts, ends = self.tokens, self._ends
        order = features.as_codes(np.sign(ends - starts))
        entities = np.array(list(self.batch.entities), np.int64)
        between = abs(entities.searchsorted(ends) - entities.searchsorted(starts))

        bag = Bag(len(self))
        bag.add("related types", codes(f"{source.type} {target.type}" for source, target in self.items), order)
        bag.add("related distance", features.as_codes(features.distance_class(ends - starts)))
        bag.add("entities between", order, features.as_codes(np.minimum(between, 6)))
        bag.add("by anaphor", features.as_codes(starts != [source.token for source, _ in self.items]))
        bag.add("to anaphor", features.as_codes(ends != [target.token for _, target in self.items]))
        return bag.matrix()

    def _sentence(self, stems: Codes) -> csr_matrix:
        """Every word of the sentence, alone and with its side of the pair."""
        starts, ends = self.tokens, self._ends
        rows, tokens = self._in_sentence
        sides = np.sign(tokens - starts[rows]) + np.sign(tokens - ends[rows]) + 8 * (starts < ends)[rows]

        bag = Bag(len(self))
        bag.add("in sentence", stems[tokens], rows=rows)
        bag.add("on side", features.as_codes(sides), stems[tokens], rows=rows)
        return bag.matrix()

    def _path_words(self, stems: Codes) -> csr_matrix:
        """The words on the path, and those that depend on them, such as "not"."""
        rows, tokens = self._on_path
        edges = self.batch.readings[0].graph.edges
        below, labels = [], []
        for row, token in zip(rows.tolist(), tokens.tolist(), strict=True):
            for dependent, label in edges[token].items():
                if label[0] == ">":
                    below.append((row, dependent))
                    labels.append(label)
        owners, dependents = np.array(below, np.int64).reshape(-1, 2).T

        bag = Bag(len(self))
        bag.add("on path", stems[tokens], rows=rows)
        bag.add("beside path", stems[dependents], rows=owners)
        bag.add("off path", codes(labels), rows=owners)
        return bag.matrix()

    def _groups(self) -> dict[str, csr_matrix]:
        batch, starts, ends = self.batch, self.tokens, self._ends
        stems = codes(lemma[:_STEM] for lemma in batch.lemmas)
        sources = features.spelling("source", [batch.name(source) for source, _ in self.items])
        targets = features.spelling("target", [batch.name(target) for _, target in self.items])
        groups = {
            "their types and places": self._layout(),
            "their names": (sources + targets) * 0.7,
            "the words around the pair": features.pair_ngrams("related", batch, starts, ends),
            "the sentence": self._sentence(stems),
            "the words on the path": self._path_words(stems),
        }
        for number, reading in enumerate(batch.readings):
            suffix = f" (parser {number + 1})" if number else ""
            near_source = features.neighbouring(f"source {number}", reading, starts)
            near_target = features.neighbouring(f"target {number}", reading, ends)
            groups[f"the dependency path{suffix}"] = features.Paths(reading, starts, ends).matrix(f"related {number}")
            groups[f"their dependencies{suffix}"] = (near_source + near_target) * 0.7
        return groups

    def pooled(self, vectors: Callable[[], Floats]) -> Floats:
        """The vectors of the two ends and their product, and the means of those on the path and from end to end."""
        words = features.unit(vectors())

        def total(rows: Indices, tokens: Indices) -> Floats:
            return _incidence(rows, tokens, (len(self), len(words))) @ words

        sources, targets = words[self.tokens], words[self._ends]
        rows, offsets = ragged(abs(self._ends - self.tokens) + 1)
        between = total(rows, np.minimum(self.tokens, self._ends)[rows] + offsets)
        parts = [sources, targets, sources * targets, total(*self._on_path), between]
        return np.hstack([features.unit(part) for part in parts]) * _VECTOR_SCALE

    def named(self, labels: Sequence[str]) -> Floats:
        """For each label, how near each pair is to a word of its name, as "inhibited" is one of INHIBITOR.

        A rare type has few examples to learn from, but is often said in its own words.
        """
        words = [lemma.replace("-", "")[:_STEM].lower() for lemma in self.batch.lemmas]
        is_named = np.column_stack([np.isin(words, _name_stems(label)) for label in labels])

        def has(rows: Indices, tokens: Indices) -> Mask:
            return _incidence(rows, tokens, (len(self), len(words))) @ is_named > 0

        near = np.maximum(has(*self._on_path), _BESIDE * has(*self._beside))
        return _NAME_SCALE * (near + _IN_SENTENCE * has(*self._in_sentence))

    def _found(self, probabilities: Floats) -> Iterator[tuple[int, str, float]]:
        """Each pair's likeliest type, and any other that is likelier than not, with their confidences."""
        logits, allowed = logit(probabilities), self.allowed[:, :-1]
        own, related = logits[:, :-1], logits[:, -1:]
        blend = agreed(self.batch, self.items, np.where(allowed, own + _RELATED_SHARE * (related - own), -_DECIDED))
        # A curator's decision stands as it is.
        confidences = np.where(abs(own) > _DECIDED, probabilities[:, :-1], sigmoid(blend)) * allowed
        best = confidences == confidences.max(axis=1, keepdims=True)
        for row, column in zip(*np.nonzero((best & (confidences >= CUTOFF)) | (confidences > _ALSO)), strict=True):
            yield int(row), self.labels[column], float(confidences[row, column])

    def _reason(self, row: int) -> str:
        path = self.batch.path_in_words(int(self.tokens[row]), int(self._ends[row]))
        return f"Path: {path}."

    def annotator(self, probabilities: Floats) -> Annotator:
        by_document = defaultdict(list)
        for row, type, confidence in self._found(probabilities):
            by_document[self.batch.document_of(self.tokens[row])].append((row, type, confidence))

        def annotate(written: WrittenEvents) -> Iterator[Link]:
            if written.near_misses:
                return
            events = defaultdict(list)
            for structure, id in written.events:
                events[structure.trigger].append(id)
            given = {(link.type, frozenset(link.arguments)) for link in self.batch.documents[written.document].links}

            for row, type, confidence in by_document[written.document]:
                if confidence < written.threshold:
                    continue
                roles, reasons = sorted(self.schema.relations[type]), (self._reason(row),)
                ends = [self.batch.ids_of(node) if node.rank >= 0 else events[node] for node in self.items[row]]
                for ids in islice(product(*ends), _MOST_COPIES):
                    fillers = dict(zip(roles, ids, strict=True))
                    arguments = tuple(Argument(role, fillers[role]) for role in self.schema.relations[type])
                    if (type, frozenset(arguments)) not in given:
                        id = written.fresh_id("R")
                        yield Link(id, type, arguments, confidence=round(confidence, 3), reasons=reasons)

        return annotate
