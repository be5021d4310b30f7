"""The paper's five feature functions (section 3.1). Each gives one normalised row per instance.

Stored weights depend on these features and their names.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.extraction import lexicon
from eventmine.extraction.batch import Batch, ParserView, Text
from eventmine.learning.hashing import Bag, Codes, Floats, Indices, code, codes, mix, ragged

WINDOW = 3
_LONGEST_PATH = 6  # of a longer one, the steps at each end
_LONGEST_GAP = 16  # likewise for the words between a pair
_LONGEST_WORD = 24
_EDGE, _START, _END = (np.uint64(code(name)) for name in ("<edge>", "<start>", "<end>"))
_CHARACTER_TYPES = ((re.compile(r"[^\W\d_A-Z]+"), "a"), (re.compile("[A-Z]+"), "A"), (re.compile(r"\d+"), "0"))


def as_codes(numbers: Indices) -> Codes:
    return numbers.astype(np.uint64)


def unit(vectors: Floats) -> Floats:
    """Each row at length 1, unless it is all zeros."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def distance_class(distances: Indices) -> Indices:
    """Signed, exact when near and coarser when far."""
    return np.sign(distances) * np.digitize(abs(distances), [1, 2, 3, 4, 5, 7, 10, 14, 20, 30])


@lru_cache(maxsize=50_000)
def shape(word: str) -> str:
    for pattern, symbol in _CHARACTER_TYPES:
        word = pattern.sub(symbol, word)
    return word[:6]


@lru_cache(maxsize=50_000)
def _spelling(word: str) -> Codes:
    padded = f"^{word.lower()[-_LONGEST_WORD:]}$"
    grams = (padded[start : start + n] for n in (1, 2, 3, 4) for start in range(len(padded) - n + 1))
    return codes([f"shape {shape(word)}", *grams])


@lru_cache(maxsize=50_000)
def _meaning(word: str, lemma: str, tag: str, expand: bool) -> Codes:
    related = lexicon.related(lemma) if expand else ()
    names = (f"word {word.lower()}", f"lemma {lemma}", f"tag {tag}", f"both {lemma} {tag}", f"stem {lemma[:5]}")
    return codes([*names, *(f"related {other}" for other in related)])


def _listed(name: str, lists: Sequence[Codes]) -> csr_matrix:
    bag = Bag(len(lists))
    if lists:
        bag.add(name, np.concatenate(lists), rows=np.repeat(np.arange(len(lists)), [len(each) for each in lists]))
    return bag.matrix()


def spelling(name: str, words: Sequence[str]) -> csr_matrix:
    """The word function's first half: character types and character n-grams."""
    return _listed(name, [_spelling(word) for word in words])


def word(name: str, batch: Batch, tokens: Indices) -> csr_matrix:
    """The word function's second half: form, lemma, tag and related words. An entity shows only that it is one."""
    expand = batch.config.dictionary_expansion
    rows = [
        _meaning("" if token in batch.entities else batch.words[token], batch.lemmas[token], batch.tags[token], expand)
        for token in tokens.tolist()
    ]
    return _listed(name, rows)


def window(text: Text, values: Codes, tokens: Indices) -> Codes:
    """The values from three tokens before each token to three after it, within its sentence."""
    places = tokens[:, None] + np.arange(-WINDOW, WINDOW + 1)
    inside = (places >= text.first[tokens, None]) & (places < text.stop[tokens, None])
    return np.where(inside, values[np.where(inside, places, 0)], _EDGE)


def _grams(values: Codes, n: int) -> list[Codes]:
    """The n shifted views whose conjunction is every n-gram along the last axis."""
    return [values[..., shift : values.shape[-1] - n + 1 + shift] for shift in range(n)]


def word_ngrams(name: str, batch: Batch, tokens: Indices) -> csr_matrix:
    bag, reading = Bag(len(tokens)), batch.readings[0]
    for kind, values, longest in (("lemmas", reading.lemmas, 4), ("tags", reading.tags, 3)):
        around = window(batch, values, tokens)
        for n in range(1, longest + 1):
            starts = np.arange(-WINDOW, WINDOW + 2 - n)
            side = np.sign(starts) + np.sign(starts + n - 1)
            bag.add(f"{name} {kind} {n}", as_codes(side)[None], *_grams(around, n))
    around = window(batch, reading.lemmas, tokens)
    bag.add(f"{name} with word", around[:, WINDOW, None], around)
    return bag.matrix()


