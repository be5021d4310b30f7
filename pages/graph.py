"""What the collection says about one protein, with the evidence for each edge."""

from functools import partial

import streamlit as st

from eventmine.curation.queries.network import evidence, neighbourhood
from eventmine.curation.queries.search import entity_names
from eventmine.ui import network as drawing
from eventmine.ui.frame import enter
from eventmine.ui.text import plain
from eventmine.ui.widgets import empty_state, heading, paged, require_documents, show_hits

visit = enter()
workspace, state = visit.workspace, st.session_state
heading("Graph", "Click an edge for its evidence, or a protein to put it in the middle.")
require_documents(workspace)


def centre_on(name: str) -> None:
    state["protein"] = name


with st.container(horizontal=True, vertical_alignment="bottom"):
    protein = st.text_input(
        "Protein", placeholder="Such as STAT6", key="protein", bind="query-params", persist_state="session"
    ).strip()
    limit = st.selectbox(
        "Partners",
        (12, 24, 48, 96),
        format_func="At most {}".format,
        width=150,
        key="partners",
        persist_state="session",
    )
    reviewed_only = st.toggle("Reviewed events only", key="reviewed-only", persist_state="session")

network = neighbourhood(workspace, protein, limit, reviewed_only) if protein else None
if not network or not network.edges:
    names = [name for name in entity_names(workspace, protein[:2], 12) if name != protein]
    title = "No event links it to another protein" if protein else "Choose a protein"
    with (
        empty_state(title, "Type a name above, or try one of these." if names else "Try another name."),
        st.container(horizontal=True, horizontal_alignment="center"),
    ):
        for name in names:
            st.button(plain(name), key=f"protein-{name}", on_click=centre_on, args=(name,))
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
    with paged(
        partial(evidence, workspace, network.edges[index], reviewed_only), "evidence-page", (shown, index)
    ) as page:
        show_hits(page.rows)

with picture, st.container(border=True):
    drawing.draw(network, index, centre_on, lambda edge: state.update(edge=edge))
    drawing.show_legend(network)
    if network.synonyms:
        st.caption(plain(f"{network.name} includes {', '.join(network.synonyms)}."))
