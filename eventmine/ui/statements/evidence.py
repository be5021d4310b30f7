"""One statement's sentences, one at a time, with the keys that decide them."""

from dataclasses import replace
from html import escape

import streamlit as st

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.queries import statements
from eventmine.curation.queries.hits import Hit
from eventmine.curation.queries.statements import MergedStatement
from eventmine.entities.concepts import address
from eventmine.phrasing import counted
from eventmine.ui.statements.place import Walk
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, show_hits


def show_evidence(statement: MergedStatement, walk: Walk) -> None:
    st.subheader(plain(statement), anchor=False)
    ends = [_linked(identifier) for identifier in (statement.subject_id, statement.object_id)]
    support = f"{counted(statement.sentences, 'sentence')} in {counted(statement.papers, 'paper')}"
    st.html(
        f'<span class="app-quiet">{" → ".join(ends)} &ensp;·&ensp; {support}, {statement.reviewed:,} reviewed</span>'
    )

    hit, total = _sentence(statement, walk)
    if hit:
        _show_decisions(hit, walk)
        st.caption(f"Sentence {walk.place.sentence + 1:,} of {total:,}")
        show_hits([hit])
    _show_moves(total, walk)
    if walk.message:
        st.caption(plain(walk.message))

    if statement.conflict and (other := statements.find_statement(walk.workspace, statement.opposite)):
        label = f"The opposite, in {counted(other.papers, 'paper')}: {plain(other)}"
        st.button(label, icon=":material/compare_arrows:", on_click=walk.open, args=(walk.place.row, other.key))


def _sentence(statement: MergedStatement, walk: Walk) -> tuple[Hit | None, int]:
    offset = walk.place.sentence
    page = statements.evidence(walk.workspace, statement.key, section=walk.wanted.section, offset=offset, limit=1)
    if page.total and not page.rows:  # the last one was rejected
        walk.place = replace(walk.place, sentence=page.total - 1)
        return _sentence(statement, walk)
    return next(iter(page.rows), None), page.total


def _show_decisions(hit: Hit, walk: Walk) -> None:
    """Each sentence has buttons of its own, so that a key pressed too soon cannot decide the next one unseen."""
    own = f"{walk.place.key}-{hit.document}-{hit.id}-{len(walk.done)}"
    options = {"on_click": attempt, "disabled": hit.state is not State.SUGGESTED}
    with st.container(horizontal=True, gap="xsmall"):
        for label, shortcut, accept in (("Accept", "A", True), ("Reject", "X", False)):
            decision = (walk.decide, walk.place, hit, accept)
            st.button(label, f"{label}-{own}", args=decision, shortcut=shortcut, **options)  # type: ignore[arg-type]
        st.button("Undo", shortcut="Ctrl+Z", disabled=not walk.done, on_click=attempt, args=(walk.undo,))


def _show_moves(total: int, walk: Walk) -> None:
    place = walk.place
    with st.container(horizontal=True, gap="xsmall", key="statement-moves"):
        for label, shortcut, sentence in (
            ("Next sentence", "J", place.sentence + 1),
            ("Back", "K", place.sentence - 1),
        ):
            to = (replace(place, sentence=sentence),)
            disabled = not 0 <= sentence < total
            st.button(label, shortcut=shortcut, type="tertiary", disabled=disabled, on_click=walk.go, args=to)
        for label, shortcut, rows in (("Next statement", "N", 1), ("Previous", "P", -1)):
            st.button(label, shortcut=shortcut, type="tertiary", on_click=walk.step, args=(rows,))


def _linked(identifier: str) -> str:
    page = address(identifier) if identifier else None
    words = escape(identifier or "no identifier")
    return f'<a href="{escape(page)}" target="_blank" rel="noopener noreferrer">{words}</a>' if page else words
