"""From the network's label probabilities to names that do not overlap."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from eventmine.entities.features import BEGIN, END, INSIDE, TAGGED, WHOLE, label
from eventmine.entities.matching import SplitText
from eventmine.entities.meanings import meanings_of
from eventmine.entities.types import PROTEIN, VARIANT, category_of

THRESHOLD = 0.45
_POSSIBLE = 0.02
_LONGEST = 24  # tokens
_LISTED = 5.0  # multiplies the odds of a type whose tables have the name
_OWN_SHARE = 0.4  # a name is usually an entity everywhere in a document, or nowhere


class FoundName(NamedTuple):
    """A name, by its offsets in the normal view of a text."""

    start: int
    end: int
    type: str
    confidence: float


def likely_names(
    tokens: SplitText, probabilities: np.ndarray, is_plausible: Callable[[str, str], bool]
) -> list[FoundName]:
    """The likeliest first. `is_plausible` is asked about a name and its type."""
    mentions: defaultdict[str, defaultdict[range, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for run, type, probability in _possible_names(tokens, probabilities):
        name = tokens.quote(run.start, run.stop)
        if is_plausible(name, type):
            mentions[name][run][type] = probability

    candidates = []
    for name, runs in mentions.items():
        means: defaultdict[str, float] = defaultdict(float)
        for types in runs.values():
            for type, probability in types.items():
                means[type] += probability / len(runs)
        for run, types in runs.items():
            blended = {type: mean + _OWN_SHARE * (types.get(type, 0.0) - mean) for type, mean in means.items()}
            type, probability = _likeliest_type(name, blended)
            candidates.append((probability, run.start, run.stop, type))

    taken, names = np.zeros(len(tokens), bool), []
    for probability, first, stop, type in sorted(candidates, reverse=True):
        if probability >= THRESHOLD and not taken[first:stop].any():
            taken[first:stop] = True
            names.append(FoundName(tokens.starts[first], tokens.ends[stop - 1], type, probability))
    return names


def short_forms(tokens: SplitText, names: list[FoundName]) -> Iterator[FoundName]:
    """Every use of an abbreviation whose long form is a name, unless it is part of a longer name."""
    by_end = {name.end: name for name in names}
    owners: list[FoundName | None] = [None] * len(tokens)
    for name in names:
        for token in tokens.covering(name.start, name.end):
            owners[token] = name

    for short, long in tokens.definitions:
        spelled_out = by_end.get(tokens.ends[long[-1]])
        if spelled_out is None or spelled_out.start > tokens.starts[long[0]] or spelled_out.type == VARIANT:
            continue
        for use in tokens.repeats(short):
            start, end = tokens.starts[use[0]], tokens.ends[use[-1]]
            rivals = filter(None, (owners[use[0]], owners[use[-1]]))
            if all(start <= rival.start and rival.end <= end for rival in rivals):
                yield spelled_out._replace(start=start, end=end)


def _likeliest_type(name: str, probabilities: dict[str, float]) -> tuple[str, float]:
    """The type, and the probability that this is a name of any type."""
    weights = {}
    for type, probability in probabilities.items():
        category = category_of(type)
        is_listed = category is not None and meanings_of(name, category)[1]
        is_word = type == PROTEIN and name.isalpha() and name.islower()  # as "cat" and "rest" are
        weights[type] = probability * (_LISTED if is_listed and not is_word else 1.0)
    total, outside = sum(weights.values()), max(1 - sum(probabilities.values()), 0.0)
    return max(weights, key=lambda type: weights[type]), total / (total + outside)


def _possible_names(tokens: SplitText, probabilities: np.ndarray) -> Iterator[tuple[range, str, float]]:
    """A name is as likely as the least likely of its tokens' labels."""
    sentence_stops = [sentence.stop for sentence in tokens.sentences for _ in sentence]
    for type in TAGGED:
        begin, inside, end, whole = (probabilities[:, label(type, place)] for place in (BEGIN, INSIDE, END, WHOLE))
        for token in np.flatnonzero(whole >= _POSSIBLE).tolist():
            yield range(token, token + 1), type, float(whole[token])
        for first in np.flatnonzero(begin >= _POSSIBLE).tolist():
            weakest = begin[first]
            for last in range(first + 1, min(first + _LONGEST, sentence_stops[first])):
                if end[last] >= _POSSIBLE:
                    yield range(first, last + 1), type, float(min(weakest, end[last]))
                weakest = min(weakest, inside[last])
                if weakest < _POSSIBLE:
                    break
