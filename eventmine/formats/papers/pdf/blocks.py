"""Groups lines into blocks, and finds the order in which a page's blocks are read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from eventmine.formats.papers import manuscript
from eventmine.formats.papers.outline import CAPTION_LABEL
from eventmine.formats.papers.pdf.lines import Line

_COMMON_WORDS = re.compile(r"\b(?:the|was|were|that|we|is|are|to|this|be|as|at)\b")
_MOST_ORDERED = 80  # blocks on a page; a page with more is no page of prose


class Style(NamedTuple):
    size: float
    font: str


class Block:
    """Lines of one size, each right below the last."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = list(lines)
        self.page = lines[0].page
        sizes = Counter(line.size for line in lines) + Counter(size for line in lines for size in line.sizes)
        self.size = sizes.most_common(1)[0][0]
        self.left, self.right = min(line.left for line in lines), max(line.right for line in lines)
        self.top, self.bottom = lines[0].baseline - 0.75 * self.size, lines[-1].baseline
        self.width = self.right - self.left
        self.order = min(line.order for line in lines)

    @cached_property
    def text(self) -> str:
        """The lines as printed, with their hyphens."""
        return " ".join(line.text for line in self.lines)

    @cached_property
    def fonts(self) -> Counter[str]:
        fonts: Counter[str] = Counter()
        for line in self.lines:
            fonts.update(line.fonts)
        return fonts

    @cached_property
    def style(self) -> Style:
        return Style(round(self.size, 1), max(self.fonts, key=self.fonts.__getitem__, default=""))

    @cached_property
    def reads_as_prose(self) -> bool:
        return manuscript.reads_as_prose(self.text)

    @cached_property
    def is_justified(self) -> bool:
        return sum(self.right - line.right < 0.3 * self.size for line in self.lines) > max(3, len(self.lines) / 2)

    def is_set_in(self, style: Style) -> bool:
        return same_size(self.size, style.size) and any(_family(font) == _family(style.font) for font in self.fonts)

    def shares_width(self, other: "Block | Line") -> bool:
        return min(self.right, other.right) - max(self.left, other.left) > 1

    def shares_height(self, other: "Block") -> bool:
        return min(self.bottom, other.bottom) > max(self.top, other.top)

    def is_right_above(self, other: "Block", ems: float) -> bool:
        return (
            self.page == other.page and self.shares_width(other) and -1 < (other.top - self.bottom) / other.size < ems
        )


def same_size(first: float, second: float) -> bool:
    return abs(first - second) < 0.035 * max(first, second)


def _family(font: str) -> str:
    return re.split(r"[-,]", font)[0].removesuffix("MT")


