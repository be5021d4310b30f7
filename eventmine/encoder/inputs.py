"""How a sentence is shown to the encoder, in training and in use."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from eventmine.learning.hashing import Indices

# A mark tells what the word pieces cannot: an entity, the letter case, and whether a space came before.
MARKS = 10
_ENTITY, _PLAIN = 1, 2
_MOST_PIECES = 8  # of one word; a longer one is a sequence or a formula, and its start says enough
LONGEST = 192  # pieces in one run of the encoder


def _case(word: str) -> int:
    if not any(map(str.isupper, word)):
        return 0
    return 1 if word.isupper() else 2 if word.istitle() else 3


def show_entity(type: str) -> tuple[str, int]:
    """An entity is shown as the first word of its type, so that no name is learned."""
    return re.split("[-_]", type.lower())[0], _ENTITY


@lru_cache(maxsize=50_000)
def show_word(word: str, glued: bool) -> tuple[str, int]:
    return word, _PLAIN + 2 * _case(word) + glued


def as_proteins(words: Sequence[str], marks: Sequence[int]) -> list[str]:
    """Every entity as a protein. The body learned to read events only around those; an adapter is told the types."""
    return ["protein" if mark == _ENTITY else word for word, mark in zip(words, marks, strict=True)]


@lru_cache(maxsize=50_000)
def word_form(word: str) -> str:
    """A word as an adapter's vocabulary has it. "Ser473" and "ser15" are one."""
    return re.sub(r"\d+", "0", word.lower())


def word_numbers(words: Sequence[str], vocabulary: Mapping[str, int]) -> Indices:
    return np.array([vocabulary.get(word_form(word), 0) for word in words], np.int64)


class Pieces(NamedTuple):
    """`firsts` is where each word starts."""

    ids: list[int]
    marks: list[int]
    firsts: list[int]


class Splitter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._opening, *self._closing = tokenizer.encode("").ids

        @lru_cache(maxsize=100_000)
        def split(word: str) -> list[int]:
            return tokenizer.encode(f" {word}", add_special_tokens=False).ids[:_MOST_PIECES] or split("?")

        self._split = split

    def pieces(self, words: Sequence[str], marks: Sequence[int]) -> Pieces:
        ids, spread, firsts = [self._opening], [0], []
        for word, mark in zip(words, marks, strict=True):
            parts = self._split(word)
            firsts.append(len(ids))
            ids += parts
            spread += [mark] * len(parts)
        return Pieces(ids + self._closing, spread + [0] * len(self._closing), firsts)

    def windows(self, words: Sequence[str]) -> list[tuple[range, range]]:
        """Cover a sentence with runs of words that fit the encoder, each with the middle part that it answers for."""
        sizes = [len(self._split(word)) for word in words]
        found, done = [], 0
        while done < len(words):
            start, room = done, LONGEST // 4
            while start > 0 and sizes[start - 1] <= room:
                start -= 1
                room -= sizes[start]
            stop, room = start, LONGEST - 1 - len(self._closing)
            while stop < len(words) and sizes[stop] <= room:
                room -= sizes[stop]
                stop += 1
            answered = stop if stop == len(words) else stop - (stop - done) // 3
            found.append((range(start, stop), range(done, answered)))
            done = answered
        return found
