"""Shares a base model's scores out among a curator's labels, as the two were seen to coincide.

A field may call an Activation a Positive_regulation, give a Binding a name of its own, or have no use for a type.
A few examples show that for a whole type, where an SVM would have to learn it word by word. For each of the curator's
labels y, the shares s ≥ 0 of the base's probabilities p minimise

    Σ (s·p(i) - y(i))² + prior × ‖s - the label of the same name‖²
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

    same_name = np.sqrt(prior) * np.eye(len(known))
    given = np.vstack([probabilities[rows], same_name])
    wanted = np.vstack([truth[rows] == YES, same_name * known])
    return np.column_stack([nnls(given, column)[0] for column in wanted.T]).clip(max=1).astype(np.float32)
