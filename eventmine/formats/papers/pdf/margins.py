"""Finds running heads, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from eventmine.formats.papers.outline import CAPTION_LABEL
from eventmine.formats.papers.pdf.blocks import Block, Typesetting, page_blocks
from eventmine.formats.papers.pdf.lines import Line

_MARGIN = 0.14  # of the page's height
_PAGE_NUMBER = re.compile(r"(?:page|p\.)?[\s|–-]*\d{1,5}(?:\s*(?:of|/)\s*\d{1,4})?[\s|–-]*", re.I)


def running_lines(pages: Sequence[Sequence[Line]], heights: Sequence[float], typesetting: Typesetting) -> set[Line]:
    """The lines that come again at the same height on other pages, but for their numbers."""
    numbers, in_text = set(), set()
    alike: defaultdict[str, list[Line]] = defaultdict(list)
    for lines, height in zip(pages, heights, strict=True):
        in_text.update(
            line for block in page_blocks(lines, typesetting) if len(block.lines) > 5 for line in block.lines
        )
        for line in lines:
            is_outermost = min(line.baseline - lines[0].baseline, lines[-1].baseline - line.baseline) < line.size
            in_margin = not _MARGIN * height < line.baseline < (1 - _MARGIN) * height
            if is_outermost and _PAGE_NUMBER.fullmatch(line.text):
                numbers.add(line)
            elif (is_outermost or (in_margin and line not in in_text)) and not CAPTION_LABEL.match(line.text):
                alike[re.sub(r"[\d\s]+", "", line.text)].append(line)

    running = set()
    for lines in alike.values():
        pages_at: defaultdict[int, set[int]] = defaultdict(set)
        for line in lines:
            for height in range(round(line.baseline) - 2, round(line.baseline) + 3):
                pages_at[height].add(line.page)
        for line in lines:
            # A paragraph's short last line can fall on the same spot twice by chance.
            by_chance = line in in_text or (Block([line]).is_set_in(typesetting.body) and len(line.text) < 25)
            needed = max(2, min(len(pages) - 1, 3), len(pages) // 3) if by_chance else 2
            if len(pages_at[round(line.baseline)]) >= needed:
                running.add(line)
    # Where little else is on the pages, these lines are the text.
    return numbers | running if 2 * len(running) < sum(map(len, pages)) else numbers
