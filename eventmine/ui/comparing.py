"""The agreement page's cards and differences."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from eventmine.curation.queries.collection import Status, list_documents
from eventmine.curation.team import agreement
from eventmine.curation.team.agreement import Agreement, Difference
from eventmine.phrasing import Phrases, counted
from eventmine.ui.editor import viewer
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain
from eventmine.ui.widgets import paged, show_table, tag

_DIFFERENCES_SHOWN = 30


def show_agreement(pair: Agreement) -> None:
    (first, second), scores = pair.curators, pair.scores
    with st.container(border=True):
        st.metric(plain(f"{first} and {second}"), f"F {scores.total.f:.1f}")
        st.caption(f"Event F on the {counted(pair.documents, 'document')} that both have finished")
        with st.expander("By event type"):
            show_table(
                ["Type", first, second, "F"],
                [
                    [type, f"{each.gold:,}", f"{each.answers:,}", f"{each.f:.1f}"]
                    for type, each in scores.by_type.items()
                ],
            )


@st.fragment  # so that choosing a document does not score every pair again
def show_disputed(visit: Visit) -> None:
    with paged(partial(list_documents, visit.workspace, Status.DISPUTED), "disputed-page", ()) as page:
        if not page.rows:
            st.success("No differences are left to settle.", icon=":material/check_circle:")
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(counted(page.total, "disputed document"), [row.name for row in page.rows])
            if st.button("Settle in the text", type="primary", icon=":material/balance:"):
                agreement.start_settling(visit.workspace, name, visit.curator)
                st.switch_page("pages/review.py", query_params={"doc": name})
        st.caption("Settling opens the document with what all agree on accepted, and each difference to decide.")
        _show_differences(agreement.differences(visit.workspace, name))


def _show_differences(differences: Sequence[Difference]) -> None:
    """Each as a phrase, with who kept it, above its sentence."""
    with st.container(key="hits", gap=None):
        for document, id, kept_by, not_by in differences[:_DIFFERENCES_SHOWN]:
            span = document.anchor(id)
            with st.container(gap="xsmall"):
                kept, denied = (
                    tag(f"kept by {', '.join(kept_by)}", "accepted"),
                    tag(f"not by {', '.join(not_by)}", "disputed"),
                )
                st.html(f"<b>{escape(Phrases(document)[id])}</b> &ensp;{kept} {denied}")
                viewer.show(document, f"difference-{id}", (span.start, span.end), [id])
    if len(differences) > _DIFFERENCES_SHOWN:
        st.caption(f"Settling shows all {len(differences):,} differences.")
