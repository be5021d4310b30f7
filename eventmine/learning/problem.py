"""One detector's training instances, and the matrix that the solvers see."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from eventmine.learning.hashing import COLUMNS, Floats, Indices
from eventmine.learning.linear import STEP, Linear
from eventmine.learning.solvers import MixedMatrix

Truth = NDArray[np.int8]
YES, NO, UNKNOWN, UNREVIEWED = 1, 0, -1, -2  # UNKNOWN is for a label that the instance or its corpus cannot have

_MANY_INSTANCES = 20_000


@dataclass(frozen=True)
class Problem:
    """A row for each instance; `truth` has a column for each label."""

    labels: tuple[str, ...]
    hashed: csr_matrix
    dense: Floats
    truth: Truth

    def columns(self) -> Indices:
        """The hashed features that say anything. Among many instances, one that occurs once does not."""
        seen = np.bincount(self.hashed.indices, minlength=COLUMNS)
        return np.flatnonzero(seen >= (2 if len(self.truth) > _MANY_INSTANCES else 1))

    def design(self, columns: Indices) -> MixedMatrix:
        """These hashed features, then the dense ones and a bias."""
        return MixedMatrix(
            self.hashed[:, columns], np.hstack([self.dense, np.ones((len(self.dense), 1))], dtype=np.float32)
        )

    def linear(self, columns: Indices, weights: Floats) -> Linear:
        """The model with these weights for the design's columns."""
        kept = csc_matrix(np.round(weights[: len(columns)] / STEP) * np.float32(STEP))
        hashed = csc_matrix((kept.data, columns[kept.indices], kept.indptr), shape=(COLUMNS, len(self.labels)))
        return Linear(self.labels, hashed.tocsr(), weights[len(columns) : -1], weights[-1])
