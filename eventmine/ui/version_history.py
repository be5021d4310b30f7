"""The retrained versions, and how each compared with the model before it."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from eventmine.curation.retraining import versions
from eventmine.curation.retraining.comparison import ChangedAnswer, ComparedScore, Comparison
from eventmine.curation.retraining.jobs import AUTOMATIC
from eventmine.curation.retraining.versions import Version
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.retraining import as_lead
from eventmine.ui.text import plain
from eventmine.ui.widgets import show_table, tag


def show(visit: Visit, history: Sequence[Version], locked: bool, announced: str | None) -> None:
    """`announced` is the version whose verdict the page has shown already."""
    st.header("Versions", anchor=False)
    workspace, active = visit.workspace, visit.workspace.active_model
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by_name = {version.name: version for version in reversed(history)}
        name = st.selectbox(
            "Version", by_name, format_func=lambda name: name + " (active)" * (name == active), width=220
        )
        st.button(
            "Make active",
            disabled=locked or name == active,
            on_click=as_lead,
            args=(visit, versions.activate, workspace, name),
        )

    version = by_name[name]
    st.caption(
        plain(_origin(version) + ("" if versions.has_files(workspace, name) else " Its files have been removed."))
    )
    if version.name != announced:
        st.markdown(plain(_outcome(version)))
        for note in version.notes:
            st.caption(plain(note))
    if version.comparison:
        _comparison(version.name, version.comparison)


def _origin(version: Version) -> str:
    trainer = "automatically" if version.curator == AUTOMATIC else f"by {version.curator}"
    corpus = f"with {version.base_corpus}" if version.base_corpus else "without the base corpus"
    return (
        f"Trained {trainer} on {version.created:%Y-%m-%d at %H:%M} UTC, "
        f"from {version.base} and {counted(version.documents, 'corrected document')}, {corpus}."
    )


def _outcome(version: Version) -> str:
    """How its run ended, in words that stay true whichever model is active now."""
    decision = "Its run activated it." if version.activated else "Its run did not activate it."
    return f"{decision} {version.findings}"


def show_accuracy(history: Sequence[Version]) -> None:
    rows = []
    for version in history:
        if scores := version.comparison:
            rows.append({"Version": version.name, "Model": "Before", "F": round(scores.old_f, 1)})
            rows.append({"Version": version.name, "Model": "This version", "F": round(scores.new_f, 1)})

    with st.card("Accuracy", caption="F on reviewed documents that were held out"):
        if not rows:
            st.caption("No version has had enough reviewed documents to hold some out.")
            return
        encoding = {
            "x": {"field": "Version", "sort": None, "axis": {"labelAngle": 0, "title": None, "labelOverlap": True}},
            "y": {"field": "F", "type": "quantitative", "scale": {"domain": [0, 100]}},
            "color": {
                "field": "Model",
                "scale": {"range": ["#8b9597", "#14a090"]},
                "legend": {"orient": "bottom", "title": None},
            },
        }
        mark = {"type": "line", "point": {"size": 70}, "tooltip": {"content": "data"}}
        st.vega_lite_chart(pd.DataFrame(rows), {"mark": mark, "encoding": encoding}, height=260)


def _score_row(name: str, score: ComparedScore) -> list[str]:
    return [
        name,
        f"{score.reviewed:,}",
        f"{score.old_f:.1f}",
        f"{score.new_f:.1f}",
        f"{score.new_f - score.old_f:+.1f}",
    ]


def _comparison(name: str, comparison: Comparison) -> None:
    tables, examples = st.columns(2, gap="medium")
    for kind, total in comparison.by_kind.items():
        scores = {**comparison.types_of(kind), f"All {kind}": total}
        with tables:
            show_table(
                [kind.capitalize(), "Reviewed", f"F of {comparison.old_model}", f"F of {name}", "Change"],
                [_score_row(type, score) for type, score in scores.items()],
            )

    tabs = examples.tabs([f"Gained ({len(comparison.gained):,})", f"Lost ({len(comparison.lost):,})"])
    for tab, events, gained in ((tabs[0], comparison.gained, True), (tabs[1], comparison.lost, False)):
        with tab, st.container(height=340, border=False):
            st.html("".join(_example(event, gained) for event in events) or '<p class="app-quiet">None.</p>')


def _example(example: ChangedAnswer, gained: bool) -> str:
    """Green is for a right annotation that was gained, and orange for a change for the worse."""
    if gained:
        verdict = tag("right", "accepted") if example.correct else tag("wrong", "disputed")
    else:
        verdict = tag("now missed", "disputed") if example.correct else tag("was wrong")
    document = f'<span class="app-quiet">{escape(example.document)}</span>'
    return f'<p class="app-example">{verdict} {escape(example.phrase)} {document}</p>'
