"""The retrained versions: how each compared with the one before, and how curators took its suggestions."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd
import streamlit as st

from eventmine.curation.retraining import versions
from eventmine.curation.retraining.comparison import ChangedEvent, Comparison
from eventmine.curation.retraining.versions import Version
from eventmine.curation.workspace import Workspace
from eventmine.phrasing import counted
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, show_table, tag


def show(workspace: Workspace, history: Sequence[Version], busy: bool) -> None:
    st.header("Versions", anchor=False)
    _plots(workspace, history)
    active = workspace.active_model
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by_name = {version.name: version for version in reversed(history)}
        name = st.selectbox(
            "Version", by_name, format_func=lambda name: name + " (active)" * (name == active), width=220
        )
        st.button(
            "Make active", disabled=busy or name == active, on_click=attempt, args=(versions.activate, workspace, name)
        )
    version = by_name[name]
    corpus = f"with {version.base_corpus}" if version.base_corpus else "without the base corpus"
    st.caption(
        plain(
            f"Trained by {version.curator} on {version.created:%Y-%m-%d at %H:%M} UTC, "
            f"from {version.base} and {counted(version.documents, 'corrected document')}, {corpus}."
        )
    )
    st.markdown(plain(_outcome(version)))
    if version.comparison:
        _comparison(version.name, version.comparison)


def _outcome(version: Version) -> str:
    """How its run ended, in words that stay true whichever model is active now."""
    decision = "Its run activated it." if version.activated else "Its run did not activate it."
    return f"{decision} {version.findings}"


def _plots(workspace: Workspace, history: Sequence[Version]) -> None:
    accuracy: list[dict[str, object]] = []
    for version in history:
        if scores := version.comparison:
            accuracy.append({"Version": version.name, "Model": "Before", "F": round(scores.old_f, 1)})
            accuracy.append({"Version": version.name, "Model": "This version", "F": round(scores.new_f, 1)})

    order = {version.name: number for number, version in enumerate(history)}
    acceptance = [
        {"Version": name, "Accepted, %": round(100 * tally.rate, 1), "Decisions": tally.accepted + tally.rejected}
        for name, tally in sorted(versions.acceptance(workspace).items(), key=lambda item: order.get(item[0], -1))
    ]
    left, right = st.columns(2, gap="medium")
    with left, st.card("Accuracy", caption="Event F on reviewed documents that were held out"):
        series = {
            "field": "Model",
            "scale": {"range": ["#8b9597", "#14a090"]},
            "legend": {"orient": "bottom-right", "title": None},
        }
        _plot(accuracy, "F", series, "No version has had enough reviewed events to hold some out.")
    with right, st.card("Acceptance rate", caption="Suggestions that curators accepted, of those they decided"):
        _plot(acceptance, "Accepted, %", {"value": "#14a090"}, "No model's suggestions have been reviewed yet.")


def _plot(rows: list[dict[str, object]], measure: str, colour: Mapping[str, object], otherwise: str) -> None:
    if not rows:
        st.caption(otherwise)
        return
    encoding = {
        "x": {"field": "Version", "sort": None, "axis": {"labelAngle": 0, "title": None}},
        "y": {"field": measure, "type": "quantitative", "scale": {"domain": [0, 100]}},
        "color": colour,
    }
    mark = {"type": "line", "point": {"size": 70}, "tooltip": {"content": "data"}}
    st.vega_lite_chart(pd.DataFrame(rows), {"mark": mark, "encoding": encoding}, height=220)


def _comparison(name: str, comparison: Comparison) -> None:
    table, examples = st.columns(2, gap="medium")
    scores = {**comparison.by_type, "All events": (comparison.events, comparison.old_f, comparison.new_f)}
    with table:
        show_table(
            ["Type", "Events", f"F of {comparison.old_model}", f"F of {name}", "Change"],
            [
                [type, f"{n:,}", f"{old:.1f}", f"{new:.1f}", f"{new - old:+.1f}"]
                for type, (n, old, new) in scores.items()
            ],
        )
    tabs = examples.tabs([f"Events gained ({len(comparison.gained):,})", f"Events lost ({len(comparison.lost):,})"])
    for tab, events, gained in ((tabs[0], comparison.gained, True), (tabs[1], comparison.lost, False)):
        with tab, st.container(height=340, border=False):
            st.html("".join(_example(event, gained) for event in events) or '<p class="app-quiet">None.</p>')


def _example(example: ChangedEvent, gained: bool) -> str:
    """Green is for a right event that was gained, and orange for a change for the worse."""
    if gained:
        verdict = tag("right", "accepted") if example.correct else tag("wrong", "disputed")
    else:
        verdict = tag("now missed", "disputed") if example.correct else tag("was wrong")
    document = f'<span class="app-quiet">{escape(example.document)}</span>'
    return f'<p class="app-example">{verdict} {escape(example.phrase)} {document}</p>'
