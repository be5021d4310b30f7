"""Learns the ranker from a corpus in the COREF task's format: `python -m eventmine.coreference.training CORPUS`."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from eventmine.coreference import rules
from eventmine.coreference.anaphors import Anaphor
from eventmine.coreference.candidates import Candidate, Choice, link
from eventmine.coreference.features import families, features, unlinked_features
from eventmine.coreference.ranker import BUNDLED, Weights
from eventmine.document import COREFERENCE, Document, Span
from eventmine.syntax.parse import Parse

PENALTY = 8.0
RAREST = 3  # anaphors that a feature must occur with


class AnaphorInstance(NamedTuple):
    """One anaphor: the features of each candidate and, last, of no link; and which of those are right."""

    families: tuple[str, ...]
    rows: list[list[str]]
    right: list[int]


def _gold(document: Document, parse: Parse) -> dict[int, list[range]]:
    """The chain of antecedents, by the last token of each anaphor's minimal span."""
    antecedents: dict[Span, Span] = {}
    for each in document.links:
        anaphor, antecedent = (document.anchor(argument.target) for argument in each.arguments[:2])
        if each.type == COREFERENCE and antecedent.start < anaphor.start:
            antecedents.setdefault(anaphor, antecedent)
    chains: dict[int, list[range]] = {}
    for anaphor in antecedents:
        chain = chains[parse.overlapping(*(anaphor.head or (anaphor.start, anaphor.end)))[-1]] = []
        while anaphor in antecedents:
            anaphor = antecedents[anaphor]
            chain.append(parse.overlapping(anaphor.start, anaphor.end))
    return chains


def _right(parse: Parse, chain: list[range], candidates: list[Candidate]) -> list[int]:
    """The candidates with the entities of the gold chain, or with more than half of them."""
    gold = max(({token for token in tokens if token in parse.entities} for tokens in reversed(chain)), key=len)
    if not gold:
        inside = (any(each.place.head in tokens for tokens in chain) for each in candidates)
        return [index for index, hit in enumerate(inside) if hit and not candidates[index].antecedent.entities]
    held = (set(each.antecedent.entities) for each in candidates)
    overlaps = [len(gold & entities) / len(gold | entities) for entities in held]
    right = [index for index, overlap in enumerate(overlaps) if overlap == max(overlaps) >= 0.5]
    # Of "TNF" and "TNF production", prefer the one whose head the gold has too.
    heads = {parse.head_of(tokens) for tokens in chain}
    return [index for index in right if candidates[index].antecedent.head in heads] or right


def examples(document: Document, parse: Parse) -> list[AnaphorInstance]:
    chains = _gold(document, parse)
    found = []

    def follow_gold(anaphor: Anaphor, candidates: list[Candidate]) -> Choice | None:
        right = _right(parse, chains[anaphor.head], candidates) if anaphor.head in chains else []
        rows = [*features(anaphor, candidates, rules.choose(anaphor, candidates)), unlinked_features(parse, anaphor)]
        found.append(AnaphorInstance(families(anaphor), rows, right or [len(candidates)]))
        return Choice(candidates[right[0]].antecedent, None, ()) if right else None

    list(link(parse, follow_gold))
    return found


def fit(examples: Sequence[AnaphorInstance], penalty: float = PENALTY) -> Weights:
    """Maximise the summed probability of each anaphor's right candidates, with an L2 penalty."""
    counts = Counter(
        (family, name) for each in examples for name in set().union(*each.rows) for family in each.families
    )
    columns = {key: index for index, key in enumerate(sorted(key for key in counts if counts[key] >= RAREST))}
    rows = [
        [columns[family, name] for name in row for family in each.families if (family, name) in columns]
        for each in examples
        for row in each.rows
    ]
    indices = np.concatenate(rows).astype(np.int32)
    matrix = csr_matrix((np.ones(len(indices)), indices, np.cumsum([0, *map(len, rows)])), (len(rows), len(columns)))
    owner = np.repeat(np.arange(len(examples)), [len(each.rows) for each in examples])
    right = np.array([index in each.right for each in examples for index in range(len(each.rows))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(matrix @ weights)
        everything, wanted = np.bincount(owner, odds), np.bincount(owner, odds * right)
        gradient = matrix.T @ (odds / everything[owner] - odds * right / wanted[owner])
        return np.log(everything / wanted).sum() + penalty * weights @ weights / 2, gradient + penalty * weights

    solution = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    weights: dict[str, dict[str, float]] = {}
    for (family, name), weight in zip(columns, solution.round(2).tolist(), strict=True):
        if abs(weight) >= 0.03:
            weights.setdefault(family, {})[name] = weight
    return weights


def train(parsed: Iterable[tuple[Document, Parse]]) -> Weights:
    return fit([example for document, parse in parsed for example in examples(document, parse)])


if __name__ == "__main__":
    from eventmine.formats import read
    from eventmine.syntax.parser import parse

    corpus = list(read(*map(Path, sys.argv[1:])))
    BUNDLED.write_text(json.dumps(train(zip(corpus, parse(corpus), strict=True)), indent=0) + "\n", encoding="utf-8")
