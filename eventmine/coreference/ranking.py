"""Ordered rules: each keeps the candidates that it likes best, until one is left."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from eventmine.coreference.candidates import Candidate


class Rule(NamedTuple):
    name: str
    merit: Callable[[Candidate], float]


def rank(candidates: list[Candidate], rules: Sequence[Rule]) -> tuple[Candidate, tuple[str, ...]]:
    """The best candidate, and its reasons: the rule that chose it, then those that had narrowed the field."""
    applied = []
    for rule in rules:
        if len(candidates) == 1:
            break
        merits = [rule.merit(candidate) for candidate in candidates]
        best = max(merits)
        if best != min(merits):
            candidates = [each for each, merit in zip(candidates, merits, strict=True) if merit == best]
            applied.append(rule.name)
    *narrowed, chose = applied or ["the only candidate that fits"]
    return candidates[0], (f"Coreference rule: {chose}", *(f"Narrowed by: {name}" for name in narrowed))
