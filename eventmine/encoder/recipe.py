"""The encoder's training options."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """`start` and `teacher` are Hugging Face names or folders.

    Without a teacher, `start` is fine-tuned. With one, the teacher is, and `start` then learns from it.
    """

    start: str = "intfloat/e5-small-v2"
    layers: int | None = None  # how many of `start`'s layers to keep
    teacher: str | None = None
    language_passes: int = 0
    passes: int = 10
    distilling_passes: int = 20
    batch_size: int = 32
    seed: int = 0
