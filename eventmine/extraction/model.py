"""The extraction pipeline: entities, syntax, coreference, then the four detectors of the paper's Figure 3."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from eventmine.document import Document, Layer, in_batches, without_dangling
from eventmine.errors import EventMineError
from eventmine.extraction import decoding, writing
from eventmine.extraction.batch import Batch
from eventmine.extraction.config import Config
from eventmine.extraction.decoding import NEAR_MISS, Calibration
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.candidates import Candidates, Structure
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.extraction.detectors.modifications import ModificationCandidates
from eventmine.extraction.detectors.triggers import Dictionary, TriggerCandidates, word_tokens
from eventmine.extraction.explanations import Explainer
from eventmine.extraction.memory import Memory
from eventmine.extraction.preparation import as_raw_text, prepare
from eventmine.formats import validate
from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.linear import Linear, sigmoid
from eventmine.schema import Schema

if TYPE_CHECKING:
    from eventmine.encoder.inference import Heads

# The encoder's share of the log-odds at each stage; the rest is the linear detector's.
_ENCODER_SHARE = {"entities": 0.4, "triggers": 0.65, "arguments": 0.5, "events": 0.65, "modifications": 0.65}
_WORTH_SCORING = -3.5  # the encoder's log-odds below which a word is no trigger candidate
_ABSENT = -8.0


def aligned(scores: Floats, labels: Sequence[str], wanted: Sequence[str]) -> Floats:
    """The columns for the wanted labels; NaN where there is none."""
    padded = np.column_stack([scores, np.full(len(scores), np.nan)])
    return padded[:, [labels.index(label) if label in labels else -1 for label in wanted]]


@dataclass(frozen=True, repr=False)
class Model:
    """Call it on a text or a Document, or stream many through `pipe`.

    Each detector's log-odds come from its linear weights, averaged with the `encoder`'s or added to the `base`
    model's. The scores of the `stack` and of the base are among the linear features.
    """

    schema: Schema
    config: Config
    dictionary: Dictionary
    detectors: Mapping[str, Linear]
    calibration: Calibration = field(default_factory=Calibration)
    encoder: "Heads | None" = None
    stack: tuple["Model", ...] = ()
    base: "Model | None" = None
    memory: Memory = field(default_factory=Memory)
    corpora: tuple[str, ...] = ()
    texts: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"<Model of {len(self.schema.events)} event types>"

    def __call__(self, document: Document | str, threshold: float | None = None) -> Document:
        return next(self.pipe([document], threshold))

    def pipe(
        self, documents: Iterable[Document | str], threshold: float | None = None, cache: Path | None = None
    ) -> Iterator[Document]:
        """Extract from each document, in order. Events below the threshold become near misses.

        `cache` is a folder in which to keep parses, for text that is extracted again and again.
        """
        if isinstance(documents, str):
            raise TypeError("pipe takes many documents; call the model itself on one text")
        if threshold is not None and not 0 <= threshold <= 1:
            raise EventMineError(f"The threshold is a confidence from 0 to 1, not {threshold}")
        for batch in in_batches(map(_unanswered, documents)):
            yield from self.extract(prepare(self.with_entities(batch), self.schema, self.config, cache), threshold)

    def save(self, folder: str | Path) -> None:
        """Write the model, with all that it builds on, to a folder."""
        from eventmine.extraction.storage import save

        save(self, Path(folder))

    def with_entities(self, documents: list[Document]) -> list[Document]:
        """Tag the documents that bring no entities."""
        raw = [document for document in documents if not document.entities_given]
        if not raw:
            return documents
        if EntityCandidates.stage not in self.detectors:
            raise EventMineError(f"{raw[0].name} has no entities, and this model was trained without a tagger")
        entities = EntityCandidates(as_raw_text(raw), self.schema)
        tagged = iter(entities.tagged(self.probabilities(entities)))
        return [document if document.entities_given else next(tagged) for document in documents]

    def extract(self, batch: Batch, threshold: float | None = None) -> Iterator[Document]:
        findings = self.find(batch)
        return writing.documents(findings, self.calibration.threshold if threshold is None else threshold)

    def find(self, batch: Batch) -> writing.Findings:
        triggers = TriggerCandidates(batch, self.schema, self.trigger_candidates(batch))
        pairs = ArgumentCandidates(batch, self.schema, triggers.nodes(self.probabilities(triggers)))
        structures = EventCandidates(pairs, self.probabilities(pairs))
        chances = self.probabilities(structures)
        hypotheses = decoding.hypotheses(structures, chances)
        self.calibration.apply(hypotheses)
        shown = dict.fromkeys(each.structure for each in hypotheses if each.confidence >= NEAR_MISS)
        modifications = ModificationCandidates(batch, self.schema, list(shown))
        marks: defaultdict[Structure, dict[str, float]] = defaultdict(dict)
        for row, label, chance in modifications.likely(self.probabilities(modifications)):
            marks[modifications.items[row]][label] = chance
        attachments = decoding.attachments(structures, chances)
        explain = Explainer(triggers, structures, self._shares(triggers), self._shares(pairs))
        return writing.Findings(
            batch, self.schema, self.dictionary, pairs.nodes, hypotheses, attachments, marks, explain
        )

    def trigger_candidates(self, batch: Batch) -> Indices:
        tokens = word_tokens(batch)
        return tokens[self._admits(batch, tokens)]

    def _admits(self, batch: Batch, tokens: Indices) -> Mask:
        if self.encoder:
            logits = self.encoder.logits(TriggerCandidates(batch, self.schema, tokens))
            return np.nan_to_num(logits, nan=_ABSENT).max(axis=1, initial=_ABSENT) > _WORTH_SCORING
        if not self.config.trigger_filtering:
            return np.ones(len(tokens), bool)
        admitted = self.dictionary.admits(batch, tokens) | self.memory.covers(batch, tokens)
        return admitted | self.base._admits(batch, tokens) if self.base else admitted

    def labels(self, stage: str) -> tuple[str, ...]:
        return self.detectors[stage].labels if stage in self.detectors else ()

    def probabilities(self, candidates: Candidates) -> Floats:
        logits = aligned(self.logits(candidates), self.labels(candidates.stage), candidates.labels)
        return sigmoid(self.memory.overrule(candidates, np.nan_to_num(logits, nan=_ABSENT)))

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
            logits = np.where(np.isnan(opinion), logits, logits + _ENCODER_SHARE[candidates.stage] * (opinion - logits))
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
            if source is self.base:
                offsets = aligned(logits, source.labels(candidates.stage), labels)
        return np.column_stack(columns), offsets

    def _allows(self, candidates: Candidates) -> Floats:
        """A score means nothing for a label that the candidate cannot have."""
        labels = self.labels(candidates.stage)
        return np.nan_to_num(aligned(candidates.allowed.astype(float), candidates.labels, labels), nan=1.0)

    def _shares(self, candidates: Candidates) -> dict[str, Floats]:
        """What each group of features adds to the candidates' labels, in this model and its base together."""
        linear = self.detectors[candidates.stage]
        below = self.base._shares(candidates) if self.base else {}
        return {
            name: np.nan_to_num(aligned(share, linear.labels, candidates.labels)) + below.get(name, 0.0)
            for name, share in candidates.shares(linear).items()
        }


def _unanswered(document: Document | str) -> Document:
    if isinstance(document, str):
        document = Document("text", document)
    else:
        kept = without_dangling([each for each in document.annotations if each.layer is not Layer.ANSWERS])
        document = replace(document, annotations=kept, near_misses=())
    validate(document)
    return document
