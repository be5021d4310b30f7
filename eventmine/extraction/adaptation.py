"""Retraining: a correction to a base model, learned from what curators reviewed.

The new model adds linear weights to the base's log-odds, encoder included, so it can overrule anything and moves
only where the corrections give it reason to. It also stacks on the base's scores, which is how it learns new types.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.extraction.model import Model
from eventmine.extraction.training import Corpus, Trainer
from eventmine.extraction.triggers import Dictionary
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

_COST = 25.0
_FOLDS = 3


def adapt(
    base: Model,
    corrections: Sequence[Document],
    base_corpus: Sequence[Document] | None = None,
    cache: Path | None = None,
    progress: Progress = silent,
) -> Model:
    """With `base_corpus`, it is the target of Equation 1 and the corrections are the source.

    Without it, the base model's own scores stand in for it.
    """
    if not corrections:
        raise EventMineError("There is nothing to learn from yet: review a document first")
    schema = base.schema | Schema.learn(corrections)
    corpora = [Corpus(corrections, schema, source=bool(base_corpus))]
    if base_corpus:
        corpora.append(Corpus(base_corpus, Schema.learn(base_corpus), judged=False))
    enough = len(corrections) >= _FOLDS
    config = replace(base.config, cost=_COST, positive_weight=1.0, folds=_FOLDS, cross_validation=enough)
    blank = Model(schema, config, Dictionary(), {}, base.calibration, base=base, corpora=base.corpora)
    return Trainer(blank, corpora, cache, progress).train()
