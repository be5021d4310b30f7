"""The trigger/entity detector: which words express an event, or name a secondary argument such as a site."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.document import Range
from eventmine.extraction import lexicon
from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import Detection, Detector, Questions
from eventmine.learning.hashing import Bag, Floats, Indices, Mask, codes
from eventmine.schema import Schema

_NEAREST_ENTITIES = 4
_TYPES_PER_TOKEN = 3


def _key(batch: Batch, token: int) -> str:
    """Sites such as "Ser727" and "Ser73" are one dictionary entry."""
    lemma = batch.lemmas[token]
    return lemma if lemma.isalpha() else "".join("0" if each.isdigit() else each for each in lemma).replace("00", "0")


@dataclass(frozen=True)
class Dictionary:
    """The lemmas that head a trigger in training, and the longer phrases that such words are usually part of.

    `phrases` maps a lower-case word to the words before and after it, longest phrase first.
    """

    lemmas: frozenset[str] = frozenset()
    phrases: Mapping[str, list[tuple[list[str], list[str]]]] = field(default_factory=dict)

    @classmethod
    def learn(cls, examples: Iterable[tuple[Batch, Mapping[Node, range]]], expand: bool) -> "Dictionary":
        examples = list(examples)
        lemmas: set[str] = set()
        spelled: defaultdict[str, Counter[tuple[tuple[str, ...], ...]]] = defaultdict(Counter)
        for batch, triggers in examples:
            for node, tokens in triggers.items():
                lemmas.add(_key(batch, node.token))
                sides = (batch.words[tokens.start : node.token], batch.words[node.token + 1 : tokens.stop])
                if any(sides):
                    spelled[batch.words[node.token].lower()][tuple(tuple(map(str.lower, side)) for side in sides)] += 1
        phrases = {
            word: sorted(((list(a), list(b)) for a, b in seen), key=lambda sides: (-sum(map(len, sides)), sides))
            for word, seen in spelled.items()
        }
        # Keep a phrase if annotators chose it at least half of the times that it was there to choose.
        offered: Counter[tuple[str, int]] = Counter()
        for batch, triggers in examples:
            for node in triggers:
                word = batch.words[node.token].lower()
                offered.update((word, n) for n, sides in enumerate(phrases.get(word, ())) if _fits(batch, node, sides))
        usual = {
            word: [
                each for n, each in enumerate(found) if 2 * spelled[word][tuple(map(tuple, each))] >= offered[word, n]
            ]
            for word, found in phrases.items()
        }
        if expand:
            lemmas |= {variant for lemma in lemmas for variant in lexicon.variants(lemma)}
        return cls(frozenset(lemmas), {word: found for word, found in sorted(usual.items()) if found})

    def admits(self, batch: Batch, tokens: Indices) -> Mask:
        """The paper's trigger filtering."""
        keys = [_key(batch, token) for token in tokens.tolist()]
        expand = batch.config.dictionary_expansion
        known = {key for key in set(keys) if not self.lemmas.isdisjoint(lexicon.spellings(key) if expand else ())}
        return np.array([key in self.lemmas or key in known for key in keys], bool)

    def extent(self, batch: Batch, node: Node) -> Range:
        """The offsets of a trigger's whole phrase, such as "up-regulation"."""
        for sides in self.phrases.get(batch.words[node.token].lower(), ()):
            if _fits(batch, node, sides):
                return batch.starts[node.token - len(sides[0])], batch.ends[node.token + len(sides[1])]
        return batch.starts[node.token], batch.ends[node.token]


def _fits(batch: Batch, node: Node, sides: tuple[list[str], list[str]]) -> bool:
    before, after = sides
    tokens, sentence = range(node.token - len(before), node.token + len(after) + 1), batch.sentence(node.token)
    return all(token in sentence and token not in batch.entities for token in tokens) and [
        batch.words[token].lower() for token in tokens if token != node.token
    ] == [*before, *after]


def nearest_entities(batch: Batch, token: int, most: int) -> list[int]:
    places = set(batch.mentions.get(int(batch.sentence_of[token]), {}).values())
    return sorted(places, key=lambda place: (abs(place - token), place))[:most]


def word_tokens(batch: Batch) -> Indices:
    """Every token that could be a trigger."""
    return batch.active_tokens[~np.isin(batch.active_tokens, list(batch.entities))]


class TriggerCandidates(Detector):
    stage = "triggers"
    encoder_share = 0.65

    def __init__(self, batch: Batch, schema: Schema, tokens: Indices) -> None:
        self.batch, self.schema, self.tokens, self.items = batch, schema, tokens, tokens.tolist()

    @classmethod
    def propose(cls, detection: Detection) -> Self:
        return cls(detection.batch, detection.schema, detection.trigger_tokens)

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        filling = {type for roles in schema.events.values() for role in roles.values() for type in role.targets}
        return tuple(sorted({*schema.events, *(schema.secondary & filling)}))

    def _groups(self) -> dict[str, csr_matrix]:
        batch, tokens = self.batch, self.tokens
        nearby = [nearest_entities(batch, token, _NEAREST_ENTITIES) for token in tokens.tolist()]
        rows = np.repeat(np.arange(len(tokens)), [len(places) for places in nearby])
        places = np.array([place for each in nearby for place in each], np.int64)
        types = codes(spans[0].type if (spans := batch.entities.get(place)) else "" for place in places.tolist())
        groups = {
            "the word": features.word("trigger", batch, tokens),
            "its spelling": features.spelling("trigger spelling", [batch.words[token] for token in tokens.tolist()]),
            "the words around it": features.word_ngrams("around", batch, tokens),
        }
        for number, reading in enumerate(batch.readings):
            paths, bag = features.Paths(reading, tokens[rows], places), Bag(len(tokens))
            paths.add_to(bag, f"entities {number}", rows)
            bag.add(f"entity type {number}", reading.lemmas[tokens[rows]], types, rows=rows, where=paths.lengths < 3)
            suffix = f" (parser {number + 1})" if number else ""
            groups[f"its paths to entities{suffix}"] = bag.matrix()
            groups[f"its dependencies{suffix}"] = features.neighbouring(f"next {number}", reading, tokens, steps=1)
        return groups

    def questions(self) -> Questions:
        return Questions(self.tokens[:, None], [()] * len(self))

    def nodes(self, probabilities: Floats, required: Mask | None = None) -> dict[Node, float]:
        best = np.sort(probabilities, axis=1)[:, -_TYPES_PER_TOKEN:][:, :1]
        likely = self.likely(np.where(probabilities >= best, probabilities, 0), required)
        return {Node(int(self.tokens[row]), label): probability for row, label, probability in likely}
