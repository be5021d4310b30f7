"""The data card: what a corpus holds, how it was made and how far its curators agreed, in Markdown and as JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

from eventmine.curation.project import Guidelines
from eventmine.curation.publishing.census import Census
from eventmine.curation.publishing.nesting import nested
from eventmine.curation.publishing.origins import Beginning
from eventmine.curation.publishing.splits import SPLITS, SplitPlan
from eventmine.curation.team import agreement_report
from eventmine.curation.team.agreement_report import TextTable
from eventmine.curation.team.agreement_scores import TeamAgreement
from eventmine.formats import FORMATS
from eventmine.phrasing import counted
from eventmine.scoring.concordance import KINDS

_UNITS = ("documents", "sentences", "words")
_BEGINNINGS = {
    Beginning.ACCEPTED: "Suggested, accepted unchanged",
    Beginning.CHANGED: "Suggested, then changed",
    Beginning.ADDED: "Added by a curator",
    Beginning.IMPORTED: "Came with the files",
}
# An underscore inside a word is no emphasis, and types are easier to read without a backslash.
_MARKUP = re.compile(r"[\\`*\[\]<>|~#&$]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class DataCard:
    """`curators` are the names to show, which `agreement` uses too."""

    title: str
    licence: str
    format: str
    plan: SplitPlan
    census: Census
    curators: list[str]
    agreement: TeamAgreement
    guidelines: Guidelines

    def markdown(self) -> str:
        parts = self._opening(), self._contents(), self._making(), self._agreement(), self._guidelines()
        return "\n\n".join(paragraph for part in parts for paragraph in part) + "\n"

    def to_json(self) -> dict[str, Any]:
        census = self.census
        splits: dict[str, Any] = {split: {unit: census.sizes[split, unit] for unit in _UNITS} for split in SPLITS}
        for (split, kind, type), count in sorted(census.types.items()):
            splits[split].setdefault(kind, {})[type] = count

        return {
            "title": self.title,
            "licence": self.licence,
            "format": self.format,
            "shares": list(self.plan.shares),
            "seed": self.plan.seed,
            "documents": census.documents,
            "splits": splits,
            "curators": self.curators,
            "documents_by_reviews": {str(reviews): count for reviews, count in sorted(census.reviews.items())},
            "blind": census.blind,
            "settled": census.settled,
            "partly_read": census.partly_read,
            "models": self._models,
            "beginnings": {kind: self._beginnings(kind) for kind in self._kinds},
            "agreement": agreement_report.to_json(self.agreement),
            "guidelines": self.guidelines.markdown(),
        }

    @property
    def _kinds(self) -> list[str]:
        used = {kind for kind, _ in self.census.beginnings}
        return [kind for kind in KINDS if kind in used]

    @property
    def _models(self) -> list[str]:
        """A model from a folder goes by the folder's own name, since a path may name its user."""
        return sorted({PurePath(model).name for model in self.census.models})

    def _beginnings(self, kind: str) -> dict[str, int]:
        return {str(beginning): self.census.beginnings[kind, beginning] for beginning in _BEGINNINGS}

    def _opening(self) -> Iterator[str]:
        yield f"# {_escaped(self.title)}"
        yield (
            f"{counted(self.census.documents, 'document')}, annotated by {counted(len(self.curators), 'curator')} "
            f"with EventMine {version('eventmine')}. Each split is a folder."
        )
        yield f"Format: {FORMATS[self.format].description}"
        yield f"Licence: {_escaped(self.licence) or 'not stated'}"

    def _contents(self) -> Iterator[str]:
        def row(name: str, counts: list[int]) -> list[str]:
            return [name, *(f"{count:,}" for count in (*counts, sum(counts)))]

        types, by_type = self.census.types, []
        totals = [row(unit.capitalize(), [self.census.sizes[split, unit] for split in SPLITS]) for unit in _UNITS]
        for kind in self._kinds:
            names = sorted({type for _, own_kind, type in types if own_kind == kind})
            counts = {name: [types[split, kind, name] for split in SPLITS] for name in names}
            totals.append(row(kind.capitalize(), [sum(column) for column in zip(*counts.values(), strict=True)]))
            by_type.append(TextTable([kind.capitalize(), *SPLITS, "All"], [row(*item) for item in counts.items()]))

        yield "## Contents"
        yield _table(TextTable(["", *SPLITS, "All"], totals))
        yield (
            f"Documents were dealt out at random, {self.plan} with seed {self.plan.seed}. "
            "Copies and parts of one paper share a split. Later editions keep each document in its split."
        )
        yield from map(_table, by_type)

    def _making(self) -> Iterator[str]:
        census = self.census
        counts = {f"With {counted(n, 'finished review')}": census.reviews[n] for n in sorted(census.reviews)}
        counts["Annotated blind, without suggestions"] = census.blind
        counts["Settled after the curators differed"] = census.settled
        counts["Read in part, and cut to the text that was read"] = census.partly_read

        yield "## How it was made"
        yield f"Curators: {_escaped(', '.join(self.curators))}."
        yield _table(TextTable(["Documents", "Number"], [[label, f"{count:,}"] for label, count in counts.items()]))

        if self._models:
            yield f"Suggestions came from these EventMine models: {_escaped(', '.join(self._models))}."
        else:
            yield "No model made suggestions in EventMine."
        began = [[kind.capitalize(), *_with_shares(self._beginnings(kind))] for kind in self._kinds]
        if began:
            yield _table(TextTable(["How each annotation began", *_BEGINNINGS.values()], began))

    def _agreement(self) -> Iterator[str]:
        yield "## Agreement"
        if not self.agreement.documents:
            yield "No document has two finished reviews, so agreement was not measured."
            return
        yield "These figures are for the whole project, with any documents that are not yet settled and published."
        yield agreement_report.extent(self.agreement)
        if self.agreement.pooled.kinds:
            yield agreement_report.explanation(self.agreement.pooled)
            yield from map(_table, agreement_report.tables(self.agreement))

    def _guidelines(self) -> Iterator[str]:
        yield "## Guidelines"
        types = {type: nested(text, 4) for type, text in self.guidelines.types.items()}
        whole = Guidelines(nested(self.guidelines.project, 3), types).markdown()
        yield whole or "The project has no written guidelines."


def _with_shares(counts: dict[str, int]) -> list[str]:
    total = sum(counts.values())
    return [f"{count:,} ({count / total:.1%})" if count else "0" for count in counts.values()]


def _table(table: TextTable) -> str:
    alignments = ["---", *["---:"] * (len(table.header) - 1)]
    header, *rows = ([_escaped(cell) for cell in row] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, alignments, *rows))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
