"""Equation 1 of Miwa et al. (2012): the weight of each instance in one binary problem, and an SVM weighted by it."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, vstack

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.problem import NO, YES, Problem
from eventmine.learning.settings import DEFAULT_SETTINGS, CorrectionSettings
from eventmine.learning.solvers import USUAL_SLOPE, MixedMatrix, fit_bounded, hinges, no_worse


def instance_weights(positive: Mask, source: Mask) -> Floats:
    """Balance positives and negatives in the target corpus and in the source, with one weight for all positives.

    Corrections can break the equation's assumptions. A source without positives keeps its negatives at weight 1,
    so that a curator who only rejects is heard. If the target lacks either class, the source takes its place.
    """
    target, negative = ~source, ~positive
    if not (positive & target).any() or not (negative & target).any():
        target, source = np.ones_like(source), np.zeros_like(source)

    # The target's negatives weigh 1 each, and its positives as much in all.
    of_positives = max((negative & target).sum(), 1) / max((positive & target).sum(), 1)

    # The source's negatives weigh as much in all as its positives.
    source_positives, source_negatives = (positive & source).sum(), (negative & source).sum()
    of_source_negatives = of_positives * source_positives / max(source_negatives, 1) if source_positives else 1.0

    return np.select([positive, source], [of_positives, of_source_negatives], 1.0)


class TargetCorpus:
    """A target corpus's instances for one detector, with the log-odds that the model of that corpus gives them.

    All of them count in Equation 1, but only those near the margin keep their features.
    """

    def __init__(self, problem: Problem, logits: Floats, settings: CorrectionSettings = DEFAULT_SETTINGS) -> None:
        self._labels, self._truth, self._cost = problem.labels, problem.truth, settings.corpus_cost
        self._margins = logits / USUAL_SLOPE

        toward_truth = np.where(problem.truth == YES, self._margins, -self._margins)
        self._near = (problem.truth >= NO) & (toward_truth < settings.corpus_margin)
        self._kept = self._near.any(axis=1)
        self._hashed = problem.hashed[self._kept]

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

        # The SVM reads the target's instances near the margin, then the source's.
        rows = vstack([self._hashed[near[self._kept]], source], format="csr")
        features = MixedMatrix.of(rows[:, columns])
        target_bounds = no_worse(hinges(truth[near] == YES, self._margins[near, column]))
        all_bounds = np.hstack([target_bounds, bounds])

        # Equation 1 counts all the target's instances, then the source's. Only a positive has a lower bound.
        positive = np.r_[truth == YES, np.isfinite(bounds[0])]
        in_source = np.arange(len(positive)) >= len(truth)
        in_svm = np.r_[near, np.ones(source.shape[0], bool)]

        fitted = []
        for subset in subsets:
            counted = np.r_[truth >= NO, subset]
            weights = np.zeros(len(positive))
            weights[counted] = instance_weights(positive[counted], in_source[counted])
            fitted.append(fit_bounded(features, all_bounds, self._cost * weights[in_svm]))
        return fitted
