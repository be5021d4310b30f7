"""Learn from the corrections, and choose among the versions."""

import streamlit as st

from eventmine.curation.queries.collection import Status, totals
from eventmine.curation.retraining import jobs, versions
from eventmine.curation.retraining.corrections import reviewed_amount
from eventmine.extraction.manifest import BUNDLED
from eventmine.phrasing import counted
from eventmine.ui import acceptance_chart, retraining, version_history
from eventmine.ui.frame import enter
from eventmine.ui.retraining import LEADS_ONLY, as_lead
from eventmine.ui.text import plain
from eventmine.ui.widgets import heading

visit = enter()
workspace = visit.workspace
heading("Retrain", "Teach the model your corrections. Only what was reviewed teaches, and everyone can go on working.")

job = jobs.latest(workspace)
locked = not visit.lead or (job is not None and job.state is jobs.JobState.RUNNING)
if refusal := visit.unless_lead(LEADS_ONLY):
    st.info(refusal, icon=":material/lock:")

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
            disabled=locked or not amount.documents or not base_corpus.ready,
            on_click=as_lead,
            args=(visit, jobs.start, workspace, "retrain", visit.curator, base_corpus.folder),
        )
        if awaiting := totals(workspace)[Status.AWAITING]:
            st.caption(f"Awaiting more reviews, and teaching nothing yet: {counted(awaiting, 'document')}.")
        elif not amount.documents:
            st.page_link("pages/documents.py", label="Review a document first, so that there is something to learn")
    retraining.choose_interval(visit)

with model, st.container(border=True, height="stretch"):
    with st.container(horizontal=True):
        st.metric("Active model", plain(workspace.active_model))
        st.menu_button(
            "Use a bundled model",
            BUNDLED,
            type="tertiary",
            disabled=locked,
            key="bundled",
            on_click=lambda: as_lead(visit, versions.activate, workspace, st.session_state["bundled"]),
        )
    st.caption("It makes the suggestions for new documents. A refresh never changes a curator's decisions.")
    with st.container(horizontal=True):
        st.button(
            "Refresh unreviewed suggestions",
            icon=":material/refresh:",
            disabled=locked,
            on_click=as_lead,
            args=(visit, jobs.start, workspace, "refresh", visit.curator),
        )
        retraining.roll_back_button(visit, locked)

with st.container(key="job"):
    announced = retraining.show_jobs(visit, job)

history = versions.versions(workspace)
if history or amount.documents:
    accepted, accuracy = st.columns([3, 2], gap="medium")
    with accepted:
        acceptance_chart.show(workspace)
    with accuracy:
        version_history.show_accuracy(history)
if history:
    version_history.show(visit, history, locked, announced)
