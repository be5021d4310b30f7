"""The retrain page's controls, and its view of the running or latest job."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from eventmine.curation.retraining import automatic, jobs, versions
from eventmine.curation.retraining.jobs import Job, JobState
from eventmine.curation.retraining.refreshing import can_refresh
from eventmine.curation.store.location import resolve_model
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import read_manifest
from eventmine.phrasing import counted
from eventmine.remote.corpora import CORPORA, download
from eventmine.ui.frame import Visit
from eventmine.ui.tasks import show_progress, task
from eventmine.ui.text import plain
from eventmine.ui.widgets import explained

# A rollback draws the next rollback's button under the pointer, which must not take the second half of a double click.
_DEAF_AT_FIRST = """<style>
@keyframes app-deaf { from, to { pointer-events: none; } }
[class*="st-key-roll-back-"] button { animation: app-deaf 0.6s; }
</style>"""
LEADS_ONLY = "retrain or change the model"
_FIRST_INTERVAL = 10


class BaseCorpusChoice(NamedTuple):
    """`ready` is false while the user has asked for a corpus that is not there yet."""

    folder: Path | None
    ready: bool


def as_lead(visit: Visit, action: Callable[..., object], *arguments: object) -> None:
    """For the `on_click` of everything on the page that changes the workspace."""
    with explained():
        visit.require_lead(LEADS_ONLY)
        action(*arguments)


def choose_base_corpus(visit: Visit) -> BaseCorpusChoice:
    if not _shares_events_with_base(visit.workspace):
        return BaseCorpusChoice(None, True)

    sources = ["Without", "Download", *(["From a folder"] if visit.local else [])]
    source = st.radio(
        "The base model's training corpus",
        sources,
        horizontal=True,
        key="base-corpus",
        disabled=not visit.lead,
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


def _shares_events_with_base(workspace: Workspace) -> bool:
    """A base corpus teaches the base's events, which a project's own schema may not have."""
    project = workspace.project()
    if not project.own:
        return True
    try:
        base = read_manifest(resolve_model(workspace.folder, versions.base_of(workspace, workspace.active_model)))
    except EventMineError:  # the page must still open, so that another model can be chosen
        return True
    return not project.schema.events.keys().isdisjoint(project.model_types(base.schema).events)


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
        visit.require_lead(LEADS_ONLY)
        downloading.start(lambda progress: download(name, corpora, progress))
    return None


def choose_interval(visit: Visit) -> None:
    workspace, state = visit.workspace, st.session_state
    every = automatic.interval(workspace)
    # The setting is the workspace's, so the widgets show what is stored, whoever changed it last.
    state["retrains-automatically"] = bool(every)
    state["retraining-interval"] = every or state.get("retraining-interval") or _FIRST_INTERVAL

    def save() -> None:
        automatic.set_interval(workspace, state["retraining-interval"] if state["retrains-automatically"] else 0)
        automatic.start_if_due(workspace)

    saving: dict[str, Any] = {"disabled": not visit.lead, "on_change": as_lead, "args": (visit, save)}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Retrain automatically every", key="retrains-automatically", **saving)
        st.number_input(
            "Finished documents between automatic retrainings",
            min_value=1,
            max_value=automatic.LONGEST_INTERVAL,
            key="retraining-interval",
            label_visibility="collapsed",
            width=130,
            **saving,
        )
        st.markdown(":small[finished documents]", width="content")

    if not every:
        st.caption("Each version is judged like any other. Only documents that nobody has opened are then refreshed.")
        return
    left = every - automatic.newly_finished(workspace)
    st.caption(f"The next run starts after {counted(left, 'more finished document')}." if left > 0 else "A run is due.")


def show_jobs(visit: Visit, latest: Job | None) -> str | None:
    """The running or latest job. Returns the version whose verdict that shows, if any."""
    workspace, shown = visit.workspace, [latest]
    if latest and latest.automatic and latest.kind == "refresh":  # it must not hide the verdict that led to it
        shown.insert(0, jobs.last(workspace, "retrain"))

    announced = None
    for job in filter(None, shown):
        _show_job(visit, job)
        if job.kind == "retrain" and job.message:
            announced = job.version

    if automatic.interval(workspace) and not (latest and latest.state is JobState.RUNNING):
        _await_job(workspace, latest)
    return announced


def _show_job(visit: Visit, job: Job) -> None:
    what = "Retraining" if job.kind == "retrain" else "Refreshing"
    if job.automatic:
        what = f"Automatic {what.lower()}"
    if job.state is JobState.RUNNING:
        _watch(visit, job.id, what)
    elif not job.message:
        return
    elif job.state is JobState.FAILED:
        st.error(f"{what} failed. {plain(job.message)}", icon=":material/error:")
    elif job.state is JobState.CANCELLED:
        st.info(plain(job.message), icon=":material/cancel:")
    elif job.kind == "refresh":
        st.success(plain(job.message), icon=":material/check_circle:")
    else:
        _show_verdict(visit, job)


def _show_verdict(visit: Visit, job: Job) -> None:
    activated = versions.versions(visit.workspace)[-1].activated
    active = job.version == visit.workspace.active_model
    lines = [plain(line) for line in job.message.splitlines()]
    if activated and active:
        if can_refresh(visit.workspace) and not automatic.interval(visit.workspace):
            lines.append("Refresh the unreviewed suggestions to use it on the documents that you have.")
        st.success("\n\n".join(lines), icon=":material/check_circle:")
    elif not activated and not active:
        st.warning("\n\n".join(lines), icon=":material/warning:")


def roll_back_button(visit: Visit, locked: bool) -> None:
    workspace = visit.workspace
    previous, active = versions.previous(workspace), workspace.active_model
    if previous is None:
        return
    st.html(_DEAF_AT_FIRST)
    st.button(
        f"Roll back to {plain(previous)}",
        icon=":material/undo:",
        key=f"roll-back-{active}",
        disabled=locked,
        on_click=as_lead,
        args=(visit, versions.roll_back, workspace, active),
    )


@st.fragment(run_every=3)
def _await_job(workspace: Workspace, latest: Job | None) -> None:
    if jobs.latest(workspace) != latest:
        st.rerun()


@st.fragment(run_every=1)
def _watch(visit: Visit, id: int, what: str) -> None:
    job = jobs.running(visit.workspace)
    if job is None or job.id != id:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            show_progress(f"{what}: {job.stage}", job.fraction)
            st.caption("It goes on if you close this tab or stop the app.")
        st.button("Cancel", disabled=not visit.lead, on_click=as_lead, args=(visit, jobs.cancel, visit.workspace))
