"""Finds what a curator overrules every time, such as one word as a trigger, and learns that in full."""

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.problem import NO, YES, Truth
from eventmine.learning.solvers import USUAL_SLOPE, MixedMatrix, fit_bounded, hinges, no_worse

_FEWEST, _FEWEST_FOLDS, _NEARLY_ALWAYS = 12, 3, 0.9
_COST = 30.0  # high, since a convention may rest on one of an instance's hundreds of features


def _overruled(features: csr_matrix, claims: Floats, wrong: Mask, folds: Indices) -> Mask:
    """The features with which a claim is nearly always wrong, often, and in several parts of the text."""

    def counts(weights: Floats) -> Floats:
        return weights[weights > 0] @ (features[weights > 0] > 0)

    errors = np.array([counts(claims * wrong * (folds == fold)) for fold in range(folds.max() + 1)])
    often = errors.sum(axis=0) >= np.maximum(_NEARLY_ALWAYS * counts(claims), _FEWEST)
    return often & (np.count_nonzero(errors, axis=0) >= _FEWEST_FOLDS)


def conventions(features: csr_matrix, truth: Truth, heard: Floats, logits: Floats, folds: Indices) -> Floats:
    """Weights to add to one label's log-odds, on those features alone. Each instance counts as far as it is `heard`.

    What the model says of an unreviewed instance stands.
    """
    says_yes, weights = logits > 0, np.zeros(features.shape[1], np.float32)
    wrong = truth == np.where(says_yes, NO, YES)
    if wrong.sum() < _FEWEST:
        return weights
    chosen = np.any([_overruled(features, heard * side, wrong, folds) for side in (says_yes, ~says_yes)], axis=0)
    if chosen.any():
        bounds = hinges(says_yes ^ wrong, logits / USUAL_SLOPE)
        bounds = np.where(wrong, bounds, no_worse(bounds))
        weights[chosen] = USUAL_SLOPE * fit_bounded(MixedMatrix.of(features[:, chosen]), bounds, _COST * heard)
    return weights
