"""Fits a `Linear` model from nothing, with out-of-fold log-odds for its own instances.

Each label has an SVM, which minimises

    ½‖w‖² + cost × Σ weight(i) × max(0, 1 - y(i) × w·x(i))²

where y is 1 for a right instance and -1 for a wrong one. A logistic regression on the out-of-fold margins then turns
margins into log-odds (Platt scaling).
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.instance_weighting import instance_weights
from eventmine.learning.linear import Linear
from eventmine.learning.problem import NO, YES, Problem, Truth
from eventmine.learning.solvers import USUAL_SLOPE, fit_logistic, fit_svm
from eventmine.progress import Progress, silent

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
    mixed = problem.design(columns)
    design = hstack([mixed.sparse, csr_matrix(mixed.dense)], format="csr")
    del mixed

    weights = np.zeros((design.shape[1], len(problem.labels)), np.float32)
    margins = np.zeros(problem.truth.shape)
    everything = np.ones(len(folds), bool)
    held_out = [fold for number in range(options.held_out) if (fold := folds == number).any()]

    # LIBLINEAR shuffles with one global generator, so threads would make this unrepeatable.
    for label, truth in enumerate(problem.truth.T):
        progress("", label / len(problem.labels))
        weights[:, label] = _svm(design, truth, source, everything, options)
        margins[:, label] = design @ weights[:, label]
        for fold in held_out:
            without_fold = _svm(design, truth, source, ~fold, options).astype(np.float32)
            margins[fold, label] = (design @ without_fold)[fold]

    # The model will be used on the target, so only the target's margins set the scale.
    judged = (folds < options.held_out) & ~source
    slopes, intercepts = _platt(margins[judged], problem.truth[judged])
    weights *= slopes
    weights[-1] += intercepts
    return problem.linear(columns, weights), margins * slopes + intercepts, design @ weights


def _svm(design: csr_matrix, truth: Truth, source: Mask, rows: Mask, options: Options) -> Floats:
    """One label's weights from these rows, the bias last."""
    rows = rows & (truth >= NO)
    positive, source = truth[rows] == YES, source[rows]
    if positive.all() or not positive.any():
        bias = (_CERTAIN if positive.any() else -_CERTAIN) / USUAL_SLOPE
        return np.append(np.zeros(design.shape[1] - 1), bias)

    if options.instance_weighting and source.any():
        weights = instance_weights(positive, source)
    else:
        weights = np.where(positive, options.positive_weight, 1.0)
    return fit_svm(design if rows.all() else design[rows], positive, options.cost * weights, options.seed)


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
