"""One detector's training instances, and the matrix that the solvers see."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from eventmine.learning.hashing import COLUMNS, Floats, Indices
from eventmine.learning.linear import STEP, Linear
from eventmine.learning.solvers import MixedMatrix

Truth = NDArray[np.int8]
# Whether an instance has a label. `truth >= NO` selects the known answers.
YES, NO = 1, 0
UNKNOWN = -1  # the instance, or its corpus, cannot have the label
UNREVIEWED = -2  # it could, but nobody has said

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
        constant = np.ones((len(self.dense), 1))
        return MixedMatrix(self.hashed[:, columns], np.hstack([self.dense, constant], dtype=np.float32))

    def linear(self, columns: Indices, weights: Floats) -> Linear:
        """The model with these weights for the design's columns."""
        sparse, dense, bias = weights[: len(columns)], weights[len(columns) : -1], weights[-1]
        rounded = csc_matrix(np.round(sparse / STEP) * np.float32(STEP))

        # Put each weight back at its feature's place among all the hashed ones.
        places = columns[rounded.indices]
        hashed = csc_matrix((rounded.data, places, rounded.indptr), shape=(COLUMNS, len(self.labels)))
        return Linear(self.labels, hashed.tocsr(), dense, bias)
