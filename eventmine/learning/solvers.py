"""The two ways to fit one label: an SVM from nothing, or a correction to log-odds that a model already gives."""

import warnings

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from eventmine.learning.hashing import Floats, Mask
from eventmine.learning.linear import sigmoid


def fit_svm(features: csr_matrix, positive: Mask, weights: Floats, seed: int) -> Floats:
    """LIBLINEAR's L2-loss SVM, at its own default tolerance."""
    svm = LinearSVC(dual=True, tol=0.1, max_iter=100, fit_intercept=False, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return svm.fit(features, positive, sample_weight=weights).coef_[0]


def fit_correction(features: csr_matrix | Floats, positive: Mask, weights: Floats, offsets: Floats) -> Floats:
    """Logistic regression on top of fixed log-odds. Its penalty pulls toward them: with no evidence, nothing moves."""
    signs = np.where(positive, 1.0, -1.0)
    transposed = features.T

    def objective(w: Floats) -> tuple[float, Floats]:
        margins = signs * (offsets + features @ w)
        loss = weights @ np.logaddexp(0, -margins) + w @ w / 2
        return loss, w - transposed @ (weights * signs * sigmoid(-margins))

    options = {"maxiter": 60, "maxcor": 5, "ftol": 1e-4}
    return minimize(objective, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", options=options).x
