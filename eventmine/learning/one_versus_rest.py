"""Fits a `Linear` model from nothing, with an SVM for each label and out-of-fold log-odds for its own instances."""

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


def _svm(design: csr_matrix, truth: Truth, source: Mask, rows: Mask, options: Options) -> Floats:
    """One label's weights from these rows, the bias last."""
    rows = rows & (truth >= NO)
    positive, source = truth[rows] == YES, source[rows]
    if positive.all() or not positive.any():
        return np.append(np.zeros(design.shape[1] - 1), (1 if positive.any() else -1) * _CERTAIN / USUAL_SLOPE)
    if options.instance_weighting and source.any():
        weights = instance_weights(positive, source)
    else:
        weights = np.where(positive, options.positive_weight, 1.0)
    return fit_svm(design if rows.all() else design[rows], positive, options.cost * weights, options.seed)


def _platt(margins: Floats, truth: Truth) -> tuple[Floats, Floats]:
    """Each label's slope and intercept from margins to log-odds: shared first, then moved as its evidence allows."""

    def fit(margins: Floats, positive: Mask, prior: Floats) -> Floats:
        return fit_logistic(np.column_stack([margins, np.ones(len(margins))]), positive, prior)

    known = truth >= NO
    shared = fit(margins[known], truth[known] == YES, np.array([USUAL_SLOPE, 0.0]))
    each = np.array([fit(m[k], t[k] == YES, shared) for m, t, k in zip(margins.T, truth.T, known.T, strict=True)])
    slopes, intercepts = each.reshape(-1, 2).T
    return np.maximum(slopes, 1.0), intercepts


def fit(
    problem: Problem, folds: Indices, source: Mask, options: Options, progress: Progress = silent
) -> tuple[Linear, Floats, Floats]:
    """The model, the training instances' log-odds out of fold, and the same from the model itself.

    `source` marks the instances of a source corpus.
    """
    columns = problem.columns()
    split = problem.design(columns)
    design = hstack([split.sparse, csr_matrix(split.dense)], format="csr")
    del split
    fitted = np.zeros((design.shape[1], len(problem.labels)), np.float32)
    margins = np.zeros(problem.truth.shape)
    held_out = [inside for fold in range(options.held_out) if (inside := folds == fold).any()]
    # LIBLINEAR shuffles with one global generator, so threads would make this unrepeatable.
    for label, truth in enumerate(problem.truth.T):
        progress("", label / len(problem.labels))
        fitted[:, label] = _svm(design, truth, source, np.ones(len(truth), bool), options)
        margins[:, label] = design @ fitted[:, label]
        for inside in held_out:
            margins[inside, label] = (design @ _svm(design, truth, source, ~inside, options).astype(np.float32))[inside]

    judged = (folds < options.held_out) & ~source
    slopes, intercepts = _platt(margins[judged], problem.truth[judged])
    fitted *= slopes
    fitted[-1] += intercepts
    return problem.linear(columns, fitted), margins * slopes + intercepts, design @ fitted
