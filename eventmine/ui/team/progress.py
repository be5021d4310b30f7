"""The Team page's figures."""

import streamlit as st

from eventmine.curation.queries.collection import Status, totals
from eventmine.curation.team.timesheet import IDLE
from eventmine.curation.team.workload import COLUMNS, TeamProgress
from eventmine.curation.workspace import Workspace
from eventmine.ui.widgets import show_table


def show_totals(workspace: Workspace, progress: TeamProgress) -> None:
    counts = totals(workspace)
    figures = {
        "Documents finished": f"{counts[Status.FINISHED]:,} of {sum(counts.values()):,}",
        "Reviews finished": f"{progress.finished:,} of {progress.needed:,}",
        "Awaiting reviews": f"{counts[Status.AWAITING]:,}",
        "To settle": f"{counts[Status.DISPUTED]:,}",
    }
    for column, (label, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, figure, border=True)


def show_curators(progress: TeamProgress) -> None:
    if not progress.curators:
        st.caption("Curators appear here with their first edit, or once documents are assigned to them.")
        return

    shares = []
    for curator in progress.curators:
        total = curator.finished + curator.in_progress + curator.waiting
        shares.append(curator.finished / total if total else None)
    with st.container(key="curators", gap="xsmall"):
        show_table(COLUMNS, [curator.cells() for curator in progress.curators], shares)
        st.caption(
            f"Active time leaves out pauses of over {IDLE.seconds // 60} minutes between edits. "
            "Per document is the median of those finished."
        )
