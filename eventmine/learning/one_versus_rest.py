"""Fits a `Linear` model label by label, with out-of-fold log-odds for its own training instances."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix, diags, hstack

from eventmine.learning.hashing import COLUMNS, Floats, Indices, Mask
from eventmine.learning.instance_weighting import instance_weights
from eventmine.learning.linear import STEP, Linear, sigmoid
from eventmine.learning.solvers import fit_correction, fit_svm, log_loss
from eventmine.progress import Progress, silent

Truth = NDArray[np.int8]
YES, NO, UNKNOWN, UNREVIEWED = 1, 0, -1, -2  # UNKNOWN is for a label that the instance or its corpus cannot have

_THREADS = 2
_ANOTHER_FIELD, _LEAST_KEPT = 0.25, 0.15  # the share of the loss mended on a new kind of text; the scale's floor
_TRUST, _TRUST_NEW = 0.25, 1.0  # the scale of a correction before any out-of-fold evidence
_SINGLE_DECISION = 0.15  # its weight, against an instance from a wholly reviewed sentence
_SHARED = 0.25  # the scale of shared weights: the model being corrected has learned the target already
_TOLERANCE = 1e-3  # tighter costs time and gains nothing
_CERTAIN = 6.0  # log-odds for a label that was always, or never, right
_USUAL_SLOPE = 3.0  # from an SVM's margin to log-odds, before any evidence
_NEW_LABEL = -3.0  # log-odds of a label that the corrected model does not have


@dataclass(frozen=True)
class Problem:
    """Training instances. `folds` are by document; `source` marks those of a source corpus, and `complete`
    those of wholly annotated sentences.

    `offsets` are the log-odds of a model to correct, NaN for the `new` labels, which it lacks.
    """

    labels: tuple[str, ...]
    hashed: csr_matrix
    dense: Floats
    truth: Truth
    folds: Indices
    source: Mask
    complete: Mask
    offsets: Floats | None = None
    new: tuple[str, ...] = ()


@dataclass(frozen=True)
class Options:
    """`cost` is the SVM's C. The first `held_out` folds are each predicted from the others."""

    cost: float
    positive_weight: float
    instance_weighting: bool
    held_out: int
    seed: int


def _design(problem: Problem) -> tuple[csr_matrix, Indices]:
    """Drop the columns that say nothing, and append the dense features and a bias."""
    seen = np.bincount(problem.hashed.indices, minlength=COLUMNS)
    columns = np.flatnonzero(seen >= (2 if problem.hashed.shape[0] > 20_000 else 1))
    dense = np.hstack([problem.dense, np.ones((len(problem.dense), 1))])
    if problem.offsets is not None:
        dense[~problem.complete] = 0  # these move every score at once, which a single decision must not
    return hstack([problem.hashed[:, columns], csr_matrix(dense, dtype=np.float32)], format="csr"), columns


def _weights(positive: Mask, source: Mask, options: Options) -> Floats:
    if options.instance_weighting and source.any():
        return instance_weights(positive, source)
    return np.where(positive, options.positive_weight, 1.0)


def _svm(design: csr_matrix, problem: Problem, label: int, rows: Mask, options: Options) -> Floats:
    """One label's weights from these rows, the bias last."""
    rows = rows & (problem.truth[:, label] >= NO)
    positive = problem.truth[rows, label] == YES
    if positive.all() or not positive.any():
        return np.append(np.zeros(design.shape[1] - 1), (1 if positive.any() else -1) * _CERTAIN / _USUAL_SLOPE)
    weights = options.cost * _weights(positive, problem.source[rows], options)
    return fit_svm(design if rows.all() else design[rows], positive, weights, options.seed)


def _correction(design: csr_matrix, problem: Problem, label: int, rows: Mask, options: Options) -> Floats:
    """Like `_svm`, on top of the offsets.

    Single decisions are a biased sample: a curator may only ever reject. So they weigh less, and the unreviewed
    instances beside them are held at the scores that they have, which teaches nothing but stops a general drift.
    """
    assert problem.offsets is not None
    new = problem.labels[label] in problem.new
    rows = rows & ((problem.truth[:, label] >= NO) | ((problem.truth[:, label] == UNREVIEWED) & (not new)))
    truth, source = problem.truth[rows, label], problem.source[rows]
    weights = np.ones(len(truth))
    weights[truth >= NO] = _weights(truth[truth >= NO] == YES, source[truth >= NO], options)
    offsets = np.nan_to_num(problem.offsets[rows, label], nan=_NEW_LABEL)
    # Weighting the positives up shifts each corpus's odds by a known amount, which is not to be learned.
    for corpus in (source, ~source):
        if (truth == YES).any() and (negative := corpus & (truth == NO)).any():
            offsets[corpus] += np.log(weights[truth == YES][0] / weights[negative][0])
    weights *= options.cost / np.sqrt(weights.max(initial=1)) * np.where(problem.complete[rows], 1, _SINGLE_DECISION)
    targets = np.where(truth >= NO, truth, sigmoid(offsets))
    return fit_correction(design if rows.all() else design[rows], targets, weights, offsets, _TOLERANCE)


