"""Fits a `Linear` model from nothing, with out-of-fold log-odds for its own instances.

Each label has an SVM, which minimises

    ½‖w‖² + cost × Σ weight(i) × max(0, 1 - y(i) × w·x(i))²

where y is 1 for a right instance and -1 for a wrong one. A logistic regression on the out-of-fold margins then turns
margins into log-odds (Platt scaling).
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.instance_weighting import instance_weights
from eventmine.learning.linear import Linear
from eventmine.learning.problem import NO, YES, Problem, Truth
from eventmine.learning.solvers import (
    THREADS,
    USUAL_SLOPE,
    MixedMatrix,
    fit_bounded_with_folds,
    fit_logistic,
    fit_svm,
    hinges,
)
from eventmine.progress import Progress, silent

_MANY_DENSE = 100
_CERTAIN = 6.0  # log-odds for a label that was always, or never, right


@dataclass(frozen=True)
class Options:
    """`cost` is the SVM's C. The first `held_out` folds are each predicted from the others."""

    cost: float
    positive_weight: float
    instance_weighting: bool
    held_out: int
    seed: int


def fit(
    problem: Problem, folds: Indices, source: Mask, options: Options, progress: Progress = silent
) -> tuple[Linear, Floats, Floats]:
    """The model, the training instances' log-odds out of fold, and the same from the model itself.

    `source` marks the instances of a source corpus.
    """
    columns = problem.columns()
    design = problem.design(columns)
    held_out = [fold for number in range(options.held_out) if (fold := folds == number).any()]
    # LIBLINEAR takes a stacked encoder's vectors as sparse features, which is several times slower.
    solver = _by_newton if problem.dense.shape[1] > _MANY_DENSE else _by_liblinear

    weights = np.zeros((design.width, len(problem.labels)), np.float32)
    margins = np.zeros(problem.truth.shape)
    fold_designs = [design[np.flatnonzero(fold)] for fold in held_out]
    for label, (whole, *without_folds) in enumerate(solver(design, problem.truth, source, held_out, options)):
        progress("", label / len(problem.labels))
        weights[:, label] = whole
        margins[:, label] = design @ weights[:, label]
        for fold, fold_design, without_fold in zip(held_out, fold_designs, without_folds, strict=True):
            margins[fold, label] = fold_design @ without_fold.astype(np.float32)

    # The model will be used on the target, so only the target's margins set the scale.
    judged = (folds < options.held_out) & ~source
    slopes, intercepts = _platt(margins[judged], problem.truth[judged])
    weights *= slopes
    weights[-1] += intercepts
    return problem.linear(columns, weights), margins * slopes + intercepts, design @ weights


def _by_liblinear(
    mixed: MixedMatrix, truths: Truth, source: Mask, held_out: Sequence[Mask], options: Options
) -> Iterator[list[Floats]]:
    """For each label, the weights from all the instances and then without each fold. The bias is the last."""
    design = hstack([mixed.sparse, csr_matrix(mixed.dense)], format="csr")

    def svm(truth: Truth, rows: Mask) -> Floats:
        positive = truth[rows] == YES
        if positive.all() or not positive.any():
            return _constant(mixed.width, positive)
        costs = _costs(positive, source[rows], options)
        return fit_svm(design if rows.all() else design[rows], positive, costs, options.seed)

    # LIBLINEAR shuffles with one global generator, so threads would make this unrepeatable.
    for truth in truths.T:
        known = truth >= NO
        yield [svm(truth, known), *(svm(truth, known & ~fold) for fold in held_out)]


def _by_newton(
    design: MixedMatrix, truths: Truth, source: Mask, held_out: Sequence[Mask], options: Options
) -> Iterator[list[Floats]]:
    """The same from our own solver."""

    def svms(truth: Truth) -> list[Floats]:
        known = truth >= NO
        positive = truth[known] == YES
        if positive.all() or not positive.any():
            return [_constant(design.width, positive)] * (1 + len(held_out))
        costs = np.zeros(len(truth))
        costs[known] = _costs(positive, source[known], options)
        return fit_bounded_with_folds(design, hinges(truth == YES), costs, held_out)

    with ThreadPoolExecutor(THREADS) as pool:
        yield from pool.map(svms, truths.T)


def _constant(width: int, positive: Mask) -> Floats:
    """The weights for a label that is always right, or never."""
    return np.append(np.zeros(width - 1), (_CERTAIN if positive.any() else -_CERTAIN) / USUAL_SLOPE)


def _costs(positive: Mask, source: Mask, options: Options) -> Floats:
    if options.instance_weighting and source.any():
        return options.cost * instance_weights(positive, source)
    return options.cost * np.where(positive, options.positive_weight, 1.0)


def _platt(margins: Floats, truth: Truth) -> tuple[Floats, Floats]:
    """Each label's slope and intercept from margins to log-odds: shared first, then moved as its evidence allows."""
    shared = _scaling(margins, truth, prior=np.array([USUAL_SLOPE, 0.0]))
    by_label = [_scaling(margins[:, label], truth[:, label], prior=shared) for label in range(truth.shape[1])]
    slopes, intercepts = np.reshape(by_label, (-1, 2)).T
    return np.maximum(slopes, 1.0), intercepts


def _scaling(margins: Floats, truth: Truth, prior: Floats) -> Floats:
    known = truth >= NO
    features = np.column_stack([margins[known], np.ones(known.sum())])
    return fit_logistic(features, truth[known] == YES, prior)
