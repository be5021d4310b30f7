"""The approximate randomisation test, which the paper uses to compare two systems' F scores."""

from collections.abc import Sequence
from dataclasses import astuple
from itertools import compress
from random import Random

from eventmine.scoring.scores import Score, Scores


def randomization_test(first: Sequence[Scores], second: Sequence[Scores], rounds: int = 9999, seed: int = 0) -> float:
    """The two-sided p-value for the difference in total F, given each system's scores on the same documents.

    Each round swaps the two systems' outputs on a random half of the documents.
    """
    totals = [sum((each.total for each in system), Score()) for system in (first, second)]
    observed = abs(totals[0].f - totals[1].f)
    pairs = [(astuple(one.total), astuple(other.total)) for one, other in zip(first, second, strict=True)]
    gains = [[other[count] - one[count] for one, other in pairs] for count in range(4)]
    random, as_large = Random(seed), 0
    for _ in range(rounds):
        swapped = random.choices((False, True), k=len(pairs))
        moved = [sum(compress(each, swapped)) for each in gains]
        difference = (totals[0] + Score(*moved)).f - (totals[1] + Score(*(-each for each in moved))).f
        as_large += abs(difference) >= observed - 1e-9
    return (as_large + 1) / (rounds + 1)
