"""Shares documents out among curators: evenly, by a seed, and moving as little as possible. It knows no database."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import pairwise


@dataclass
class Vacancy:
    """A document with `places` to give away, of which some are given to `sharers` already.

    `busy` have it to do whatever happens, and `barred` have it behind them. Neither can take a place.
    """

    key: str
    places: int
    sharers: set[str] = field(default_factory=set)
    busy: frozenset[str] = frozenset()
    barred: frozenset[str] = frozenset()

    def admits(self, curator: str) -> bool:
        return curator not in self.sharers and curator not in self.busy and curator not in self.barred


def share(vacancies: Sequence[Vacancy], curators: Collection[str], seed: int) -> None:
    """Fill the places from `curators` alone, so that the work left to each is as even as it can be."""
    for vacancy in vacancies:
        vacancy.sharers.intersection_update(curators)
    trim(vacancies)

    loads = _loads(vacancies)
    ordered = sorted(vacancies, key=lambda vacancy: _lot(seed, vacancy.key))
    # What was promised before is moved last, and the scarcest choices are made first.
    promised = [(vacancy, curator) for vacancy in ordered for curator in sorted(vacancy.sharers)]
    for vacancy in sorted(ordered, key=lambda vacancy: sum(map(vacancy.admits, curators))):
        if len(vacancy.sharers) >= vacancy.places:
            continue
        # Lots break the ties, so that every pair of curators gets documents in common.
        free = sorted(filter(vacancy.admits, curators), key=lambda name: (loads[name], _lot(seed, vacancy.key, name)))
        for curator in free[: vacancy.places - len(vacancy.sharers)]:
            vacancy.sharers.add(curator)
            loads[curator] += 1
            promised.append((vacancy, curator))

    _Balance(promised, sorted(curators), loads).even_out()


def trim(vacancies: Sequence[Vacancy]) -> None:
    """Where a document has more sharers than places, take it from those with the most to do."""
    loads = _loads(vacancies)
    crowded = (vacancy for vacancy in vacancies if len(vacancy.sharers) > vacancy.places)
    for vacancy in sorted(crowded, key=lambda vacancy: vacancy.key):
        while len(vacancy.sharers) > vacancy.places:
            busiest = max(vacancy.sharers, key=lambda name: (loads[name], _lot(0, vacancy.key, name)))
            vacancy.sharers.remove(busiest)
            loads[busiest] -= 1


def _loads(vacancies: Sequence[Vacancy]) -> Counter[str]:
    return Counter(curator for vacancy in vacancies for curator in vacancy.sharers | vacancy.busy)


def _lot(*parts: object) -> bytes:
    return blake2b(repr(parts).encode(), digest_size=8).digest()


class _Balance:
    """Moves documents from curators with more to do to those with less, through others where it must.

    When no chain of moves leads from anybody to a curator with two documents fewer, no sharing is more even.
    """

    def __init__(self, promised: list[tuple[Vacancy, str]], curators: list[str], loads: Counter[str]) -> None:
        self._curators, self._loads = curators, loads
        self._held: defaultdict[str, list[Vacancy]] = defaultdict(list)
        for vacancy, curator in promised:
            self._held[curator].append(vacancy)
        # For a giver and a taker, a stack of documents that may be movable. Each is checked when it is on top.
        self._stacks: dict[tuple[str, str], list[Vacancy]] = {}

    def even_out(self) -> None:
        while chain := self._next_chain():
            for giver, taker in reversed(list(pairwise(chain))):
                self._move(giver, taker)

    def _next_chain(self) -> list[str] | None:
        """The shortest chain from the busiest curator who has one."""
        loads = self._loads
        lightest_first = sorted(self._curators, key=loads.__getitem__)
        for start in reversed(lightest_first):
            if loads[start] - loads[lightest_first[0]] < 2:
                break
            chains, reached = deque([[start]]), {start}
            while chains:
                chain = chains.popleft()
                for taker in lightest_first:
                    if taker in reached or not self._movable(chain[-1], taker):
                        continue
                    if loads[start] - loads[taker] >= 2:
                        return [*chain, taker]
                    reached.add(taker)
                    chains.append([*chain, taker])
        return None

    def _movable(self, giver: str, taker: str) -> list[Vacancy]:
        """Empty, or with a document on top that can go from the one to the other."""
        if (giver, taker) not in self._stacks:
            self._stacks[giver, taker] = list(self._held[giver])
        stack = self._stacks[giver, taker]
        while stack and not (giver in stack[-1].sharers and stack[-1].admits(taker)):
            stack.pop()
        return stack

    def _move(self, giver: str, taker: str) -> None:
        vacancy = self._movable(giver, taker).pop()
        vacancy.sharers.remove(giver)
        vacancy.sharers.add(taker)
        self._loads[giver] -= 1
        self._loads[taker] += 1

        self._held[taker].append(vacancy)
        newly_movable = [(taker, other) for other in self._curators] + [(other, giver) for other in vacancy.sharers]
        for pair in newly_movable:
            if pair in self._stacks:
                self._stacks[pair].append(vacancy)
