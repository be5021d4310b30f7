"""The rows of the documents page, and which of them are ticked."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from eventmine.curation.queries.collection import DocumentRow, Status
from eventmine.phrasing import counted
from eventmine.ui.text import plain
from eventmine.ui.widgets import review_link, tag

STATUS_NAMES = {
    Status.NEW: "New",
    Status.STARTED: "In progress",
    Status.AWAITING: "Awaiting reviews",
    Status.FINISHED: "Finished",
    Status.DISPUTED: "Disputed",
}


class Ticks:
    """The ticked names, whichever page or filter shows them. The deleted documents have ticks of their own."""

    def __init__(self, deleted: bool) -> None:
        self.deleted = deleted
        self.names: set[str] = st.session_state.setdefault(f"ticked-{'deleted' if deleted else 'in-use'}", set())

    def add(self, names: Iterable[str]) -> None:
        self.names.update(names)

    def remove(self, names: Iterable[str]) -> None:
        self.names.difference_update(names)

    def draw(self, name: str) -> None:
        key, state = f"tick-{name}", st.session_state
        if state.get(key, False) != (name in self.names):  # setting it at every run could undo a quick click
            state[key] = name in self.names
        st.checkbox(
            f"Select {plain(name)}",
            key=key,
            label_visibility="collapsed",
            on_change=lambda: (self.add if state[key] else self.remove)([name]),
        )


def show_rows(rows: Sequence[DocumentRow], ticks: Ticks, editable: bool) -> str | None:
    """Draw the rows. Returns the name of the one whose details were asked for."""
    asked = None
    with st.container(key="rows", gap=None):
        for row in rows:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
                ticks.draw(row.name)
                with st.container(width=230):
                    if ticks.deleted:
                        st.text(row.name)
                    else:
                        review_link(row.name)
                st.html(_summary(row))
                label = f"Edit the details of {plain(row.name)}"
                has_pencil = editable and not ticks.deleted
                if has_pencil and st.button(label, f"details-{row.name}", type="tertiary", icon=":material/edit:"):
                    asked = row.name
    return asked


def _summary(row: DocumentRow) -> str:
    if row.needed > max(row.reviews, 1):
        work = f"{row.reviews} of {row.needed} reviews"
    else:
        work = counted(row.events, "event") + (f", {row.pending:,} to review" if row.pending else "")
    title = escape(row.title)
    source = escape(f"{row.journal} {row.year}".strip())
    twins = escape(f"By its ids, the same paper as {', '.join(row.twins)}")
    warning = f'<span title="{twins}">{tag("Duplicate", "disputed")}</span> ' if row.twins else ""
    blind = f'<span title="It gets no suggestions">{tag("Blind")}</span> ' if row.blind else ""
    return f"""<div class="app-row">
        <span class="app-title" title="{title} {source}">
            {warning}{blind}{title} <span class="app-quiet">{source}</span>
        </span>
        {_curators(row)}
        <span class="app-quiet">{work}</span>
        <progress value="{row.progress:.3f}" title="{row.progress:.0%} reviewed"></progress>
        <span>{tag(STATUS_NAMES[row.status], row.status)}</span>
    </div>"""


def _curators(row: DocumentRow) -> str:
    """Those who have edited it, then those who are to. An e-mail address is shown without its domain."""
    names = [escape(name.partition("@")[0] or name) for name in (*row.curators, *row.expected)]
    edited = len(row.curators)
    shown = [*names[:edited], *(f'<span class="app-expected">{name}</span>' for name in names[edited:])]
    groups = {"Edited by": row.curators, "Assigned to": row.expected}
    hint = ". ".join(f"{label} {', '.join(group)}" for label, group in groups.items() if group)
    return f'<span class="app-quiet" title="{escape(hint)}">{", ".join(shown)}</span>'
