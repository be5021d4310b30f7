"""Joins lines, and tells a hyphen that only breaks a word from one that belongs to it."""

import re
from collections.abc import Iterable

from eventmine.formats.papers.pdf.lines import AFTER_INITIAL
from eventmine.syntax.typography.usage import cuts_a_word, is_one_word, spellings, usage

_HYPHENS = "-‐‑"
_PLAIN_HYPHENS = str.maketrans("‐‑", "--")
_BROKEN = re.compile(r"(?<![^\W_])([^\W_]+)-\n(?=([^\W_]+))")
_HALVES = re.compile(r"[^\W_]*")
_SOFT_HYPHEN = re.compile(r"\b(\w+)\xad(?=(\w*))")  # some programs write every hyphen so, and some an unseen one
_CONJUNCTIONS = ("and", "or", "and/or", "to", "nor", "versus", "vs")
_ADDRESS = re.compile(r"https?:|www\.|\b10\.\d{4,9}/|\bdoi\.")


class Spelling:
    """How one paper spells its words. `lines` are in the order in which they follow each other in their blocks."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines).translate(_PLAIN_HYPHENS)
        self._own = spellings(text)
        # A word processor breaks no words, so each hyphen at the end of its lines is a true one.
        self._breaks_words = len(text) < 3000 or any(cuts_a_word(*halves) for halves in _BROKEN.findall(text))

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
        if _ADDRESS.search(last):
            return line if last[-1] in _HYPHENS or _goes_on_address(last, following) else line + " "
        if last[-1] in _HYPHENS:
            return line[:-1] + self._hyphen(last[:-1], last[-1], following)
        in_range = last[-1] == "⁻" and not following[:1].isalpha()
        runs_on = last[-1] in "–—/" or in_range or (following[:1] in "—/" and len(following) > 1)
        return line if runs_on else line + " "

    def _hyphen(self, before: str, hyphen: str, following: str) -> str:
        left, right = _HALVES.findall(before[::-1])[0][::-1], _HALVES.findall(following)[0]
        if following.rstrip(",.") in _CONJUNCTIONS and not self._is_known(left + right, f"{left}-{right}"):
            return hyphen + " "  # "up- and down-regulated"
        return "" if left and right and is_one_word(left, right, self._own, self._breaks_words) else hyphen

    def _is_known(self, *words: str) -> bool:
        return any(len(word) > 4 and (word in self._own or word in usage().spellings) for word in map(str.lower, words))

    def _with_initial(self, found: re.Match[str]) -> str:
        initial, rest = found.groups()
        counts = usage().spellings
        is_word = initial in "AI" and counts.get(rest.lower(), 0) > counts.get((initial + rest).lower(), 0)
        return f"{initial} {rest}" if is_word else initial + rest


def _goes_on_address(address: str, following: str) -> bool:
    """Whether a line's first word is the rest of a link that the line before began."""
    if address[-1] in "),;]":
        return False
    return bool(re.search(r"[/_=]|\w\.\w|^[./]", following)) or (address[-1] in "./" and following[:1].isdigit())
