"""The two ways to fit one label: an SVM from nothing, or a correction to log-odds that a model already gives.

Their libraries take a second to import, which extraction should not pay.
"""

import warnings
from contextlib import AbstractContextManager

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from eventmine.learning.hashing import Floats, Mask
from eventmine.learning.linear import sigmoid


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


def log_loss(logits: Floats, targets: Floats | Mask) -> Floats:
    return np.logaddexp(0, logits) - targets * logits


def fit_correction(
    features: csr_matrix | Floats, targets: Floats | Mask, weights: Floats, offsets: Floats, tolerance: float = 1e-7
) -> Floats:
    """Logistic regression on top of fixed log-odds. Its penalty pulls toward them: with no evidence, nothing moves."""
    from scipy.optimize import minimize

    transposed = features.T

    def objective(w: Floats) -> tuple[float, Floats]:
        logits = offsets + features @ w.astype(features.dtype)
        loss = weights @ log_loss(logits, targets) + w @ w / 2
        return loss, w + transposed @ (weights * (sigmoid(logits) - targets)).astype(features.dtype)

    options = {"maxiter": 60, "maxcor": 5, "ftol": tolerance}
    return minimize(objective, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", options=options).x