def _trust(corrections: Floats, problem: Problem, judged: Mask) -> tuple[Floats, Floats]:
    """Scale the corrections as far as they hold out of fold. Known labels share one scale, and new ones another.

    Where they mend little of the corrected model's loss, it knows this kind of text, and what they found is mostly
    the habits of a few papers. Then they are scaled down further, so that other text does not pay for them.
    """
    assert problem.offsets is not None
    new = np.isin(problem.labels, problem.new)
    all_offsets, slopes = np.nan_to_num(problem.offsets, nan=_NEW_LABEL), np.ones(len(new))
    for labels, prior, least in ((~new, _TRUST, _LEAST_KEPT), (new, _TRUST_NEW, 1)):
        cells = judged[:, None] & labels & (problem.truth >= NO)
        slopes[labels] = prior
        if cells.any():
            moves, offsets, positive = corrections[cells], all_offsets[cells], problem.truth[cells] == YES
            fitted = fit_correction(moves[:, None], positive, np.ones(len(moves)), offsets + prior * moves)
            slope = max(prior + fitted[0], 0)
            mended = 1 - log_loss(offsets + slope * moves, positive).sum() / log_loss(offsets, positive).sum()
            slopes[labels] = slope * np.clip((max(mended, 0) / _ANOTHER_FIELD) ** 2, least, 1)
    return slopes, _NEW_LABEL * new


def _platt(margins: Floats, truth: Truth) -> tuple[Floats, Floats]:
    """Each label's slope and intercept from margins to log-odds: shared first, then moved as its evidence allows."""

    def fit(margins: Floats, positive: Mask, prior: Floats) -> Floats:
        design = np.column_stack([margins, np.ones(len(margins))])
        return prior + fit_correction(design, positive, np.ones(len(margins)), design @ prior)

    known = truth >= NO
    shared = fit(margins[known], truth[known] == YES, np.array([_USUAL_SLOPE, 0.0]))
    each = np.array([fit(m[k], t[k] == YES, shared) for m, t, k in zip(margins.T, truth.T, known.T, strict=True)])
    return np.maximum(each[:, 0], 1.0), each[:, 1]


def fit(problem: Problem, options: Options, progress: Progress = silent) -> tuple[Linear, Floats, Floats]:
    """The model, the training instances' log-odds out of fold, and the same from the model itself."""
    size, width = problem.truth.shape
    if not width:
        empty = Linear((), csr_matrix((COLUMNS, 0)), np.zeros((problem.dense.shape[1], 0)), np.zeros(0))
        return empty, np.zeros((size, 0)), np.zeros((size, 0))
    design, columns = _design(problem)
    # A correction is for the source's kind of text. Beside the weights that both corpora share, the source gets
    # a set of its own (Daumé, 2007), so that the target cannot outvote it where the two disagree.
    scales = np.array([_SHARED, 1] if problem.offsets is not None and problem.source.any() else [1], np.float32)
    own = diags(problem.source.astype(np.float32))
    wide = design if len(scales) == 1 else hstack([design * _SHARED, own @ design], format="csr")
    fitted = np.zeros((design.shape[1], width), np.float32)
    margins = np.zeros((size, width))
    held_out = [inside for fold in range(options.held_out) if (inside := problem.folds == fold).any()]
    jobs = list(product(range(width), [None, *held_out]))

    solver = _svm if problem.offsets is None else _correction

    def solve(job: tuple[int, Mask | None]) -> Floats:
        label, inside = job
        rows = np.ones(size, bool) if inside is None else ~inside
        return scales @ solver(wide, problem, label, rows, options).astype(np.float32).reshape(len(scales), -1)

    # LIBLINEAR shuffles with one global generator, so threads would make it unrepeatable.
    with ThreadPoolExecutor(1 if problem.offsets is None else _THREADS) as pool:
        for number, ((label, inside), weights) in enumerate(zip(jobs, pool.map(solve, jobs), strict=True)):
            progress("", number / len(jobs))
            if inside is None:
                fitted[:, label], margins[:, label] = weights, design @ weights
            else:
                margins[inside, label] = (design @ weights)[inside]

    judged = problem.folds < options.held_out
    if problem.offsets is None:
        judged &= ~problem.source
        slopes, intercepts = _platt(margins[judged], problem.truth[judged])
    else:
        judged &= problem.complete & (problem.source | ~problem.source.any())
        slopes, intercepts = _trust(margins, problem, judged)
    fitted *= slopes
    fitted[-1] += intercepts
    margins = margins * slopes + intercepts
    offsets = 0 if problem.offsets is None else np.nan_to_num(problem.offsets)
    logits = margins + offsets
    kept = csc_matrix(np.round(fitted[: len(columns)] / STEP) * np.float32(STEP))
    hashed = csc_matrix((kept.data, columns[kept.indices], kept.indptr), shape=(COLUMNS, width)).tocsr()
    return Linear(problem.labels, hashed, fitted[len(columns) : -1], fitted[-1]), logits, design @ fitted + offsets
