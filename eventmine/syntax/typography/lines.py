"""Line breaks that only the width of the page made, and the hyphens that came with them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf
from statistics import median
from typing import NamedTuple

from eventmine.syntax.typography.characters import LINE_BREAK, SOFT_HYPHEN
from eventmine.syntax.typography.usage import cuts_a_word, is_one_word, is_word, spellings, usage
from eventmine.syntax.typography.view import NormalView, Replacement

_GAP = re.compile(rf"(?<![ \t])[ \t]*(?:{LINE_BREAK.pattern})\s*")
_LONGEST_WORD = 60
_FIRST_WORD = re.compile(rf"\S{{0,{_LONGEST_WORD}}}")
_LETTERS = re.compile(r"[^\W_]*")
_SMALL_WORD = re.compile(r"[a-z]{2,}[,.;:)]*")
_TITLE_WORD = re.compile(r"([A-Z][a-z]*),?")
_ENDS_SENTENCE = re.compile(r"[.?!:](?:[)\]\"']*|\[?\d[\d,-]*\]?|[^\0-\x7f]\S*)$")
_ABBREVIATION = re.compile(r"\(?(?:[A-Z]|al|vs|e\.g|i\.e)\.")
_HYPHENATED = re.compile(rf"(?<![/+-])[-{SOFT_HYPHEN}]$")
# No heading ends with one of these.
_LINKING = frozenset(
    "a an the of in on at to by for from with into via and or but nor that which than as is are was were be not".split()  # noqa: SIM905
)
_AFTER_SUSPENDED = frozenset(("and", "or", "and/or", "nor", "but", "to", "as", "than", "versus", "vs.", "vs"))


class Break(NamedTuple):
    """The white space between two lines, with the words on each side. Widths are those in the user's text."""

    start: int
    end: int
    before: str
    after: str
    width: int  # of the line that it ends
    needed: int  # the width that the line would have had with the next word on it
    blank: bool  # an empty line lies in it

    @property
    def at_hyphen(self) -> bool:
        return len(self.before) > 1 and _HYPHENATED.search(self.before) is not None

    @property
    def halves(self) -> tuple[str, str]:
        """The letters and digits on each side of the hyphen."""
        backwards = self.before[-2::-1]
        return _LETTERS.findall(backwards)[0][::-1], _LETTERS.findall(self.after)[0]

    @property
    def inside_sentence(self) -> bool:
        """Whether the words alone show it."""
        if self.before in _LINKING or self.before.endswith(","):
            return not self.blank or self.after.islower()
        if self.blank or not _SMALL_WORD.fullmatch(self.after):
            return False
        return bool(_ABBREVIATION.fullmatch(self.before) or not _ENDS_SENTENCE.search(self.before))

    @property
    def opens_sentence(self) -> bool:
        word = _TITLE_WORD.fullmatch(self.after)
        return word is not None and word[1] in usage().openers and word[1] != "A"


def _breaks(view: NormalView) -> Iterator[Break]:
    def width(start: int, end: int) -> int:
        first, stop = view.original(start, end)
        return stop - first

    text, line_start = view.text, 0
    for gap in _GAP.finditer(text):
        start, end = gap.span()
        if start > line_start and end < len(text):
            before = "".join(text[max(line_start, start - _LONGEST_WORD) : start].split()[-1:])
            after = _FIRST_WORD.findall(text, end, end + _LONGEST_WORD)[0]
            line = width(line_start, start)
            blank = len(LINE_BREAK.findall(gap[0])) > 1
            yield Break(start, end, before, after, line, line + 1 + width(end, end + len(after)), blank)
        line_start = end


class _Layout:
    """How one text was broken into lines, learned from its breaks that leave no doubt."""

    def __init__(self, text: str, breaks: Sequence[Break]) -> None:
        self._text = text
        plain = [gap for gap in breaks if gap.inside_sentence and not gap.at_hyphen]
        # Plain text is often wrapped between words only, and then every hyphen at a line's end is a real one.
        self._breaks_words = len(plain) < 8 or any(cuts_a_word(*gap.halves) for gap in breaks if gap.at_hyphen)

        self._full, self._longest = inf, 0.0
        if plain:
            widest, needs = max(gap.width for gap in plain), sorted(gap.needed for gap in plain)
            fixed = widest < needs[0] and len(plain) > 3  # at a count of characters, and not set in type
            self._full = widest + 1 if fixed else 0.85 * needs[len(needs) // 10]
            self._longest = 1.5 * max(widest, median(needs))

    @cached_property
    def _spellings(self) -> Counter[str]:
        return spellings(self._text)

    def wraps(self, gap: Break, first_line: bool) -> bool:
        """Whether the line ended only for want of room. A paragraph's `first_line` may be a heading."""
        if gap.inside_sentence:
            return True
        heading = first_line and gap.opens_sentence and not _ENDS_SENTENCE.search(gap.before)
        return gap.needed >= self._full and gap.width <= self._longest and not (gap.blank or heading)

    def is_one_word(self, left: str, right: str) -> bool:
        return is_one_word(left, right, self._spellings, self._breaks_words)


def _at_hyphen(gap: Break, layout: _Layout) -> Replacement | None:
    left, right = gap.halves
    if gap.before.endswith(SOFT_HYPHEN):
        # Some PDFs write a real hyphen so too, as in "IL-2".
        in_word = (left[-1:].islower() and right[:1].islower()) or layout.is_one_word(left, right)
        return Replacement(gap.start - 1, gap.end, "" if in_word else "-")
    if gap.after in _AFTER_SUSPENDED and not (len(left) > 1 and is_word(left + right)):  # "T- and B-cell"
        return Replacement(gap.start, gap.end, " ")
    if left and right and layout.is_one_word(left, right):
        return Replacement(gap.start - 1, gap.end, "")
    if gap.blank or (gap.opens_sentence and not left.istitle()):
        return None
    return Replacement(gap.start, gap.end, "")


def joined_lines(view: NormalView) -> Iterator[Replacement]:
    """A break that ends a heading or a paragraph stays."""
    breaks = list(_breaks(view))
    layout = _Layout(view.text, breaks)
    joint = None
    for gap in breaks:
        if gap.at_hyphen:
            joint = _at_hyphen(gap, layout)
        elif layout.wraps(gap, first_line=joint is None):
            joint = Replacement(gap.start, gap.end, " ")
        else:
            joint = None
        if joint:
            yield joint
