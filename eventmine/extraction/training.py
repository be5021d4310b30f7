"""Trains the detectors one after another, each on the previous one's out-of-fold output."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import vstack

from eventmine.document import Document, Layer, Span, in_batches
from eventmine.errors import EventMineError
from eventmine.extraction import decoding
from eventmine.extraction.arguments import Pairs
from eventmine.extraction.batch import Batch, Text
from eventmine.extraction.calibration import calibrate
from eventmine.extraction.candidates import Candidates, Structure
from eventmine.extraction.config import Config
from eventmine.extraction.entities import Entities
from eventmine.extraction.events import Structures
from eventmine.extraction.gold import EntityGold, EventGold, Gold
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.memory import Memory
from eventmine.extraction.model import Model
from eventmine.extraction.modifications import Modifications
from eventmine.extraction.preparation import as_raw_text, prepare
from eventmine.extraction.triggers import Dictionary, Triggers
from eventmine.extraction.writing import Findings
from eventmine.learning import one_versus_rest
from eventmine.learning.hashing import Floats, joined
from eventmine.learning.linear import Linear, sigmoid
from eventmine.learning.one_versus_rest import UNKNOWN, Options, Problem
from eventmine.learning.solvers import one_blas_thread
from eventmine.progress import Progress, part, silent
from eventmine.schema import Schema

_STAGES = (Triggers.stage, Pairs.stage, Structures.stage, Modifications.stage)


@dataclass(frozen=True)
class Corpus:
    """Training documents. A corpus gives no evidence on labels outside its `schema`.

    A `source` is weighted against the others by Equation 1. Confidences are calibrated on the `judged` ones.
    """

    documents: Sequence[Document]
    schema: Schema
    source: bool = False
    judged: bool = True


@dataclass(frozen=True)
class Lesson:
    """Some documents of one corpus and one fold."""

    corpus: Corpus
    fold: int
    documents: list[Document]


def _lessons(corpora: Sequence[Corpus], config: Config, shuffle: bool) -> list[Lesson]:
    """Unshuffled, a fold is a run of neighbouring names, so the sections of one paper do not vouch for each other."""
    lessons = []
    for corpus in corpora:
        documents = sorted(corpus.documents, key=lambda document: (document.name, document.text))
        if shuffle:
            random.Random(config.seed).shuffle(documents)
        for fold in range(config.folds):
            start, stop = (len(documents) * edge // config.folds for edge in (fold, fold + 1))
            members = documents[fold :: config.folds] if shuffle else documents[start:stop]
            lessons += [Lesson(corpus, fold, batch) for batch in in_batches(members)]
    return lessons


def _as_read(document: Document) -> Document:
    """With the unreviewed entities too, which shape the parse but teach nothing."""
    context = document.coverage.context if document.coverage else ()
    entities = (each for each in context if isinstance(each, Span) and each.layer is Layer.ENTITIES)
    return document.with_annotations([*document.annotations, *entities])


class Trainer:
    """Fills in the detectors of `blank`, a model that has only its schema, options, stack and base."""

    def __init__(self, blank: Model, corpora: Sequence[Corpus], cache: Path | None, progress: Progress) -> None:
        self._model, self._config, self._cache, self._progress = blank, blank.config, cache, progress
        self._lessons = _lessons(corpora, blank.config, shuffle=not blank.base)
        # An SVM needs one held-out fold in any case, to turn its margins into probabilities.
        self._folds = blank.config.folds if blank.config.cross_validation else int(not blank.base)
        self._detectors: dict[str, Linear] = {}

    def _fit(
        self, name: str, sets: Sequence[Candidates], golds: Sequence[Gold], folds: int, span: tuple[float, float]
    ) -> list[Floats]:
        """Fit one detector, and return its probabilities for each set of candidates."""
        config, base, labels = self._config, self._model.base, sets[0].labels
        report = part(lambda _, fraction: self._progress(f"Learning {name}", fraction), *span)
        report("", 0)
        matrices, truths, evidence = [], [], []
        for candidates, gold, lesson in zip(sets, golds, self._lessons, strict=True):
            annotated = np.isin(labels, candidates.labels_of(lesson.corpus.schema))
            truths.append(np.where(annotated, gold.truth(candidates), UNKNOWN).astype(np.int8))
            matrices.append(joined(candidates.features.values()))
            evidence.append(self._model.evidence(candidates, labels))
            if not isinstance(candidates, Pairs):  # whose features the event detector reuses
                del candidates.features
        sizes = [len(candidates) for candidates in sets]
        problem = Problem(
            labels,
            vstack(matrices, format="csr"),
            np.vstack([dense for dense, _ in evidence]),
            np.vstack(truths),
            np.repeat([lesson.fold for lesson in self._lessons], sizes),
            np.repeat([lesson.corpus.source for lesson in self._lessons], sizes),
            np.concatenate([gold.complete[each.tokens] for each, gold in zip(sets, golds, strict=True)]),
            np.vstack([offsets for _, offsets in evidence]) if base else None,
            tuple(label for label in labels if base and label not in base.labels(sets[0].stage)),
        )
        del matrices, evidence
        options = Options(config.cost, config.positive_weight, config.instance_weighting, folds, config.seed)
        self._detectors[sets[0].stage], held_out, fitted = one_versus_rest.fit(problem, options, report)
        return np.split(sigmoid(held_out if config.cross_validation else fitted), np.cumsum(sizes)[:-1])

    def _tagger(self) -> list[tuple[Text, Gold, list[str]]]:
        if self._model.base:  # which stands in for its corpus here: reading that again would double the time
            self._lessons = [lesson for lesson in self._lessons if lesson.corpus.judged]
        texts = [as_raw_text(lesson.documents) for lesson in self._lessons]
        golds = [EntityGold(text) for text in texts]
        sets = [Entities(text, self._model.schema) for text in texts]
        self._fit("entities", sets, golds, min(self._folds, 1), (0.8, 1.0))
        return [(text, gold, [Entities.stage]) for text, gold in zip(texts, golds, strict=True)]

    def _batches(self) -> list[Batch]:
        batches = []
        for number, lesson in enumerate(self._lessons):
            self._progress("Parsing", 0.2 * number / len(self._lessons))
            batches.append(
                prepare(list(map(_as_read, lesson.documents)), self._model.schema, self._config, self._cache)
            )
        return batches

    def _events(self) -> list[tuple[Text, Gold, list[str]]]:
        config, schema = self._config, self._model.schema
        folds = self._folds
        batches = self._batches()
        golds = [EventGold(batch, schema) for batch in batches]
        examples = [(batch, gold.triggers) for batch, gold in zip(batches, golds, strict=True)]
        own = (
            each
            for each, lesson in zip(examples, self._lessons, strict=True)
            if lesson.corpus.judged or not self._model.base
        )
        dictionary = Dictionary.learn(own, config.dictionary_expansion)
        if base := self._model.base:
            dictionary = replace(dictionary, phrases={**base.dictionary.phrases, **dictionary.phrases})
        model = self._model = replace(self._model, dictionary=dictionary)

        triggers = [Triggers(batch, schema, model.trigger_candidates(batch)) for batch in batches]
        chances = self._fit("triggers", triggers, golds, folds, (0.2, 0.4))
        pairs = [
            Pairs(each.batch, schema, each.nodes(found, gold.required(each)))
            for each, found, gold in zip(triggers, chances, golds, strict=True)
        ]
        chances = self._fit("arguments", pairs, golds, folds, (0.4, 0.65))
        structures = [
            Structures(each, found, gold.required(each))
            for each, found, gold in zip(pairs, chances, golds, strict=True)
        ]
        chances = self._fit("events", structures, golds, folds, (0.65, 0.77))
        # Modifications are learned on the true events: the paper lost 5.8 points by cross-validating them.
        modifications = [
            Modifications(
                batch, schema, [each for each in gold.facts[Structures.stage].true if isinstance(each, Structure)]
            )
            for batch, gold in zip(batches, golds, strict=True)
        ]
        self._fit("modifications", modifications, golds, folds, (0.77, 0.8))

        if config.cross_validation and self._needs_calibration(golds):
            held_out = (
                Findings(each.batch, schema, dictionary, each.pairs.nodes, decoding.readings(each, found))
                for each, found, lesson in zip(structures, chances, self._lessons, strict=True)
                if lesson.corpus.judged
            )
            self._model = replace(model, calibration=calibrate(held_out, model.calibration, cautious=bool(model.base)))
        return [(batch, gold, list(_STAGES)) for batch, gold in zip(batches, golds, strict=True)]

    def _needs_calibration(self, golds: Sequence[EventGold]) -> bool:
        """Whether a base model's calibration no longer applies, because a fifth of the events are of new types."""
        if not (base := self._model.base):
            return True
        judged = (gold for gold, lesson in zip(golds, self._lessons, strict=True) if lesson.corpus.judged)
        new = [node.type not in base.labels(Triggers.stage) for gold in judged for node in gold.triggers]
        return 5 * sum(new) > len(new)

    def train(self) -> Model:
        def reviewed(examples: list[tuple[Text, Gold, list[str]]]) -> list[tuple[Text, Gold, list[str]]]:
            kept = zip(examples, self._lessons, strict=True)
            return [each for each, lesson in kept if self._model.base and lesson.corpus.judged]

        texts = {fingerprint(document.text) for lesson in self._lessons for document in lesson.documents}
        with one_blas_thread():
            examples = reviewed(self._events())
            if self._config.tag_entities:
                examples += reviewed(self._tagger())
        model = self._model
        inherited = (each.texts for each in (*model.stack, model.base) if each)
        return replace(
            model, detectors=self._detectors, memory=Memory.learn(examples), texts=frozenset(texts.union(*inherited))
        )


def train(
    documents: Sequence[Document],
    config: Config | None = None,
    sources: Sequence[Sequence[Document]] = (),
    stack: Sequence[Model] = (),
    cache: Path | None = None,
    progress: Progress = silent,
) -> Model:
    """Train on a target corpus, with `sources` by instance weighting and on a `stack` of other models' scores.

    The schema is the target's. A curator's corrections, as a source, add their types to it.
    """
    if not any(document.events for document in documents):
        raise EventMineError("The training corpus has no events: each .txt needs an .a2 or .ann file beside it")
    config = config or Config()
    target = Corpus(documents, Schema.learn(documents))
    schema, others = target.schema, []
    for source in sources:
        own = Schema.learn(source)
        if any(document.coverage for document in source):
            own = schema = schema | own
        others.append(Corpus(source, own, source=True, judged=False))
    parsers = dict.fromkeys([*config.parsers, *(name for model in stack for name in model.config.parsers)])
    blank = Model(schema, replace(config, parsers=tuple(parsers)), Dictionary(), {}, stack=tuple(stack))
    return Trainer(blank, [target, *others], cache, progress).train()
