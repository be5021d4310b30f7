"""Feature hashing (Shi et al., 2009) on arrays of integers, many instances at a time.

Stored weights depend on every constant here.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

BITS = 20
COLUMNS = 1 << BITS

Codes = NDArray[np.uint64]
Indices = NDArray[np.int64]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads codes evenly
_HALF = np.uint64(32)
_TOP = np.uint64(64 - BITS)  # a product's top bits are its best mixed, so they are the column


@lru_cache(maxsize=200_000)
def code(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


def codes(texts: Iterable[str]) -> Codes:
    return np.fromiter(map(code, texts), np.uint64)


def mix(name: str, *parts: Codes) -> Codes:
    """The code of a named conjunction. The parts broadcast."""
    mixed = np.array([code(name)], np.uint64)
    for part in parts:
        mixed = (mixed ^ (mixed >> _HALF) ^ part) * _MULTIPLIER
    return mixed


def ragged(lengths: Indices) -> tuple[Indices, Indices]:
    """For rows of these lengths laid end to end, each item's row and its place in that row."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    row_starts = np.cumsum(lengths) - lengths
    return rows, np.arange(len(rows)) - row_starts[rows]


class Bag:
    """Collects the binary features that one feature function gives each of `size` instances."""

    def __init__(self, size: int) -> None:
        self.size = size
        # A key holds a row above a column, so that one sort orders the features and removes repeats.
        self._keys = [np.zeros(0, np.int64)]

    def add(self, name: str, *parts: Codes, rows: Indices | None = None, where: Mask | None = None) -> None:
        """Add a conjunction. The parts' first axis runs over `rows`, by default over all instances."""
        columns = (mix(name, *parts) >> _TOP).view(np.int64)
        rows = np.arange(self.size) if rows is None else rows
        keys = columns | (rows << BITS).reshape(-1, *[1] * (columns.ndim - 1))
        self._keys.append(keys.ravel() if where is None else keys[where])

    def matrix(self) -> csr_matrix:
        """One row of length 1 for each instance that has any feature."""
        keys = np.unique(np.concatenate(self._keys))
        rows, columns = keys >> BITS, keys & (COLUMNS - 1)

        counts = np.bincount(rows, minlength=self.size)
        values = np.repeat(1 / np.sqrt(np.maximum(counts, 1), dtype=np.float32), counts)
        pointers = np.concatenate([[0], np.cumsum(counts)])
        return csr_matrix((values, columns, pointers), shape=(self.size, COLUMNS))


def salted(matrix: csr_matrix, salts: Codes) -> csr_matrix:
    """The conjunction of each row's features with that row's code."""
    row_shifts = (mix("salt", salts) >> _TOP).astype(matrix.indices.dtype)
    columns = matrix.indices ^ np.repeat(row_shifts, np.diff(matrix.indptr))
    return csr_matrix((matrix.data, columns, matrix.indptr), shape=matrix.shape)


def _scaled(matrix: csr_matrix, factors: Floats) -> csr_matrix:
    values = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return csr_matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def summed(matrix: csr_matrix, rows: Indices, members: Indices, size: int) -> csr_matrix:
    """Add row `members[i]` of the matrix to row `rows[i]` of a new one, and bring its rows to length 1."""
    membership = csr_matrix((np.ones(len(rows), np.float32), (rows, members)), shape=(size, matrix.shape[0]))
    total = membership @ matrix

    row_of_value = np.repeat(np.arange(size), np.diff(total.indptr))
    squared_lengths = np.bincount(row_of_value, total.data**2, size)
    return _scaled(total, 1 / np.sqrt(np.maximum(squared_lengths, 1e-9)))


def normalised(groups: Mapping[str, csr_matrix]) -> dict[str, csr_matrix]:
    """Scale groups whose rows have length 1, so that each instance has length 1 over all of them."""
    present = sum((np.diff(group.indptr) > 0).astype(int) for group in groups.values())
    factors = 1 / np.sqrt(np.maximum(present, 1))
    return {name: _scaled(group, factors) for name, group in groups.items()}


def joined(groups: Iterable[csr_matrix]) -> csr_matrix:
    """All groups in one matrix. Adding them in pairs copies less than adding each to a growing sum."""
    parts = list(groups)
    while len(parts) > 1:
        parts = [*parts[2:], parts[0] + parts[1]]
    return parts[0]
