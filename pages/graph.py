"""What the collection says about one entity, with the evidence for each statement."""

from functools import partial

import streamlit as st

from eventmine.curation.queries.graph import neighbourhood
from eventmine.curation.queries.search import entity_names
from eventmine.curation.queries.statements import evidence
from eventmine.phrasing import counted
from eventmine.ui import network as drawing
from eventmine.ui.frame import enter
from eventmine.ui.text import plain
from eventmine.ui.widgets import empty_state, heading, paged, require_documents, show_hits

visit = enter()
workspace, state = visit.workspace, st.session_state
heading("Graph", "Click an edge for its evidence, or a partner to put it in the middle.")
require_documents(workspace)


def centre_on(name: str) -> None:
    state["protein"] = name


with st.container(horizontal=True, vertical_alignment="bottom"):
    entity = st.text_input(
        "Entity", placeholder="A name or an id", key="protein", bind="query-params", persist_state="session"
    ).strip()
    limit = st.selectbox(
        "Partners", (12, 24, 48, 96), format_func="At most {}".format, width=150, key="limit", persist_state="session"
    )
    reviewed_only = st.toggle("Reviewed statements only", key="reviewed-only", persist_state="session")

network = neighbourhood(workspace, entity, limit, reviewed_only) if entity else None
if not network or not network.edges:
    if not network:
        title = "Choose an entity"
    elif network.mentioned:
        title = f"It is mentioned, but in no {'reviewed ' * reviewed_only}statement"
    else:
        title = "That name is in no document"
    names = [name for name in entity_names(workspace, entity[:2], 12) if name != entity]
    with (
        empty_state(title, "Type a name above, or try one of these." if names else "Try another name."),
        st.container(horizontal=True, horizontal_alignment="center"),
    ):
        for name in names:
            st.button(plain(name), key=f"entity-{name}", on_click=centre_on, args=(name,))
    st.stop()

shown = (network.name, limit, reviewed_only)
if state.get("graph-shown") != shown or state.get("edge", 0) >= len(network.edges):
    state["graph-shown"], state["edge"] = shown, 0

picture, sentences = st.columns([5, 4], gap="medium")
with sentences:
    labels = [drawing.describe(edge) for edge in network.edges]
    index = st.selectbox(
        "Evidence for", range(len(labels)), format_func=labels.__getitem__, key="edge", persist_state="session"
    )
    fetch = partial(evidence, workspace, network.edges[index].key, reviewed_only)
    with paged(fetch, "evidence-page", (shown, index)) as page:
        show_hits(page.rows)

with picture, st.container(border=True):
    drawing.draw(network, index, centre_on, lambda edge: state.update(edge=edge))
    drawing.show_legend()
    if network.hidden:
        verb = "is" if network.hidden == 1 else "are"
        st.caption(f"{counted(network.hidden, 'more partner')} with less evidence {verb} hidden.")
    if network.synonyms:
        st.caption(plain(f"{network.name} includes {', '.join(network.synonyms)}."))
