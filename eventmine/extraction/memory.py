"""A retrained model's record of the reviewed sentences, so that a correction holds when the same sentence returns.

Weights generalise, and so cannot promise that. The record holds digests, not text. They are part of the model format.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from eventmine.extraction.batch import Node, Text
from eventmine.extraction.detectors.candidates import Candidates, Facts
from eventmine.learning.hashing import Floats, Indices, Mask

_SURE = 7.0  # the log-odds of a curator's decision

# By an item's digest, the labels that it has and those that it has not.
_Decisions = dict[str, tuple[list[str], list[str]]]
# By stage, whether the sentence was wholly reviewed, and the decisions in it.
_SentenceRecord = dict[str, tuple[bool, _Decisions]]


class ReviewedText(NamedTuple):
    """What curators said of one stage's items in a text. `complete` marks the tokens of wholly reviewed sentences."""

    text: Text
    stage: str
    facts: Facts
    complete: Mask


@dataclass(frozen=True)
class Memory:
    """A record for each reviewed sentence, under the sentence's digest."""

    sentences: Mapping[str, _SentenceRecord] = field(default_factory=dict)

    @classmethod
    def learn(cls, reviewed: Iterable[ReviewedText]) -> "Memory":
        sentences: dict[str, _SentenceRecord] = {}
        for text, stage, facts, complete in reviewed:
            whole = {number for number, tokens in enumerate(text.sentences) if complete[tokens].all()}
            by_sentence: dict[int, _Decisions] = {number: {} for number in sorted(whole)}
            for item in (*facts.true, *facts.false):
                decisions = by_sentence.setdefault(int(text.sentence_of[_first_token(item)]), {})
                true, false = sorted(facts.true.get(item, ())), sorted(facts.false.get(item, ()))
                decisions[_item_digest(text, stage, item)] = true, false
            for number, decisions in by_sentence.items():
                sentences.setdefault(_sentence_digest(text, number), {})[stage] = number in whole, decisions
        return cls(sentences)

    def covers(self, text: Text, tokens: Indices) -> Mask:
        """Which of these tokens are in a sentence on record."""
        return np.isin(text.sentence_of[tokens], list(self._records(text, tokens)))

    def overrule(self, candidates: Candidates, logits: Floats) -> Floats:
        """Put the curators' decisions in place of these log-odds, in the sentences on record."""
        text, stage = candidates.batch, candidates.stage
        records = self._records(text, candidates.tokens)
        numbers = text.sentence_of[candidates.tokens]
        for row in np.flatnonzero(np.isin(numbers, list(records))).tolist():
            complete, decisions = records[numbers[row]].get(stage, (False, {}))
            digest = _item_digest(text, stage, candidates.items[row])
            true, false = decisions.get(digest, ((), ()))
            # A decision on a conditional item, such as a modification, speaks for all its labels.
            all_decided = complete or (digest in decisions and candidates.condition(row))
            for column, label in enumerate(candidates.labels):
                if label in true:
                    logits[row, column] = _SURE
                elif all_decided or label in false:
                    logits[row, column] = -_SURE
        return logits

    def _records(self, text: Text, tokens: Indices) -> dict[int, _SentenceRecord]:
        """The records of these tokens' sentences, by the sentence's number in the text."""
        if not self.sentences:
            return {}
        digests = {number: _sentence_digest(text, number) for number in np.unique(text.sentence_of[tokens]).tolist()}
        return {number: self.sentences[digest] for number, digest in digests.items() if digest in self.sentences}


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(errors="backslashreplace"), digest_size=8).hexdigest()


def _sentence_digest(text: Text, number: int) -> str:
    """Of its words and the types of the entities on them."""
    words = []
    for token in text.sentences[number]:
        words.append((text.printed(token), [span.type for span in text.entities.get(token, ())]))
    return _digest(words)


def _item_digest(text: Text, stage: str, item: Hashable) -> str:
    sentence_start = int(text.first[_first_token(item)])
    return _digest([stage, _relative(item, sentence_start)])


def _first_token(item: Any) -> int:
    return item if isinstance(item, int) else _first_token(item[0])


def _relative(item: Any, origin: int) -> Any:
    """An item with its tokens counted from the start of the sentence."""
    if isinstance(item, int):
        return item - origin
    if isinstance(item, Node):
        return [item.token - origin, item.type, item.rank]
    if isinstance(item, str):
        return item
    return [_relative(part, origin) for part in item]
