"""Leads annotated text through the detectors for training: each one's candidates come from the scores of the last."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import vstack

from eventmine.document import Document, Layer, Span
from eventmine.extraction import decoding
from eventmine.extraction.config import Config
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.candidates import Candidates, Detection
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.extraction.detectors.modifications import ModificationCandidates
from eventmine.extraction.detectors.table import DETECTORS
from eventmine.extraction.detectors.triggers import TriggerCandidates
from eventmine.extraction.gold import EntityGold, EventGold, Gold
from eventmine.extraction.model import Model
from eventmine.extraction.preparation import as_raw_text, prepare
from eventmine.extraction.writing import Findings
from eventmine.learning.hashing import Floats, joined
from eventmine.learning.problem import UNKNOWN, Problem
from eventmine.progress import Progress, part
from eventmine.schema import Schema

# The part of a training run's time that each stage takes.
_SPANS = {
    TriggerCandidates.stage: (0.2, 0.4),
    ArgumentCandidates.stage: (0.4, 0.65),
    EventCandidates.stage: (0.65, 0.77),
    ModificationCandidates.stage: (0.77, 0.8),
    EntityCandidates.stage: (0.8, 1.0),
}


@dataclass(frozen=True)
class Stage:
    """One detector's candidates in each batch, with what is true of them."""

    sets: Sequence[Candidates]
    golds: Sequence[Gold]

    @property
    def name(self) -> str:
        return self.sets[0].stage

    def spread(self, values: Sequence[object]) -> np.ndarray:
        """From a value for each batch, one for each candidate."""
        return np.repeat(np.array(values), [len(each) for each in self.sets])

    def progress(self, overall: Progress) -> Progress:
        span = _SPANS.get(self.name, (0.8, 0.8))
        report = part(lambda _, fraction: overall(f"Learning {self.name}", fraction), *span)
        report("", 0)
        return report

    def problem(self, dense: Sequence[Floats], schemas: Sequence[Schema]) -> Problem:
        """A batch gives no evidence on labels outside its schema. This frees the candidates' own features."""
        labels, matrices, truths = self.sets[0].labels, [], []
        for candidates, gold, schema in zip(self.sets, self.golds, schemas, strict=True):
            annotated = np.isin(labels, candidates.labels_of(schema))
            truths.append(np.where(annotated, gold.truth(candidates), UNKNOWN).astype(np.int8))
            matrices.append(joined(candidates.features.values()))
            if not isinstance(candidates, ArgumentCandidates):  # whose features the event detector reuses
                del candidates.features
        return Problem(labels, vstack(matrices, format="csr"), np.vstack(dense), np.vstack(truths))


def _as_read(document: Document) -> Document:
    """With the unreviewed entities too, which shape the parse but teach nothing."""
    context = document.coverage.context if document.coverage else ()
    entities = (each for each in context if isinstance(each, Span) and each.layer is Layer.ENTITIES)
    return document.with_annotations([*document.annotations, *entities])


def parsed(
    groups: Sequence[Sequence[Document]], schema: Schema, config: Config, cache: Path | None, progress: Progress
) -> list[EventGold]:
    golds = []
    for number, documents in enumerate(groups):
        progress("Parsing", _SPANS[TriggerCandidates.stage][0] * number / len(groups))
        golds.append(EventGold(prepare(list(map(_as_read, documents)), schema, config, cache), schema))
    return golds


def entity_stage(groups: Sequence[Sequence[Document]], schema: Schema) -> Stage:
    texts = [as_raw_text(documents) for documents in groups]
    return Stage([EntityCandidates(text, schema) for text in texts], [EntityGold(text) for text in texts])


def _detection(model: Model, gold: EventGold) -> Detection:
    # Modifications are learned on the true events: the paper lost 5.8 points by cross-validating them.
    tokens = model.trigger_candidates(gold.batch)
    return Detection(gold.batch, model.schema, tokens, lambda: gold.structures, gold.required)


def cascade(model: Model, golds: Sequence[EventGold], score: Callable[[Stage], Floats]) -> Iterator[Findings]:
    """Call `score` for each stage's probabilities, and return each batch's events by them, decoded on demand."""
    detections = [_detection(model, gold) for gold in golds]
    for detector in DETECTORS:
        sets = [detector.propose(detection) for detection in detections]
        ends = np.cumsum([len(candidates) for candidates in sets])
        # A corpus of events has nothing for the relation detector to learn, and one of relations none for the others.
        scores = score(Stage(sets, golds)) if sets[0].labels else np.zeros((ends[-1], 0))
        probabilities = np.split(scores, ends[:-1])
        for detection, candidates, own in zip(detections, sets, probabilities, strict=True):
            detection.add(candidates, own)
    scored = [detection[EventCandidates] for detection in detections]
    return (
        Findings(events.batch, model.schema, model.dictionary, events.pairs.nodes, decoding.hypotheses(events, own))
        for events, own in scored
    )
