"""The rows of the documents page."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from eventmine.curation.queries.collection import DocumentRow, Status
from eventmine.phrasing import counted
from eventmine.ui.text import plain
from eventmine.ui.widgets import review_link, tag

STATUS_NAMES = {
    Status.NEW: "New",
    Status.STARTED: "In progress",
    Status.FINISHED: "Finished",
    Status.DISPUTED: "Disputed",
}


def show_rows(rows: Sequence[DocumentRow], deleted: bool) -> list[str]:
    """Draw the rows, and return the names of the ticked ones."""
    ticked = []
    with st.container(key="rows", gap=None):
        for row in rows:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
                if st.checkbox(f"Select {plain(row.name)}", key=tick_key(row.name), label_visibility="collapsed"):
                    ticked.append(row.name)
                with st.container(width=250):
                    if deleted:
                        st.text(row.name)
                    else:
                        review_link(row.name)
                st.html(_summary(row))
    return ticked


def tick_key(name: str) -> str:
    return f"tick-{name}"


def _summary(row: DocumentRow) -> str:
    work = counted(row.events, "event") + (f", {row.pending:,} to review" if row.pending else "")
    title, curators = escape(row.title), escape(", ".join(row.curators))
    return f"""<div class="app-row">
        <span class="app-title" title="{title}">{title}</span>
        <span class="app-quiet" title="{curators}">{curators}</span>
        <span class="app-quiet">{work}</span>
        <progress value="{row.progress:.3f}" title="{row.progress:.0%} reviewed"></progress>
        <span>{tag(STATUS_NAMES[row.status], row.status)}</span>
    </div>"""
