"""Shares a base model's scores out among a curator's labels, as the two were seen to coincide.

A field may call an Activation a Positive_regulation, give a Binding a name of its own, or have no use for a type.
A few examples show that for a whole type, where an SVM would have to learn it word by word. For each of the curator's
labels y, the shares s ≥ 0 of the base's probabilities p minimise

    Σ (s·p(i) - y(i))² + prior × ‖s - kept × the label of the same name‖²

where `kept` is how far the base's labels hold under their own names, on average. A field that has no use for the
base's common types will have none for its rare ones either.
"""

import numpy as np

from eventmine.learning.hashing import Floats, Mask
from eventmine.learning.linear import sigmoid
from eventmine.learning.problem import YES, Truth

_NOTICED = 0.02  # an instance that the base gives no label this probability says nothing of the shares


def shares(base_logits: Floats, truth: Truth, complete: Mask, prior: float) -> Floats:
    """A row for each of the base's labels and a column for each of the curator's, from wholly reviewed sentences."""
    from scipy.optimize import nnls

    known = ~np.isnan(base_logits).any(axis=0)
    probabilities = np.nan_to_num(sigmoid(base_logits))
    rows = complete & (probabilities.max(axis=1, initial=0) > _NOTICED)
    probabilities, right = probabilities[rows], truth[rows] == YES

    same_name = np.sqrt(prior) * np.eye(len(known))
    given = np.vstack([probabilities, same_name])
    wanted = np.vstack([right, same_name * known * _kept(probabilities, right, prior)])
    return np.column_stack([nnls(given, column)[0] for column in wanted.T]).clip(max=1).astype(np.float32)


def _kept(probabilities: Floats, right: Mask, prior: float) -> float:
    """Each label counts as far as it was seen, and one more is presumed to hold."""
    seen = (probabilities**2).sum(axis=0)
    held = np.minimum((probabilities * right).sum(axis=0), seen)
    return float((1 + (held / (seen + prior)).sum()) / (1 + (seen / (seen + prior)).sum()))
