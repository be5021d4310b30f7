"""How curators took the models' suggestions: for each model, and over time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from sqlalchemy import Row, func, select

from eventmine.curation.queries.index import current
from eventmine.curation.queries.tallies import KINDS
from eventmine.curation.store.tables import reviews, steps, tallies
from eventmine.curation.workspace import Workspace

_FEWEST_DOCUMENTS, _MOST_PERIODS = 3, 30


class Acceptance(NamedTuple):
    """The suggestions that curators kept as they were, and those that they rejected or changed."""

    accepted: int
    rejected: int

    @property
    def decided(self) -> int:
        return self.accepted + self.rejected

    @property
    def rate(self) -> float:
        return self.accepted / self.decided


@dataclass(frozen=True)
class Period:
    """Some documents that were reviewed one after another, and in which one model's suggestions were decided.

    `first` and `last` count documents in the order in which their reviews began. `began` is the last one's time.
    """

    model: str
    first: int
    last: int
    began: datetime
    by_kind: dict[str, Acceptance]

    @property
    def total(self) -> Acceptance:
        return _sum(self.by_kind.values())


def acceptance(workspace: Workspace) -> dict[str, Acceptance]:
    """By the model that made the suggestions, for those of which any were decided."""
    query = select(tallies.c.model, func.sum(tallies.c.accepted), func.sum(tallies.c.rejected))
    with current(workspace) as connection:
        rows = connection.execute(query.group_by(tallies.c.model))
        return {model: Acceptance(*counts) for model, *counts in rows if any(counts)}


def over_time(workspace: Workspace) -> list[Period]:
    """Earliest first. A period has several documents if its model has, so that its rates mean something."""
    first_step = select(steps.c.time).where(steps.c.review_id == reviews.c.id).order_by(steps.c.revision).limit(1)
    began = select(func.min(first_step.scalar_subquery())).where(reviews.c.document_id == tallies.c.document_id)
    with current(workspace) as connection:
        rows = list(connection.execute(select(tallies, began.select_from(reviews).scalar_subquery().label("began"))))
    rows.sort(key=lambda row: (row.began, row.document_id))

    # Each model's rows, a list for each document.
    by_model: defaultdict[str, defaultdict[int, list[Row[Any]]]] = defaultdict(lambda: defaultdict(list))
    number = 0
    for number, (_, of_document) in enumerate(groupby(rows, lambda row: row.document_id), 1):
        for row in of_document:
            by_model[row.model][number].append(row)

    size = max(_FEWEST_DOCUMENTS, ceil(number / _MOST_PERIODS))
    periods = []
    for model, by_number in by_model.items():
        for numbers in _even_parts(list(by_number), size):
            part = [row for number in numbers for row in by_number[number]]
            periods.append(Period(model, numbers[0], numbers[-1], part[-1].began, _by_kind(part)))
    return sorted(periods, key=lambda period: (period.last, period.first))


def _even_parts(numbers: list[int], size: int) -> list[list[int]]:
    count = max(len(numbers) // size, 1)
    return [numbers[len(numbers) * part // count : len(numbers) * (part + 1) // count] for part in range(count)]


def _by_kind(rows: Sequence[Row[Any]]) -> dict[str, Acceptance]:
    sums = {kind: _sum(Acceptance(row.accepted, row.rejected) for row in rows if row.kind == kind) for kind in KINDS}
    return {kind: total for kind, total in sums.items() if total.decided}


def _sum(counts: Iterable[Acceptance]) -> Acceptance:
    accepted = rejected = 0
    for count in counts:
        accepted += count.accepted
        rejected += count.rejected
    return Acceptance(accepted, rejected)
