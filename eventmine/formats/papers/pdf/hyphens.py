"""Joins lines, and tells a hyphen that only breaks a word from one that belongs to it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from eventmine.formats.papers.pdf.lines import AFTER_INITIAL

_HYPHENS = "-‐‑"
_WORD = re.compile(r"[^\W\d_]+")
_PAIR = re.compile(rf"(?<![^\W\d_])([^\W\d_]+)[{_HYPHENS}](?=([^\W\d_]+))")
_SOFT_HYPHEN = re.compile(r"\b(\w+)\xad(?=(\w*))")  # some programs write every hyphen so, and some an unseen one
_CONJUNCTIONS = ("and", "or", "to", "nor", "versus", "vs")
# Words that end compounds in any paper, and so need not occur alone in this one.
_SECOND_PARTS = re.compile(
    r"dependent|independent|induced|mediated|specific|associated|related|based|derived|binding|deficient|treated"
    r"|stimulated|activated|positive|negative|containing|expressing|driven|type|free|linked|tagged|like|term"
)
_FIRST_PARTS = re.compile(r"low|high|well|self|long|short|wild|cross|dose|time|real|large|small|full|single|two|three")
_ENDINGS = ("er", "en", "es", "ev", "ing", "ish", "light", "ness", "tab", "point")
_ADDRESS = re.compile(r"https?:|www\.|\b10\.\d{4,9}/|\bdoi\.")


class Spelling:
    """How one paper spells its words where no line's end breaks them."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        broken = []
        for line, following in pairwise([*map(str.lower, lines), ""]):
            words = _WORD.findall(line)
            self._words.update(words[1:-1])
            self._pairs.update(_PAIR.findall(line))
            if words and line.endswith(tuple(_HYPHENS)) and (rest := _WORD.match(following)):
                broken.append(words[-1] + rest[0])
        # A word processor breaks no words, so each hyphen at the end of its lines is a true one.
        self._breaks_words = (
            self._words.total() < 1500 or sum(word in self._words for word in broken) > len(broken) / 10
        )

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces and line:
                pieces[-1] = self._ending(pieces[-1], line.split(" ", 1)[0])
            pieces.append(line)
        text = _SOFT_HYPHEN.sub(lambda found: found[1] + self._hyphen(found[1], "-", found[2]), "".join(pieces))
        return re.sub(rf"(\w){AFTER_INITIAL}(\w*)", self._with_initial, text)

    def _ending(self, line: str, following: str) -> str:
        """The line as it runs on: with a space, with nothing, or without its hyphen."""
        last = line.rpartition(" ")[2]
        if len(last) < 2:
            return line + " "
        if last[-1] in _HYPHENS:
            return line if _ADDRESS.search(last) else line[:-1] + self._hyphen(last[:-1], last[-1], following)
        if last[-1] in "–—/⁻" and not (last[-1] == "⁻" and following[:1].isalpha()):
            return line if not _ADDRESS.search(last) or _goes_on_address(last, following) else line + " "
        if following[:1] in ("—", "/") and len(following) > 1:
            return line
        return line if _ADDRESS.search(last) and _goes_on_address(last, following) else line + " "

    def _hyphen(self, before: str, hyphen: str, following: str) -> str:
        first, second = re.search(r"[^\W\d_]*$", before[-60:]), _WORD.match(following)
        start, end = first[0] if first else "", second[0] if second else ""
        whole, hyphenated = self._words[(start + end).lower()], self._pairs[start.lower(), end.lower()]
        if following.rstrip(",.") in (*_CONJUNCTIONS, "and/or") and not whole and not hyphenated:
            return hyphen + " "  # "up- and down-regulated"
        if not start or not end:
            return hyphen
        if whole or hyphenated:
            return "" if whole > hyphenated else hyphen
        if not self._breaks_words:
            return hyphen
        if len(start) < 2 or not (start[1:].islower() and end.islower() and (start + end).isascii()):
            return "" if (start + end).isupper() and len(start + end) > 8 else hyphen
        are_words = len(start) > 2 and len(end) > 3 and self._words[start.lower()] and self._words[end]
        starts_compound = _FIRST_PARTS.fullmatch(start.lower()) and len(end) > 3 and not end.startswith(_ENDINGS)
        return hyphen if are_words or starts_compound or (len(start) > 3 and _SECOND_PARTS.fullmatch(end)) else ""

    def _with_initial(self, found: re.Match[str]) -> str:
        initial, rest = found.groups()
        is_word = initial in "AI" and self._words[rest.lower()] > self._words[(initial + rest).lower()]
        return f"{initial} {rest}" if is_word else initial + rest


def _goes_on_address(address: str, following: str) -> bool:
    """Whether a line's first word is the rest of a link that the line before began."""
    if address[-1] in "),;]":
        return False
    return bool(re.search(r"[/_=]|\w\.\w|^[./]", following)) or (address[-1] in "./" and following[:1].isdigit())
