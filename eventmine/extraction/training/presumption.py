"""Counter-examples for a curator who only adds events.

Added events alone say nothing of what is not an event, so a model would learn to suggest far too many. But a curator
who adds an event has searched its sentence. So there, what the base model suggests is presumed right, and whatever
was neither suggested nor added is presumed wrong. A curator's own decision always comes first.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import compress

import numpy as np

from eventmine.document import Attribute, Link, Span
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.attributes import AttributeCandidates
from eventmine.extraction.detectors.candidates import Candidates, Structure
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.events import EVENT, EventCandidates
from eventmine.extraction.detectors.relations import RelationCandidates
from eventmine.extraction.detectors.triggers import TriggerCandidates
from eventmine.extraction.gold import EventGold, Gold
from eventmine.extraction.model import Model
from eventmine.learning.hashing import Mask
from eventmine.learning.problem import NO, UNREVIEWED, YES, Truth

# The stages that find one annotation each, and no part of an event.
MARKED = {EntityCandidates.stage: Span, RelationCandidates.stage: Link, AttributeCandidates.stage: Attribute}


class Presumption:
    """What may be presumed of the unfinished sentences in one batch of corrections."""

    def __init__(self, base: Model, gold: EventGold) -> None:
        kept = [structure for structure in gold.structures if not gold.complete[structure.trigger.token]]
        suggested = _suggestions(base, gold) if kept else set()
        self._suggested_labels = _labels_by_stage(suggested)

        added = [structure.trigger.token for structure in kept if structure not in suggested]
        sentence_of = gold.batch.sentence_of
        self._searched = np.isin(sentence_of, sentence_of[added])

    def truth(self, candidates: Candidates) -> Truth:
        """For each candidate and label. It is UNREVIEWED outside the searched sentences, and at any other stage."""
        truth = np.full((len(candidates), len(candidates.labels)), UNREVIEWED, np.int8)
        if candidates.stage in self._suggested_labels:
            suggested = self._suggested_labels[candidates.stage]
            for row in np.flatnonzero(self._searched[candidates.tokens]).tolist():
                labels = suggested.get(candidates.items[row], ())
                truth[row] = [YES if label in labels else NO for label in candidates.labels]
        return truth


def presumed_absent(candidates: Candidates, gold: Gold, new_labels: Mask) -> Truth:
    """For entities, relations and attributes of types that the base lacks, which it cannot have suggested.

    A curator who marked one in a sentence has searched it for such, unless suggestions of the kind still wait there.
    """
    text, true = candidates.batch, gold.facts[candidates.stage].true
    new = set(compress(candidates.labels, new_labels))
    is_marked = np.array([not new.isdisjoint(true.get(item, ())) for item in candidates.items], bool)

    waiting: list[int] = []
    for number, document in enumerate(text.documents):
        for annotation in document.coverage.context if document.coverage else ():
            if isinstance(annotation, MARKED[candidates.stage]):
                anchor = document.anchor(annotation.id)
                waiting += text.overlapping(number, anchor.start, anchor.end)

    sentences = text.sentence_of[candidates.tokens]
    searched = np.isin(sentences, sentences[is_marked]) & ~np.isin(sentences, text.sentence_of[waiting])
    searched &= ~gold.complete[candidates.tokens]
    return np.where(searched[:, None] & new_labels, NO, UNREVIEWED).astype(np.int8)


def _suggestions(base: Model, gold: EventGold) -> set[Structure]:
    hypotheses = (hypothesis for hypothesis in base.find(gold.batch).hypotheses if not hypothesis.beaten)
    return {hypothesis.structure for hypothesis in hypotheses if hypothesis.confidence >= base.calibration.threshold}


def _labels_by_stage(structures: set[Structure]) -> dict[str, dict[Hashable, set[str]]]:
    """The labels that these events give to the items of the three stages that build an event."""
    triggers: defaultdict[Hashable, set[str]] = defaultdict(set)
    arguments: defaultdict[Hashable, set[str]] = defaultdict(set)
    for trigger, fillers in structures:
        triggers[trigger.token].add(trigger.type)
        for role, node in fillers:
            arguments[trigger, node].add(role)
    events: dict[Hashable, set[str]] = {structure: {EVENT} for structure in structures}
    return {TriggerCandidates.stage: triggers, ArgumentCandidates.stage: arguments, EventCandidates.stage: events}
