"""The encoder's training data, as arrays that a machine with only PyTorch can read."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eventmine.learning.hashing import Indices


@dataclass(frozen=True)
class Rows:
    """One head's questions, sorted by sentence. Tokens count from the sentence's start; truth is 1 or 0,
    -1 for a label that cannot hold, and -2 where only a teacher can say.
    """

    sentences: Indices
    tokens: Indices
    categories: Indices
    truth: NDArray[np.int8]


@dataclass(frozen=True)
class Examples:
    """`labelled` marks the sentences that have any truth. `tasks` lists each task's own labels for each head."""

    words: list[list[str]]
    marks: list[list[int]]
    labelled: list[bool]
    categories: list[str]
    labels: dict[str, list[str]]
    tasks: dict[str, dict[str, list[str]]]
    rows: dict[str, Rows]

    def save(self, path: Path) -> None:
        text = json.dumps({name: value for name, value in vars(self).items() if name != "rows"})
        arrays = {f"{stage} {name}": array for stage, rows in self.rows.items() for name, array in vars(rows).items()}
        np.savez_compressed(path, text=np.frombuffer(text.encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Examples":
        with np.load(path, allow_pickle=False) as arrays:
            data = json.loads(arrays["text"].tobytes())
            rows = {
                stage: Rows(*(arrays[f"{stage} {name}"] for name in Rows.__annotations__)) for stage in data["labels"]
            }
        return cls(**data, rows=rows)
