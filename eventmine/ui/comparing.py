"""The agreement page's figures and differences."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from math import ceil

import streamlit as st

from eventmine.curation.queries.collection import Status, list_documents, totals
from eventmine.curation.team import agreement
from eventmine.curation.team import agreement_report as report
from eventmine.curation.team.agreement import Difference
from eventmine.curation.team.agreement_scores import Curators, TeamAgreement, measure_agreement
from eventmine.phrasing import counted
from eventmine.scoring.concordance import Concordance
from eventmine.ui.editor import viewer
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain
from eventmine.ui.widgets import review_link, show_table, tag

_DIFFERENCES_PER_PAGE = 5
_ALL_PAIRS, _SETTLE = "All pairs together", "settle differences"


def measured(visit: Visit, blind_only: bool = False) -> TeamAgreement:
    """Only the first visit compares every document. One that is interrupted loses nothing."""
    with st.spinner("Comparing the reviews", show_time=True):
        return measure_agreement(visit.workspace, blind_only=blind_only, hidden=visit.hidden_documents())


def show_agreement(visit: Visit, team: TeamAgreement) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        choice = st.empty() if len(team.pairs) > 1 else None
        if 0 < team.blind < team.documents and st.toggle("Blind documents only"):
            team = measured(visit, blind_only=True)
        pairs = {pair.curators: pair for pair in team.pairs}
        curators = report.only_pair(team)
        if choice and not curators:
            choose = partial(choice.selectbox, format_func=_label, label_visibility="collapsed", width=340)
            curators = choose("Curators", [(), *pairs]) or None

    concordance = pairs[curators].concordance if curators else team.pooled
    if curators and len(pairs) > 1:
        st.caption(plain(f"{_label(curators)} have both finished {counted(pairs[curators].documents, 'document')}."))
    else:
        st.caption(plain(f"{_label(curators)}: {report.extent(team)}" if curators else report.extent(team)))
    _show_totals(concordance)

    to_settle, by_type, by_pair = st.tabs(["To settle", "By type", "By pair"], key="agreement-view", on_change="rerun")
    with to_settle:
        if to_settle.open:
            show_disputed(visit)
    with by_type:
        _show_types(concordance, curators)
    with by_pair:
        show_table(*report.pairs_table(team))
        figures = json.dumps(report.to_json(team), indent=2)
        st.download_button("All figures as JSON", figures, "agreement.json", on_click="ignore", type="tertiary")


def _label(curators: Sequence[str]) -> str:
    return " and ".join(curators) or _ALL_PAIRS


def _show_totals(concordance: Concordance) -> None:
    if not concordance.kinds:
        st.info("Nobody kept an annotation in these documents, so there is nothing to measure.")
        return
    for kind, column in zip(concordance.kinds, st.columns(max(len(concordance.kinds), 4)), strict=False):
        counts = concordance.total(kind)
        with column.container(border=True, gap=None):
            st.metric(kind.capitalize(), f"F {report.percent(counts.f)}")
            st.caption(f"{counts.matched:,} of {counts.annotations:,} matched")


def _show_types(concordance: Concordance, curators: Curators | None) -> None:
    types, confusions = st.columns([3, 2], gap="large")
    with types, st.container(key="agreement-types"):
        for kind in concordance.kinds:
            show_table(*report.types_table(concordance, kind, curators))
        if concordance.kinds:
            st.caption(report.explanation(concordance))
    with confusions:
        if concordance.confusions:
            show_table(*report.confusions_table(concordance))
        else:
            st.caption("No place has two different readings.")


@st.fragment  # so that choosing a document does not add up the figures again
def show_disputed(visit: Visit) -> None:
    workspace = visit.workspace
    disputed = partial(list_documents, workspace, Status.DISPUTED)
    if not (total := disputed(limit=1).total):
        st.success("No differences are left to settle.", icon=":material/check_circle:")
        if awaiting := totals(workspace)[Status.AWAITING]:
            st.caption(f"Still awaiting more reviews: {counted(awaiting, 'document')}.")
        return

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(counted(total, "disputed document"), [row.name for row in disputed(limit=total).rows])
        reviewing = agreement.has_unfinished_review(workspace, name, visit.curator)
        label = "Go on settling" if agreement.is_being_settled(workspace, name) else "Settle in the text"
        if st.button(label, type="primary", icon=":material/balance:", disabled=reviewing or not visit.lead):
            visit.require_lead(_SETTLE)
            agreement.start_settling(workspace, name, visit.curator)
            st.switch_page("pages/review.py", query_params={"doc": name})

    if reviewing or name in visit.hidden_documents():
        st.info("The differences stay hidden until you have finished your own review of this document.")
        review_link(name)
    elif differences := agreement.differences(workspace, name):
        advice = "Settling opens the document with what all agree on accepted, and each difference to decide."
        st.caption(visit.unless_lead(_SETTLE) or advice)
        _show_differences(name, differences, workspace.schema().colours)
    else:
        st.info("Each difference has been decided. The document is settled once it is finished.")


def _show_differences(name: str, differences: Sequence[Difference], colours: Mapping[str, str]) -> None:
    """Each as a phrase, with who kept it, above its sentence."""
    pages = ceil(len(differences) / _DIFFERENCES_PER_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{counted(len(differences), 'difference')}**")
        number = st.pagination(pages, width=360, key=f"differences-{pages}-{name}") if pages > 1 else 1

    first = (number - 1) * _DIFFERENCES_PER_PAGE
    with st.container(key="hits", gap=None):
        for difference in differences[first : first + _DIFFERENCES_PER_PAGE]:
            document, id, kept_by, not_by = difference
            sides = [tag(f"kept by {', '.join(kept_by)}", "accepted")] if kept_by else []
            sides += [tag(f"not by {', '.join(not_by)}", "disputed")] if not_by else []
            with st.container(gap="xsmall"):
                st.html(f"<b>{escape(difference.heading)}</b> &ensp;{' '.join(sides)}")
                viewer.show(document, f"difference-{id}", difference.place, [id], colours)
