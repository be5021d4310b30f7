"""Deals documents into train, development and test splits, and remembers where each went.

A hash of each text alone would be stable too, but would miss the proportions of a small corpus widely, and often leave
its test split empty. So the seed only orders the new documents, and they fill what the splits lack.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from math import isclose
from typing import NamedTuple, Self

from sqlalchemy import Connection

from eventmine.curation.publishing.copies import CopyGroup, group_copies
from eventmine.curation.workspace import read_setting, write_setting
from eventmine.errors import EventMineError

# From the most seen by a model's makers to the least.
SPLITS = ("train", "devel", "test")
_LATEST = "published splits"


@dataclass(frozen=True)
class SplitPlan:
    """The percentages of documents for train, devel and test, and the seed."""

    shares: tuple[float, ...] = (80, 10, 10)
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.shares) != len(SPLITS) or min(self.shares) < 0 or not isclose(sum(self.shares), 100):
            raise EventMineError(f"The splits are three percentages that add up to 100, such as 80/10/10; not {self}.")

    def __str__(self) -> str:
        return "/".join(f"{share:g}" for share in self.shares)

    @classmethod
    def latest(cls, connection: Connection) -> Self:
        """That of the last publication, if there was one."""
        stored = read_setting(connection, _LATEST)
        return cls(tuple(stored["shares"]), stored["seed"]) if stored else cls()

    def make_latest(self, connection: Connection) -> None:
        write_setting(connection, _LATEST, vars(self))

    @property
    def wanted(self) -> dict[str, float]:
        """The splits that have a share."""
        return {split: share for split, share in zip(SPLITS, self.shares, strict=True) if share}

    @property
    def setting(self) -> str:
        """Each plan has a memory of its own, so that trying another loses nothing."""
        return f"{_LATEST} {self} with seed {self.seed}"


def parse_shares(given: str | Sequence[float]) -> tuple[float, ...]:
    """Percentages from numbers or a text such as `80/10/10`. Fractions will do too: `0.8,0.1,0.1`."""
    parts = re.split(r"[\s/,:%]+", given.strip(" %")) if isinstance(given, str) else given
    try:
        shares = tuple(float(part) for part in parts)
    except ValueError:
        raise EventMineError(f"The splits are three percentages, such as 80/10/10; not {given[:40]!r}.") from None
    return tuple(round(100 * share, 6) for share in shares) if isclose(sum(shares), 1) else shares


class Dealt(NamedTuple):
    """The split of each document that was ever published under a plan, by id.

    `earlier` is what was remembered before. `moved` counts the documents that the last publication had elsewhere.
    """

    splits: dict[int, str]
    earlier: dict[int, str]
    moved: int


def deal(connection: Connection, ids: Sequence[int], plan: SplitPlan) -> Dealt:
    """Keep the documents that have a split there, with their copies, and deal out the others."""
    earlier, wanted = _remembered(connection, plan), set(ids)
    splits: dict[int, str] = {}
    new = []
    for group in group_copies(connection, sorted(wanted | earlier.keys())):
        if known := {earlier[id] for id in group.ids if id in earlier}:
            # Two that turn out to be copies go where the more exposed one is: a trained-on text is no test.
            splits |= dict.fromkeys(group.ids, min(known, key=SPLITS.index))
        else:
            new.append(group)

    sizes = Counter(split for id, split in splits.items() if id in wanted)
    targets = _targets(len(wanted), plan.wanted)
    for group in _shuffled(new, plan.seed):
        split = max(targets, key=lambda split: _need(targets[split], sizes[split], len(group.ids)))
        splits |= dict.fromkeys(group.ids, split)
        sizes[split] += len(group.ids)

    last = _remembered(connection, SplitPlan.latest(connection))
    return Dealt(splits, earlier, sum(last.get(id, splits[id]) != splits[id] for id in wanted))


def remember(connection: Connection, plan: SplitPlan, dealt: Dealt) -> None:
    if _remembered(connection, plan) not in (dealt.earlier, dealt.splits):
        raise EventMineError("Someone else has published meanwhile. Publish again, to get the same splits.")
    by_split = {split: sorted(id for id, own in dealt.splits.items() if own == split) for split in SPLITS}
    write_setting(connection, plan.setting, by_split)


def _remembered(connection: Connection, plan: SplitPlan) -> dict[int, str]:
    splits: dict[int, str] = {}
    for split, ids in read_setting(connection, plan.setting, {}).items():
        splits |= dict.fromkeys(ids, split)
    return splits


def _targets(total: int, wanted: dict[str, float]) -> dict[str, int]:
    """The documents that each split with a share should have: at least one, and the largest takes up the rounding."""
    largest = max(wanted, key=wanted.__getitem__)
    targets = {split: max(1, round(total * share / 100)) for split, share in wanted.items()}
    targets[largest] = max(1, targets[largest] + total - sum(targets.values()))
    return targets


def _shuffled(groups: Iterable[CopyGroup], seed: int) -> list[CopyGroup]:
    """In an order that no name or order of import changes."""
    return sorted(groups, key=lambda group: blake2b(f"{seed} ".encode() + group.digest).digest())


def _need(target: int, size: int, newcomers: int) -> float:
    """The part of its target that a split lacks with half the newcomers in it. A large group avoids a small split."""
    return 1 - (size + newcomers / 2) / target
