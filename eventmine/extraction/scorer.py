"""How a model scores one detector's candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eventmine.extraction import decoding
from eventmine.extraction.batch import Batch
from eventmine.extraction.connections import connections
from eventmine.extraction.decoding import EventHypothesis
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.candidates import Candidates, Detection
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.extraction.detectors.relations import RelationCandidates
from eventmine.extraction.detectors.triggers import TriggerCandidates, word_tokens
from eventmine.extraction.retyping import with_known_types
from eventmine.extraction.stored import StoredModel
from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.linear import sigmoid

_WORTH_SCORING = -3.5  # the encoder's log-odds below which a word is no trigger candidate
_HINTS_IN_CORPUS = 0.5  # a whole corpus needs the hints on relations less than a few corrections do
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

    def trigger_candidates(self, batch: Batch) -> Indices:
        tokens = word_tokens(batch)
        return tokens[self._admits(batch, tokens)]

    def _admits(self, batch: Batch, tokens: Indices) -> Mask:
        if self.encoder:
            logits = self.encoder.logits(TriggerCandidates(batch, self.schema, tokens))
            return np.nan_to_num(logits, nan=ABSENT).max(axis=1, initial=ABSENT) > _WORTH_SCORING
        if not self.config.trigger_filtering:
            return np.ones(len(tokens), bool)
        admitted = self.dictionary.admits(batch, tokens) | self.memory.covers(batch, tokens)
        admitted |= self.thesaurus.features(batch, tokens).any(axis=1)
        return admitted | self.base._admits(batch, tokens) if self.base else admitted

    def decoded(self, detection: Detection) -> list[EventHypothesis]:
        """The events that the detectors' scores make plausible, with their confidences."""
        hypotheses = decoding.hypotheses(*detection[EventCandidates])
        self.calibration.apply(hypotheses)
        return hypotheses

    def events_in(self, batch: Batch) -> list[EventHypothesis]:
        """The plausible events in another model's batch, whatever its entities' types are called."""
        batch = with_known_types(batch, self.schema.entities)
        detection = Detection(batch, self.schema, self.trigger_candidates(batch), tuple)
        for detector in (TriggerCandidates, ArgumentCandidates, EventCandidates):
            candidates = detector.propose(detection)
            detection.add(candidates, self.probabilities(candidates))
        return self.decoded(detection)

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
        # A model that was saved before the last columns existed has no weights for them.
        logits = dense[:, : len(linear.dense)] @ linear.dense + linear.bias + linear.start(offsets)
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
        for source in self._sources:
            logits = source.logits(candidates)
            scores, allowed = sigmoid(logits / 2), source._allows(candidates)
            columns.append(scores * allowed)
            if source.encoder:
                columns.append(source.encoder.summary(candidates))
            columns.append(source._pooled(candidates))
            if source is self.base:
                offsets = aligned(logits, source.labels(candidates.stage), labels)
                if isinstance(candidates, ArgumentCandidates):
                    # A field's Patient may be the base's Theme, though its schema allows no Theme there.
                    own_roles = ~np.isin(candidates.labels, source.labels(candidates.stage))
                    columns.append(scores * candidates.allowed[:, own_roles].any(axis=1, keepdims=True))

        if isinstance(candidates, TriggerCandidates):
            columns.append(self.thesaurus.features(candidates.batch, candidates.tokens))
        if isinstance(candidates, RelationCandidates) and self._sources:
            events = self._sources[-1].events_in(candidates.batch) if len(candidates) else ()
            scale = 1.0 if self.base else _HINTS_IN_CORPUS
            columns += [scale * connections(candidates.items, events), scale * candidates.named(labels)]
        return np.column_stack(columns), offsets

    @property
    def _sources(self) -> tuple["Scorer", ...]:
        return (*self.stack, self.base) if self.base else self.stack

    def _pooled(self, candidates: Candidates) -> Floats:
        """Features from the word vectors of this model's encoder, or else of the first that it builds on."""
        if encoder := self.encoder:
            return candidates.pooled(lambda: encoder.vectors(candidates.batch))
        return self._sources[0]._pooled(candidates) if self._sources else np.zeros((len(candidates), 0))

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
