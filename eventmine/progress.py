"""How long work reports on itself, to a progress bar or to a job's record."""

from collections.abc import Callable

# Called with what is being done and the fraction of the whole that is finished.
Progress = Callable[[str, float], None]


def silent(stage: str, fraction: float) -> None:
    """Report nothing."""


def part(progress: Progress, start: float, stop: float) -> Progress:
    """Progress for a step that takes up `start` to `stop` of the whole."""
    return lambda stage, fraction: progress(stage, start + (stop - start) * fraction)
