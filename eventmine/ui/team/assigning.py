"""The dialog in which the ticked documents are assigned."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from eventmine.curation.team import assignments
from eventmine.curation.team.assignments import MOST_REVIEWS
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.team.organising import ASSIGNING, NUMBERING, ask_curators
from eventmine.ui.widgets import explained

_EACH, _SHARED = "Each of them reviews every document", "Share the documents out among them"


@st.dialog("Assign documents", width="medium")
def assign_documents(visit: Visit, names: list[str], on_done: Callable[[str], None]) -> None:
    """`on_done` gets a sentence on what was done."""
    workspace, these = visit.workspace, counted(len(names), "document")

    def button(label: str, action: str, change: Callable[[], str], primary: bool = False) -> None:
        if st.button(label, type="primary" if primary else "secondary"):
            with messages, explained():
                visit.require_lead(action)
                on_done(change())
                st.rerun()

    st.caption(f"{these} ticked")
    messages = st.container()
    giving, taking, numbering = st.tabs(["Assign", "Unassign", "Number of reviews"])
    with giving:
        button(f"Assign {these}", ASSIGNING, _ask_assignment(visit, names), primary=True)

    with taking:
        curators = ask_curators(visit, "unassigned-curators")
        st.caption("Name curators to free even what they have begun, or nobody to drop every assignment.")
        unassign = partial(assignments.unassign, workspace, names, curators or None)
        button(f"Unassign {these}", ASSIGNING, lambda: f"Freed {counted(unassign(), 'review')}.")

    with numbering:
        usual = assignments.reviews_needed(workspace)
        label = "Independent reviews for each of them"
        number = st.number_input(label, 1, MOST_REVIEWS, None, placeholder=f"As the project: {usual}")

        def set_number() -> str:
            assignments.set_own_number(workspace, names, number)
            return f"{counted(number or usual, 'review')} for {these}."

        button("Set the number", NUMBERING, set_number)


def _ask_assignment(visit: Visit, names: list[str]) -> Callable[[], str]:
    curators = ask_curators(visit, "assigned-curators")
    if st.radio("How", [_EACH, _SHARED], label_visibility="collapsed") == _SHARED:
        return lambda: str(assignments.share_out(visit.workspace, curators, names=names))

    replace = st.checkbox("Take them from the others who have them")
    assign = partial(assignments.assign, visit.workspace, names, curators, replace)
    return lambda: f"Assigned. To do: {counted(assign(), 'review')}."
