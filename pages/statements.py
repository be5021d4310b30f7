"""What the collection says, statement by statement, with the evidence to accept or reject."""

from dataclasses import replace

import streamlit as st

from eventmine.curation.known import has_known
from eventmine.curation.papers import SECTION_KINDS
from eventmine.curation.queries import statements
from eventmine.curation.queries.statements import StatementFilter, StatementOrder
from eventmine.phrasing import counted
from eventmine.ui.frame import enter
from eventmine.ui.statements.evidence import show_evidence
from eventmine.ui.statements.known import edit_known
from eventmine.ui.statements.listing import ROWS, show_pager, show_statements
from eventmine.ui.statements.place import Place, Walk
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, empty_state, heading, require_documents

visit = enter()
workspace, state = visit.workspace, st.session_state
compared = has_known(workspace)
with st.container(horizontal=True, vertical_alignment="center"):
    heading(
        "Statements", "Equal statements from all documents, merged. Decide their sentences here, from the keyboard."
    )
    if st.button("Compare with your database", icon=":material/difference:"):
        edit_known(visit)
require_documents(workspace)

ORDERS: dict[StatementOrder, str] = {"papers": "Most papers first", "confidence": "Surest first", "name": "By name"}
MARKS = {"conflicts": "Conflicts"}
if compared:
    ORDERS["novelty"] = "Contradicting, new, known"
    MARKS |= {"new": "New", "contradicting": "Contradicting", "known": "Known"}


def choose(label: str, options: object, anything: str, **more: object) -> str | None:
    hidden = {"label_visibility": "collapsed", "persist_state": "session", "key": f"statements-{label}"}
    return st.selectbox(label, options, index=None, placeholder=anything, **hidden, **more)  # type: ignore[call-overload]


with st.container(horizontal=True, gap="xsmall"):
    entity = st.text_input(
        "Entity",
        placeholder="Name or identifier",
        icon=":material/search:",
        key="about",
        bind="query-params",
        persist_state="session",
        label_visibility="collapsed",
    )
    aspect = choose("Aspect", statements.aspects(workspace), "Any aspect")
    review_state = choose("State", ("to review", "unreviewed", "partly reviewed", "reviewed"), "Any state")
    section = choose("Section", SECTION_KINDS, "Any section")
    mark = choose("Mark", MARKS, "Any mark", format_func=MARKS.__getitem__)
    order = st.selectbox(
        "Order",
        ORDERS,
        format_func=ORDERS.__getitem__,
        key="statements-order",
        label_visibility="collapsed",
        persist_state="session",
    )

conflicts = mark == "conflicts"
wanted = StatementFilter(entity.strip(), aspect, review_state, section, None if conflicts else mark, conflicts)  # type: ignore[arg-type]
walk = state.get("walk")
if walk is None or walk.curator != visit.curator:
    walk = state["walk"] = Walk(workspace, visit.curator, wanted, order)
elif (walk.wanted, walk.order) != (wanted, order):
    walk.wanted, walk.order = wanted, order
    walk.go(Place())

first = walk.place.row // ROWS * ROWS
page = statements.list_statements(workspace, wanted, order, first, ROWS)
if page.total and walk.place.row >= page.total:  # decisions have shortened the list
    walk.place = replace(walk.place, row=page.total - 1)
    st.rerun()
if not page.rows:
    unknown = page.entity and not page.entity.spellings
    advice = f"No document mentions {plain(page.entity)}." if unknown else "Change the filters, or import more papers."
    with empty_state("No statement matches", advice):
        if walk.done:
            st.button("Undo the last decision", shortcut="Ctrl+Z", on_click=attempt, args=(walk.undo,))
        st.stop()

chosen = statements.find_statement(workspace, walk.place.key) if walk.place.key else None
if chosen is None:
    chosen, message = page.rows[walk.place.row - first], walk.message
    walk.open(walk.place.row, chosen.key)
    walk.message = message

listed, sentences = st.columns([6, 5], gap="medium")
with listed:
    st.caption(counted(page.total, "statement") + (f" about {plain(page.entity)}" if page.entity else ""))
    show_statements(page.rows, first, walk, compared)
    show_pager(page.total, walk)
with sentences, st.container(border=True, key="statement-evidence"):
    show_evidence(chosen, walk)
