"""The collection: what is reviewed, what is left, and what to open next."""

from functools import partial
from typing import Literal

import streamlit as st

from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import Status
from eventmine.phrasing import counted
from eventmine.ui.frame import enter
from eventmine.ui.listing import STATUS_NAMES, show_rows, tick_key
from eventmine.ui.widgets import attempt, empty_state, heading, paged, require_documents

visit = enter()
workspace, state = visit.workspace, st.session_state
ORDERS: dict[Literal["name", "queue", "recent"], str] = {
    "name": "By name",
    "queue": "Most uncertain first",
    "recent": "Latest edit first",
}


def tick(names: list[str], value: bool) -> None:
    state.update({key: value for key in map(tick_key, names) if key in state})


def delete(names: list[str]) -> None:
    collection.delete(workspace, names)
    tick(names, False)
    state["just-deleted"] = names


def restore(names: list[str]) -> None:
    collection.restore(workspace, names)
    tick(names, False)


totals = collection.totals(workspace)
total = sum(totals.values())
with st.container(horizontal=True, vertical_alignment="center"):
    heading("Documents", f"{totals[Status.FINISHED]:,} of {counted(total, 'document')} finished" if total else "")
    if upcoming := collection.next_document(workspace, visit.curator):
        st.toggle(
            "Uncertain first",
            value=bool(workspace.setting(collection.UNCERTAIN_FIRST)),
            help="Which document comes next, for everyone. A random order teaches the model more for each sentence.",
            key="uncertain-first",
            on_change=lambda: workspace.set_setting(collection.UNCERTAIN_FIRST, state["uncertain-first"]),
        )
        if st.button("Review next", type="primary", icon=":material/arrow_forward:", icon_position="right"):
            st.switch_page("pages/review.py", query_params={"doc": upcoming})
    elif total:
        st.page_link("pages/export.py", label="Nothing is left for you. Export the work", icon=":material/download:")

with st.container(horizontal=True, vertical_alignment="center"):
    if names := state.pop("just-deleted", None):
        st.info(f"Deleted {counted(len(names), 'document')}. The Deleted filter keeps them.", icon=":material/delete:")
        st.button("Undo", icon=":material/undo:", on_click=attempt, args=(restore, names))

if not total and not collection.list_documents(workspace, deleted=True, limit=1).total:
    require_documents(workspace)

views: dict[str, str] = {
    "all": "All",
    **{status: f"{name} {totals[status]:,}" for status, name in STATUS_NAMES.items()},
    "deleted": "Deleted",
}
with st.container(horizontal=True, vertical_alignment="center"):
    view = st.segmented_control(
        "Status",
        views,
        format_func=views.__getitem__,
        default="all",
        required=True,
        key="status",
        label_visibility="collapsed",
        persist_state="session",
    )
    name = st.text_input(
        "Name",
        placeholder="Filter by name or title",
        icon=":material/search:",
        live=True,
        key="name",
        label_visibility="collapsed",
        persist_state="session",
    )
    curator = st.selectbox(
        "Reviewed by",
        collection.curators(workspace),
        index=None,
        placeholder="Any curator",
        width=170,
        key="by",
        label_visibility="collapsed",
        persist_state="session",
    )
    order = st.selectbox(
        "Order",
        ORDERS,
        format_func=ORDERS.__getitem__,
        width=200,
        key="order",
        label_visibility="collapsed",
        persist_state="session",
    )

deleted = view == "deleted"
status = Status(view) if view in STATUS_NAMES else None
fetch = partial(collection.list_documents, workspace, status, name.strip(), curator, deleted, order)
with paged(fetch, "documents-page", (view, name, curator, order)) as page:
    if not page.rows:
        with empty_state("No document matches", "Change the filters above, or import more documents."):
            st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
        st.stop()
    actions = st.container(horizontal=True, vertical_alignment="center")
    ticked = show_rows(page.rows, deleted)
    with actions:
        shown = [row.name for row in page.rows]
        st.caption(f"{len(ticked)} selected" if ticked else counted(page.total, "document"))
        whole_page = ticked == shown
        beyond = whole_page and page.total > len(shown) and st.checkbox(f"All {page.total:,} that match")
        chosen = [row.name for row in fetch(limit=page.total).rows] if beyond else ticked
        st.button(
            "Select none" if whole_page else "Select page", type="tertiary", on_click=tick, args=(shown, not whole_page)
        )
        if deleted:
            st.button("Restore", icon=":material/undo:", disabled=not chosen, on_click=attempt, args=(restore, chosen))
        else:
            if st.button("Export", icon=":material/download:", disabled=not chosen):
                state["to-export"] = chosen
                st.switch_page("pages/export.py", query_params={"only": "selected"})
            st.button("Delete", icon=":material/delete:", disabled=not chosen, on_click=attempt, args=(delete, chosen))
