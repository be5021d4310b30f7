"""Retraining: a model that adds linear weights to a base model's log-odds, learned from what curators reviewed.

`adapt` leads the corrections through the detectors, and fits each one's weights by `learning.correction`, which states
the objective. The base's scores and its encoder's vectors are among the features, so new types are learned by stacking.
What is decided here is how far to trust the corrections:

- In the base's own field they mostly show the habits of a few papers, for which other text would pay. So they count
  for a share, which grows with their number.
- In a new field they count in full, the base's types of trigger are shared out among the field's, every word may be a
  trigger, a thesaurus carries what is learned to other words, and the confidences are fitted again.

The numbers are all in `learning.settings`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eventmine.document import Document, in_batches
from eventmine.entities.choices import chosen_names
from eventmine.errors import EventMineError
from eventmine.extraction.config import Config
from eventmine.extraction.corrected_tagger import has_tagger, tagger_evidence
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.candidates import Candidates
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.extraction.detectors.relations import RelationCandidates
from eventmine.extraction.detectors.triggers import Dictionary, TriggerCandidates
from eventmine.extraction.gold import EventGold
from eventmine.extraction.kinds import with_kinds
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.memory import Memory, ReviewedText
from eventmine.extraction.model import Model
from eventmine.extraction.thesaurus import Thesaurus
from eventmine.extraction.training.calibration import calibrate
from eventmine.extraction.training.cascade import Stage, cascade, entity_stage, parsed
from eventmine.extraction.training.fields import is_new_field
from eventmine.extraction.training.from_corpus import require_events
from eventmine.extraction.training.presumption import MARKED, Presumption, presumed_absent
from eventmine.learning import correction
from eventmine.learning.correction import ReviewedInstances
from eventmine.learning.hashing import Floats, Indices
from eventmine.learning.instance_weighting import TargetCorpus
from eventmine.learning.linear import Linear, logit, sigmoid
from eventmine.learning.settings import DEFAULT_SETTINGS, CorrectionSettings
from eventmine.learning.solvers import one_blas_thread
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

# The stages that find events and relations. The others' labels are rare, and often rest on one word.
_STRUCTURAL = (TriggerCandidates.stage, ArgumentCandidates.stage, EventCandidates.stage, RelationCandidates.stage)


@dataclass(frozen=True)
class BaseCorpus:
    """The base model's training corpus as each event detector's instances, made once for any number of runs."""

    by_stage: Mapping[str, TargetCorpus]
    texts: frozenset[str]

    @classmethod
    def prepare(
        cls, base: Model, documents: Sequence[Document], cache: Path | None = None, progress: Progress = silent
    ) -> "BaseCorpus":
        """The base's linear detectors choose the candidates: its encoder would take longer than all the rest."""
        require_events(documents, "base")
        annotated = Schema.learn(documents)
        schema = with_kinds(base.schema, annotated.entities) if base.config.entity_kinds else base.schema
        linear = replace(base, schema=schema, encoder=None)
        by_stage = {}

        def keep(stage: Stage) -> Floats:
            stage.progress(progress)
            probabilities = np.vstack([linear.probabilities(candidates) for candidates in stage.sets])
            no_dense = [np.zeros((len(candidates), 0)) for candidates in stage.sets]
            # The corpus gives no evidence on a label that it never uses.
            problem = stage.problem(no_dense, [annotated] * len(stage.sets))
            by_stage[stage.name] = TargetCorpus(problem, logit(probabilities))
            return probabilities

        with one_blas_thread():
            cascade(linear, parsed(list(in_batches(documents)), schema, base.config, cache, progress), keep)
        return cls(by_stage, frozenset(fingerprint(document.text) for document in documents))


def adapt(
    base: Model,
    corrections: Sequence[Document],
    base_corpus: BaseCorpus | None = None,
    cache: Path | None = None,
    progress: Progress = silent,
    settings: CorrectionSettings = DEFAULT_SETTINGS,
) -> Model:
    """A model that keeps the base whole and agrees with the corrections.

    With `base_corpus`, that is the target of the paper's Equation 1 and the corrections are the source.
    Without it, the base's own scores stand in for it. `cache` is a folder in which to keep parses.
    """
    if not corrections:
        raise EventMineError("There is nothing to learn from yet: review a document first")
    schema = base.schema | Schema.learn(corrections)
    if base.config.entity_kinds:
        schema = with_kinds(schema)
    config = replace(base.config, retyping=True) if base.encoder else base.config  # a stack's weights depend on it
    batches = list(in_batches(sorted(corrections, key=lambda document: (document.name, document.text))))
    golds = parsed(batches, schema, config, cache, progress)

    new_field = is_new_field(base, golds, settings)
    model = _without_weights(base, schema, config, golds, new_field)
    trust = 1.0 if new_field else _trust(golds, settings)

    with one_blas_thread():
        presumptions = [Presumption(base, gold) for gold in golds]
        learner = _Learner(model, base, base_corpus, presumptions, trust, settings, progress)
        out_of_fold = cascade(model, golds, learner.fit)
        if new_field:
            model = replace(model, calibration=calibrate(out_of_fold, base.calibration, cautious=True))
        if base.config.tag_entities:
            learner.fit(entity_stage(batches, schema), _annotated_entities(base, corrections, schema))

    texts = base.texts.union(fingerprint(document.text) for document in corrections)
    if base_corpus:
        texts |= base_corpus.texts
    memory, names = Memory.learn(learner.reviewed), chosen_names(corrections, base.names)
    return replace(model, detectors=learner.detectors, memory=memory, names=names, texts=texts)


