"""From the runs of letters on a page to its printed lines."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from eventmine.formats.papers.inline import SYMBOL_FONT, lowered, raised

# Distances are in ems, that is, in units of the font's size.
_WORD_GAP = 0.15
_HAIR_SPACE = 0.09  # beside a sign, as in "p < 0.05"
_PIECE_GAP = 0.7  # wider than most spaces, and narrower than any gutter
_SAME_ROW = 0.55  # a superscript is raised by less

AFTER_INITIAL = "\u200c"  # stands after a large initial, which may be a word or only its first letter
LIST_LABEL = re.compile(r"[•◦▪■●○∙·*–\ufffd]|[(\[]?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]+|[A-Z])[.)\]]|\d+(?:\.\d+)*")
_SIGNS = set("=<>≤≥±×+~")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_ACCENTS = {"´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327"}
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([aeiouyıcnszrAEIOUCSZ])")
_UNMAPPED = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ue000-\uf8ff\uffff]")
# Fonts of mathematical signs often claim that these are letters. Such a sign is a run of its own.
_DISGUISED_SIGNS = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")"}


class Run(NamedTuple):
    """A word, or a part of one. `spaced` is whether the PDF has a space before it, and `order` when it is drawn."""

    text: str
    spaced: bool
    left: float
    right: float
    baseline: float
    size: float
    font: str
    order: int


class Line:
    def __init__(self, runs: Sequence[Run], page: int) -> None:
        self.runs, self.page = list(runs), page
        sizes: Counter[float] = Counter()
        for run in runs:
            sizes[run.size] += len(run.text)
        # A few words with a long list of raised citation numbers still have the size of the words.
        most = max(sizes.values())
        self.size = max(size for size, count in sizes.items() if count >= 0.3 * most)
        self.baseline = max((run for run in runs if run.size == self.size), key=lambda run: len(run.text)).baseline
        self.left, self.right = min(run.left for run in runs), max(run.right for run in runs)
        self.order = min(run.order for run in runs)
        # A heading that runs into its paragraph may be larger than the words after it.
        self.sizes = {run.size for run in runs if abs(run.baseline - self.baseline) < 0.3 and sizes[run.size] > 3}
        self.sizes.add(self.size)

    @cached_property
    def fonts(self) -> Counter[str]:
        """How many letters and digits each font sets."""
        fonts: Counter[str] = Counter()
        for run in self.runs:
            if count := sum(map(str.isalnum, run.text)):
                fonts[run.font] += count
        return fonts

    @cached_property
    def text(self) -> str:
        spaces = [False, *(_has_space(before, after) for before, after in pairwise(self.runs))]
        pieces = []
        for shift, group in groupby(zip(self.runs, spaces, strict=True), lambda pair: self._shift(pair[0])):
            text = "".join(" " * space + _letters(run) for run, space in group)
            pieces.append(shift(text) if shift else text)
        return _LOOSE_ACCENT.sub(_accented, re.sub("\xad$", "-", "".join(pieces)))

    @cached_property
    def first_word_width(self) -> float:
        ends = (before.right for before, after in pairwise(self.runs) if _has_space(before, after))
        return next(ends, self.right) - self.left

    def _shift(self, run: Run) -> Any:
        rise = (self.baseline - run.baseline) / self.size
        if run.size > 0.92 * self.size:
            return None
        return raised if rise > 0.15 else lowered if rise < -0.07 else None


def _has_space(before: Run, after: Run) -> bool:
    gap = (after.left - before.right) / max(min(before.size, after.size), 0.7 * max(before.size, after.size))
    if before.text.endswith(AFTER_INITIAL):
        return False
    if after.spaced:
        # Some programs draw a space inside a ligature. An f overhangs, so it hides a true space.
        return gap > 0.03 or (before.text.endswith("f") and not before.text.endswith("ff")) or gap < -0.5
    return gap > (_HAIR_SPACE if {before.text[-1], after.text[0]} & _SIGNS else _WORD_GAP)


def _letters(run: Run) -> str:
    if run.text.isascii() and run.text.isprintable():
        return run.text
    text = run.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _UNMAPPED.sub("\ufffd", _DISGUISED_SIGNS.get(text, text).translate(_LIGATURES).translate(SYMBOL_FONT))


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])


@cache
def _font_name(name: str, weight: int) -> str:
    """Without the tags that tell subsets of one font apart. A font with no name is known by its weight."""
    return re.sub(r"^[A-Z]{6}\+|\+\w\w$|(?<=[a-z]{3})\d\d?$", "", name) or str(weight)


def page_lines(raw_runs: Iterable[Sequence[Any]], page: int) -> list[Line]:
    """The lines from top to bottom. None crosses from one column, or one cell of a table, to the next."""
    runs = [
        Run(text, spaced, left, max(left, right), baseline, size, _font_name(font, weight), order)
        for order, (text, spaced, left, right, baseline, size, font, weight) in enumerate(raw_runs)
    ]
    # Bold type is sometimes faked by drawing the words twice.
    runs = sorted(
        {(run.text, round(run.left), round(run.baseline)): run for run in reversed(runs)}.values(), key=_order
    )
    pieces = _without_line_numbers([Line(piece, page) for piece in _pieces(runs)])
    # A loose line is known by the whole lines around it, and those may have to be joined first.
    return sorted(_with_initials(_joined(_joined(pieces))), key=lambda line: (line.baseline, line.left))


def _order(run: Run) -> int:
    return run.order


def _pieces(runs: Iterable[Run]) -> Iterator[list[Run]]:
    """Runs that are drawn one after the other, with no wide gap."""
    piece: list[Run] = []
    for run in runs:
        if piece:
            last = piece[-1]
            smaller, larger = sorted((last.size, run.size))
            on_row = abs(run.baseline - last.baseline) < _SAME_ROW * larger and larger < 2.1 * smaller
            if not (on_row and run.left > last.left - larger and run.left - last.right < _PIECE_GAP * smaller):
                yield piece
                piece = []
        piece.append(run)
    if piece:
        yield piece


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    """Drop numbers that stand alone in a stack and count up in ones, fives or tens."""
    numbers = [piece for piece in pieces if len(piece.runs) < 5 and re.fullmatch(r"[0-9]{1,4}", piece.text)]
    stacks: list[list[Line]] = []
    for number in sorted(numbers, key=lambda number: number.left):
        if not stacks or number.left > stacks[-1][-1].right:
            stacks.append([])
        stacks[-1].append(number)

    counted = set()
    for stack in stacks:
        stack.sort(key=lambda number: number.baseline)
        steps = [int(below.text) - int(above.text) for above, below in pairwise(stack)]
        if any(steps.count(step) >= max(2, 0.7 * len(steps)) for step in (1, 5, 10)):
            counted.update(stack)
    return [piece for piece in pieces if piece not in counted]


class _Rows:
    """Finds the lines near a height."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = sorted(lines, key=lambda line: line.baseline)
        self._baselines = [line.baseline for line in self._lines]

    def near(self, line: Line, ems: float) -> list[Line]:
        reach = ems * line.size
        first = bisect_left(self._baselines, line.baseline - reach)
        last = bisect_right(self._baselines, line.baseline + reach)
        return self._lines[first : min(last, first + 400)]  # more are a plot's labels


