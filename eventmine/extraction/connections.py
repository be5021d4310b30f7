"""How one model's events connect two words, as features for another model's relations.

"A inhibits the expression of B" is worded in countless ways, which a few documents cannot teach. A model that has
learned events reduces them all to one connection: a Cause that lowers the amount of a Theme.
Stored weights depend on these features and their names.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from eventmine.extraction.batch import Node
from eventmine.extraction.decoding import EventHypothesis
from eventmine.learning.hashing import Floats, code
from eventmine.statements.meanings import SIGNS, TypeMeaning, bundled_meanings

_COLUMNS = 512
_UNKNOWN = TypeMeaning("regulates")


class _Step(NamedTuple):
    """From an event down to one of its arguments."""

    type: str
    role: str


_Descent = tuple[_Step, ...]


def _descents(event: EventHypothesis) -> Iterator[tuple[int, _Descent]]:
    """The token of each argument, at any depth, with the steps down to it."""
    for role, node in event.structure.arguments:
        step = _Step(event.structure.trigger.type, role)
        yield node.token, (step,)
        if node in event.children:
            yield from ((token, (step, *steps)) for token, steps in _descents(event.children[node]))


def _meaning(step: _Step) -> TypeMeaning:
    return bundled_meanings().get(step.type, _UNKNOWN)


def _features(to_source: _Descent, to_target: _Descent) -> list[str]:
    roles = f"{to_source[0].role} to {to_target[0].role}"
    sign = prod(SIGNS.get(_meaning(step).effect, 0) for step in (*to_source[1:], *to_target))
    innermost = to_target[-1]
    aspect = _meaning(innermost).aspect or "activity"
    details = ("", f"by {to_source[0].type}", f"in {innermost.type}", sign, aspect, f"{sign} {aspect}")
    return ["connected", f"{roles} depth {min(len(to_target), 3)}", *(f"{roles} {detail}" for detail in details)]


def connections(pairs: Sequence[tuple[Node, Node]], events: Iterable[EventHypothesis]) -> Floats:
    """A row for each pair. A feature's value grows with the confidence of the likeliest event that gives it."""
    rows: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for row, (first, second) in enumerate(pairs):
        rows[first.token, second.token].append(row)

    confidences = np.zeros((len(pairs), _COLUMNS), np.float32)
    for event in events:
        for (source, to_source), (target, to_target) in permutations(_descents(event), 2):
            # Two that are reached through the same inner event are connected by that one.
            if to_source[0] == to_target[0] and len(to_source) + len(to_target) > 2:
                continue
            for row in rows.get((source, target), ()):
                columns = [code(name) % _COLUMNS for name in _features(to_source, to_target)]
                confidences[row, columns] = np.maximum(confidences[row, columns], event.confidence)
    return np.sqrt(confidences)
