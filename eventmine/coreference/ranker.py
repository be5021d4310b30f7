"""A log-linear ranker over an anaphor's candidates and the choice to leave it unlinked."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from eventmine.coreference import rules
from eventmine.coreference.anaphors import Anaphor
from eventmine.coreference.candidates import Candidate, Choice
from eventmine.coreference.features import families, features, unlinked_features
from eventmine.errors import EventMineError

BUNDLED = Path(__file__).parent / "learned" / "weights.json"
# An entity is linked when it is this likely. F is highest at about half of F itself.
THRESHOLD = 0.3

Weights = Mapping[str, Mapping[str, float]]


class Ranker:
    """`weights` holds, for each family of anaphors, the weight of each feature."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._summed: dict[tuple[str, ...], dict[str, float]] = {}

    def _weights_for(self, anaphor: Anaphor) -> dict[str, float]:
        groups = families(anaphor)
        if groups not in self._summed:
            tables = [self.weights.get(group, {}) for group in groups]
            self._summed[groups] = {name: sum(each.get(name, 0) for each in tables) for t in tables for name in t}
        return self._summed[groups]

    def __call__(self, anaphor: Anaphor, candidates: list[Candidate]) -> Choice | None:
        candidates = [each for each in candidates if each.agrees_in_type]
        if not candidates:
            return None
        weights = self._weights_for(anaphor)
        by_rules = rules.choose(anaphor, candidates)
        rows = [*features(anaphor, candidates, by_rules), unlinked_features(candidates[0].parse, anaphor)]
        odds = [math.exp(sum([weights.get(name, 0.0) for name in row])) for row in rows]
        total = sum(odds)
        chances = [each / total for each in odds[:-1]]

        # Nested phrases split the vote for an entity, so it is counted over all the phrases that hold it.
        votes: defaultdict[int, float] = defaultdict(float)
        for candidate, chance in zip(candidates, chances, strict=True):
            for entity in candidate.antecedent.entities:
                votes[entity] += chance
        gains = [sum(votes[entity] - THRESHOLD for entity in each.antecedent.entities) for each in candidates]
        best = max(range(len(candidates)), key=lambda index: (gains[index], chances[index]))
        antecedent = candidates[best].antecedent
        confidence = min((votes[entity] for entity in antecedent.entities), default=chances[best])
        if gains[best] < 0 or (not antecedent.entities and confidence < THRESHOLD):
            return None
        strongest = sorted(rows[best], key=lambda name: -weights.get(name, 0.0))[:3]
        agreed = by_rules.reasons[:1] if by_rules and by_rules.antecedent is antecedent else ()
        return Choice(antecedent, min(confidence, 1.0), (f"Coreference ranker: {'; '.join(strongest)}", *agreed))


@cache
def bundled() -> Ranker:
    if not BUNDLED.exists():
        raise EventMineError("The learned coreference ranker is not installed: use the method 'rules'")
    return Ranker(json.loads(BUNDLED.read_text(encoding="utf-8")))
