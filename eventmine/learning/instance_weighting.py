"""Equation 1 of Miwa et al. (2012): the weight of each instance in one binary problem, and an SVM weighted by it."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, vstack

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.problem import NO, YES, Problem
from eventmine.learning.solvers import USUAL_SLOPE, MixedMatrix, fit_bounded, hinges, no_worse

_COST = 0.15
_NEAR = 1.3  # a little beyond the SVM's margin of 1


def instance_weights(positive: Mask, source: Mask) -> Floats:
    """Balance positives and negatives in the target corpus and in the source, with one weight for all positives.

    Corrections can break the equation's assumptions. A source without positives keeps its negatives at weight 1,
    so that a curator who only rejects is heard. If the target lacks either class, the source takes its place.
    """
    target = ~source
    if not (positive & target).any() or not (~positive & target).any():
        target, source = np.ones_like(source), np.zeros_like(source)
    of_positives = max((~positive & target).sum(), 1) / max((positive & target).sum(), 1)
    source_positives, source_negatives = (positive & source).sum(), (~positive & source).sum()
    of_source_negatives = of_positives * source_positives / max(source_negatives, 1) if source_positives else 1.0
    return np.where(positive, of_positives, np.where(source, of_source_negatives, 1.0))


class Target:
    """A target corpus's instances for one detector, with the log-odds that the model of that corpus gives them.

    Only those near the margin are kept: the others are too far off to resist a change.
    """

    def __init__(self, problem: Problem, logits: Floats) -> None:
        margins = logits / USUAL_SLOPE
        near = (problem.truth >= NO) & (np.where(problem.truth == YES, margins, -margins) < _NEAR)
        kept = near.any(axis=1)
        self._labels, self._truth, self._near = problem.labels, problem.truth, near
        self._hashed, self._margins, self._kept = problem.hashed[kept], margins, kept

    def fit(
        self, label: str, source: csr_matrix, bounds: Floats, columns: Indices, subsets: Sequence[Mask]
    ) -> list[Floats]:
        """What to add to the model's weights in these columns, for each subset of a source with these `hinges`.

        It is an SVM on both corpora, weighted by Equation 1. The model has learned the target already, so the
        target's instances ask only that their margins get no worse. A label that the target lacks gets nothing.
        """
        if label not in self._labels:
            return [np.zeros(len(columns), np.float32)] * len(subsets)
        column = self._labels.index(label)
        truth, near = self._truth[:, column], self._near[:, column]
        own = no_worse(hinges(truth[near] == YES, self._margins[near, column]))
        both = MixedMatrix.of(vstack([self._hashed[near[self._kept]], source], format="csr")[:, columns])
        positive = np.r_[truth == YES, np.isfinite(bounds[0])]
        is_source, read = np.arange(len(positive)) >= len(truth), np.r_[near, np.ones(source.shape[0], bool)]
        bounds, fitted = np.hstack([own, bounds]), []
        for subset in subsets:
            counted, weights = np.r_[truth >= NO, subset], np.zeros(len(positive))
            weights[counted] = instance_weights(positive[counted], is_source[counted])
            fitted.append(fit_bounded(both, bounds, _COST * weights[read]))
        return fitted
