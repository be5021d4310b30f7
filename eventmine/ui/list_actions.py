"""What can be done with the documents that are ticked in the list."""

from collections.abc import Callable

import streamlit as st

from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import DocumentRow, Page
from eventmine.curation.queries.selections import remember_selection
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.listing import Ticks
from eventmine.ui.team.assigning import assign_documents
from eventmine.ui.team.organising import ASSIGNING
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt

_NAMES_SHOWN = 20
_DELETING, _RESTORING = "delete documents", "restore documents"


def show_last_action(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if message := st.session_state.pop("list-message", None):
            st.success(plain(message), icon=":material/check:")
        if names := st.session_state.pop("just-deleted", None):
            deleted = counted(len(names), "document")
            st.info(f"Deleted {deleted}. The Deleted filter keeps them.", icon=":material/delete:")
            st.button("Undo", icon=":material/undo:", on_click=attempt, args=(_restore, visit, names))


def show_actions(visit: Visit, page: Page[DocumentRow], ticks: Ticks, matching: Callable[[], list[str]]) -> None:
    """`matching` gives the names on all pages."""
    shown, chosen = {row.name for row in page.rows}, sorted(ticks.names)
    unseen = len(ticks.names - shown)
    selected = f"{len(chosen):,} selected" + (f", {unseen:,} not on this page" if unseen else "")
    st.caption(selected if chosen else counted(page.total, "document"))

    if not shown <= ticks.names:
        st.button("Select page", type="tertiary", on_click=ticks.add, args=(shown,))
    elif page.total > len(shown):
        st.button(f"All {page.total:,} that match", type="tertiary", on_click=lambda: ticks.add(matching()))
    st.button("Select none", type="tertiary", disabled=not chosen, on_click=ticks.names.clear)

    def pressed(label: str, icon: str, lead_action: str | None = None) -> bool:
        refusal = visit.unless_lead(lead_action) if lead_action else None
        locked = not chosen or refusal is not None
        return st.button(label, icon=f":material/{icon}:", disabled=locked, help=refusal) and bool(chosen)

    if ticks.deleted:
        if pressed("Restore", "undo", _RESTORING):
            _restore(visit, chosen)
            st.rerun()
        return

    if pressed("Assign", "person_add", ASSIGNING):
        assign_documents(visit, chosen, _assigned)
    if pressed("Export", "download"):
        st.switch_page("pages/export.py", query_params={"only": remember_selection(visit.workspace, chosen)})
    if pressed("Delete", "delete", _DELETING):
        if unseen:
            _confirm_deletion(visit, chosen, unseen)
        else:
            _delete(visit, chosen)
            st.rerun()


def _assigned(message: str) -> None:
    Ticks(deleted=False).names.clear()  # or the next curator would be given these too
    st.session_state["list-message"] = message


def _delete(visit: Visit, names: list[str]) -> None:
    visit.require_lead(_DELETING)
    collection.delete(visit.workspace, names)
    Ticks(deleted=False).remove(names)
    st.session_state["just-deleted"] = names


def _restore(visit: Visit, names: list[str]) -> None:
    visit.require_lead(_RESTORING)
    if restored := collection.restore(visit.workspace, names):
        renamed = sorted(set(restored) - set(names))[:_NAMES_SHOWN]
        st.session_state["list-message"] = f"Restored {counted(len(restored), 'document')}. {', '.join(renamed)}"
    Ticks(deleted=True).remove(names)


@st.dialog("Delete these documents?")
def _confirm_deletion(visit: Visit, names: list[str], unseen: int) -> None:
    st.write(f"You have ticked {counted(len(names), 'document')}, {unseen:,} of them not on this page.")
    st.caption(plain(", ".join(names[:_NAMES_SHOWN]) + " …" * (len(names) > _NAMES_SHOWN)))
    with st.container(horizontal=True):
        if st.button(f"Delete {counted(len(names), 'document')}", type="primary"):
            _delete(visit, names)
            st.rerun()
        if st.button("Cancel"):
            st.rerun()
