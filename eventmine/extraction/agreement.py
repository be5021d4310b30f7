"""Lets the candidate relations of a document, each scored alone, correct one another."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from eventmine.extraction.batch import Batch, Node
from eventmine.learning.hashing import Floats
from eventmine.learning.linear import sigmoid

_JOINERS = frozenset((",", "and", "or", "/", "-", "(", ")", "[", "]"))
_LONGEST_JOINT = 3  # tokens
# The weights of a pair's list, of the other pairs of the same two names, and of all those of its source's name.
_LIST, _SAME_NAMES, _SAME_SOURCE = 0.8, 0.5, 1.0


def _list_heads(batch: Batch) -> dict[int, int]:
    """For each entity that goes on a list, or names the one before it again, the token of the first."""
    heads: dict[int, int] = {}
    for previous, token in pairwise(batch.entities):
        near = token - previous - 1 <= _LONGEST_JOINT and token in batch.sentence(previous)
        alike = batch.entities[previous][0].type == batch.entities[token][0].type
        if near and alike and _JOINERS.issuperset(batch.words[previous + 1 : token]):
            heads[token] = heads.get(previous, previous)
    return heads


def _group_means(values: Floats, keys: Iterable[Hashable]) -> Floats:
    """For each row, the mean of the rows that have its key."""
    numbers: dict[Hashable, int] = {}
    groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    sums = np.zeros((len(numbers), values.shape[1]))
    np.add.at(sums, groups, values)
    return (sums / np.bincount(groups)[:, None])[groups]


def agreed(batch: Batch, pairs: Sequence[tuple[Node, Node]], logits: Floats) -> Floats:
    """New log-odds, from these with a row for each pair and a column for each type."""
    heads = _list_heads(batch)
    lists, names = [], []
    for source, target in pairs:
        ends = [node._replace(token=heads.get(node.token, node.token)) for node in (source, target)]
        # Within one list, such as a name and its abbreviation, each pair stands alone.
        lists.append(tuple(ends) if ends[0].token != ends[1].token else (source, target))
        names.append((batch.document_of(source.token), batch.name(source).lower(), batch.name(target).lower()))

    # What is said of a list is said of each member.
    logits = logits + _LIST * (_group_means(logits, lists) - logits)

    # A document usually says one thing of two names, and gives a source one part to play. Other types lose.
    of_names = _group_means(logits, names)
    of_source = _group_means(sigmoid(logits), (name[:2] for name in names))
    trailing_names = of_names - of_names.max(axis=1, keepdims=True)
    trailing_source = of_source / of_source.max(axis=1, keepdims=True) - 1
    return logits + _SAME_NAMES * trailing_names + _SAME_SOURCE * trailing_source
