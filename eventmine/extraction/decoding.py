"""From scored structures to events: nesting, rivals, secondary arguments, and one confidence for each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod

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
        evidence = np.array([each.evidence for each in hypotheses]).reshape(-1, len(self.weights))
        for hypothesis, confidence in zip(hypotheses, sigmoid(evidence @ self.weights).tolist(), strict=True):
            hypothesis.confidence = min([confidence, *(child.confidence for child in hypothesis.children.values())])


def _rivals(first: Structure, second: Structure) -> bool:
    """On one token: one only adds arguments to the other, or gives the same ones another type or role."""
    a, b = ({node for _, node in each.arguments} for each in (first, second))
    own = first.trigger in b or second.trigger in a
    return not own and (a <= b or b <= a)


def _reaches(takes: Mapping[Node, set[Node]], start: Node, goal: Node) -> bool:
    seen, queue = {start}, [start]
    for node in queue:
        fresh = takes.get(node, set()) - seen
        seen |= fresh
        queue += fresh
    return goal in seen


def hypotheses(structures: EventCandidates, probabilities: Floats) -> list[EventHypothesis]:
    """Every plausible event, children before parents. Of structures that would form a cycle, the likelier stay."""
    nodes, edges, events = structures.pairs.nodes, structures.edges, structures.schema.events
    chances = np.where(structures.allowed[:, 0], probabilities[:, 0], 0).tolist()
    takes: defaultdict[Node, set[Node]] = defaultdict(set)
    on_token: defaultdict[int, list[tuple[Structure, float]]] = defaultdict(list)
    of_trigger: defaultdict[Node, list[tuple[Structure, int, bool, float, float]]] = defaultdict(list)
    for row in sorted((row for row, chance in enumerate(chances) if chance >= CUTOFF), key=lambda row: -chances[row]):
        structure = structures.items[row]
        assert isinstance(structure, Structure)
        trigger = structure.trigger
        weakest = min(
            (edges[number].probability for number in structures.proposals[row].inside), default=nodes[trigger]
        )
        inner = {node for _, node in structure.arguments if node.rank < 0 and node.type in events}
        missed = any(nodes.get(node, 1.0) < CUTOFF for node in (trigger, *(node for _, node in structure.arguments)))
        if missed or weakest < CUTOFF or any(_reaches(takes, node, trigger) for node in inner):
            continue
        takes[trigger] |= inner
        rival = next((chance for other, chance in on_token[trigger.token] if _rivals(structure, other)), 0.0)
        if chances[row] > _CERTAIN:
            rival = 0.0
        if not rival:
            on_token[trigger.token].append((structure, chances[row]))
        of_trigger[trigger].append((structure, row, rival > 0, rival, weakest))

    found: list[EventHypothesis] = []
    done: dict[Node, list[EventHypothesis]] = {}

    def read(trigger: Node) -> list[EventHypothesis]:
        if trigger not in done:
            done[trigger] = []
            for structure, row, beaten, rival, weakest in of_trigger.get(trigger, ()):
                inner = sorted({node for _, node in structure.arguments} & takes[trigger])
                for chosen in islice(product(*map(read, inner)), _MOST_READINGS):
                    below = prod(child.chain for child in chosen)
                    depth = 1 + max((child.depth for child in chosen), default=0)
                    if chances[row] * below < CUTOFF / 2 or depth > _DEEPEST:
                        continue
                    children = dict(zip(inner, chosen, strict=True))
                    hypothesis = EventHypothesis(structure, row, children, beaten, chances[row] * below, depth)
                    odds = logit(np.array([chances[row], nodes[trigger], weakest])).clip(-5, 5).tolist()
                    shape = [len(chosen) > 0, len(structure.arguments) > 1, beaten, rival, 1]
                    hypothesis.evidence = [*odds, float(np.log(below)), *map(float, shape)]
                    found.append(hypothesis)
                    if not beaten:
                        done[trigger].append(hypothesis)
        return done[trigger]

    for trigger in sorted(of_trigger):
        read(trigger)
    return found


def attachments(structures: EventCandidates, probabilities: Floats) -> Mapping[Structure, list[Filler]]:
    """Each structure's secondary arguments, in text order."""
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
