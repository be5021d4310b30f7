"""What the detectors have in common: a list of candidates, their features, and what is true of them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.document import Annotation
from eventmine.extraction.batch import Batch, Node, Text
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
    encoder_share: ClassVar[float] = 0.4  # of the log-odds; the rest is the linear weights'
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

    def pooled(self, vectors: Callable[[], Floats]) -> Floats:
        """Dense features from an encoder's word vectors, for a detector that the encoder has no head for."""
        return np.zeros((len(self), 0))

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


class WrittenEvents(NamedTuple):
    """The events that were just written into one document of a batch: those that are kept, or its near misses."""

    document: int
    near_misses: bool
    threshold: float
    events: Sequence[tuple[Structure, str]]  # each with its id
    fresh_id: Callable[[str], str]  # from a prefix such as "M"


Annotator = Callable[[WrittenEvents], Iterable[Annotation]]


class Detector(Candidates):
    """Candidates in parsed text. A subclass with a line in `table.DETECTORS` is trained, retrained, saved and run.

    Triggers, arguments and events are decoded together, and `training.gold` holds their facts.
    Any other detector reads its own `facts` from a corpus, and writes what it finds with its `annotator`.
    """

    batch: Batch

    @classmethod
    @abstractmethod
    def propose(cls, detection: "Detection") -> Self:
        """The candidates in the batch's active sentences, given what the detectors before it found."""

    @classmethod
    def facts(cls, batch: Batch, schema: Schema) -> Facts | None:
        """What the annotations of the batch's documents say about its items."""
        return None

    def annotator(self, probabilities: Floats) -> Annotator | None:
        """What it adds to each document once the events are written."""
        return None


_Detector = TypeVar("_Detector", bound=Detector)


class Detection:
    """One batch on its way through the detectors, with the candidates and probabilities of each so far.

    `events` gives the structures that count as found: the decoded ones in use, the true ones in training.
    `required` is for training: the labels of some candidates that are handed on whatever their score.
    """

    def __init__(
        self,
        batch: Batch,
        schema: Schema,
        trigger_tokens: Indices,
        events: Callable[[], Sequence[Structure]],
        required: Callable[[Candidates], Mask | None] = lambda candidates: None,
    ) -> None:
        self.batch, self.schema, self.trigger_tokens = batch, schema, trigger_tokens
        self.events, self.required = events, required
        self.scored: dict[str, tuple[Any, Floats]] = {}

    def add(self, candidates: Detector, probabilities: Floats) -> None:
        self.scored[candidates.stage] = candidates, probabilities

    def __getitem__(self, detector: type[_Detector]) -> tuple[_Detector, Floats]:
        return self.scored[detector.stage]
