"""The agreement page's cards and differences."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from eventmine.curation.agreement import Agreement, Difference
from eventmine.phrasing import Phrases
from eventmine.ui.editor import viewer
from eventmine.ui.text import counted, plain
from eventmine.ui.widgets import show_table, tag

_DIFFERENCES_SHOWN = 30


def show_agreement(agreement: Agreement) -> None:
    (first, second), scores = agreement.curators, agreement.scores
    with st.container(border=True):
        st.metric(plain(f"{first} and {second}"), f"F {scores.total.f:.1f}")
        st.caption(f"Event F on the {counted(agreement.documents, 'document')} that both have finished")
        with st.expander("By event type"):
            show_table(
                ["Type", first, second, "F"],
                [
                    [type, f"{each.gold:,}", f"{each.answers:,}", f"{each.f:.1f}"]
                    for type, each in scores.by_type.items()
                ],
            )


def show_differences(differences: Sequence[Difference]) -> None:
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
