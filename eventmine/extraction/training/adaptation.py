"""Retraining: a correction to a base model, learned from what curators reviewed.

The new model adds linear weights to the base's log-odds, encoder included, so it can overrule anything and moves
only where the corrections give it reason to. It also stacks on the base's scores, which is how it learns new types.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eventmine.document import Document, in_batches
from eventmine.errors import EventMineError
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.triggers import Dictionary, TriggerCandidates
from eventmine.extraction.gold import EventGold
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.memory import Memory, ReviewedText
from eventmine.extraction.model import Model
from eventmine.extraction.training.calibration import calibrate
from eventmine.extraction.training.cascade import Stage, cascade, entity_stage, parsed
from eventmine.extraction.training.from_corpus import require_events
from eventmine.learning import correction
from eventmine.learning.correction import ReviewedInstances
from eventmine.learning.hashing import Floats, Indices
from eventmine.learning.instance_weighting import Target
from eventmine.learning.linear import Linear, logit, sigmoid
from eventmine.learning.solvers import one_blas_thread
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

_FOLDS = 5
_FOREIGN, _FEWEST_FOREIGN = 0.2, 5  # the share and the number of new types' uses that mark another field
_LEAST_TRUST, _TRIGGERS_FOR_HALF = 0.2, 2000


@dataclass(frozen=True)
class BaseCorpus:
    """The base model's training corpus as each event detector's instances, made once for any number of runs."""

    targets: Mapping[str, Target]
    texts: frozenset[str]

    @classmethod
    def prepare(
        cls, base: Model, documents: Sequence[Document], cache: Path | None = None, progress: Progress = silent
    ) -> "BaseCorpus":
        """The base's linear detectors choose the candidates: its encoder would take longer than all the rest."""
        require_events(documents, "base")
        linear, schema, targets = replace(base, encoder=None), Schema.learn(documents), {}

        def keep(stage: Stage) -> Floats:
            stage.progress(progress)
            chances = np.vstack([linear.probabilities(each) for each in stage.sets])
            dense = [np.zeros((len(each), 0)) for each in stage.sets]
            targets[stage.name] = Target(stage.problem(dense, [schema] * len(dense)), logit(chances))
            return chances

        with one_blas_thread():
            cascade(linear, parsed(list(in_batches(documents)), base.schema, base.config, cache, progress), keep)
        return cls(targets, frozenset(fingerprint(each.text) for each in documents))


def _is_foreign(base: Model, golds: Sequence[EventGold]) -> bool:
    """Whether the corrections are from another field: many of their arguments involve a type that the base lacks."""
    known = {*base.labels(TriggerCandidates.stage), *base.schema.entities}
    new = [not {a.type, b.type} <= known for gold in golds for a, b in gold.facts[ArgumentCandidates.stage].true]
    triggers = [node.type not in known for gold in golds for node in gold.triggers]
    return any(sum(each) > max(_FOREIGN * len(each), _FEWEST_FOREIGN) for each in (new, triggers))


def _trust(golds: Sequence[EventGold]) -> float:
    """In the base's own field, the corrections count for more as they grow to the size of a corpus."""
    triggers = sum(len(gold.triggers) for gold in golds)
    return max(triggers / (triggers + _TRIGGERS_FOR_HALF), _LEAST_TRUST)


def _folds(stage: Stage) -> Indices:
    """Each fold is a run of neighbouring sentences, so that the parts of one paper seldom vouch for each other."""
    starts = np.cumsum([0, *(len(each.batch.sentences) for each in stage.sets)])
    sentences = np.concatenate([each.batch.sentence_of[each.tokens] for each in stage.sets])
    return (stage.spread(starts[:-1].tolist()) + sentences) * _FOLDS // max(starts[-1], 1)


def adapt(
    base: Model,
    corrections: Sequence[Document],
    base_corpus: BaseCorpus | None = None,
    cache: Path | None = None,
    progress: Progress = silent,
) -> Model:
    """With `base_corpus`, it is the target of Equation 1 and the corrections are the source.

    Without it, the base model's own scores stand in for it.
    """
    if not corrections:
        raise EventMineError("There is nothing to learn from yet: review a document first")
    schema = base.schema | Schema.learn(corrections)
    groups = list(in_batches(sorted(corrections, key=lambda document: (document.name, document.text))))
    golds = parsed(groups, schema, base.config, cache, progress)
    foreign = _is_foreign(base, golds)
    # A few documents hold too few of a new field's trigger words to filter by.
    config = replace(base.config, trigger_filtering=base.config.trigger_filtering and not foreign)
    own = Dictionary.learn([(gold.batch, gold.triggers) for gold in golds], config.dictionary_expansion)
    dictionary = replace(own, phrases={**base.dictionary.phrases, **own.phrases})
    texts = base.texts.union((fingerprint(each.text) for each in corrections), base_corpus.texts if base_corpus else ())
    model = Model(schema, config, dictionary, {}, base.calibration, base=base, corpora=base.corpora, texts=texts)
    detectors: dict[str, Linear] = {}
    reviewed: list[ReviewedText] = []

    def fit(stage: Stage) -> Floats:
        report, labels = stage.progress(progress), stage.sets[0].labels
        dense, offsets = zip(*(model.evidence(each, labels) for each in stage.sets), strict=True)
        review = ReviewedInstances(
            np.vstack(offsets),
            ~np.isin(labels, base.labels(stage.name)),
            np.concatenate([gold.complete[each.tokens] for each, gold in zip(stage.sets, stage.golds, strict=True)]),
            _folds(stage),
            1 if stage.name == EntityCandidates.stage else _FOLDS,
            1 if foreign else _trust(golds),
        )
        target = base_corpus.targets.get(stage.name) if base_corpus else None
        detectors[stage.name], logits = correction.fit(
            stage.problem(dense, [schema] * len(dense)), review, target, report
        )
        for each, gold in zip(stage.sets, stage.golds, strict=True):
            reviewed.append(ReviewedText(each.batch, stage.name, gold.facts[stage.name], gold.complete))
        return sigmoid(logits)

    with one_blas_thread():
        findings = cascade(model, golds, fit)
        calibration = calibrate(findings, base.calibration, cautious=True) if foreign else base.calibration
        if config.tag_entities:
            fit(entity_stage(groups, schema))
    return replace(model, detectors=detectors, calibration=calibration, memory=Memory.learn(reviewed))
