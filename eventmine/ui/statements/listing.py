"""The merged statements as rows."""

from collections.abc import Sequence
from math import ceil

import streamlit as st

from eventmine.curation.queries.statements import MergedStatement
from eventmine.phrasing import counted
from eventmine.ui.statements.place import Place, Walk
from eventmine.ui.text import plain
from eventmine.ui.widgets import tag

ROWS = 12
_STATE_LOOKS = {"unreviewed": "suggested", "partly reviewed": "started", "reviewed": "finished"}
_NOVELTY_LOOKS = {"new": "started", "known": "", "contradicting": "disputed"}


def show_statements(rows: Sequence[MergedStatement], first: int, walk: Walk, compared: bool) -> None:
    """`first` is the offset of the first row. `compared` says that the user has loaded their database."""
    with st.container(key="statements", gap=None):
        for row, statement in enumerate(rows, first):
            key = "chosen-statement" if statement.key == walk.place.key else None
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key=key):
                opening = (row, statement.key)
                st.button(plain(statement), f"open-{statement.key}", type="tertiary", on_click=walk.open, args=opening)
                st.html(f'<div class="app-support">{_support(statement, compared)}</div>')


def show_pager(total: int, walk: Walk) -> None:
    number, pages = walk.place.row // ROWS + 1, ceil(total / ROWS)
    key = f"statements-page-{number}-of-{pages}"  # so that it follows the keyboard over the end of a page

    def turn() -> None:
        walk.go(Place((st.session_state.pop(key) - 1) * ROWS))

    if pages > 1:
        st.pagination(pages, default=number, width=360, key=key, on_change=turn)


def _support(statement: MergedStatement, compared: bool) -> str:
    tags = [tag("conflict", "disputed")] if statement.conflict else []
    if compared:
        tags.append(tag(statement.novelty, _NOVELTY_LOOKS[statement.novelty]))
    return f"""<span>{" ".join(tags)}</span>
        <span class="app-quiet">{counted(statement.papers, "paper")}</span>
        <span class="app-quiet" title="Combined confidence">{statement.confidence:.0%}</span>
        <span>{tag(statement.state, _STATE_LOOKS[statement.state])}</span>"""
