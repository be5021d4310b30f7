"""Finds running heads, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from eventmine.formats.papers.outline import CAPTION_LABEL, role_of
from eventmine.formats.papers.pdf.blocks import Block, Typesetting, page_blocks
from eventmine.formats.papers.pdf.lines import Line

_MARGIN = 0.14  # of the page's height
_PAGE_NUMBER = re.compile(r"(?:page|p\.)?[\s|–-]*\d{1,5}(?:\s*(?:of|/)\s*\d{1,4})?[\s|–-]*", re.I)


def running_lines(pages: Sequence[Sequence[Line]], heights: Sequence[float], typesetting: Typesetting) -> set[Line]:
    """The page numbers, the lines outside the area of the text, and those that come again on other pages."""
    columns = [block for lines in pages for block in page_blocks(lines, typesetting) if len(block.lines) > 5]
    in_columns = {line for block in columns for line in block.lines}
    numbers, candidates, outermost = [], [], []
    for lines, height in zip(pages, heights, strict=True):
        for line in lines:
            is_outermost = min(line.baseline - lines[0].baseline, lines[-1].baseline - line.baseline) < line.size
            in_margin = not _MARGIN * height < line.baseline < (1 - _MARGIN) * height
            if is_outermost and _PAGE_NUMBER.fullmatch(line.text):
                numbers.append(line)
            elif (is_outermost or (in_margin and line not in in_columns)) and not CAPTION_LABEL.match(line.text):
                candidates.append(line)
                outermost += [line] if is_outermost and in_margin else []

    running = {*_repeated(candidates, len(pages), in_columns, typesetting), *_outside(outermost, columns)}
    # Where little else is on the pages, these lines are the text.
    return running.union(numbers) if 2 * len(running) < sum(map(len, pages)) else set(numbers)


def _repeated(lines: Sequence[Line], pages: int, in_columns: set[Line], typesetting: Typesetting) -> Iterator[Line]:
    """Those that stand at the same height on other pages, but for their numbers."""
    wordings = {line: re.sub(r"[\d\s]+", "", line.text) for line in lines}
    pages_with: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for line in lines:
        for height in range(round(line.baseline) - 2, round(line.baseline) + 3):
            pages_with[wordings[line], height].add(line.page)
    for line in lines:
        # A paragraph's short last line can fall on the same spot twice by chance.
        by_chance = line in in_columns or (Block([line]).is_set_in(typesetting.body) and len(line.text) < 25)
        needed = max(2, min(pages - 1, 3), pages // 3) if by_chance else 2
        if len(pages_with[wordings[line], round(line.baseline)]) >= needed:
            yield line


def _outside(lines: Sequence[Line], columns: Sequence[Block]) -> Iterator[Line]:
    """Those that are higher than any page's text. In a short paper, a running head may come only once."""
    top = min((block.top for block in columns if block.page > 0), default=0)
    for line in lines:
        is_text = line.text[0].islower() or role_of(line.text)
        if line.page > 0 and line.baseline < top - line.size and top < 100 and not is_text:
            yield line
