"""A text's tokens and sentences, and the runs of tokens that spell a known name."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from eventmine.entities.tables import bundled_tables
from eventmine.entities.words import BETWEEN_NUMBERS, TOKEN, name_key
from eventmine.syntax.abbreviations import abbreviations

_LONGEST_KEY = 64
_LONGEST_SENTENCE = 200  # tokens; a longer run is cut
_BARRIER = " "  # is in no key, so no name crosses it
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!Fig)(?<!\bal)(?<!\bvs)[.?!]\s+(?![a-z]+\b(?!-))|\n[^\S\n]*\n\s*")
_SHORTEST_PHRASE = 8  # letters; shorter keys that span a space are accidents, as "is a" is for ISA


class Match(NamedTuple):
    first: int
    stop: int
    key: str


class SplitText:
    """Each run of letters and digits is a token, and so is each other mark."""

    def __init__(self, text: str) -> None:
        found = [token for token in TOKEN.finditer(text) if token[0] != r"\n"]
        self.text = text
        self.words = [token[0] for token in found]
        self.starts = [token.start() for token in found]
        self.ends = [token.end() for token in found]

    def __len__(self) -> int:
        return len(self.words)

    def quote(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def covering(self, start: int, end: int) -> range:
        """The tokens that these characters touch."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def repeats(self, run: range) -> list[range]:
        """Every run of the same words, itself too."""
        words = self.words[run.start : run.stop]
        firsts = self._places[words[0]]
        return [range(first, first + len(run)) for first in firsts if self.words[first : first + len(run)] == words]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for token, word in enumerate(self.words):
            places[word].append(token)
        return places

    @cached_property
    def definitions(self) -> list[tuple[range, range]]:
        """The first definition of each abbreviation: its short form and its long form."""
        found: dict[str, tuple[range, range]] = {}
        for short, long in abbreviations(self.text):
            found.setdefault(self.text[slice(*short)], (self.covering(*short), self.covering(*long)))
        return list(found.values())

    @cached_property
    def sentences(self) -> list[range]:
        beginnings = {end.end() for end in _SENTENCE_END.finditer(self.text)}
        firsts = [token for token, start in enumerate(self.starts) if token == 0 or start in beginnings]
        sentences = []
        for first, stop in pairwise([*firsts, len(self)]):
            cuts = [*range(first, stop, _LONGEST_SENTENCE), stop]
            sentences += [range(*cut) for cut in pairwise(cuts)]
        return sentences

    @cached_property
    def matches(self) -> list[Match]:
        """Where the bundled tables' names are."""
        return list(self.find(bundled_tables().keys_that_begin))

    def find(self, keys_that_begin: Callable[[str], list[str]]) -> Iterator[Match]:
        """Every run of whole tokens that has one of some keys, or that is the plural of one."""
        joined, places, stops = self._joined_keys
        for first, place in places:
            for key in keys_that_begin(joined[place : place + _LONGEST_KEY]):
                end = place + len(key)
                stop = stops.get(end)
                if stop is None and len(key) > 2 and joined[end : end + 1] == "s":
                    stop = stops.get(end + 1)
                    if stop is not None and not self.words[stop - 1].endswith("s"):
                        continue
                if stop is not None and (stop == first + 1 or not self._is_accident(first, stop, key)):
                    yield Match(first, stop, key)

    def _is_accident(self, first: int, stop: int, key: str) -> bool:
        if len(key) >= _SHORTEST_PHRASE:
            return False
        *_, last = parts = self.quote(first, stop).split()
        return len(parts) > 1 and (parts[0].islower() or (last.islower() and len(last) > 1 and len(key) < 6))

    @cached_property
    def _joined_keys(self) -> tuple[str, list[tuple[int, int]], dict[int, int]]:
        """The whole text as one key, with where each word's part starts, and the token after each part's end."""
        parts, places, stops = [], [], {}
        length, last = 0, ""
        for token, word in enumerate(self.words):
            key = name_key(word)
            if not key:
                if word in ",;.:" and self.text[self.ends[token] : self.ends[token] + 1].isspace():
                    parts.append(last := _BARRIER)
                    length += 1
                continue
            if last.isdigit() and key[0].isdigit():
                parts.append(BETWEEN_NUMBERS)
                length += 1
            places.append((token, length))
            parts.append(key)
            length, last = length + len(key), key[-1]
            stops[length] = token + 1
        return "".join(parts), places, stops
