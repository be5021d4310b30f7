"""The multi-argument event detector: which combinations of a trigger's likely arguments are events.

It scores the core structures first. A secondary argument, such as a site, is scored as an attachment to one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, repeat
from math import prod
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.arguments import PATH, ArgumentCandidates
from eventmine.extraction.detectors.candidates import (
    CUTOFF,
    Candidates,
    Detection,
    Detector,
    Filler,
    Questions,
    Structure,
    as_evidence,
    is_secondary,
)
from eventmine.learning.hashing import Bag, Codes, Floats, Mask, codes, joined, salted, summed
from eventmine.learning.linear import logit, sigmoid
from eventmine.schema import Schema

EVENT, ATTACHMENT, TOGETHER = "event", "attachment", "together"
# For events of 2, 3 and 4 arguments, how many of a trigger's likeliest arguments are combined.
_COMBINED = {2: 16, 3: 6, 4: 5}
_MOST_SECONDARY = 6


class LikelyArgument(NamedTuple):
    """A likely argument: a role for one row of the argument detector."""

    filler: Filler
    probability: float
    row: int


class Attachment(NamedTuple):
    structure: Structure
    filler: Filler


class Proposal(NamedTuple):
    """One candidate's edges, by their number in the batch. An attachment's `inside` is its secondary edge."""

    trigger: Node
    inside: tuple[int, ...]
    outside: tuple[int, ...]
    couples: tuple[tuple[int, int], ...]


class EventCandidates(Detector):
    stage = "events"
    encoder_share = 0.65
    items: list[Structure | Attachment]

    def __init__(self, pairs: ArgumentCandidates, probabilities: Floats, required: Mask | None = None) -> None:
        self.batch, self.schema, self.pairs = pairs.batch, pairs.schema, pairs
        likely = sorted(pairs.likely(probabilities, required), key=lambda found: -found[2])
        self.edges = [
            LikelyArgument((role, pairs.items[row][1]), probability, row) for row, role, probability in likely
        ]
        self._of_trigger: defaultdict[Node, list[int]] = defaultdict(list)
        for number, edge in enumerate(self.edges):
            self._of_trigger[pairs.items[edge.row][0]].append(number)
        self.items, self.proposals = [], []
        for trigger in pairs.nodes:
            if trigger.type in self.schema.events:
                for item, proposal in self._combinations(trigger):
                    self.items.append(item)
                    self.proposals.append(proposal)
        self.tokens = np.array([proposal.trigger.token for proposal in self.proposals], np.int64)

    @classmethod
    def propose(cls, detection: Detection) -> Self:
        pairs, probabilities = detection[ArgumentCandidates]
        return cls(pairs, probabilities, detection.required(pairs))

    def _valid(self, trigger: Node, numbers: Sequence[int]) -> bool:
        """Whether the schema allows an event with these arguments, and none of them has two roles."""
        fillers = [self.edges[number].filler for number in numbers]
        names = [name for name, _ in fillers]
        for name, role in self.schema.events[trigger.type].items():
            count = names.count(name)
            if count < role.least or (role.most is not None and count > role.most):
                return False
        return len({node for _, node in fillers}) == len(fillers)

    def _combinations(self, trigger: Node) -> Iterator[tuple[Structure | Attachment, Proposal]]:
        core: list[int] = []
        secondary: list[int] = []
        for number in self._of_trigger.get(trigger, ()):
            role, _ = self.edges[number].filler
            (secondary if is_secondary(self.schema, trigger.type, role) else core).append(number)
        secondary = secondary[:_MOST_SECONDARY]

        choices: list[tuple[int, ...]] = [(), *combinations(core, 1)]
        for size, most in _COMBINED.items():
            choices += combinations(core[:most], size)

        for inside in choices:
            if not self._valid(trigger, inside):
                continue
            structure = Structure(trigger, tuple(sorted(self.edges[number].filler for number in inside)))
            outside = tuple(number for number in core[: _COMBINED[2]] if number not in inside)
            yield structure, Proposal(trigger, inside, outside, tuple(combinations(inside, 2)))

            for number in secondary:
                rivals = tuple(other for other in secondary if other != number)
                couples = tuple((min(number, other), max(number, other)) for other in inside)
                yield Attachment(structure, self.edges[number].filler), Proposal(trigger, (number,), rivals, couples)

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return (EVENT, ATTACHMENT) if schema.events else ()

    @cached_property
    def allowed(self) -> Mask:
        attached = np.array([isinstance(item, Attachment) for item in self.items], bool)
        return np.column_stack([~attached, attached])[:, : len(self.labels)]

    def condition(self, row: int) -> tuple[str, Hashable] | None:
        item = self.items[row]
        return (self.stage, item.structure) if isinstance(item, Attachment) else None

    @cached_property
    def couples(self) -> "Couples":
        """Two edges of one trigger that could be in one event."""
        wanted = {couple for proposal in self.proposals for couple in proposal.couples}
        return Couples(self, sorted(wanted))

    @cached_property
    def _partners(self) -> list[dict[int, int]]:
        """For each edge, the edges that form a couple with it, and that couple's row."""
        partners: list[dict[int, int]] = [{} for _ in self.edges]
        for row, (first, second) in enumerate(self.couples.numbers):
            partners[first][second] = partners[second][first] = row
        return partners

    def _expected(self, together: Floats) -> Floats:
        """What the earlier scores imply: every argument holds, they go together, and no other one goes with them."""
        scores = together.tolist()
        joins = [{other: scores[row] for other, row in partners.items()} for partners in self._partners]
        chances = [edge.probability if edge.probability >= CUTOFF else 0.6 for edge in self.edges]
        strongest = {trigger: max(chances[n] for n in numbers) for trigger, numbers in self._of_trigger.items()}

        expected = []
        for item, (trigger, inside, outside, couples) in zip(self.items, self.proposals, strict=True):
            own = self.pairs.nodes[trigger]
            best = max(own, CUTOFF, strongest.get(trigger, 0.0))
            chance = min((chances[number] for number in inside), default=own)
            chance *= prod(joins[first][second] for first, second in couples)
            if isinstance(item, Attachment):
                expected.append(chance / best)
                continue
            # How well each argument that is left out would go with all those inside.
            fits = [1.0] * len(outside)
            for number in inside:
                fits = list(map(min, fits, map(joins[number].get, outside, repeat(0.0))))
            for other, fit in zip(outside, fits, strict=True):
                chance *= 1 - 0.98 * fit * chances[other] / best
            expected.append(chance)
        return np.array(expected)

    @cached_property
    def confidences(self) -> Floats:
        evidence = as_evidence([edge.probability for edge in self.edges]).tolist()
        roles = [edge.filler[0] for edge in self.edges]
        together = np.array([0.4 if roles[first] == roles[second] else 0.9 for first, second in self.couples.numbers])

        weakest, strongest, left_out = [], [], []
        for proposal in self.proposals:
            inside = [evidence[number] for number in proposal.inside] or [0]
            weakest.append(min(inside))
            strongest.append(max(inside))
            left_out.append(max(map(evidence.__getitem__, proposal.outside), default=-0.5) + 0.5)

        trigger = as_evidence([self.pairs.nodes[proposal.trigger] for proposal in self.proposals])
        expected = np.clip(logit(self._expected(together)), -5, 5) / 8
        return np.column_stack([trigger, weakest, strongest, left_out, expected])

    def _shape(self, classes: Codes) -> tuple[csr_matrix, Codes]:
        """Features of which roles each candidate takes and leaves, and the code of those that it takes."""
        roles = [edge.filler[0] for edge in self.edges]
        kinds = [f"{role} {node.rank < 0}" for role, node in (edge.filler for edge in self.edges)]
        takes = codes(" ".join(sorted(kinds[number] for number in proposal.inside)) for proposal in self.proposals)
        leaves = codes(" ".join(sorted({roles[number] for number in proposal.outside})) for proposal in self.proposals)

        types = codes(proposal.trigger.type for proposal in self.proposals)
        lemmas = self.batch.readings[0].lemmas[self.tokens]
        bag = Bag(len(self))
        for name, kind in (("type", types), ("class", classes), ("lemma", lemmas)):
            bag.add(f"{name} takes", kind, takes)
            bag.add(f"{name} leaves", kind, takes, leaves)
        return bag.matrix(), takes

    def _groups(self) -> dict[str, csr_matrix]:
        pairs, proposals, partners = self.pairs, self.proposals, self._partners

        def total(matrix: csr_matrix, rows: Sequence[Sequence[int]]) -> csr_matrix:
            """For each candidate, the sum of its rows of the matrix."""
            owners = np.repeat(np.arange(len(rows)), [len(own) for own in rows]).astype(np.int64)
            return summed(matrix, owners, np.fromiter(chain.from_iterable(rows), np.int64), len(rows))

        rows = np.array([edge.row for edge in self.edges], np.int64)
        roles = codes(edge.filler[0] for edge in self.edges)
        edges = salted(joined(group[rows] for group in pairs.features.values()), roles)
        # A list of twenty proteins leaves nineteen out, so those are described by their paths alone.
        paths = salted(pairs.features[PATH][rows], roles)
        couples = joined(self.couples.features.values())

        # The same path means one thing between two arguments of an event, another between one and an outsider.
        among, apart = [], []
        for proposal in proposals:
            among.append([partners[first][second] for first, second in proposal.couples])
            across = (partners[number].get(other) for number in proposal.inside for other in proposal.outside)
            apart.append([row for row in across if row is not None])

        classes = pairs.classes([proposal.trigger for proposal in proposals])
        shape, takes = self._shape(classes)
        return {
            "its shape": shape,
            "its arguments": total(edges, [proposal.inside for proposal in proposals]),
            "the paths between its arguments": total(couples, among),
            "the arguments left out": salted(total(paths, [proposal.outside for proposal in proposals]), takes),
            "the paths to those left out": salted(total(couples, apart), classes),
        }

    def questions(self) -> Questions:
        return self.couples.questions()

    def ask(self, encoder: Callable[[Candidates], Floats]) -> Floats:
        together = np.nan_to_num(sigmoid(encoder(self.couples)[:, 0]), nan=0.5)
        return np.repeat(logit(self._expected(together))[:, None], len(self.labels), axis=1)


