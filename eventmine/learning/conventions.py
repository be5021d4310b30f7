"""Finds what a curator overrules every time, such as one word as a trigger, and learns that in full."""

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.problem import NO, UNKNOWN, YES, Truth
from eventmine.learning.solvers import USUAL_SLOPE, fit_bounded, hinges

_FEWEST, _FEWEST_FOLDS, _NEARLY_ALWAYS = 12, 3, 0.9
_COST = 30.0  # high, since a convention may rest on one of an instance's hundreds of features


def _overruled(features: csr_matrix, claimed: Mask, wrong: Mask, folds: Indices) -> Mask:
    """The features with which a claim is nearly always wrong, often, and in several parts of the text."""

    def counts(rows: Mask) -> Indices:
        return np.bincount(features[rows].indices, minlength=features.shape[1])

    errors = np.array([counts(claimed & wrong & (folds == fold)) for fold in range(folds.max(initial=0) + 1)])
    often = errors.sum(axis=0) >= np.maximum(_NEARLY_ALWAYS * counts(claimed), _FEWEST)
    return often & (np.count_nonzero(errors, axis=0) >= _FEWEST_FOLDS)


def conventions(features: csr_matrix, truth: Truth, logits: Floats, folds: Indices) -> Floats:
    """Weights to add to one label's log-odds, on those features alone. An unreviewed claim counts as standing."""
    possible, says_yes = truth != UNKNOWN, logits > 0
    wrong = truth == np.where(says_yes, NO, YES)
    weights = np.zeros(features.shape[1], np.float32)
    if wrong.sum() < _FEWEST:
        return weights
    chosen = np.any([_overruled(features, possible & side, wrong, folds) for side in (says_yes, ~says_yes)], axis=0)
    if chosen.any():
        least, most = bounds = hinges(says_yes ^ wrong, logits / USUAL_SLOPE)
        bounds = np.where(wrong, bounds, [least.clip(max=0), most.clip(min=0)])
        weights[chosen] = USUAL_SLOPE * fit_bounded(features[:, chosen], bounds, _COST * possible)
    return weights
