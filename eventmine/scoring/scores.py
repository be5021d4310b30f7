"""Counts of gold annotations, answers and matches, which add up across types and documents."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Score:
    """One answer can match several gold annotations, so each side has its own count. Rates are in percent."""

    gold: int = 0
    answers: int = 0
    matched_gold: int = 0
    matched_answers: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.gold + other.gold,
            self.answers + other.answers,
            self.matched_gold + other.matched_gold,
            self.matched_answers + other.matched_answers,
        )

    @property
    def recall(self) -> float:
        return 100 * self.matched_gold / self.gold if self.gold else 0.0

    @property
    def precision(self) -> float:
        return 100 * self.matched_answers / self.answers if self.answers else 0.0

    @property
    def f(self) -> float:
        both = self.recall + self.precision
        return 2 * self.recall * self.precision / both if both else 0.0

    def to_json(self) -> dict[str, float]:
        return {"recall": self.recall, "precision": self.precision, "f": self.f, **asdict(self)}


@dataclass(frozen=True)
class Scores:
    """Add these with `+`, or with `sum(many, Scores())`."""

    by_type: Mapping[str, Score] = field(default_factory=dict)

    def __add__(self, other: "Scores") -> "Scores":
        merged = dict(self.by_type)
        for type, score in other.by_type.items():
            merged[type] = merged[type] + score if type in merged else score
        return Scores(merged)

    @property
    def total(self) -> Score:
        return self.of(self.by_type)

    def of(self, types: Iterable[str]) -> Score:
        """The sum over some types, such as the regulations."""
        return sum((self.by_type[type] for type in types if type in self.by_type), Score())

    def to_json(self) -> dict[str, Any]:
        by_type = {type: score.to_json() for type, score in sorted(self.by_type.items())}
        return {"total": self.total.to_json(), "by_type": by_type}
