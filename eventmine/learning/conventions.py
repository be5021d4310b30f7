"""Finds what a curator overrules every time, such as one word as a trigger, and learns that in full."""

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.problem import NO, YES, Truth
from eventmine.learning.settings import CorrectionSettings
from eventmine.learning.solvers import USUAL_SLOPE, MixedMatrix, fit_bounded, hinges, no_worse


def convention_weights(
    features: csr_matrix, truth: Truth, counts: Floats, logits: Floats, folds: Indices, settings: CorrectionSettings
) -> Floats:
    """Weights to add to one label's log-odds. They are zero but on the features that mark a convention.

    `counts` says how much each instance counts. What the model says of an unreviewed one is taken to be right.
    """
    weights = np.zeros(features.shape[1], np.float32)
    says_yes = logits > 0
    overruled = truth == np.where(says_yes, NO, YES)
    if overruled.sum() < settings.convention_count:
        return weights

    always_refused = _nearly_always_overruled(features, counts * says_yes, overruled, folds, settings)
    always_added = _nearly_always_overruled(features, counts * ~says_yes, overruled, folds, settings)
    chosen = always_refused | always_added
    if not chosen.any():
        return weights

    # An SVM on those features alone turns the overruled instances round, and leaves the others no worse.
    wanted = hinges(says_yes ^ overruled, logits / USUAL_SLOPE)
    wanted = np.where(overruled, wanted, no_worse(wanted))
    costs = settings.convention_cost * counts
    weights[chosen] = USUAL_SLOPE * fit_bounded(MixedMatrix.of(features[:, chosen]), wanted, costs)
    return weights


def _nearly_always_overruled(
    features: csr_matrix, counts: Floats, overruled: Mask, folds: Indices, settings: CorrectionSettings
) -> Mask:
    """The features whose instances are overruled nearly always, often, and in several parts of the text."""

    def by_feature(amounts: Floats) -> Floats:
        rows = amounts > 0
        return amounts[rows] @ (features[rows] > 0)

    errors_by_fold = np.array([by_feature(counts * overruled * (folds == fold)) for fold in range(folds.max() + 1)])
    errors = errors_by_fold.sum(axis=0)

    nearly_always = errors >= settings.convention_share * by_feature(counts)
    often = errors >= settings.convention_count
    widely = np.count_nonzero(errors_by_fold, axis=0) >= settings.convention_folds
    return nearly_always & often & widely
