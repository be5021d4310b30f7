"""What the detectors have in common: a list of candidates, their features, and what is true of them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.extraction.batch import Node, Text
from eventmine.learning.hashing import Floats, Indices, Mask, normalised
from eventmine.learning.linear import Linear, logit
from eventmine.schema import Schema

Filler = tuple[str, Node]  # a role and what fills it

# A candidate below this probability is not handed to the next detector.
CUTOFF = 0.04


class Structure(NamedTuple):
    """A trigger with its arguments, sorted. An argument that is a trigger stands for each of that trigger's events."""

    trigger: Node
    arguments: tuple[Filler, ...]


class Questions(NamedTuple):
    """Candidates as the encoder sees them: a row of tokens and a row of category names for each."""

    tokens: Indices
    categories: Sequence[tuple[str, ...]]


@dataclass
class Facts:
    """The labels that are known to hold for a detector's items, and those known not to."""

    true: defaultdict[Any, set[str]] = field(default_factory=lambda: defaultdict(set))
    false: defaultdict[Any, set[str]] = field(default_factory=lambda: defaultdict(set))


def type_class(schema: Schema, node: Node) -> str:
    """The paper's type generalisation, read off the schema so that it holds for any corpus."""
    roles = schema.events.get(node.type)
    if node.rank >= 0 or roles is None:
        return "ENTITY" if node.rank >= 0 else "SECONDARY"
    if any(target in schema.events for role in roles.values() for target in role.targets):
        return "REGULATION"
    return "GROUP" if any(role.most != 1 and role.least for role in roles.values()) else "SIMPLE"


def is_secondary(schema: Schema, event_type: str, role: str) -> bool:
    """Sites and locations: optional roles that only secondary spans fill. They are attached to finished events."""
    found = schema.events[event_type][role]
    return not found.least and found.targets <= schema.secondary


def as_evidence(probabilities: Sequence[float] | Floats) -> Floats:
    """An earlier detector's confidence as a feature.

    Only training has candidates below the cutoff: true ones that the earlier detector missed. They get a typical
    confidence, or the model would learn that doubt is a good sign.
    """
    given = np.asarray(probabilities, float)
    return np.clip(logit(np.where(given < CUTOFF, 0.6, given)), -4, 4) / 8


class Candidates(ABC):
    """One detector's candidates in a batch. Each can have any of the detector's labels."""

    stage: ClassVar[str]
    batch: Text
    schema: Schema
    items: Sequence[Any]  # hashable: the keys of Facts
    tokens: Indices  # where each candidate stands

    def __len__(self) -> int:
        return len(self.items)

    @staticmethod
    @abstractmethod
    def labels_of(schema: Schema) -> tuple[str, ...]: ...

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.labels_of(self.schema)

    @abstractmethod
    def _groups(self) -> dict[str, csr_matrix]:
        """The output of each feature function, under a name that a curator can read."""

    @abstractmethod
    def questions(self) -> Questions: ...

    @cached_property
    def features(self) -> Mapping[str, csr_matrix]:
        return normalised(self._groups())

    @cached_property
    def _shares(self) -> dict[Linear, dict[str, Floats]]:
        return {}

    def shares(self, linear: Linear) -> dict[str, Floats]:
        """What each group of features adds to this detector's log-odds."""
        if linear not in self._shares:
            self._shares[linear] = {name: (group @ linear.hashed).toarray() for name, group in self.features.items()}
        return self._shares[linear]

    @cached_property
    def confidences(self) -> Floats:
        """Dense features from the earlier detectors."""
        return np.zeros((len(self), 0))

    @cached_property
    def allowed(self) -> Mask:
        """Which labels the schema allows each candidate."""
        return np.ones((len(self), len(self.labels)), bool)

    def ask(self, encoder: Callable[["Candidates"], Floats]) -> Floats:
        """The encoder's log-odds."""
        return encoder(self)

    def condition(self, row: int) -> tuple[str, Hashable] | None:
        """The stage and item that must be true for this candidate's labels to mean anything."""
        return None

    def likely(self, probabilities: Floats, required: Mask | None = None) -> list[tuple[int, str, float]]:
        """The rows and labels to hand on. Training also requires the true ones."""
        kept = (probabilities >= CUTOFF) & self.allowed
        rows, columns = np.nonzero(kept if required is None else kept | required)
        found = zip(rows.tolist(), columns.tolist(), probabilities[rows, columns].tolist(), strict=True)
        return [(row, self.labels[column], probability) for row, column, probability in found]
