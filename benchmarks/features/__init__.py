"""Times each feature at its usual size and at ten times that. Run it as `python -m benchmarks.features`."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Work = Callable[[], object]


class Feature(NamedTuple):
    """`prepare(size, folder)` makes an input of so many units in an empty folder, and returns the work to time."""

    name: str
    size: int
    unit: str
    prepare: Callable[[int, Path], Work]