def _joined(pieces: list[Line]) -> list[Line]:
    """Join the pieces of a line that wide spaces, or the order of drawing, have parted."""
    rows = _Rows(pieces)
    line_of: dict[Line, list[Line]] = {}
    lines = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        earlier = [other for other in rows.near(piece, 1) if other in line_of and _on_one_row(other, piece)]
        before = max(earlier, key=lambda other: other.right, default=None)
        if before and _continues(before, piece, rows, len(line_of[before]) == 1):
            line_of[piece] = line_of[before]
        else:
            lines.append(line_of.setdefault(piece, []))
        line_of[piece].append(piece)
    return [parts[0] if len(parts) == 1 else _merged(parts) for parts in lines]


def _merged(parts: list[Line]) -> Line:
    return Line(sorted((run for part in parts for run in part.runs), key=lambda run: run.left), parts[0].page)


def _on_one_row(first: Line, second: Line) -> bool:
    smaller, larger = sorted((first.size, second.size))
    reach = _SAME_ROW if smaller < 0.9 * larger else 0.3
    return abs(first.baseline - second.baseline) < reach * larger and larger < 2.1 * smaller


def _continues(before: Line, piece: Line, rows: _Rows, starts_line: bool) -> bool:
    size = max(before.size, piece.size)
    gap = (piece.left - before.right) / size
    if abs(before.baseline - piece.baseline) > 0.1 * size and len(piece.runs) > 1 and before.text.isalpha():
        return gap < 0.4  # a badge beside a title is no superscript
    if gap < _PIECE_GAP:
        return True
    if abs(piece.order - before.runs[-1].order) > 3:
        return False
    if any(_is_justified_with(other, before, piece) for other in rows.near(piece, 1.6)):
        return True
    if gap > 14:
        return False
    if starts_line and gap < 3.5 and LIST_LABEL.fullmatch(before.text) and len(piece.runs) > 1:
        return True

    nearby = rows.near(piece, 6)
    edges = Counter(round(other.left) for other in nearby if before.right < other.left < piece.left + 1)
    is_column_edge = any(edges[edge] + edges[edge + 1] >= 3 for edge in edges)
    middle = (before.right + piece.left) / 2
    bridges = [other for other in rows.near(piece, 4) if other.left < middle < other.right]
    if is_column_edge:
        return len({other.baseline > piece.baseline for other in bridges}) == 2 and gap < 5
    return gap < 2 or any(abs(other.size - piece.size) < 0.3 for other in bridges)


def _is_justified_with(line: Line, before: Line, piece: Line) -> bool:
    """Whether a whole line next to the pieces shows them to be the end of a justified one."""
    return line.size == piece.size and line.left < before.left + 1 and abs(line.right - piece.right) < 1


def _with_initials(lines: list[Line]) -> list[Line]:
    """Put a paragraph's large initial at the start of its first line."""
    rows, replaced = _Rows(lines), {}
    for initial in lines:
        if len(initial.runs) > 2 or not re.fullmatch(r"[“‘\"]?[A-Z]", initial.text):
            continue
        beside = [
            line
            for line in rows.near(initial, 0.9)
            if line.size < 0.55 * initial.size and -1 < (line.left - initial.right) / line.size < 1.5
            if line.baseline < initial.baseline + line.size and len(line.runs) > 2
        ]
        if beside:
            first = beside[0]
            text = initial.text + AFTER_INITIAL
            letter = first.runs[0]._replace(text=text, left=initial.left, right=initial.right)
            replaced.update({initial: None, first: Line([letter, *first.runs], first.page)})
    return [kept for line in lines if (kept := replaced.get(line, line))]