class Couples(Candidates):
    """Two arguments of one trigger: are they in the same event? The event detector's features, and the encoder's."""

    stage = "couples"
    batch: Batch
    items: list[tuple[Node, Filler, Filler]]

    def __init__(self, structures: EventCandidates, numbers: list[tuple[int, int]]) -> None:
        pairs, edges = structures.pairs, structures.edges
        self.batch, self.schema, self.numbers = pairs.batch, pairs.schema, numbers
        ordered = [sorted((edges[a], edges[b])) for a, b in numbers]
        self.items = [(pairs.items[a.row][0], a.filler, b.filler) for a, b in ordered]
        rows = np.array([(a.row, b.row) for a, b in ordered], np.int64).reshape(-1, 2)
        self.tokens, self._places = pairs.tokens[rows[:, 0]], pairs.places[rows]

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return (TOGETHER,)

    def _groups(self) -> dict[str, csr_matrix]:
        starts, ends = self._places.T
        roles = codes(f"{first[0]} {second[0]}" for _, first, second in self.items)
        sides = Bag(len(self))
        order = np.sign(starts - self.tokens) * 9 + np.sign(ends - self.tokens) * 3 + np.sign(ends - starts)
        sides.add("order", roles, features.as_codes(order))
        sides.add("gap", roles, features.as_codes(features.distance_class(ends - starts)))
        sides.add(
            "same name", roles, codes(str(self.batch.name(a[1]) == self.batch.name(b[1])) for _, a, b in self.items)
        )
        groups = {
            "order": sides.matrix(),
            "words": salted(features.pair_ngrams("among", self.batch, starts, ends), roles),
        }
        for number, reading in enumerate(self.batch.readings):
            groups[f"path {number}"] = salted(features.Paths(reading, starts, ends).matrix(f"among {number}"), roles)
        return groups

    def questions(self) -> Questions:
        distances = features.distance_class(self._places[:, 1] - self._places[:, 0]).tolist()
        categories = [
            (f"trigger {trigger.type}", f"first {first[0]}", f"second {second[0]}", f"distance {distance}")
            for (trigger, first, second), distance in zip(self.items, distances, strict=True)
        ]
        return Questions(np.column_stack([self.tokens, self._places]), categories)
