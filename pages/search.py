"""Find sentences and events across the collection."""

from functools import partial

import streamlit as st

from eventmine.curation.queries.search import search
from eventmine.phrasing import counted
from eventmine.ui.frame import enter
from eventmine.ui.text import plain
from eventmine.ui.widgets import empty_state, heading, paged, require_documents, show_hits

visit = enter()
heading("Search", "Find words, entities and events in every document. A result opens where it was found.")
require_documents(visit.workspace)

events = visit.workspace.schema().events
with st.container(horizontal=True):
    text = st.text_input(
        "Text", placeholder="Words in the text", key="text", bind="query-params", persist_state="session"
    )
    entity = st.text_input(
        "Entity", placeholder="Such as STAT6 or HGNC:11368", key="entity", bind="query-params", persist_state="session"
    )
    type = st.selectbox(
        "Event type",
        sorted(events),
        index=None,
        placeholder="Any",
        key="type",
        bind="query-params",
        persist_state="session",
    )
    roles = sorted({role for chosen in ([type] if type else events) for role in events[chosen]})
    role = st.selectbox(
        "Role",
        roles,
        index=None,
        placeholder="Any",
        key="role",
        bind="query-params",
        persist_state="session",
        help="The entity's role in the event.",
    )

query = (text.strip(), entity.strip(), type, role)
if not any(query):
    with empty_state(
        "What are you looking for?",
        "Fill in any of the fields. With an entity and the role Cause, you find what that entity acts on.",
    ):
        st.stop()

with paged(partial(search, visit.workspace, *query), "search-page", query) as page:
    if not page.rows:
        unknown = page.entity and not page.entity.spellings
        advice = f"No document mentions {plain(page.entity)}." if unknown else "Try fewer fields or another spelling."
        with empty_state("Nothing found", advice):
            st.stop()
    if page.entity:
        in_events, mentions = counted(page.total - page.mentions, "event"), counted(page.mentions, "mention")
        st.caption(f"{in_events} and {mentions} in no event, for {plain(page.entity)}")
    else:
        st.caption("At least " * page.has_more + counted(page.total, "event" if type or role else "sentence"))
    show_hits(page.rows)
