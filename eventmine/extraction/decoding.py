"""From scored structures to events: nesting, rivals, secondary arguments, and one confidence for each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod
from typing import NamedTuple

import numpy as np

from eventmine.extraction.batch import Node
from eventmine.extraction.detectors.candidates import CUTOFF, Filler, Structure
from eventmine.extraction.detectors.events import Attachment, EventCandidates
from eventmine.learning.hashing import Floats
from eventmine.learning.linear import logit, sigmoid

NEAR_MISS = 0.1
_ATTACHED = 0.45
_CERTAIN = 0.999  # as a curator's decision is; it has no rival
_DEEPEST = 6
_MOST_READINGS = 128  # of one structure whose arguments each have several events


@dataclass(eq=False)
class EventHypothesis:
    """One event: a structure whose trigger arguments have each become one of that trigger's events."""

    structure: Structure
    row: int
    children: Mapping[Node, "EventHypothesis"]
    beaten: bool  # a likelier structure says the same thing differently
    chain: float  # the product of the structure probabilities from here down
    depth: int
    evidence: list[float] = field(default_factory=list)
    confidence: float = 0.0


@dataclass(frozen=True)
class Calibration:
    """Logistic weights from a hypothesis's evidence to its confidence, and the confidence at which events are kept."""

    weights: tuple[float, ...] = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0, -2.0, 0.0, 0.0)
    threshold: float = 0.35

    def apply(self, hypotheses: list[EventHypothesis]) -> None:
        """Set confidences. Readings come children first, and none is surer than its children."""
        evidence = np.array([hypothesis.evidence for hypothesis in hypotheses]).reshape(-1, len(self.weights))
        for hypothesis, confidence in zip(hypotheses, sigmoid(evidence @ self.weights).tolist(), strict=True):
            hypothesis.confidence = min([confidence, *(child.confidence for child in hypothesis.children.values())])


def _rivals(first: Structure, second: Structure) -> bool:
    """On one token: one only adds arguments to the other, or gives the same ones another type or role."""
    firsts = {node for _, node in first.arguments}
    seconds = {node for _, node in second.arguments}
    nested = first.trigger in seconds or second.trigger in firsts
    return not nested and (firsts <= seconds or seconds <= firsts)


def _reaches(takes: Mapping[Node, set[Node]], start: Node, goal: Node) -> bool:
    seen, queue = {start}, [start]
    for node in queue:
        fresh = takes.get(node, set()) - seen
        seen |= fresh
        queue += fresh
    return goal in seen


class _Plausible(NamedTuple):
    """A structure that passed every cutoff."""

    structure: Structure
    row: int
    probability: float
    inner: list[Node]  # its arguments that are triggers
    rival: float  # the probability of a likelier structure that says the same thing, or 0
    weakest: float  # the probability of its least likely argument


def _plausible(structures: EventCandidates, probabilities: Floats) -> dict[Node, list[_Plausible]]:
    """Each trigger's structures, the likeliest first. Of structures that would form a cycle, the likelier stay."""
    nodes, edges, events = structures.pairs.nodes, structures.edges, structures.schema.events
    if not len(structures):
        return {}
    chances = np.where(structures.allowed[:, 0], probabilities[:, 0], 0).tolist()
    rows = [row for row, chance in enumerate(chances) if chance >= CUTOFF]

    takes: defaultdict[Node, set[Node]] = defaultdict(set)
    unbeaten: defaultdict[int, list[_Plausible]] = defaultdict(list)  # on each token
    of_trigger: defaultdict[Node, list[_Plausible]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: -chances[row]):
        structure = structures.items[row]
        assert isinstance(structure, Structure)
        trigger, arguments = structure.trigger, [node for _, node in structure.arguments]
        inside = structures.proposals[row].inside
        weakest = min((edges[number].probability for number in inside), default=nodes[trigger])
        # Training hands on the true parts that their own detector missed.
        if weakest < CUTOFF or any(nodes.get(node, 1.0) < CUTOFF for node in (trigger, *arguments)):
            continue

        inner = sorted({node for node in arguments if node.rank < 0 and node.type in events})
        if any(_reaches(takes, node, trigger) for node in inner):
            continue
        takes[trigger].update(inner)

        rivals = (other.probability for other in unbeaten[trigger.token] if _rivals(structure, other.structure))
        rival = 0.0 if chances[row] > _CERTAIN else next(rivals, 0.0)
        found = _Plausible(structure, row, chances[row], inner, rival, weakest)
        of_trigger[trigger].append(found)
        if not rival:
            unbeaten[trigger.token].append(found)
    return of_trigger


def _nested(
    found: _Plausible, children: tuple[EventHypothesis, ...], trigger_probability: float
) -> EventHypothesis | None:
    """The structure with these events as its arguments, unless that is too unlikely or too deep."""
    below = prod(child.chain for child in children)
    depth = 1 + max((child.depth for child in children), default=0)
    if found.probability * below < CUTOFF / 2 or depth > _DEEPEST:
        return None

    beaten = found.rival > 0
    odds = logit(np.array([found.probability, trigger_probability, found.weakest])).clip(-5, 5).tolist()
    shape = [len(children) > 0, len(found.structure.arguments) > 1, beaten, found.rival, 1]
    evidence = [*odds, float(np.log(below)), *map(float, shape)]
    arguments = dict(zip(found.inner, children, strict=True))
    return EventHypothesis(found.structure, found.row, arguments, beaten, found.probability * below, depth, evidence)


def hypotheses(structures: EventCandidates, probabilities: Floats) -> list[EventHypothesis]:
    """Every plausible event, children before parents."""
    of_trigger, nodes = _plausible(structures, probabilities), structures.pairs.nodes
    everything: list[EventHypothesis] = []
    unbeaten: dict[Node, list[EventHypothesis]] = {}

    def events_of(trigger: Node) -> list[EventHypothesis]:
        if trigger in unbeaten:
            return unbeaten[trigger]
        unbeaten[trigger] = []
        for found in of_trigger.get(trigger, ()):
            for children in islice(product(*map(events_of, found.inner)), _MOST_READINGS):
                if hypothesis := _nested(found, children, nodes[trigger]):
                    everything.append(hypothesis)
                    if not hypothesis.beaten:
                        unbeaten[trigger].append(hypothesis)
        return unbeaten[trigger]

    for trigger in sorted(of_trigger):
        events_of(trigger)
    return everything


def attachments(structures: EventCandidates, probabilities: Floats) -> Mapping[Structure, list[Filler]]:
    """Each structure's secondary arguments, in text order."""
    if not len(structures):
        return {}
    attached = defaultdict(list)
    for item, chance in zip(structures.items, probabilities[:, 1].tolist(), strict=True):
        if isinstance(item, Attachment) and chance >= _ATTACHED:
            attached[item.structure].append((-chance, item.filler))
    # A span has one role in an event: the likeliest.
    return {
        structure: sorted({filler[1]: filler for _, filler in sorted(found, reverse=True)}.values())
        for structure, found in attached.items()
    }


def variants(structure: Structure, extra: list[Filler], most: Mapping[str, int | None]) -> Iterator[list[Filler]]:
    """Sets of secondary arguments, one for each event: a protein modified at two sites is two events."""
    choices = []
    for role in sorted({role for role, _ in extra}):
        fillers = [filler for filler in extra if filler[0] == role]
        room = min(most[role] or len(fillers), max(len(structure.arguments), 1))
        choices.append([fillers] if len(fillers) <= room else [[filler] for filler in fillers])
    for chosen in islice(product(*choices), _MOST_READINGS):
        yield [filler for fillers in chosen for filler in fillers]