class Typesetting:
    """What is usual in one paper: the style and the width of its body text, and the spacing of its lines."""

    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        lines = [line for page in pages for line in page]
        # References and tables can outweigh the body in letters, but not in the small words of sentences.
        weights: defaultdict[Style, float] = defaultdict(float)
        for line in lines:
            style = Block([line]).style
            weights[style] += len(_COMMON_WORDS.findall(line.text)) + len(line.text) / 1000
        most = max(weights.values())
        self.main_styles = [style for style, weight in weights.items() if weight >= 0.25 * most]
        # Methods in small type can be longer than all the rest.
        rivals = [style for style in self.main_styles if weights[style] >= 0.6 * most]
        self.body = max(rivals, key=lambda style: (round(style.size), weights[style]))

        widths = sorted(line.right - line.left for line in lines if self._is_full_body_line(line))
        self.column_width = widths[len(widths) // 2] if widths else 0.0

        steps: defaultdict[int, Counter[float]] = defaultdict(Counter)
        for page in pages:
            for line, above in lines_above(page):
                if above and same_size(above.size, line.size) and len(above.text) > 25:
                    steps[round(line.size)][round((line.baseline - above.baseline) / line.size, 1)] += 1
        self._leading = {size: counts.most_common(1)[0][0] for size, counts in steps.items() if counts.total() > 3}

    def _is_full_body_line(self, line: Line) -> bool:
        return same_size(line.size, self.body.size) and bool(_COMMON_WORDS.search(line.text))

    def is_main_text(self, block: Block) -> bool:
        return any(block.is_set_in(style) for style in self.main_styles)

    def leading(self, size: float) -> float:
        """The usual distance between baselines, in points."""
        return size * min(max(self._leading.get(round(size), 1.3), 1.15), 2.8)


def lines_above(lines: Iterable[Line]) -> Iterator[tuple[Line, Line | None]]:
    """Each of a page's lines, from the top, with the nearest line over it."""
    seen: list[Line] = []
    for line in lines:
        over = (other for other in reversed(seen[-60:]) if min(other.right, line.right) > max(other.left, line.left))
        yield line, next(over, None)
        seen.append(line)


def page_blocks(lines: Sequence[Line], typesetting: Typesetting) -> list[Block]:
    groups: list[list[Line]] = []
    ending_in: dict[Line | None, list[Line]] = {}
    for line, above in lines_above(lines):
        if above and above in ending_in and _follows(ending_in[above], line, typesetting):
            group = ending_in.pop(above)
        else:
            groups.append(group := [])
        group.append(line)
        ending_in[line] = group
    return [Block(group) for group in groups]


def _follows(group: Sequence[Line], line: Line, typesetting: Typesetting) -> bool:
    above = group[-1]
    # In a double-spaced manuscript, a single-spaced caption is nearer to the text than its lines are to each other.
    if len(group) > 2 and line.baseline - above.baseline > 0.7 * (above.baseline - group[-3].baseline):
        return False
    # Where a caption is set just as the text is, only a short line parts them.
    resumes = above.text.endswith(".") and re.match(r"[a-z]+\b", line.text)
    if above.right < line.right - line.first_word_width - 2 * line.size and (resumes or CAPTION_LABEL.match(line.text)):
        return False
    shared = [size for size in line.sizes if any(same_size(size, other) for other in above.sizes)]
    return any(line.baseline - above.baseline < 1.22 * typesetting.leading(size) for size in shared)


def in_reading_order(blocks: Sequence[Block], body: Style) -> list[Block]:
    """As they were drawn, which is nearly always right, unless the layout shows that it is not.

    Then they go down each column, and the columns from the left. Where something spans the columns, what is above it
    on the right may come before or after what is below it on the left, so those two stay as they were drawn.
    """
    drawn = sorted(blocks, key=lambda block: block.order)
    if len(drawn) > _MOST_ORDERED or not any(_is_drawn_late(*pair, body) for pair in combinations(drawn, 2)):
        return drawn
    ordered: list[Block] = []
    visited: set[Block] = set()

    def place(block: Block) -> None:
        visited.add(block)
        for other in drawn:
            if other not in visited and _precedes(other, block, drawn):
                place(other)
        ordered.append(block)

    for block in drawn:
        if block not in visited:
            place(block)
    return ordered


def _is_drawn_late(earlier: Block, later: Block, body: Style) -> bool:
    """Whether the block drawn later is plainly read first. Small print may be drawn at any time."""
    heads = later.size > earlier.size and later.is_right_above(earlier, 3)
    if not (heads or same_size(earlier.size, later.size) or min(earlier.size, later.size) > 0.95 * body.size):
        return False
    if later.shares_width(earlier):
        return later.top < earlier.top
    is_interleaved = later.order < earlier.lines[-1].order
    return is_interleaved or (later.shares_height(earlier) and later.left < earlier.left)


def _precedes(first: Block, second: Block, blocks: Sequence[Block]) -> bool:
    if first.shares_width(second):
        return first.top < second.top
    if first.left > second.left:
        return False
    return first.top < second.bottom or not _is_divided(second, first, blocks)


def _is_divided(upper: Block, lower: Block, blocks: Sequence[Block]) -> bool:
    """Whether a block, or a blank band such as a figure leaves, runs across both columns between these two."""
    in_columns = [block for block in blocks if block.shares_width(upper) or block.shares_width(lower)]
    reached = upper.bottom
    for block in sorted(in_columns, key=lambda block: block.top):
        if block.bottom > upper.bottom and block.top <= lower.top:
            if block.top - reached > 2.5 * upper.size or (block.shares_width(upper) and block.shares_width(lower)):
                return True
            reached = max(reached, block.bottom)
    return False
