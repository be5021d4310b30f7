"""The optimisers: LIBLINEAR's SVM, an SVM that can build on earlier scores, and a small logistic regression.

Their libraries take a second to import, which extraction should not pay.
"""

import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_matrix, csr_matrix
from threadpoolctl import threadpool_limits

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.linear import sigmoid

THREADS = 2  # labels that are fitted at once
USUAL_SLOPE = 3.0  # from an SVM's margin to log-odds, before any evidence

# How hard `fit_bounded` works. These decide how nearly it finds the minimum, not where that is.
_NEWTON_STEPS, _CONJUGATE_STEPS, _LINE_STEPS = 15, 20, 4
_SETTLED, _SHRUNK = 0.1, 0.005  # a gradient is short enough at this length, or at this share of the first
_FAR_WITHIN = 0.3  # an instance this far within its bounds is left out of the folds' fits


def one_blas_thread() -> AbstractContextManager[object]:
    """On these small products, BLAS threads spin for twenty times the work's own time when the cores are busy."""
    import scipy.optimize  # noqa: F401  (loads SciPy's own BLAS, so that it is limited too)

    return threadpool_limits(1)


def fit_svm(features: csr_matrix, positive: Mask, weights: Floats, seed: int) -> Floats:
    """LIBLINEAR's L2-loss SVM, at its own default tolerance."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    svm = LinearSVC(dual=True, tol=0.1, max_iter=100, fit_intercept=False, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return svm.fit(features, positive, sample_weight=weights).coef_[0]


def hinges(positive: Mask, margins: Floats | float = 0.0) -> Floats:
    """For `fit_bounded`, the least and the most that an SVM wants to add to the margins that instances have."""
    least = np.where(positive, 1 - margins, -np.inf)
    most = np.where(positive, np.inf, -1 - margins)
    return np.array([least, most], np.float32)


def no_worse(bounds: Floats) -> Floats:
    """These bounds, widened to admit the scores as they are: they resist a change for the worse and ask for none."""
    least, most = bounds
    return np.array([least.clip(max=0), most.clip(min=0)])


@dataclass(frozen=True)
class MixedMatrix:
    """A matrix with its dense columns last and apart, where they multiply ten times as fast."""

    sparse: csr_matrix
    dense: Floats

    @classmethod
    def of(cls, sparse: csr_matrix) -> "MixedMatrix":
        return cls(sparse, np.zeros((sparse.shape[0], 0), np.float32))

    @property
    def width(self) -> int:
        return self.sparse.shape[1] + self.dense.shape[1]

    def __getitem__(self, rows: Indices) -> "MixedMatrix":
        return MixedMatrix(self.sparse[rows], self.dense[rows])

    def __matmul__(self, weights: Floats) -> Floats:
        split = self.sparse.shape[1]
        return self.sparse @ weights[:split] + self.dense @ weights[split:]

    def without_empty_columns(self) -> tuple["MixedMatrix", Mask]:
        """The matrix without the sparse columns that no row has, and which of its columns are left."""
        used = np.bincount(self.sparse.indices, minlength=self.sparse.shape[1]) > 0
        renumbered = (np.cumsum(used) - 1).astype(self.sparse.indices.dtype)[self.sparse.indices]
        sparse = csr_matrix((self.sparse.data, renumbered, self.sparse.indptr), (len(self.dense), int(used.sum())))
        return MixedMatrix(sparse, self.dense), np.r_[used, np.ones(self.dense.shape[1], bool)]

    @cached_property
    def _transposed(self) -> csc_matrix:
        return self.sparse.T

    def summed(self, factors: Floats) -> Floats:
        """The sum of the rows, each times its factor."""
        return np.concatenate([self._transposed @ factors, factors @ self.dense])


def fit_bounded(features: MixedMatrix, bounds: Floats, weights: Floats, start: Floats | None = None) -> Floats:
    """Minimise ½‖w‖² + Σ weight × (the distance of an instance's score w·x from its bounds)².

    With `hinges`, this is the L2-loss SVM on top of earlier scores, which LIBLINEAR cannot fit. It is Newton's
    method, in which a step reads only the few instances that are out of bounds. A `start` saves steps.
    """
    costs = 2 * weights.astype(np.float32)
    found = np.zeros(features.width, np.float32) if start is None else start.copy()
    scores = features @ found if start is not None else np.zeros(len(weights), np.float32)
    pinned = bounds[0] == bounds[1]  # any move takes these out of bounds

    for number in range(_NEWTON_STEPS):
        excess = scores - scores.clip(*bounds)
        active = np.flatnonzero((costs > 0) & ((excess != 0) | pinned))
        rows = features[active]
        gradient = found + rows.summed((costs * excess)[active])

        steepness = float(np.linalg.norm(gradient))
        if number == 0:
            tolerance = max(_SETTLED, _SHRUNK * steepness)
        if steepness < tolerance:
            break

        step = _newton_step(rows, costs[active], gradient)
        moves = features @ step
        # A first step from zero is taken whole: cut short, it leaves all a new label's negatives just out of bounds.
        length = 1.0 if number == 0 and start is None else _step_length(found, step, scores, moves, bounds, costs)
        found += length * step
        scores += length * moves
    return found


def fit_bounded_with_folds(
    features: MixedMatrix, bounds: Floats, weights: Floats, folds: Sequence[Mask]
) -> list[Floats]:
    """`fit_bounded` on all the instances, and then without each of these folds.

    An instance that is far within its bounds under the first fit would be so under the others. So those read only
    the rest, and start from the first fit. The objective has one minimum, so they forget their fold on the way.
    """
    # A fit stops at a share of its first gradient, which is huge from zero. So a second one finishes it.
    rough = fit_bounded(features, bounds, weights)
    whole = fit_bounded(features, bounds, weights, rough)
    scores = features @ whole
    slack = np.minimum(scores - bounds[0], bounds[1] - scores)
    rows = np.flatnonzero((weights > 0) & (slack < _FAR_WITHIN))
    near, columns = features[rows].without_empty_columns()

    fitted = [whole]
    for fold in folds:
        without_fold = np.zeros_like(whole)
        without_fold[columns] = fit_bounded(near, bounds[:, rows], (weights * ~fold)[rows], whole[columns])
        fitted.append(without_fold)
    return fitted


def _newton_step(rows: MixedMatrix, costs: Floats, gradient: Floats) -> Floats:
    """Solve H × step = -gradient roughly, by conjugate gradients. H = I + Σ cost × x xᵀ is never formed."""
    from scipy.sparse.linalg import LinearOperator, cg

    def times_hessian(vector: Floats) -> Floats:
        return vector + rows.summed(costs * (rows @ vector))

    hessian = LinearOperator((len(gradient),) * 2, times_hessian, dtype=np.float32)
    return cg(hessian, -gradient, rtol=0.1, maxiter=_CONJUGATE_STEPS)[0]


def _step_length(found: Floats, step: Floats, scores: Floats, moves: Floats, bounds: Floats, costs: Floats) -> float:
    """Newton's method again, on the objective along one step. `moves` is what the whole step adds to the scores."""
    along, squared = float(found @ step), float(step @ step)
    length = 1.0
    for _ in range(_LINE_STEPS):
        tried = scores + length * moves
        excess = tried - tried.clip(*bounds)
        slope = along + length * squared + (costs * excess) @ moves
        curvature = squared + (costs * (excess != 0)) @ moves**2
        length -= float(slope / curvature)
    return length


def fit_logistic(
    features: Floats,
    positive: Mask,
    prior: Floats,
    weight: Floats | float = 1.0,
    offsets: Floats | float = 0.0,
    slopes: int = 0,
) -> Floats:
    """Logistic regression on top of fixed log-odds, moving from the prior as far as instances of this weight allow.

    It minimises ½‖w - prior‖² + Σ weight × log-loss. The first `slopes` coefficients cannot be negative.
    """
    from scipy.optimize import minimize

    start = offsets + features @ prior

    def objective(move: Floats) -> tuple[float, Floats]:
        logits = start + features @ move
        loss = (weight * (np.logaddexp(0, logits) - positive * logits)).sum() + move @ move / 2
        return loss, move + features.T @ (weight * (sigmoid(logits) - positive))

    bounds = [(-value if number < slopes else None, None) for number, value in enumerate(prior)]
    options = {"maxiter": 60, "maxcor": 5, "ftol": 1e-7}
    found = minimize(objective, np.zeros(len(prior)), jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return prior + found.x
