"""The multi-argument event detector: which combinations of a trigger's likely arguments are events.

It scores the core structures first. A secondary argument, such as a site, is scored as an attachment to one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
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
from eventmine.learning.hashing import Bag, Floats, Indices, Mask, codes, joined, salted, summed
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


def _column(rows: Sequence[Sequence[int]]) -> tuple[Indices, Indices]:
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows]).astype(np.int64)
    return owners, np.array([each for row in rows for each in row], np.int64)


class EventCandidates(Detector):
    stage = "events"
    encoder_share = 0.65
    items: list[Structure | Attachment]

    def __init__(self, pairs: ArgumentCandidates, probabilities: Floats, required: Mask | None = None) -> None:
        self.batch, self.schema, self.pairs = pairs.batch, pairs.schema, pairs
        likely = sorted(pairs.likely(probabilities, required), key=lambda each: -each[2])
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

    def _valid(self, trigger: Node, numbers: Sequence[int], whole: bool = True) -> bool:
        fillers = [self.edges[number].filler for number in numbers]
        counts = Counter(role for role, _ in fillers)
        return len({node for _, node in fillers}) == len(fillers) and all(
            (role.least <= counts[name] or not whole) and (role.most is None or counts[name] <= role.most)
            for name, role in self.schema.events[trigger.type].items()
        )

    def _combinations(self, trigger: Node) -> Iterator[tuple[Structure | Attachment, Proposal]]:
        numbers = self._of_trigger.get(trigger, [])
        extra = [n for n in numbers if is_secondary(self.schema, trigger.type, self.edges[n].filler[0])]
        core = [number for number in numbers if number not in extra]
        larger = (each for size, most in _COMBINED.items() for each in combinations(core[:most], size))
        for inside in ((), *((number,) for number in core), *larger):
            if self._valid(trigger, inside):
                structure = Structure(trigger, tuple(sorted(self.edges[number].filler for number in inside)))
                outside = tuple(number for number in core[: _COMBINED[2]] if number not in inside)
                yield structure, Proposal(trigger, inside, outside, tuple(combinations(inside, 2)))
                for number in extra[:_MOST_SECONDARY]:
                    rivals = tuple(other for other in extra[:_MOST_SECONDARY] if other != number)
                    couples = tuple((min(number, other), max(number, other)) for other in inside)
                    yield (
                        Attachment(structure, self.edges[number].filler),
                        Proposal(trigger, (number,), rivals, couples),
                    )

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return EVENT, ATTACHMENT

    @cached_property
    def allowed(self) -> Mask:
        attached = np.array([isinstance(item, Attachment) for item in self.items], bool)
        return np.column_stack([~attached, attached])

    def condition(self, row: int) -> tuple[str, Hashable] | None:
        item = self.items[row]
        return (self.stage, item.structure) if isinstance(item, Attachment) else None

    @cached_property
    def couples(self) -> "Couples":
        """Two edges of one trigger that could be in one event."""
        wanted = {couple for proposal in self.proposals for couple in proposal.couples}
        return Couples(self, sorted(wanted))

    def _expected(self, together: Floats) -> Floats:
        """What the earlier scores imply: every argument holds, they go together, and no other one goes with them."""
        joins = dict(zip(self.couples.numbers, together.tolist(), strict=True))
        chances = [edge.probability if edge.probability >= CUTOFF else 0.6 for edge in self.edges]
        expected = []
        for item, (trigger, inside, outside, couples) in zip(self.items, self.proposals, strict=True):
            own = self.pairs.nodes[trigger]
            best = max([own, CUTOFF, *(chances[number] for number in self._of_trigger.get(trigger, ()))])
            chance = min((chances[n] for n in inside), default=own) * prod(joins[couple] for couple in couples)
            if isinstance(item, Attachment):
                chance /= best
            else:
                for other in outside:
                    fit = min((joins.get((min(n, other), max(n, other)), 0.0) for n in inside), default=1.0)
                    chance *= 1 - 0.98 * fit * chances[other] / best
            expected.append(chance)
        return np.array(expected)

    @cached_property
    def confidences(self) -> Floats:
        edges = as_evidence([edge.probability for edge in self.edges]).tolist()
        roles = [[self.edges[number].filler[0] for number in couple] for couple in self.couples.numbers]
        together = np.array([0.4 if first == second else 0.9 for first, second in roles])
        columns: list[Floats | list[float]] = [
            as_evidence([self.pairs.nodes[each.trigger] for each in self.proposals]),
            [min((edges[number] for number in each.inside), default=0) for each in self.proposals],
            [max((edges[number] for number in each.inside), default=0) for each in self.proposals],
            [max((edges[number] + 0.5 for number in each.outside), default=0) for each in self.proposals],
            np.clip(logit(self._expected(together)), -5, 5) / 8,
        ]
        return np.column_stack(columns)

    def _groups(self) -> dict[str, csr_matrix]:
        size, pairs, proposals = len(self), self.pairs, self.proposals
        rows = np.array([edge.row for edge in self.edges], np.int64)
        roles = codes(edge.filler[0] for edge in self.edges)
        edges = salted(joined(group[rows] for group in pairs.features.values()), roles)
        # A list of twenty proteins leaves nineteen out, so those are described by their paths alone.
        paths = salted(pairs.features[PATH][rows], roles)
        classes = pairs.classes([each.trigger for each in proposals])
        types = codes(each.trigger.type for each in proposals)

        def pattern(numbers: Sequence[int]) -> str:
            fillers = (self.edges[number].filler for number in numbers)
            return " ".join(sorted(f"{role} {node.rank < 0}" for role, node in fillers))

        inside = codes(pattern(each.inside) for each in proposals)
        outside = codes(" ".join(sorted({self.edges[n].filler[0] for n in each.outside})) for each in proposals)
        shape = Bag(size)
        for name, kind in (("type", types), ("class", classes), ("lemma", self.batch.readings[0].lemmas[self.tokens])):
            shape.add(f"{name} takes", kind, inside)
            shape.add(f"{name} leaves", kind, inside, outside)
        index = {couple: number for number, couple in enumerate(self.couples.numbers)}
        among = [[index[couple] for couple in each.couples] for each in proposals]
        # The same path means one thing between two arguments of an event, another between one and an outsider.
        apart = [
            [index[key] for a in each.inside for b in each.outside if (key := (min(a, b), max(a, b))) in index]
            for each in proposals
        ]
        couples = joined(self.couples.features.values())
        return {
            "its shape": shape.matrix(),
            "its arguments": summed(edges, *_column([each.inside for each in proposals]), size),
            "the paths between its arguments": summed(couples, *_column(among), size),
            "the arguments left out": salted(
                summed(paths, *_column([each.outside for each in proposals]), size), inside
            ),
            "the paths to those left out": salted(summed(couples, *_column(apart), size), classes),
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
