"""Equation 1 of Miwa et al. (2012): the weight of each instance in one binary problem."""

import numpy as np

from eventmine.learning.hashing import Floats, Mask


def instance_weights(positive: Mask, source: Mask) -> Floats:
    """Balance positives and negatives in the target corpus and in the source, with one weight for all positives.

    Corrections can break the equation's assumptions. A source without positives keeps its negatives at weight 1,
    so that a curator who only rejects is heard. If the target lacks either class, the source takes its place.
    """
    target = ~source
    if not (positive & target).any() or not (~positive & target).any():
        target, source = np.ones_like(source), np.zeros_like(source)
    of_positives = max((~positive & target).sum(), 1) / max((positive & target).sum(), 1)
    source_positives, source_negatives = (positive & source).sum(), (~positive & source).sum()
    of_source_negatives = of_positives * source_positives / max(source_negatives, 1) if source_positives else 1.0
    return np.where(positive, of_positives, np.where(source, of_source_negatives, 1.0))
