"""Trains a model from nothing: each detector on the previous one's out-of-fold output."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from eventmine.document import Document, in_batches
from eventmine.errors import EventMineError
from eventmine.extraction.config import Config
from eventmine.extraction.detectors.attributes import AttributeCandidates
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.relations import RelationCandidates
from eventmine.extraction.detectors.triggers import Dictionary
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.model import Model, load
from eventmine.extraction.thesaurus import Thesaurus
from eventmine.extraction.training.calibration import calibrate
from eventmine.extraction.training.cascade import Stage, cascade, entity_stage, parsed
from eventmine.learning import one_versus_rest
from eventmine.learning.hashing import Floats
from eventmine.learning.linear import Linear, sigmoid
from eventmine.learning.one_versus_rest import Options
from eventmine.learning.solvers import one_blas_thread
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

DEFAULT_STACK = "ge"
_ONE_HELD_OUT_FOLD = (EntityCandidates.stage, RelationCandidates.stage)  # many instances, and no later detector
# An attribute has few examples, and its value often rests on one word among hundreds of features.
_COST_FACTORS = {RelationCandidates.stage: 2, AttributeCandidates.stage: 10}


@dataclass(frozen=True)
class _Lesson:
    """Some documents of one corpus and one fold. Those of a `source` are weighted against the others by Equation 1."""

    documents: list[Document]
    schema: Schema
    source: bool
    fold: int


def _lessons(corpus: Sequence[Document], schema: Schema, source: bool, config: Config) -> list[_Lesson]:
    documents = sorted(corpus, key=lambda document: (document.name, document.text))
    random.Random(config.seed).shuffle(documents)
    return [
        _Lesson(batch, schema, source, fold)
        for fold in range(config.folds)
        for batch in in_batches(documents[fold :: config.folds])
    ]


def _options(stage: str, config: Config) -> Options:
    # An SVM needs one held-out fold in any case, to turn its margins into probabilities.
    held_out = config.folds if config.cross_validation and stage not in _ONE_HELD_OUT_FOLD else 1
    options = Options(config.cost, config.positive_weight, config.instance_weighting, held_out, config.seed)
    if stage not in _COST_FACTORS:
        return options
    # No later detector can discard a relation or an attribute, so its positives need not be favoured as much.
    return replace(options, cost=_COST_FACTORS[stage] * config.cost, positive_weight=0.4 * config.positive_weight)


def _trained(blank: Model, lessons: Sequence[_Lesson], cache: Path | None, progress: Progress) -> Model:
    """Fill in a model that has only its schema, options and stack."""
    config, groups = blank.config, [lesson.documents for lesson in lessons]
    detectors: dict[str, Linear] = {}

    def fit(stage: Stage) -> Floats:
        report = stage.progress(progress)
        options = _options(stage.name, config)
        dense = [blank.evidence(each, each.labels)[0] for each in stage.sets]
        problem = stage.problem(dense, [each.schema for each in lessons])
        folds, source = stage.spread([each.fold for each in lessons]), stage.spread([each.source for each in lessons])
        detectors[stage.name], out_of_fold, fitted = one_versus_rest.fit(problem, folds, source, options, report)
        return sigmoid(out_of_fold if config.cross_validation else fitted)

    def events() -> Model:
        golds = parsed(groups, blank.schema, config, cache, progress)
        examples = [(gold.batch, gold.triggers) for gold in golds]
        model = replace(blank, dictionary=Dictionary.learn(examples, config.dictionary_expansion))
        findings = compress(cascade(model, golds, fit), (not lesson.source for lesson in lessons))
        return replace(model, calibration=calibrate(findings, model.calibration)) if config.cross_validation else model

    with one_blas_thread():
        model = events()
        if config.tag_entities:
            fit(entity_stage(groups, model.schema))
    return replace(model, detectors=detectors)


def require_events(corpus: Sequence[Document], kind: str) -> None:
    """Relations will do instead."""
    if not any(document.events for document in corpus) and not RelationCandidates.labels_of(Schema.learn(corpus)):
        raise EventMineError(f"The {kind} corpus has no events or relations: each .txt needs an .a2 or .ann beside it")


def train(
    documents: Iterable[Document],
    config: Config | None = None,
    sources: Sequence[Sequence[Document]] = (),
    stack: Sequence[Model] | None = None,
    cache: Path | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn a model of a corpus's entities, events, relations and attributes. It needs no PyTorch.

    Parameters
    ----------
    documents
        The annotated corpus, from which the schema is learned too.
    config
        The options. With `Config()` and no `stack`, the result is the paper's linear pipeline.
    sources
        Other corpora to learn from, by instance weighting. Only a curator's corrections add types to the schema.
    stack
        Models whose scores and word vectors are features. If there is no `config` either, the bundled `ge`.
    cache
        A folder in which to keep parses for the next run.
    progress
        Called with what is being done, and the fraction of the whole that is finished.

    Examples
    --------
    >>> import eventmine
    >>> model = eventmine.train(eventmine.read("papers"))
    >>> "Binding" in model.schema.events
    True
    >>> model.save("my-model")
    """
    documents = list(documents)
    require_events(documents, "training")
    if stack is None:
        stack = [] if config else [load(DEFAULT_STACK)]
    config = config or Config()
    schema = Schema.learn(documents)
    lessons = _lessons(documents, schema, False, config)
    for source in sources:
        own = Schema.learn(source)
        if any(document.coverage for document in source):
            own = schema = schema | own
        lessons += _lessons(source, own, True, config)
    parsers = dict.fromkeys([*config.parsers, *(name for model in stack for name in model.config.parsers)])
    texts = frozenset(fingerprint(document.text) for lesson in lessons for document in lesson.documents)
    texts = texts.union(*(model.texts for model in stack))
    blank = Model(schema, replace(config, parsers=tuple(parsers)), Dictionary(), {}, stack=tuple(stack), texts=texts)
    # Without an encoder it is the paper's pipeline, stacked or not, which has no thesaurus.
    if schema.events and config.dictionary_expansion and any(model.encoder for model in stack):
        blank = replace(blank, thesaurus=Thesaurus.bundled())
    return _trained(blank, lessons, cache, progress)
