"""How the page makes a change: only for a lead, and with its outcome kept for the next run to show."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.curation.project.history import PastRenaming
from eventmine.errors import EventMineError
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain

ACTION = "change settings"
CHOSEN_TYPE = "settings-type"
_OUTCOME, _FAULTS = "settings-outcome", "settings-faults"


def change(visit: Visit, place: str, action: Callable[..., Any], *arguments: object) -> Any:
    """Call `action(workspace, *arguments)`. A refusal gives None, and `show_fault(place)` shows it."""
    try:
        visit.require_lead(ACTION)
        result = action(visit.workspace, *arguments)
    except EventMineError as error:
        st.session_state[_FAULTS] = {place: str(error)}
        return None
    return True if result is None else result


def show_fault(place: str) -> None:
    if fault := st.session_state.get(_FAULTS, {}).pop(place, None):
        st.error(plain(fault), icon=":material/error:")


def announce(outcome: PastRenaming | str) -> None:
    st.session_state[_OUTCOME] = outcome


def show_outcome(visit: Visit) -> None:
    """What the last action did, with a way back if it was a rename or a merge."""
    show_fault(_OUTCOME)
    outcome = st.session_state.pop(_OUTCOME, None)
    if outcome:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(plain(outcome), icon=":material/check_circle:")
            if isinstance(outcome, PastRenaming):
                st.button("Undo", icon=":material/undo:", on_click=undo, args=(visit, outcome))


def undo(visit: Visit, past: PastRenaming) -> None:
    renaming = past.renaming
    if words := change(visit, _OUTCOME, schema_changes.undo, renaming.number):
        announce(words)
        if renaming.kind == "type":
            st.session_state[CHOSEN_TYPE] = renaming.old
