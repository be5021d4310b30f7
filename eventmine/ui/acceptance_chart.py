"""The share of suggestions that curators accepted, in the order in which they reviewed the documents."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from eventmine.curation.queries.tallies import KINDS
from eventmine.curation.retraining.acceptance import Period, over_time
from eventmine.curation.workspace import Workspace

_COLOURS = dict(zip(KINDS, ("#4c8fd6", "#14a090", "#d9822b", "#a06cc9"), strict=True))
_QUIET = "#8b9597"
_MOST_LABELS = 12
_X = {
    "field": "Documents",
    "type": "quantitative",
    "axis": {"title": "Documents reviewed", "tickMinStep": 1, "grid": False},
}


def show(workspace: Workspace) -> None:
    periods = over_time(workspace)
    with st.card("Suggestions accepted", caption="Of those that curators decided. A dashed line marks a new model."):
        if not periods:
            st.caption("No model's suggestions have been reviewed yet.")
            return
        kinds = [kind for kind in KINDS if any(kind in period.by_kind for period in periods)]
        rows = [*_rates(periods), *_first_uses(periods)]
        st.vega_lite_chart(pd.DataFrame(rows), {"layer": [*_model_marks(), _lines(kinds)]}, height=260)


def _rates(periods: Sequence[Period]) -> list[dict[str, Any]]:
    rows = []
    for period in periods:
        when = {"Documents": period.last, "Model": period.model, "Date": f"{period.began:%Y-%m-%d}"}
        for kind, tally in period.by_kind.items():
            rows.append(when | {"Kind": kind, "Accepted": round(100 * tally.rate, 1), "Decisions": tally.decided})
    return rows


def _first_uses(periods: Sequence[Period]) -> list[dict[str, Any]]:
    """Where each model's suggestions were first reviewed. Of very many, only some are named."""
    starts: dict[str, float] = {}
    for period in sorted(periods, key=lambda period: period.first):
        starts.setdefault(period.model, period.first - 0.5)

    rows, named_at = [], None
    room = periods[-1].last / _MOST_LABELS
    for model, start in starts.items():
        fits = named_at is None or start - named_at >= room
        named_at = start if fits else named_at
        rows.append({"Documents": start, "Model": model, "Label": model.rpartition("/")[2] if fits else ""})
    return rows


def _lines(kinds: Sequence[str]) -> dict[str, Any]:
    colour = {"domain": kinds, "range": [_COLOURS[kind] for kind in kinds]}
    tooltip = [{"field": field} for field in ("Model", "Kind", "Decisions", "Date")]
    return {
        "transform": [{"filter": "isValid(datum.Kind)"}],
        "mark": {"type": "line", "point": {"size": 50}},
        "encoding": {
            "x": _X,
            "y": {"field": "Accepted", "type": "quantitative", "title": "Accepted, %", "scale": {"domain": [0, 100]}},
            "color": {"field": "Kind", "scale": colour, "legend": {"orient": "bottom", "title": None}},
            "tooltip": [{"field": "Accepted", "title": "Accepted, %"}, *tooltip],
        },
    }


def _model_marks() -> list[dict[str, Any]]:
    only_marks = [{"filter": "!isValid(datum.Kind)"}]
    rule = {"type": "rule", "strokeDash": [4, 4], "color": _QUIET}
    label = {"type": "text", "align": "left", "baseline": "bottom", "dx": 4, "dy": -4, "y": "height", "color": _QUIET}
    return [
        {"transform": only_marks, "mark": rule, "encoding": {"x": _X, "tooltip": {"field": "Model"}}},
        {"transform": only_marks, "mark": label, "encoding": {"x": _X, "text": {"field": "Label"}}},
    ]
