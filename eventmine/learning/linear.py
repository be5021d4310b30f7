"""A one-versus-rest linear model over hashed features and a few dense ones."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csc_matrix, csr_matrix

from eventmine.learning.hashing import COLUMNS, Floats

# Hashed weights are whole multiples of this, in log-odds. Rounding prunes the many that are nearly zero.
STEP = 1 / 16


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def logit(probabilities: Floats | float) -> Floats:
    clipped = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


@dataclass(frozen=True, eq=False)
class Linear:
    """Weights that give log-odds, with one column for each label."""

    labels: tuple[str, ...]
    hashed: csr_matrix
    dense: Floats
    bias: Floats

    def save(self, path: Path) -> None:
        """Small integers compress well, so the file holds the gaps between features, and weights in steps."""
        by_label = self.hashed.tocsc()
        np.savez_compressed(
            path,
            labels=np.array(self.labels, dtype=str),
            pointers=by_label.indptr,
            gaps=np.diff(by_label.indices, prepend=0).astype(np.int32),
            steps=np.round(by_label.data / STEP).astype(np.int16),
            dense=self.dense,
            bias=self.bias,
        )

    @classmethod
    def load(cls, path: Path) -> "Linear":
        with np.load(path, allow_pickle=False) as arrays:
            labels = tuple(arrays["labels"].tolist())
            weights = arrays["steps"].astype(np.float32) * STEP
            features = np.cumsum(arrays["gaps"])
            by_label = csc_matrix((weights, features, arrays["pointers"]), (COLUMNS, len(labels)))
            by_label.check_format()  # a damaged file must not index past the matrix
            return cls(labels, by_label.tocsr(), arrays["dense"], arrays["bias"])
