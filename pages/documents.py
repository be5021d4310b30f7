"""The collection: what is reviewed, what is left, and what to open next."""

from functools import partial
from typing import Any, Literal

import streamlit as st

from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import NOBODY, Status
from eventmine.curation.team import queue
from eventmine.phrasing import counted
from eventmine.ui.details import edit_details
from eventmine.ui.frame import enter
from eventmine.ui.list_actions import show_actions, show_last_action
from eventmine.ui.listing import STATUS_NAMES, Ticks, show_rows
from eventmine.ui.widgets import empty_state, heading, paged, require_documents

visit = enter()
workspace, state = visit.workspace, st.session_state
ORDERS: dict[Literal["name", "recent"], str] = {
    "name": "By name",
    "recent": "Latest edit first",
}


def offer_next(totals: dict[Status, int]) -> None:
    if queue.has_next(workspace, visit.curator):
        if st.button("Review next", type="primary", icon=":material/arrow_forward:", icon_position="right"):
            upcoming = queue.next_document(workspace, visit.curator)
            st.switch_page("pages/review.py", query_params={"doc": upcoming} if upcoming else {})
    elif totals[Status.NEW] or totals[Status.STARTED] or totals[Status.AWAITING]:
        st.page_link(
            "pages/team.py", label="Nothing is left for you. See the team's progress", icon=":material/groups:"
        )
    elif totals[Status.DISPUTED] and visit.lead:
        st.page_link("pages/agreement.py", label="All is reviewed. Settle the differences", icon=":material/balance:")
    elif any(totals.values()):
        st.page_link("pages/export.py", label="Nothing is left for you. Export the work", icon=":material/download:")


def ask_view(totals: dict[Status, int]) -> str:
    views: dict[str, str] = {"all": "All"}
    for status, name in STATUS_NAMES.items():
        # Where one review will do, no document ever awaits another.
        if status is not Status.AWAITING or totals[status] or state.get("status") == status:
            views[status] = f"{name} {totals[status]:,}"
    views["deleted"] = "Deleted"
    return st.segmented_control(
        "Status",
        views,
        format_func=views.__getitem__,
        default="all",
        required=True,
        key="status",
        label_visibility="collapsed",
        persist_state="session",
    )


def ask_curator() -> dict[str, str]:
    """The filter by curator, as arguments of `list_documents`."""
    filters = {f"Edited by {name}": {"curator": name} for name in collection.curators(workspace)}
    if assignees := collection.assignees(workspace):
        filters |= {f"Assigned to {name}": {"assigned_to": name} for name in assignees}
        filters["Not assigned"] = {"assigned_to": NOBODY}
    chosen = st.selectbox(
        "Reviewed by",
        filters,
        index=None,
        placeholder="Any curator",
        width=200,
        key="by",
        label_visibility="collapsed",
        persist_state="session",
    )
    return filters.get(chosen or "", {})


totals = collection.totals(workspace)
total = sum(totals.values())
with st.container(horizontal=True, vertical_alignment="center"):
    heading("Documents", f"{totals[Status.FINISHED]:,} of {counted(total, 'document')} finished" if total else "")
    offer_next(totals)
show_last_action(visit)

if not total and not collection.list_documents(workspace, deleted=True, limit=1).total:
    require_documents(workspace)

with st.container(horizontal=True, vertical_alignment="center"):
    view = ask_view(totals)
    with st.container(horizontal=True, key="list-filters"):
        name = st.text_input(
            "Name",
            placeholder="Filter by name, title or id",
            icon=":material/search:",
            live=True,
            key="name",
            label_visibility="collapsed",
            persist_state="session",
        )
        by_curator = ask_curator()
        order = st.selectbox(
            "Order",
            ORDERS,
            format_func=ORDERS.__getitem__,
            width=180,
            key="order",
            label_visibility="collapsed",
            persist_state="session",
        )

deleted = view == "deleted"
status = view if view in STATUS_NAMES else None
filters: dict[str, Any] = {"status": status, "name": name.strip(), "deleted": deleted, **by_curator}
fetch = partial(collection.list_documents, workspace, order=order, **filters)
with paged(fetch, "documents-page", (filters, order)) as page:
    if not page.rows:
        with empty_state("No document matches", "Change the filters above, or import more documents."):
            st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
        st.stop()
    actions = st.container(horizontal=True, vertical_alignment="center")
    ticks = Ticks(deleted)
    if edited := show_rows(page.rows, ticks, editable=visit.lead):
        edit_details(visit, edited, on_saved=partial(ticks.remove, [edited]))
    with actions:
        show_actions(visit, page, ticks, partial(collection.matching_names, workspace, **filters))
