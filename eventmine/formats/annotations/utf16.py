"""Java and JavaScript count UTF-16 units, two for an emoji or a mathematical letter. We count code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable

WIDE = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """False where the two ways of counting agree."""

    def __init__(self, text: str) -> None:
        self._points = [found.start() for found in WIDE.finditer(text)]
        self._units = [point + earlier for earlier, point in enumerate(self._points)]

    def __bool__(self) -> bool:
        return bool(self._points)

    def to_units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def to_points(self, unit: int) -> int:
        return unit - bisect_left(self._units, unit)


def offset_reader(text: str, ranges: Iterable[tuple[int, int]]) -> Callable[[int], int]:
    """Maps a file's offsets to code points, where it quotes no text and scripts as well as browsers write its format.

    They are taken for UTF-16 units, unless as code points more of them mark whole words.
    """
    units = Utf16Offsets(text)
    if not units:
        return int
    ranges = list(ranges)

    def whole_words(to_points: Callable[[int], int]) -> int:
        return sum(_is_whole(text, to_points(start), to_points(end)) for start, end in ranges)

    return int if whole_words(int) > whole_words(units.to_points) else units.to_points


def _is_whole(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    return not any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
