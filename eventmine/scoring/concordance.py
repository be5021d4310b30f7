"""What two annotators have in common, as counts that add up across types, documents and pairs."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

KINDS = ("entities", "events", "relations", "attributes", "identifiers", "coreference")


class MatchCounts(NamedTuple):
    """How many annotations each of the two made, and how many of all those the other one has too.

    The lenient counts leave one source of difference out: see `eventmine.scoring.mutual`.
    """

    first: int = 0
    second: int = 0
    matched: int = 0
    lenient: int = 0
    lenient_matched: int = 0

    @property
    def annotations(self) -> int:
        return self.first + self.second

    @property
    def f(self) -> float | None:
        """In percent. None if neither made any, which leaves nothing to measure."""
        return 100 * self.matched / self.annotations if self.annotations else None

    @property
    def lenient_f(self) -> float | None:
        return 100 * self.lenient_matched / self.lenient if self.lenient else None

    def plus(self, other: "MatchCounts") -> "MatchCounts":
        return MatchCounts(*map(int.__add__, self, other))


class Confusion(NamedTuple):
    """Two readings of one place.

    `differ_in` is `type`, `value` or `identifier`, and then `labels` are the two choices in alphabetical order; or it
    is `boundaries`, `arguments` or `direction`, and then `labels` is the one type that both chose.
    """

    kind: str
    differ_in: str
    labels: tuple[str, ...]

    def __str__(self) -> str:
        if len(self.labels) == 1:
            return f"{self.labels[0]}: the {self.differ_in}"
        return " or ".join(self.labels)


@dataclass
class Concordance:
    """`counts` are by kind and type. Nothing here depends on which annotator is the first, but `first` and `second`."""

    counts: dict[tuple[str, str], MatchCounts] = field(default_factory=dict)
    confusions: Counter[Confusion] = field(default_factory=Counter)

    def add(self, other: "Concordance") -> None:
        for key, counts in other.counts.items():
            self.counts[key] = self.counts[key].plus(counts) if key in self.counts else counts
        self.confusions.update(other.confusions)

    @property
    def kinds(self) -> list[str]:
        """Those that either annotator used."""
        used = {kind for kind, _ in self.counts}
        return [kind for kind in KINDS if kind in used]

    def by_type(self, kind: str) -> dict[str, MatchCounts]:
        return {type: counts for (own_kind, type), counts in sorted(self.counts.items()) if own_kind == kind}

    def total(self, kind: str) -> MatchCounts:
        total = MatchCounts()
        for counts in self.by_type(kind).values():
            total = total.plus(counts)
        return total

    def most_confused(self, limit: int | None = None) -> list[tuple[Confusion, int]]:
        """With the number of places, the commonest first."""
        return sorted(self.confusions.items(), key=lambda item: (-item[1], item[0]))[:limit]
