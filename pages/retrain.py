"""Learn from the corrections, and choose among the versions."""

import streamlit as st

from eventmine.curation.retraining import jobs, versions
from eventmine.curation.retraining.corrections import reviewed_amount
from eventmine.extraction.manifest import BUNDLED
from eventmine.ui import retraining, version_history
from eventmine.ui.frame import enter
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, heading

visit = enter()
workspace = visit.workspace
heading("Retrain", "Teach the model your corrections. Only what was reviewed teaches, and everyone can go on working.")

job = jobs.latest(workspace)
busy = job is not None and job.state is jobs.JobState.RUNNING
amount = reviewed_amount(workspace)
learn, model = st.columns([3, 2], gap="medium")

with learn, st.container(border=True, height="stretch"):
    with st.container(horizontal=True):
        st.metric("Finished documents", f"{amount.finished:,}")
        st.metric("Partly reviewed", f"{amount.documents - amount.finished:,}")
        st.metric("Decisions", f"{amount.decisions:,}")
    base_corpus = retraining.choose_base_corpus(visit)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Retrain",
            type="primary",
            icon=":material/model_training:",
            disabled=busy or not amount.documents or not base_corpus.ready,
            on_click=attempt,
            args=(jobs.start, workspace, "retrain", visit.curator, base_corpus.folder),
        )
        if not amount.documents:
            st.page_link("pages/documents.py", label="Review a document first, so that there is something to learn")

with model, st.container(border=True, height="stretch"):
    with st.container(horizontal=True):
        st.metric("Active model", plain(workspace.active_model))
        st.menu_button(
            "Use a bundled model",
            BUNDLED,
            type="tertiary",
            disabled=busy,
            key="bundled",
            on_click=lambda: attempt(versions.activate, workspace, st.session_state["bundled"]),
        )
    st.caption("It makes the suggestions for new documents. A refresh never changes a curator's decisions.")
    with st.container(horizontal=True):
        st.button(
            "Refresh unreviewed suggestions",
            icon=":material/refresh:",
            disabled=busy,
            on_click=attempt,
            args=(jobs.start, workspace, "refresh", visit.curator),
        )
        retraining.roll_back_button(workspace, busy)

with st.container(key="job"):
    if job:
        retraining.show_job(visit, job)

if history := versions.versions(workspace):
    version_history.show(workspace, history, busy)