def pair_ngrams(name: str, batch: Batch, starts: Indices, ends: Indices) -> csr_matrix:
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    skipped = np.maximum(high - low - _LONGEST_GAP, 0)
    left, right = np.maximum(low - WINDOW, batch.first[low]), np.minimum(high + WINDOW + 1, batch.stop[low])
    rows, offsets = ragged(right - left - skipped)
    places = left[rows] + offsets
    places += np.where(places > low[rows] + _LONGEST_GAP // 2, skipped[rows], 0)
    zones = as_codes(np.sign(places - low[rows]) + np.sign(places - high[rows]) + 8 * (starts < ends)[rows])
    bag, reading = Bag(len(starts)), batch.readings[0]
    for kind, values, sizes in (("lemmas", reading.lemmas, (1, 2, 3, 4)), ("tags", reading.tags, (2,))):
        line = np.where(places == starts[rows], _START, np.where(places == ends[rows], _END, values[places]))
        for n in (n for n in sizes if n <= len(rows)):
            count = len(rows) - n + 1
            same = rows[:count] == rows[n - 1 :]
            bag.add(f"{name} {kind} {n}", zones[:count], *_grams(line, n), rows=rows[:count], where=same)
    return bag.matrix()


class Paths:
    """The shortest paths between pairs of tokens, as padded arrays."""

    def __init__(self, reading: ParserView, starts: Indices, ends: Indices) -> None:
        path, half = reading.graph.path, _LONGEST_PATH // 2
        paths = [path(start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        self.lengths: Indices = np.array([len(steps) for steps in paths], np.int64)
        steps = [step for each in paths for step in (each if len(each) <= 2 * half else each[:half] + each[-half:])]
        self._kept = np.minimum(self.lengths, _LONGEST_PATH)
        rows, places = ragged(self._kept)
        self.edges = np.zeros((len(paths), _LONGEST_PATH), np.uint64)
        self.edges[rows, places] = codes(label for _, label in steps)
        tokens = np.repeat(starts[:, None], _LONGEST_PATH + 1, axis=1)
        tokens[rows, places + 1] = [token for token, _ in steps]
        self._tokens, self._tags, self._lemmas = tokens, reading.tags[tokens], reading.lemmas[tokens]
        self._inner = self._lemmas.copy()
        self._inner[np.arange(len(paths)), self._kept], self._inner[:, 0] = _END, _START
        self.whole = mix("path", *self.edges.T)

    def between(self, values: Codes) -> Codes:
        """The values of the tokens inside each path, padded with zeros."""
        return np.where(np.arange(1, _LONGEST_PATH) < self._kept[:, None], values[self._tokens[:, 1:-1]], 0)

    def add_to(self, bag: Bag, name: str, rows: Indices | None = None) -> None:
        """The shortest path function."""
        edges, lemmas, inner, tags = self.edges, self._lemmas, self._inner, self._tags

        def add(kind: str, steps: int, *parts: Codes) -> None:
            within = np.arange(_LONGEST_PATH - steps + 1) + steps <= self._kept[:, None]
            bag.add(f"{name} {kind}", *parts, rows=rows, where=within)

        bag.add(f"{name} length", as_codes(np.minimum(self.lengths, 9)), rows=rows)
        bag.add(f"{name} whole", self.whole, rows=rows)
        bag.add(f"{name} whole words", self.whole, mix("", *np.where(edges > 0, inner[:, 1:], 0).T), rows=rows)
        bag.add(f"{name} whole from", self.whole, lemmas[:, 0], rows=rows)
        for n in (1, 2, 3, 4):
            add(f"edges {n}", n, *_grams(edges, n))
        add("word", 1, inner[:, 1:])
        for n in (2, 3, 4):
            add(f"words {n}", n - 1, *_grams(inner, n))
        add("edge walk", 1, lemmas[:, :-1], edges, lemmas[:, 1:])
        add("tag walk", 1, tags[:, :-1], edges, tags[:, 1:])
        add("vertex walk", 2, edges[:, :-1], inner[:, 1:-1], edges[:, 1:])
        add("word edge", 1, inner[:, :-1], edges)
        add("edge word", 1, edges, inner[:, 1:])
        bag.add(f"{name} first step", lemmas[:, 0], edges[:, 0], rows=rows)

    def matrix(self, name: str) -> csr_matrix:
        bag = Bag(len(self.lengths))
        self.add_to(bag, name)
        return bag.matrix()


def neighbouring(name: str, reading: ParserView, tokens: Indices, steps: int = 2) -> csr_matrix:
    """Every dependency path of up to two steps from each token."""
    edges = reading.graph.edges
    bag = Bag(len(tokens))
    near = [(row, other, label) for row, token in enumerate(tokens.tolist()) for other, label in edges[token].items()]
    rows, middles = (np.array([each[column] for each in near], np.int64) for column in (0, 1))
    first, middle = codes(label for _, _, label in near), reading.lemmas[middles]
    own = reading.lemmas[tokens[rows]]
    for number, parts in enumerate(
        [(first,), (middle,), (first, middle), (first, reading.tags[middles]), (own, first)]
    ):
        bag.add(f"{name} one {number}", *parts, rows=rows)
    bag.add(f"{name} walk", own, first, middle, rows=rows)
    if steps > 1:
        far = [
            (index, other, label)
            for index, (row, token, _) in enumerate(near)
            for other, label in edges[token].items()
            if other != tokens[row]
        ]
        via, lasts = (np.array([each[column] for each in far], np.int64) for column in (0, 1))
        second, last = codes(label for _, _, label in far), reading.lemmas[lasts]
        first, middle = first[via], middle[via]
        walks = [
            (last,),
            (first, second),
            (second, last),
            (middle, last),
            (first, second, last),
            (first, middle, second),
        ]
        for number, parts in enumerate(walks):
            bag.add(f"{name} two {number}", *parts, rows=rows[via])
    return bag.matrix()
