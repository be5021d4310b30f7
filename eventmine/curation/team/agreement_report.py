"""Agreement as JSON, and as the tables that the page, the command and the data card show."""

from typing import Any, NamedTuple

from eventmine.curation.team.agreement_scores import Curators, TeamAgreement
from eventmine.phrasing import counted
from eventmine.scoring.concordance import Concordance, MatchCounts

# What each kind's lenient F asks.
LENIENT = {
    "entities": "any overlap counts",
    "events": "triggers only",
    "relations": "where both have the ends",
    "attributes": "on what both have",
    "identifiers": "on entities that both have",
    "coreference": "where both have the mentions",
}
MOST_CONFUSED = 10


class TextTable(NamedTuple):
    """The first column holds words, and the rest figures."""

    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]

        def aligned(column: int, cell: str) -> str:
            return cell.ljust(widths[column]) if column == 0 else cell.rjust(widths[column])

        return "\n".join("  ".join(aligned(*cell) for cell in enumerate(line)).rstrip() for line in lines)


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def extent(agreement: TeamAgreement) -> str:
    """What the figures rest on."""
    said = f"{counted(agreement.documents, 'document')} with two finished reviews or more"
    if agreement.blind == agreement.documents:
        return f"{said}, all annotated without suggestions."
    blind = f"{agreement.blind:,}" if agreement.blind else "none"
    return (
        f"{said}, {blind} of them annotated without suggestions. "
        "Curators who start from the same suggestions agree more than they would alone."
    )


def pairs_table(agreement: TeamAgreement) -> TextTable:
    """Each pair's F for each kind, and that of all pairs together."""
    kinds = agreement.pooled.kinds
    lines = [(" and ".join(pair.curators), pair.documents, pair.concordance) for pair in agreement.pairs]
    if len(lines) > 1:
        lines.append(("All pairs", agreement.documents, agreement.pooled))

    rows = []
    for name, documents, concordance in lines:
        rows.append([name, f"{documents:,}", *(percent(concordance.total(kind).f) for kind in kinds)])
    return TextTable(["Curators", "Documents", *map(str.capitalize, kinds)], rows)


def types_table(concordance: Concordance, kind: str, curators: Curators | None = None) -> TextTable:
    """One kind by type. With `curators`, each has a column."""
    by_type = list(concordance.by_type(kind).items())
    if len(by_type) > 1:
        by_type.append((f"All {kind}", concordance.total(kind)))

    rows = []
    for type, counts in by_type:
        made = (counts.first, counts.second) if curators else (counts.annotations,)
        rows.append([type, *(f"{count:,}" for count in made), percent(counts.f), percent(counts.lenient_f)])
    return TextTable([kind.capitalize(), *(curators or ["Compared"]), "F", "Lenient F"], rows)


def confusions_table(concordance: Concordance, limit: int = MOST_CONFUSED) -> TextTable:
    commonest = concordance.most_confused(limit)
    rows = [[f"{confusion} ({confusion.kind})", f"{places:,}"] for confusion, places in commonest]
    return TextTable(["Most often confused", "Places"], rows)


def only_pair(agreement: TeamAgreement) -> Curators | None:
    """The two curators, if the pooled figures are theirs alone."""
    return agreement.pairs[0].curators if len(agreement.pairs) == 1 else None


def tables(agreement: TeamAgreement) -> list[TextTable]:
    pooled = agreement.pooled
    by_type = [types_table(pooled, kind, only_pair(agreement)) for kind in pooled.kinds]
    return [table for table in (pairs_table(agreement), *by_type, confusions_table(pooled)) if table.rows]


def explanation(concordance: Concordance) -> str:
    lenient = "; ".join(f"{kind}, {LENIENT[kind]}" for kind in concordance.kinds)
    return (
        "F is the percentage of a pair's annotations that the other curator has too, before any settling.\n"
        f"Lenient F: {lenient}."
    )


def to_text(agreement: TeamAgreement) -> str:
    if not agreement.pooled.kinds:
        return f"{extent(agreement)} Nobody kept an annotation in them, so there is nothing to measure."
    return "\n\n".join([extent(agreement), *map(str, tables(agreement)), explanation(agreement.pooled)])


def to_json(agreement: TeamAgreement) -> dict[str, Any]:
    pairs = [
        {"curators": list(pair.curators), "documents": pair.documents, **_concordance_json(pair.concordance, True)}
        for pair in agreement.pairs
    ]
    pooled = _concordance_json(agreement.pooled, False)
    return {"documents": agreement.documents, "blind": agreement.blind, **pooled, "pairs": pairs}


def _concordance_json(concordance: Concordance, is_pair: bool) -> dict[str, Any]:
    def figures(counts: MatchCounts) -> dict[str, Any]:
        data = {"f": counts.f, "lenient_f": counts.lenient_f, "annotations": counts.annotations}
        sides = {"first": counts.first, "second": counts.second} if is_pair else {}
        return {**data, "matched": counts.matched, **sides}

    data: dict[str, Any] = {}
    for kind in LENIENT:
        by_type = {type: figures(counts) for type, counts in concordance.by_type(kind).items()}
        data[kind] = {**figures(concordance.total(kind)), "by_type": by_type}
    data["confusions"] = [{**confusion._asdict(), "places": count} for confusion, count in concordance.most_confused()]
    return data