def _trust(golds: Sequence[EventGold], settings: CorrectionSettings) -> float:
    """In the base's own field, the corrections count for more as they grow to the size of a corpus."""
    triggers = sum(len(gold.triggers) for gold in golds)
    return max(triggers / (triggers + settings.triggers_for_half_trust), settings.least_trust)


def _without_weights(base: Model, schema: Schema, config: Config, golds: Sequence[EventGold], new_field: bool) -> Model:
    """The new model as far as it decides which candidates there are."""
    thesaurus = Thesaurus()
    # A few documents hold too few of a new field's trigger words to filter by, or to learn them all from.
    if new_field and any(gold.triggers for gold in golds):
        config, thesaurus = replace(config, trigger_filtering=False), Thesaurus.bundled()
    own = Dictionary.learn([(gold.batch, gold.triggers) for gold in golds], config.dictionary_expansion)
    dictionary = replace(own, phrases={**base.dictionary.phrases, **own.phrases})
    return Model(schema, config, dictionary, {}, base.calibration, base=base, corpora=base.corpora, thesaurus=thesaurus)


def _annotated_entities(base: Model, corrections: Sequence[Document], schema: Schema) -> Schema:
    """The schema with the entity types on which the corrections give evidence.

    A `Tagger` finds many types. A corpus of proteins alone must not teach it that there are no chemicals.
    """
    if not has_tagger(base):
        return schema
    used: set[str] = set()
    for document in corrections:
        rejected = document.coverage.rejected if document.coverage else ()
        used.update(annotation.type for annotation in (*document.entities, *rejected))
    return replace(schema, entities=schema.entities & used)


class _Learner:
    """Fits one stage after another, and collects their weights and what curators said of their items."""

    def __init__(
        self,
        model: Model,
        base: Model,
        base_corpus: BaseCorpus | None,
        presumptions: Sequence[Presumption],
        trust: float,
        settings: CorrectionSettings,
        progress: Progress,
    ) -> None:
        self._model, self._base, self._presumptions = model, base, presumptions
        self._corpus_by_stage = base_corpus.by_stage if base_corpus else {}
        self._trust, self._settings, self._progress = trust, settings, progress
        self.detectors: dict[str, Linear] = {}
        self.reviewed: list[ReviewedText] = []

    def fit(self, stage: Stage, annotated: Schema | None = None) -> Floats:
        """Returns the candidates' probabilities out of fold, from which the next stage's candidates are made.

        The corrections give no evidence on a label outside `annotated`, if that is given.
        """
        report = stage.progress(self._progress)
        new_labels = ~np.isin(stage.sets[0].labels, self._base_labels(stage.name))
        dense, base_logits, complete, presumed = [], [], [], []
        for candidates, gold, presumption in zip(stage.sets, stage.golds, self._presumptions, strict=True):
            features, logits = self._evidence(candidates)
            dense.append(features)
            base_logits.append(logits)
            complete.append(gold.complete[candidates.tokens])
            if stage.name in MARKED:
                presumed.append(presumed_absent(candidates, gold, new_labels))
            else:
                presumed.append(presumption.truth(candidates))
            self.reviewed.append(ReviewedText(candidates.batch, stage.name, gold.facts[stage.name], gold.complete))

        problem = stage.problem(dense, [annotated or self._model.schema] * len(stage.sets))
        review = ReviewedInstances(
            base_logits=np.vstack(base_logits),
            new_labels=new_labels,
            complete=np.concatenate(complete),
            presumed=np.vstack(presumed),
            folds=_folds(stage, self._settings.folds),
            # No later stage learns from the tagger's scores, and one fold is enough for its scaling.
            held_out=1 if stage.name == EntityCandidates.stage else self._settings.folds,
            trust=self._trust,
            searched_in_full=stage.name in MARKED,
        )
        settings = self._settings
        if self._trust == 1:
            review, settings = self._in_new_field(stage.name, review)
        corpus = self._corpus_by_stage.get(stage.name)
        self.detectors[stage.name], corrected = correction.fit(problem, review, corpus, settings, report)
        return sigmoid(corrected)

    def _in_new_field(self, stage: str, review: ReviewedInstances) -> tuple[ReviewedInstances, CorrectionSettings]:
        """Only wholly reviewed sentences can show what the base is worth there."""
        settings = self._settings
        if stage not in _STRUCTURAL or not review.complete.any():
            return review, settings

        if stage == TriggerCandidates.stage:
            review = replace(review, relabel=True, rescale_base=True, own_columns=self._model.thesaurus.width)
        elif stage == ArgumentCandidates.stage:
            review = replace(review, rescale_base=True, own_columns=0)
        return review, replace(settings, cost=settings.new_field_cost)

    def _evidence(self, candidates: Candidates) -> tuple[Floats, Floats]:
        """The dense features, and the base's log-odds."""
        if isinstance(candidates, EntityCandidates) and has_tagger(self._base):
            return tagger_evidence(self._base, candidates)
        return self._model.evidence(candidates, candidates.labels)

    def _base_labels(self, stage: str) -> tuple[str, ...]:
        if stage == EntityCandidates.stage and has_tagger(self._base):
            return EntityCandidates.labels_of(self._base.schema)
        return self._base.labels(stage)


def _folds(stage: Stage, count: int) -> Indices:
    """Each fold is a run of neighbouring sentences, so that the parts of one paper seldom vouch for each other."""
    sentences, total = [], 0
    for candidates in stage.sets:
        sentences.append(total + candidates.batch.sentence_of[candidates.tokens])
        total += len(candidates.batch.sentences)
    return np.concatenate(sentences) * count // max(total, 1)
