"""The agreement page's cards and differences."""

from collections.abc import Sequence
from functools import partial
from html import escape
from math import ceil

import streamlit as st

from eventmine.curation.queries.collection import Status, list_documents
from eventmine.curation.team import agreement
from eventmine.curation.team.agreement import Agreement, Difference
from eventmine.phrasing import counted
from eventmine.ui.editor import viewer
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain
from eventmine.ui.widgets import review_link, show_table, tag

_DIFFERENCES_PER_PAGE = 5


def show_agreement(pair: Agreement) -> None:
    (first, second), documents = pair.curators, counted(pair.documents, "document")
    with st.container(border=True):
        st.metric(plain(f"{first} and {second}"), "No events" if pair.f is None else f"F {pair.f:.1f}")
        if pair.f is None:
            st.caption(f"Neither kept an event in the {documents} that both have finished")
            return
        st.caption(f"Event F on the {documents} that both have finished")
        rows = []
        for type, score in sorted(pair.scores.by_type.items()):
            rows.append([type, f"{score.gold:,}", f"{score.answers:,}", f"{score.f:.1f}"])
        with st.expander("By event type"):
            show_table(["Type", first, second, "F"], rows)


@st.fragment  # so that choosing a document does not score every pair again
def show_disputed(visit: Visit) -> None:
    workspace = visit.workspace
    disputed = partial(list_documents, workspace, Status.DISPUTED)
    if not (total := disputed(limit=1).total):
        st.success("No differences are left to settle.", icon=":material/check_circle:")
        return

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(counted(total, "disputed document"), [row.name for row in disputed(limit=total).rows])
        reviewing = agreement.has_unfinished_review(workspace, name, visit.curator)
        begun = agreement.is_being_settled(workspace, name)
        label = "Go on settling" if begun else "Settle in the text"
        if st.button(label, type="primary", icon=":material/balance:", disabled=reviewing):
            agreement.start_settling(workspace, name, visit.curator)
            st.switch_page("pages/review.py", query_params={"doc": name})

    if reviewing:
        st.info("The differences stay hidden until you have finished your own review of this document.")
        review_link(name)
    elif differences := agreement.differences(workspace, name):
        st.caption("Settling opens the document with what all agree on accepted, and each difference to decide.")
        _show_differences(name, differences)
    else:
        st.info("Each difference has been decided. Finish the document to settle it.")


def _show_differences(name: str, differences: Sequence[Difference]) -> None:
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
            span = document.anchor(id)
            with st.container(gap="xsmall"):
                st.html(f"<b>{escape(difference.heading)}</b> &ensp;{' '.join(sides)}")
                viewer.show(document, f"difference-{id}", (span.start, span.end), [id])
