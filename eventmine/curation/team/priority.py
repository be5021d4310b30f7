"""Which document would teach the model most: one that it is unsure of, with common words not yet reviewed."""

import re
from collections import Counter
from collections.abc import Sequence
from math import fsum
from statistics import mean
from typing import NamedTuple

# So many waiting documents are compared, with so many reviewed ones, by so many of their first characters.
CANDIDATES, REVIEWED, OPENING = 100, 200, 5000

_STEM = re.compile(r"\b([a-z]{4,6})[a-z]*\b")
_WORTH_AGAIN = 0.3  # of a word, for each reviewed document that has it
_ANYWAY = 4.0  # what a document teaches where the model is sure, against the usual uncertainty
_OVERHEAD = 500  # the work of opening a document, in characters, so that a mere title does not win


class WaitingText(NamedTuple):
    """`uncertainty` is 0 where the model has suggested nothing."""

    text: str
    uncertainty: float


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(text[:OPENING].lower()))


def most_instructive(candidates: Sequence[WaitingText], reviewed: Sequence[str]) -> int:
    """The place of the candidate that brings most for its length; of equals, the first."""
    stems = [_stems(candidate.text) for candidate in candidates]
    waiting = Counter(stem for own in stems for stem in own)
    seen = Counter(stem for text in reviewed for stem in _stems(text))
    usual_uncertainty = mean(candidate.uncertainty for candidate in candidates) or 1

    def worth(number: int) -> float:
        text, uncertainty = candidates[number]
        # A word is worth the other documents that it will help with.
        novelty = fsum((waiting[stem] - 1) * _WORTH_AGAIN ** seen[stem] for stem in stems[number])
        return novelty * (_ANYWAY + uncertainty / usual_uncertainty) / (min(len(text), OPENING) + _OVERHEAD)

    return max(range(len(candidates)), key=worth)
