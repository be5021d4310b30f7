"""How a model scores one detector's candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eventmine.extraction.detectors.candidates import Candidates
from eventmine.extraction.stored import StoredModel
from eventmine.learning.hashing import Floats
from eventmine.learning.linear import sigmoid

ABSENT = -8.0  # the log-odds of a label that a model lacks


def aligned(scores: Floats, labels: Sequence[str], wanted: Sequence[str]) -> Floats:
    """The columns for the wanted labels; NaN where there is none."""
    padded = np.column_stack([scores, np.full(len(scores), np.nan)])
    return padded[:, [labels.index(label) if label in labels else -1 for label in wanted]]


@dataclass(frozen=True, repr=False)
class Scorer(StoredModel):
    """A detector's log-odds come from its linear weights, averaged with the `encoder`'s or added to the `base` model's.

    The scores of the `stack` and of the base are among the linear features.
    """

    stack: tuple["Scorer", ...] = ()
    base: "Scorer | None" = None

    def labels(self, stage: str) -> tuple[str, ...]:
        return self.detectors[stage].labels if stage in self.detectors else ()

    def probabilities(self, candidates: Candidates) -> Floats:
        logits = aligned(self.logits(candidates), self.labels(candidates.stage), candidates.labels)
        return sigmoid(self.memory.overrule(candidates, np.nan_to_num(logits, nan=ABSENT)))

    def logits(self, candidates: Candidates) -> Floats:
        """Log-odds for this model's own labels, whatever schema the candidates come from."""
        linear = self.detectors.get(candidates.stage)
        if linear is None:
            return np.zeros((len(candidates), 0))
        dense, offsets = self.evidence(candidates, linear.labels)
        logits = dense @ linear.dense + linear.bias + np.nan_to_num(offsets)
        for share in candidates.shares(linear).values():
            logits += share
        if self.encoder:
            opinion = aligned(candidates.ask(self.encoder.logits), candidates.labels, linear.labels)
            logits = np.where(np.isnan(opinion), logits, logits + candidates.encoder_share * (opinion - logits))
        return logits

    def evidence(self, candidates: Candidates, labels: Sequence[str]) -> tuple[Floats, Floats]:
        """The dense features, and the base model's log-odds for these labels."""
        columns = [candidates.confidences]
        offsets: Floats = np.full((len(candidates), len(labels)), np.nan)
        for source in (*self.stack, *([self.base] if self.base else [])):
            logits = source.logits(candidates)
            columns.append(sigmoid(logits / 2) * source._allows(candidates))
            if source.encoder:
                columns.append(source.encoder.summary(candidates))
            columns.append(source._pooled(candidates))
            if source is self.base:
                offsets = aligned(logits, source.labels(candidates.stage), labels)
        return np.column_stack(columns), offsets

    def _pooled(self, candidates: Candidates) -> Floats:
        """Features from the word vectors of this model's encoder, or else of the first that it builds on."""
        if encoder := self.encoder:
            return candidates.pooled(lambda: encoder.vectors(candidates.batch))
        below = (*self.stack, *([self.base] if self.base else []))
        return below[0]._pooled(candidates) if below else np.zeros((len(candidates), 0))

    def _allows(self, candidates: Candidates) -> Floats:
        """A score means nothing for a label that the candidate cannot have."""
        labels = self.labels(candidates.stage)
        return np.nan_to_num(aligned(candidates.allowed.astype(float), candidates.labels, labels), nan=1.0)

    def shares(self, candidates: Candidates) -> dict[str, Floats]:
        """What each group of features adds to the candidates' labels, in this model and its base together."""
        linear = self.detectors.get(candidates.stage)
        below = self.base.shares(candidates) if self.base else {}
        if linear is None:
            return below
        return {
            name: np.nan_to_num(aligned(share, linear.labels, candidates.labels)) + below.get(name, 0.0)
            for name, share in candidates.shares(linear).items()
        }
