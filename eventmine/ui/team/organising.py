"""What a lead sets on the Team page: the number of reviews, and the shares."""

from collections.abc import Callable, Sequence

import streamlit as st

from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import Status
from eventmine.curation.team import assignments
from eventmine.curation.team.assignments import MOST_REVIEWS
from eventmine.curation.team.workload import TeamProgress
from eventmine.phrasing import counted
from eventmine.ui.access import team
from eventmine.ui.frame import Visit
from eventmine.ui.tasks import task
from eventmine.ui.text import plain
from eventmine.ui.widgets import explained

ASSIGNING = "assign documents"
NUMBERING = "change the number of reviews"


def show_change(visit: Visit) -> None:
    """Say what the last change did. While one is under way, the page shows nothing but its progress."""
    change = task(visit.curator, "team")
    with st.container(), explained():
        if message := change.outcome():
            st.toast(plain(message), icon=":material/check:", duration="long")
    if change.running:
        st.stop()


@st.fragment  # so that typing does not count the progress again
def ask_number(visit: Visit, progress: TeamProgress) -> None:
    workspace, locked = visit.workspace, not visit.lead
    st.subheader("Reviews", anchor=False)
    number = st.number_input(
        "Independent reviews for each document",
        1,
        MOST_REVIEWS,
        progress.number,
        key=f"reviews-needed-{progress.number}",
        disabled=locked,
    )
    keep_finished = False
    if number > progress.number and (finished := collection.totals(workspace)[Status.FINISHED]):
        keep_finished = st.checkbox(f"Not for the {counted(finished, 'document')} finished so far")
    if number > 1:
        st.caption("Until a document has them all, export, search and retraining use none of its reviews.")

    def save() -> str:
        assignments.set_reviews_needed(workspace, number, keep_finished)
        return f"Each document needs {counted(number, 'review')}."

    def reset() -> str:
        assignments.set_own_number(workspace, None, None)
        return f"Every document needs {counted(progress.number, 'review')}."

    if st.button(
        "Save", key="save-number", disabled=locked, type="primary" if number != progress.number else "secondary"
    ):
        _start(visit, NUMBERING, save)
    if progress.own_numbers:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"With a number of their own: {counted(progress.own_numbers, 'document')}")
            if st.button("Use the project's", type="tertiary", disabled=locked):
                _start(visit, NUMBERING, reset)


@st.fragment
def ask_shares(visit: Visit, progress: TeamProgress) -> None:
    workspace, locked = visit.workspace, not visit.lead
    st.subheader("Shares", anchor=False)
    with st.container(horizontal=True):
        curators = ask_curators(visit, "sharers", collection.assignees(workspace))
        seed = st.number_input("Seed", 0, value=0, width=90, disabled=locked, help="The same seed, the same shares.")
    st.caption(
        f"Open to anybody: {counted(progress.unassigned, 'review')}. Sharing out evens the work that is left, "
        "and keeps what is begun or assigned by name. Do it again after an import, or when the team changes."
    )

    def share_out() -> str:
        return str(assignments.share_out(workspace, curators, seed))

    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Share out", type="primary", icon=":material/call_split:", disabled=locked or not progress.needed):
            _start(visit, ASSIGNING, share_out)
        if st.button("Unassign", disabled=locked or not progress.curators):
            _confirm_unassigning(visit, [curator.curator for curator in progress.curators])
        st.page_link("pages/documents.py", label="To assign by name, tick documents in the list")


def ask_curators(visit: Visit, key: str, default: Sequence[str] = ()) -> list[str]:
    """On a server, some of those who may enter. Elsewhere, any names."""
    if settings := team():
        known = sorted(settings.allowed)
        default = [name.lower() for name in default if name.lower() in known]
    else:
        known = sorted({*collection.curators(visit.workspace), *collection.assignees(visit.workspace), visit.curator})
    return st.multiselect(
        "Curators",
        known,
        default,
        key=key,
        placeholder="Choose, or type a new name" if visit.local else "Choose among those who may enter",
        accept_new_options=visit.local,
        disabled=not visit.lead,
    )


@st.dialog("Unassign documents")
def _confirm_unassigning(visit: Visit, known: list[str]) -> None:
    curators = st.multiselect("From", known, placeholder="Everybody")
    if curators:
        st.caption("Their documents are open to anybody again, even those that they have begun. No review is changed.")
    else:
        st.caption("All shares and assignments by name are dropped. Curators keep what they have begun.")

    def unassign() -> str:
        return f"Freed {counted(assignments.unassign(visit.workspace, None, curators or None), 'review')}."

    with st.container(horizontal=True):
        if st.button("Unassign all their documents", type="primary"):
            _start(visit, ASSIGNING, unassign)
        if st.button("Cancel"):
            st.rerun()


def _start(visit: Visit, action: str, change: Callable[[], str]) -> None:
    """In the background, since it takes seconds with very many documents."""
    visit.require_lead(action)
    task(visit.curator, "team").start(lambda progress: change())
