"""A retrained model's record of the reviewed sentences, so that a correction holds when the same sentence returns.

Weights generalise, and so cannot promise that. The record holds digests, not text.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import numpy as np

from eventmine.extraction.batch import Node, Text
from eventmine.extraction.detectors.candidates import Candidates
from eventmine.extraction.gold import Gold
from eventmine.learning.hashing import Floats, Indices, Mask

_SURE = 7.0


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(errors="backslashreplace"), digest_size=8).hexdigest()


def _sentence(text: Text, number: int) -> str:
    tokens = text.sentences[number]
    return _digest([(text.words[token], [span.type for span in text.entities.get(token, ())]) for token in tokens])


def _first_token(item: Any) -> int:
    return item if isinstance(item, int) else _first_token(item[0])


def _relative(item: Any, origin: int) -> Any:
    """An item with its tokens counted from the start of the sentence."""
    if isinstance(item, int):
        return item - origin
    if isinstance(item, Node):
        return [item.token - origin, item.type, item.rank]
    return item if isinstance(item, str) else [_relative(part, origin) for part in item]


def _key(text: Text, stage: str, item: Hashable) -> str:
    return _digest([stage, _relative(item, int(text.first[_first_token(item)]))])


@dataclass(frozen=True)
class Memory:
    """For each sentence and stage: whether it was wholly reviewed, and each item's true and false labels."""

    sentences: Mapping[str, Mapping[str, tuple[bool, Mapping[str, tuple[list[str], list[str]]]]]] = field(
        default_factory=dict
    )

    @classmethod
    def learn(cls, examples: Iterable[tuple[Text, Gold, str]]) -> "Memory":
        sentences: dict[str, dict[str, tuple[bool, dict[str, tuple[list[str], list[str]]]]]] = {}
        for text, gold, stage in examples:
            facts = gold.facts[stage]
            found: dict[int, dict[str, tuple[list[str], list[str]]]] = {
                number: {} for number, tokens in enumerate(text.sentences) if gold.complete[tokens].all()
            }
            for item in (*facts.true, *facts.false):
                labels = sorted(facts.true.get(item, ())), sorted(facts.false.get(item, ()))
                found.setdefault(int(text.sentence_of[_first_token(item)]), {})[_key(text, stage, item)] = labels
            for number, items in found.items():
                complete = bool(gold.complete[text.sentences[number]].all())
                sentences.setdefault(_sentence(text, number), {})[stage] = complete, items
        return cls(sentences)

    def _known(self, text: Text, tokens: Indices) -> dict[int, Any]:
        numbers = np.unique(text.sentence_of[tokens]).tolist() if self.sentences else []
        return {number: self.sentences[key] for number in numbers if (key := _sentence(text, number)) in self.sentences}

    def covers(self, text: Text, tokens: Indices) -> Mask:
        return np.isin(text.sentence_of[tokens], list(self._known(text, tokens)))

    def overrule(self, candidates: Candidates, logits: Floats) -> Floats:
        text, stage = candidates.batch, candidates.stage
        known = self._known(text, candidates.tokens)
        numbers = text.sentence_of[candidates.tokens]
        for row in np.flatnonzero(np.isin(numbers, list(known))).tolist():
            complete, items = known[numbers[row]].get(stage, (False, {}))
            true, false = items.get(_key(text, stage, candidates.items[row]), (None, ()))
            for column, label in enumerate(candidates.labels):
                if true and label in true:
                    logits[row, column] = _SURE
                elif complete or label in false or (true is not None and candidates.condition(row)):
                    logits[row, column] = -_SURE
        return logits
