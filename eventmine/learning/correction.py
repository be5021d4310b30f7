"""Fits a `Linear` model to add to another model's log-odds, so that they agree with a curator's decisions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from eventmine.learning.conventions import conventions
from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.instance_weighting import Target
from eventmine.learning.linear import Linear
from eventmine.learning.problem import NO, UNREVIEWED, YES, Problem, Truth
from eventmine.learning.solvers import USUAL_SLOPE, fit_bounded, fit_logistic, hinges
from eventmine.progress import Progress, silent

_THREADS = 2
_COST, _POSITIVE_WEIGHT = 1.5, 2.0
_SINGLE_DECISION = 0.3  # its weight, against an instance from a wholly reviewed sentence
_OWN_EVIDENCE = 0.3  # the weight of a label's own instances, in moving its scales from those that labels share
_NEW_LABEL = -USUAL_SLOPE  # log-odds of a label that the corrected model does not have
_NEW_SLOPE, _NEW_INTERCEPT = 5.0, -2.0  # its scaling before any evidence, which leaves it far under any cutoff


@dataclass(frozen=True)
class ReviewedInstances:
    """What is known of a problem's instances beyond their truth.

    `offsets` are the log-odds to correct, and `new` marks the labels that have none. `complete` marks the instances
    of wholly reviewed sentences. The first `held_out` of the `folds` are each predicted from the others.
    `trust` is the share of a known label's correction to apply, conventions aside.
    """

    offsets: Floats
    new: Mask
    complete: Mask
    folds: Indices
    held_out: int
    trust: float


def _heard(truth: Truth, complete: Mask) -> Floats:
    """How far each instance counts for one label.

    Single decisions are a biased sample: a curator may only ever reject, or only add. So the unreviewed instances
    are held at the scores that they have, as far as the label's evidence is of that kind. That teaches nothing,
    but stops a general drift.
    """
    single = np.sum((truth >= NO) & ~complete)
    return np.select([truth >= NO, truth == UNREVIEWED], [1, single / max(single + np.sum(truth[complete] == YES), 1)])


class _Corrector:
    def __init__(self, problem: Problem, review: ReviewedInstances, target: Target | None) -> None:
        self._problem, self._review, self._target = problem, review, target
        self.columns = problem.columns()
        self._design = problem.design(self.columns)
        self._design.dense[~review.complete] = 0  # these move every score at once, which a single decision must not
        self.offsets = np.where(review.new, _NEW_LABEL, review.offsets)
        self.conventions = np.zeros((self._design.width, len(problem.labels)), np.float32)
        if review.trust < 1:
            hashed = self._design.sparse
            for label in np.flatnonzero(~review.new):
                truth = problem.truth[:, label]
                found = conventions(hashed, truth, _heard(truth, review.complete), self.offsets[:, label], review.folds)
                self.conventions[: len(found), label] = found
                self.offsets[:, label] += hashed @ found
        self._subsets = [review.folds >= 0, *(review.folds != fold for fold in range(review.held_out))]

    def _alone(self, label: int, bounds: Floats) -> list[Floats]:
        """An SVM on top of the offsets, from each subset of the instances."""
        truth = self._problem.truth[:, label]
        single = (truth >= NO) & ~self._review.complete
        weights = np.where(truth == YES, _POSITIVE_WEIGHT, 1) * np.where(single, _SINGLE_DECISION, 1)
        weights *= _COST * _heard(truth, self._review.complete)
        rows = np.flatnonzero(weights)
        design = self._design if len(rows) == len(truth) else self._design[rows]
        # An unreviewed instance keeps its score or, beyond the margin, stays beyond it.
        margins = self.offsets[:, label] / USUAL_SLOPE
        held = np.where(abs(margins) < 1, 0, hinges(margins > 0, margins))
        bounds = np.where(truth == UNREVIEWED, held, bounds)[:, rows]
        return [fit_bounded(design, bounds, (weights * subset)[rows]) for subset in self._subsets]

    def _weighted(self, label: int, bounds: Floats, target: Target) -> list[Floats]:
        """The same beside the target corpus, which has only the hashed features."""
        problem = self._problem
        rows = np.flatnonzero((problem.truth[:, label] >= NO) & self._review.complete)
        subsets = [subset[rows] for subset in self._subsets]
        fitted = target.fit(problem.labels[label], problem.hashed[rows], bounds[:, rows], self.columns, subsets)
        return [np.pad(each, (0, self._design.width - len(each))) for each in fitted]

    def solve(self, label: int) -> tuple[Floats, Floats]:
        """The label's weights and its instances' out-of-fold margins, with a column for each way of learning."""
        bounds = hinges(self._problem.truth[:, label] == YES, self.offsets[:, label] / USUAL_SLOPE)
        ways = [self._alone(label, bounds), *([self._weighted(label, bounds, self._target)] if self._target else [])]
        whole, *others = (np.column_stack(each) for each in zip(*ways, strict=True))
        margins = self._design @ whole
        for subset, weights in zip(self._subsets[1:], others, strict=True):
            margins[~subset] = (self._design @ weights)[~subset]
        return whole, margins


def _scales(moves: Floats, offsets: Floats, positive: Mask, judged: Mask, labels: Mask, prior: Floats) -> Floats:
    """Platt scaling for these labels, with a slope for each way of learning: shared first, then each label's own."""
    cells, ways = judged & labels, len(prior) - 1
    shared = fit_logistic(moves[cells], positive[cells], prior, 1, offsets[cells], ways)
    each = [
        fit_logistic(moves[rows, label], positive[rows, label], shared, _OWN_EVIDENCE, offsets[rows, label], ways)
        for label, rows in zip(np.flatnonzero(labels), judged.T[labels], strict=True)
    ]
    return np.reshape(each, (-1, len(prior)))


def fit(
    problem: Problem, review: ReviewedInstances, target: Target | None = None, progress: Progress = silent
) -> tuple[Linear, Floats]:
    """The correction, and the training instances' corrected log-odds out of fold."""
    corrector, ways = _Corrector(problem, review, target), 1 + bool(target)
    (size, width), offsets, new = problem.truth.shape, corrector.offsets, review.new
    # The last way is a constant, which only the bias carries.
    weights = np.zeros((len(corrector.columns) + problem.dense.shape[1] + 1, width, ways + 1), np.float32)
    moves = np.ones((size, width, ways + 1))
    weights[-1, :, -1] = 1
    with ThreadPoolExecutor(_THREADS) as pool:
        for label, solved in enumerate(pool.map(corrector.solve, range(width))):
            progress("", label / width)
            weights[:, label, :-1], moves[:, label, :-1] = solved

    judged = (problem.truth >= NO) & (review.complete & (review.folds < review.held_out))[:, None]
    positive, scales = problem.truth == YES, np.zeros((width, ways + 1))
    first, constant = np.eye(ways + 1)[[0, -1]]
    shares = (1 - constant) / ways if judged.any() else first
    scales[new] = _scales(moves, offsets, positive, judged, new, _NEW_SLOPE * first + _NEW_INTERCEPT * constant)
    scales[~new] = review.trust * _scales(moves, offsets, positive, judged, ~new, USUAL_SLOPE * shares)
    fitted = corrector.conventions + np.einsum("clw,lw->cl", weights, scales.astype(np.float32))
    fitted[-1, new] += _NEW_LABEL
    return problem.linear(corrector.columns, fitted), offsets + (moves * scales).sum(axis=2)
