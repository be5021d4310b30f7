"""The retrain page's choice of a base corpus, its rollback, and its view of the running or latest job."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from eventmine.curation.retraining import jobs, versions
from eventmine.curation.retraining.jobs import Job, JobState
from eventmine.curation.store.location import resolve_model
from eventmine.curation.workspace import Workspace
from eventmine.extraction.manifest import read_manifest
from eventmine.remote.corpora import CORPORA, download
from eventmine.ui.frame import Visit
from eventmine.ui.tasks import show_progress, task
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, explained

# A rollback draws the next rollback's button under the pointer, which must not take the second half of a double click.
_DEAF_AT_FIRST = """<style>
@keyframes app-deaf { from, to { pointer-events: none; } }
[class*="st-key-roll-back-"] button { animation: app-deaf 0.6s; }
</style>"""


class BaseCorpusChoice(NamedTuple):
    """`ready` is false while the user has asked for a corpus that is not there yet."""

    folder: Path | None
    ready: bool


def choose_base_corpus(visit: Visit) -> BaseCorpusChoice:
    sources = ["Without", "Download", *(["From a folder"] if visit.local else [])]
    source = st.radio(
        "The base model's training corpus",
        sources,
        horizontal=True,
        key="base-corpus",
        persist_state="session",
        help="With it, the corrections are weighted against that corpus, as in the paper, which takes minutes. "
        "Without it, the model stands in for its corpus, which is quicker.",
    )
    if source == "Without":
        return BaseCorpusChoice(None, True)
    folder = _downloaded(visit) if source == "Download" else visit.ask_path("Folder", "~/corpora/ge11/train")
    if folder and not folder.exists():
        st.warning(f"There is nothing at {plain(folder)}")
        folder = None
    return BaseCorpusChoice(folder, folder is not None)


def _downloaded(visit: Visit) -> Path | None:
    workspace = visit.workspace
    own = read_manifest(resolve_model(workspace.folder, workspace.active_model)).corpora
    names = sorted(CORPORA, key=lambda name: name not in own)
    name = st.selectbox("Corpus", names, format_func=lambda name: f"{name}: {CORPORA[name].title}")
    st.caption(plain(CORPORA[name].terms))
    corpora = workspace.folder / "corpora"
    downloading = task(visit.curator, "download")
    with explained():
        downloading.outcome()
    if (corpora / name / "LICENSE").is_file():  # a download writes it last
        st.caption("It is downloaded and ready.")
        return corpora / name / "train"
    if st.button("Download the corpus", icon=":material/download:", disabled=downloading.running):
        downloading.start(lambda progress: download(name, corpora, progress))
    return None


def show_job(visit: Visit, job: Job) -> None:
    what = "Retraining" if job.kind == "retrain" else "Refreshing"
    if job.state is JobState.RUNNING:
        _watch(visit, what)
    elif not job.message:
        return
    elif job.state is JobState.FAILED:
        st.error(f"{what} failed. {plain(job.message)}", icon=":material/error:")
    elif job.state is JobState.CANCELLED:
        st.info(plain(job.message), icon=":material/cancel:")
    elif job.version is None:
        st.success(plain(job.message), icon=":material/check_circle:")
    else:
        _show_verdict(visit, job)


def _show_verdict(visit: Visit, job: Job) -> None:
    activated = versions.versions(visit.workspace)[-1].activated
    active = job.version == visit.workspace.active_model
    if activated and active:
        offer = "Refresh the unreviewed suggestions to use it on the documents that you have."
        st.success(f"{plain(job.message)}\n\n{offer}", icon=":material/check_circle:")
    elif not activated and not active:
        st.warning(plain(job.message), icon=":material/warning:")


def roll_back_button(workspace: Workspace, busy: bool) -> None:
    previous, active = versions.previous(workspace), workspace.active_model
    if previous is None:
        return
    st.html(_DEAF_AT_FIRST)
    st.button(
        f"Roll back to {plain(previous)}",
        icon=":material/undo:",
        key=f"roll-back-{active}",
        disabled=busy,
        on_click=attempt,
        args=(versions.roll_back, workspace, active),
    )


@st.fragment(run_every=1)
def _watch(visit: Visit, what: str) -> None:
    job = jobs.running(visit.workspace)
    if job is None:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            show_progress(f"{what}: {job.stage}", job.fraction)
            st.caption("It goes on if you close this tab or stop the app.")
        st.button("Cancel", on_click=attempt, args=(jobs.cancel, visit.workspace))
