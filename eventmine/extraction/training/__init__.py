"""Training: from a corpus, or from a curator's corrections on top of a model."""

from eventmine.extraction.training.from_corpus import train

__all__ = ["train"]
