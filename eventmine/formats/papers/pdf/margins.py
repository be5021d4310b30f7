"""Finds running heads, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from eventmine.formats.papers.outline import CAPTION_LABEL
from eventmine.formats.papers.pdf.blocks import Block, Style
from eventmine.formats.papers.pdf.lines import Line

_MARGIN = 0.14  # of the page's height
_PAGE_NUMBER = re.compile(r"(?:page|p\.)?[\s|–-]*\d{1,5}(?:\s*(?:of|/)\s*\d{1,4})?[\s|–-]*", re.I)


def running_lines(pages: Sequence[Sequence[Line]], heights: Sequence[float], body: Style) -> set[Line]:
    """The lines that come again at the same height on other pages, but for their numbers."""
    running = set()
    alike: defaultdict[str, list[Line]] = defaultdict(list)
    for lines, height in zip(pages, heights, strict=True):
        for line in lines:
            is_outermost = min(line.baseline - lines[0].baseline, lines[-1].baseline - line.baseline) < line.size
            if is_outermost and _PAGE_NUMBER.fullmatch(line.text):
                running.add(line)
            elif is_outermost or not _MARGIN * height < line.baseline < (1 - _MARGIN) * height:
                alike[re.sub(r"[\d\s]+", "", line.text)].append(line)

    for lines in alike.values():
        pages_at: defaultdict[int, set[int]] = defaultdict(set)
        for line in lines:
            for height in range(round(line.baseline) - 2, round(line.baseline) + 3):
                pages_at[height].add(line.page)
        for line in lines:
            # A paragraph's short last line can fall on the same spot twice by chance.
            by_chance = Block([line]).is_set_in(body) and len(line.text) < 25
            needed = max(2, min(len(pages) - 1, 3), len(pages) // 4) if by_chance else 2
            if len(pages_at[round(line.baseline)]) >= needed and not CAPTION_LABEL.match(line.text):
                running.add(line)
    return running
