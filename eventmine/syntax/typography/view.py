"""A rewritten text that knows where each of its characters came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from io import StringIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eventmine.document import Range


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True, eq=False)
class NormalView:
    """`sources` has a row of starts and a row of ends in the user's text, or is None if no offset has moved."""

    text: str
    sources: NDArray[np.int32] | None = field(default=None, repr=False)

    def original(self, start: int, end: int) -> Range:
        """The offsets in the user's text of these characters of the view, of which there must be one."""
        if self.sources is None:
            return start, end
        return int(self.sources[0, start]), int(self.sources[1, end - 1])

    def normal(self, start: int, end: int) -> Range:
        """The offsets in the view of these characters of the user's text. It may have none of them."""
        if self.sources is None:
            return start, end
        # A Python integer would make NumPy convert the whole array.
        first = self.sources[1].searchsorted(np.int32(start), "right")
        stop = self.sources[0].searchsorted(np.int32(end), "left")
        return int(first), int(stop)

    def edited(self, replacements: Iterable[Replacement]) -> "NormalView":
        """Each replacement's characters come from all that it replaces. They are in order, and do not overlap."""
        text, position = StringIO(), 0
        counts = None  # for each old character, how many new ones stand in its place
        widened = []
        for start, end, new in replacements:
            text.write(self.text[position:start])
            if counts is None:
                counts = np.ones(len(self.text), np.int32)
            counts[start] = len(new)
            if end > start + 1:
                counts[start + 1 : end] = 0
                widened.append((start, end - 1))
            text.write(new)
            position = end
        if counts is None:
            return self
        text.write(self.text[position:])

        if self.sources is None:
            sources = np.arange(len(self.text), dtype=np.int32) + np.array([[0], [1]], np.int32)
        else:
            sources = self.sources.copy()
        firsts, lasts = np.array(widened, np.int64).reshape(-1, 2).T
        sources[1, firsts] = sources[1, lasts]
        return NormalView(text.getvalue(), np.repeat(sources, counts, axis=1))
