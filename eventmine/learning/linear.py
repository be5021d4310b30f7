"""A one-versus-rest linear model over hashed features and a few dense ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_matrix, csr_matrix

from eventmine.learning.hashing import COLUMNS, Floats

# Hashed weights are whole multiples of this, in log-odds. Rounding prunes the many that are nearly zero.
STEP = 1 / 16
_LEAST, _MOST = 0.02, 0.999  # of a relabelled probability


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def logit(probabilities: Floats | float) -> Floats:
    clipped = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def relabelled(base_logits: Floats, shares: Floats) -> Floats:
    """A base model's log-odds, which are NaN for a label that it lacks, after its probabilities are shared out."""
    return logit(np.minimum(np.nan_to_num(sigmoid(base_logits)) @ shares + _LEAST, _MOST))


@dataclass(frozen=True, eq=False)
class Linear:
    """Weights that give log-odds, with one column for each label.

    Those that correct a base model may also have `label_shares`, by which its scores are `relabelled` first,
    and `base_slopes`, by which each label's are then multiplied.
    """

    labels: tuple[str, ...]
    hashed: csr_matrix
    dense: Floats
    bias: Floats
    label_shares: Floats | None = None
    base_slopes: Floats | None = None

    def start(self, base_logits: Floats) -> Floats:
        """The log-odds that the weights add to."""
        logits = np.nan_to_num(base_logits) if self.label_shares is None else relabelled(base_logits, self.label_shares)
        return logits if self.base_slopes is None else self.base_slopes * logits

    def save(self, path: Path) -> None:
        """Small integers compress well, so the file holds the gaps between features, and weights in steps."""
        by_label = self.hashed.tocsc()
        optional: dict[str, Any] = {"label_shares": self.label_shares, "base_slopes": self.base_slopes}
        np.savez_compressed(
            path,
            labels=np.array(self.labels, dtype=str),
            pointers=by_label.indptr,
            gaps=np.diff(by_label.indices, prepend=0).astype(np.int32),
            steps=np.round(by_label.data / STEP).astype(np.int16),
            dense=self.dense,
            bias=self.bias,
            **{name: array for name, array in optional.items() if array is not None},
        )

    @classmethod
    def load(cls, path: Path) -> "Linear":
        with np.load(path, allow_pickle=False) as arrays:
            labels = tuple(arrays["labels"].tolist())
            weights = arrays["steps"].astype(np.float32) * STEP
            features = np.cumsum(arrays["gaps"])
            by_label = csc_matrix((weights, features, arrays["pointers"]), (COLUMNS, len(labels)))
            by_label.check_format()  # a damaged file must not index past the matrix
            optional = arrays.get("label_shares"), arrays.get("base_slopes")
            return cls(labels, by_label.tocsr(), arrays["dense"], arrays["bias"], *optional)
