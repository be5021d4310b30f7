"""The collection: what is reviewed, what is left, and what to open next."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import DocumentRow, Page, Status
from eventmine.curation.queries.selections import remember_selection
from eventmine.phrasing import counted
from eventmine.ui.details import edit_details
from eventmine.ui.frame import enter
from eventmine.ui.listing import STATUS_NAMES, Ticks, show_rows
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, empty_state, heading, paged, require_documents

visit = enter()
workspace, state = visit.workspace, st.session_state
NAMES_SHOWN = 20
ORDERS: dict[Literal["name", "queue", "recent"], str] = {
    "name": "By name",
    "queue": "Most uncertain first",
    "recent": "Latest edit first",
}


def delete(names: list[str]) -> None:
    collection.delete(workspace, names)
    Ticks(deleted=False).remove(names)
    state["just-deleted"] = names


def restore(names: list[str]) -> None:
    if restored := collection.restore(workspace, names):
        renamed = sorted(set(restored) - set(names))[:NAMES_SHOWN]
        st.toast(plain(f"Restored {counted(len(restored), 'document')}. {', '.join(renamed)}"))
    Ticks(deleted=True).remove(names)


@st.dialog("Delete these documents?")
def confirm_deletion(names: list[str], unseen: int) -> None:
    st.write(f"You have ticked {counted(len(names), 'document')}, {unseen:,} of them not on this page.")
    st.caption(plain(", ".join(names[:NAMES_SHOWN]) + " …" * (len(names) > NAMES_SHOWN)))
    with st.container(horizontal=True):
        if st.button(f"Delete {counted(len(names), 'document')}", type="primary"):
            delete(names)
            st.rerun()
        if st.button("Cancel"):
            st.rerun()


def show_actions(page: Page[DocumentRow], ticks: Ticks, matching: Callable[..., Page[DocumentRow]]) -> None:
    shown, chosen = {row.name for row in page.rows}, sorted(ticks.names)
    unseen = len(ticks.names - shown)
    selected = f"{len(chosen):,} selected" + (f", {unseen:,} not on this page" if unseen else "")
    st.caption(selected if chosen else counted(page.total, "document"))

    if not shown <= ticks.names:
        st.button("Select page", type="tertiary", on_click=ticks.add, args=(shown,))
    elif page.total > len(shown):
        st.button(
            f"All {page.total:,} that match",
            type="tertiary",
            on_click=lambda: ticks.add(row.name for row in matching(limit=page.total).rows),
        )
    st.button("Select none", type="tertiary", disabled=not chosen, on_click=ticks.names.clear)

    if ticks.deleted:
        st.button("Restore", icon=":material/undo:", disabled=not chosen, on_click=attempt, args=(restore, chosen))
        return
    if st.button("Export", icon=":material/download:", disabled=not chosen) and chosen:
        st.switch_page("pages/export.py", query_params={"only": remember_selection(workspace, chosen)})
    if st.button("Delete", icon=":material/delete:", disabled=not chosen) and chosen:
        if unseen:
            confirm_deletion(chosen, unseen)
        else:
            delete(chosen)
            st.rerun()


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
        placeholder="Filter by name, title or id",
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
    ticks = Ticks(deleted)
    if edited := show_rows(page.rows, ticks):
        edit_details(workspace, edited, on_saved=partial(ticks.remove, [edited]))
    with actions:
        show_actions(page, ticks, fetch)
