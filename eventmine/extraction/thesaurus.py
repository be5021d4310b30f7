"""Classes of words with like meanings, so that one example of "migration" also teaches "motility"."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eventmine.extraction import lexicon
from eventmine.extraction.batch import Batch
from eventmine.learning.hashing import Floats, Indices

_BUNDLED = lexicon.BUNDLED.with_name("thesaurus.toml")
_LONGEST_ENTRY = 24
# The features' values. An instance's hashed features together have the length 1.
_CLASS, _FAMILY = 0.7, 0.35


@dataclass(frozen=True)
class Thesaurus:
    """`families` has each family's classes, and each class's entries: words, "stem-" and "-ending", parted by spaces.

    A model is saved with the thesaurus that it learned from, so the bundled one is free to change.
    """

    families: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @classmethod
    def bundled(cls) -> "Thesaurus":
        return cls(tomllib.loads(_BUNDLED.read_text(encoding="utf-8")))

    @cached_property
    def _columns(self) -> dict[str, tuple[int, int]]:
        """For each entry, the columns of its class and of its family. Column 0 is for all of them."""
        columns = {}
        number = len(self.families)
        for family, classes in enumerate(self.families.values(), start=1):
            for entries in classes.values():
                number += 1
                columns.update(dict.fromkeys(entries.split(), (number, family)))
        return columns

    @property
    def width(self) -> int:
        return 1 + len(self.families) + sum(map(len, self.families.values())) if self.families else 0

    def features(self, batch: Batch, tokens: Indices) -> Floats:
        """For each token, its class, its family, and whether it has any."""
        features = np.zeros((len(tokens), self.width), np.float32)
        if not self.families:
            return features

        rows_by_word: dict[tuple[str, str, str], list[int]] = {}
        for row, token in enumerate(tokens.tolist()):
            word = batch.words[token].lower(), batch.lemmas[token], _before_hyphen(batch, token)
            rows_by_word.setdefault(word, []).append(row)

        for word, rows in rows_by_word.items():
            if entry := self.entry(*word):
                features[np.ix_(rows, [*self._columns[entry], 0])] = _CLASS, _FAMILY, _FAMILY
        return features

    def entry(self, word: str, lemma: str, prefix: str = "") -> str | None:
        """The entry that fits a lower-case word best. In "down-regulated", the `prefix` is "down"."""
        whole = self._by_start(prefix + word) if prefix else None
        # In "hypoxia-induced", the entry of the first word says nothing of the second.
        if whole and len(whole.removesuffix("-")) > len(prefix):
            return whole

        for spelling in (word, *lexicon.spellings(word), *lexicon.spellings(lemma)):
            if entry := self._by_start(spelling):
                return entry

        endings = (f"-{word[start:]}" for start in range(max(1, len(word) - _LONGEST_ENTRY), len(word)))
        return next((ending for ending in endings if ending in self._columns), None)

    def _by_start(self, word: str) -> str | None:
        """The word itself, or else its longest stem."""
        stems = (f"{word[:length]}-" for length in range(min(len(word), _LONGEST_ENTRY), 0, -1))
        return next((entry for entry in (word, *stems) if entry in self._columns), None)


def _before_hyphen(batch: Batch, token: int) -> str:
    hyphenated = token - batch.first[token] > 1 and batch.words[token - 1] == "-" and batch.glued(token)
    return batch.words[token - 2].lower() if hyphenated else ""
