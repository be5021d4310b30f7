"""Long lists of entities, such as "A, B, C, … and Z", cut down to their two ends.

The models never saw such a list, and the work on it would grow with its square. A member that is left out is
represented by one that stays, and shares that one's events.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from eventmine.document import Span
from eventmine.syntax.parse import Tokens
from eventmine.syntax.typography.characters import LINE_BREAK

LONGEST_LIST = 15  # members, their names in brackets aside
_FIRST, _LAST = 6, 3  # members that stay at each end
_SEPARATORS = frozenset((",", ";", "/", "and", "or"))
_BRACKETS = frozenset("()[]")
_LONGEST_GAP = 12  # tokens between two members, such as a name that was not tagged
_ENDS_LIST = frozenset((".", ":", "?", "!", "but", "not", "except", "whereas", "while", "with", "to", "by", "than"))
# A member with a site of its own, as in "AKT1 (Ser473)", has events of its own.
_SITE = re.compile(r"p?(?:Ser|Thr|Tyr|Lys|Arg)\d*|p?[STYK]\d{2,}")


def _continues(tokens: Tokens, previous: int, token: int, last_gap: list[str]) -> bool:
    gap = tokens.words[previous + 1 : token]
    if not 0 < len(gap) <= _LONGEST_GAP or not _ENDS_LIST.isdisjoint(gap) or any(map(_SITE.fullmatch, gap)):
        return False
    start, end = tokens.view.normal(tokens.ends[previous], tokens.starts[token])
    if LINE_BREAK.search(tokens.view.text, start, end):
        return False
    if gap == last_gap and not _SEPARATORS.isdisjoint(gap):  # "human A, human B, human C"
        return True
    others = [word for word in gap if word not in _SEPARATORS and word not in _BRACKETS]
    ordinary = [word for word in others if word.isalpha() and word.islower()]
    if not ordinary:
        return len(others) < len(gap)
    # One may be part of a name, as in "A, cyclin D1, B". In "A binds B, C binds D" it is not.
    return len(ordinary) == 1 and gap[-1] in _SEPARATORS and gap[0] in (",", ";", ")")


def _runs(tokens: Tokens) -> Iterator[list[int]]:
    run = list(tokens.entities)[:1]
    last_gap: list[str] = []
    for previous, token in pairwise(tokens.entities):
        if not _continues(tokens, previous, token, last_gap):
            yield run
            run = []
        run.append(token)
        last_gap = tokens.words[previous + 1 : token]
    yield run


def _representatives(tokens: Tokens, run: list[int]) -> dict[int, int]:
    """For each member that is left out, the latest one before it that stays and is of its kind."""
    members = [token for token in run if tokens.words[token - 1] != "(" or token == run[0]]
    if len(members) <= LONGEST_LIST:
        return {}
    latest: dict[tuple[str, bool], int] = {}
    represented = {}
    for token in run:
        span, *nested = tokens.entities[token]
        kind = span.type, tokens.words[token - 1] == "("
        if members[_FIRST] <= token < members[-_LAST] and kind in latest and not nested:
            represented[token] = latest[kind]
        elif not nested:
            latest[kind] = token
    return represented


def shortened(tokens: Tokens) -> Tokens:
    """The tokens, which are in no sentences yet, without the middle of each long list."""
    represents: defaultdict[int, list[Span]] = defaultdict(list)
    left_out: set[int] = set()
    for run in _runs(tokens):
        represented = _representatives(tokens, run)
        for place, token in enumerate(run):
            if token in represented:
                represents[represented[token]] += tokens.entities[token]
                left_out.update(range(token, run[place + 1]))
    if not left_out:
        return tokens

    kept = [token for token in range(len(tokens.words)) if token not in left_out]
    return Tokens(
        tokens.text,
        tokens.view,
        starts=[tokens.starts[token] for token in kept],
        ends=[tokens.ends[token] for token in kept],
        words=[tokens.words[token] for token in kept],
        glued=[tokens.glued[token] for token in kept],
        entities={new: tokens.entities[old] for new, old in enumerate(kept) if old in tokens.entities},
        represents={tokens.entities[token][0].id: tuple(spans) for token, spans in represents.items()},
    )
