"""Long work in a process of its own, one job at a time.

The process holds a file lock, which the system frees however it ends. So a job that is running by the database
and holds no lock has crashed.
"""

import os
import subprocess
import sys
import threading
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from sqlalchemy import ColumnElement, Connection, Row, select

from eventmine.curation.retraining.corrections import reviewed_amount
from eventmine.curation.store.curators import signature
from eventmine.curation.store.tables import jobs, now
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace, read_setting
from eventmine.errors import EventMineError

Kind = Literal["retrain", "refresh"]

LOG_FILE = "job.log"
AUTOMATIC = "(automatic)"  # in place of the curator of a job that nobody started
_TIME_TO_START = timedelta(seconds=60)
# Ctrl+C in the starter's terminal must not reach the job. Windows needs this flag for that, and others a new session.
_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)  # elsewhere, the process lowers its own


class JobState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    """`message` says how it ended, until another model is chosen.

    `version` is the model that a retraining made, or the one that a refresh uses.
    """

    id: int
    kind: Kind
    curator: str
    base_corpus: str | None
    state: JobState
    stage: str
    fraction: float
    message: str
    started: datetime
    version: str | None

    @property
    def automatic(self) -> bool:
        return self.curator == AUTOMATIC

    @property
    def title(self) -> str:
        """As in "Ana's retrain job"."""
        return f"the automatic {self.kind} job" if self.automatic else f"{self.curator}'s {self.kind} job"

    @property
    def started_note(self) -> str:
        return f"Running in the background: {self.title}. `eventmine models` shows how it ends."


def start(workspace: Workspace, kind: Kind, curator: str, base_corpus: Path | str | None = None) -> Job:
    """Start a job that outlives this process. If one is running already, that one is returned."""
    job, new = register(workspace, kind, curator, base_corpus)
    if new:
        process = _spawn(workspace, job)

        def reap() -> None:
            if process.wait():
                _mark_crashed(workspace, job.id)

        threading.Thread(target=reap, daemon=True).start()
    return job


def _spawn(workspace: Workspace, job: Job) -> "subprocess.Popen[bytes]":
    package_root = str(Path(__file__).parents[3])  # a checkout need not be installed
    search_path = os.pathsep.join(filter(None, (package_root, os.environ.get("PYTHONPATH"))))
    environment = os.environ | {"PYTHONPATH": search_path, "EVENTMINE_DATABASE_URL": workspace.url or ""}

    python = [sys.executable, "-P", "-X", "faulthandler"]  # a crash in compiled code then leaves a trace in the log
    with (workspace.folder / LOG_FILE).open("a") as log:
        return subprocess.Popen(
            [*python, "-m", "eventmine.curation.retraining.worker", str(workspace.folder), str(job.id)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
            start_new_session=True,
            creationflags=_OWN_GROUP | (_LOW_PRIORITY if job.automatic else 0),
        )


def register(workspace: Workspace, kind: Kind, curator: str, base_corpus: Path | str | None) -> tuple[Job, bool]:
    """Record a job for a process to run. Returns the running job, and whether it is this new one."""
    if kind == "retrain" and not reviewed_amount(workspace).documents:
        raise EventMineError("There is nothing to learn from yet. Review some suggestions, or import with --reviewed.")
    if base_corpus and not Path(base_corpus).exists():
        raise EventMineError(f"The base corpus {base_corpus} does not exist.")
    latest(workspace)
    with workspace.writing() as connection:
        if (row := _last(connection)) and row.state == JobState.RUNNING:
            return _job(row), False

        (workspace.folder / LOG_FILE).write_text("")  # what an earlier job wrote would mislead
        corpus = str(Path(base_corpus).resolve()) if base_corpus else None
        values: dict[str, Any] = {"kind": kind, "curator": signature(curator), "base_corpus": corpus}
        values |= {"state": JobState.RUNNING.value, "claimed": False, "started": now()}
        values |= {"stage": "Starting", "fraction": 0, "message": ""}
        if kind == "refresh":
            values["version"] = read_setting(connection, ACTIVE_MODEL)
        return _job(connection.execute(jobs.insert().returning(jobs), values).one()), True


def latest(workspace: Workspace) -> Job | None:
    """The running or last job. One whose process is gone is marked failed."""
    with workspace.reading() as connection:
        row = _last(connection)
    if row and row.state == JobState.RUNNING and not _alive(workspace, row):
        _mark_crashed(workspace, row.id)
        return latest(workspace)
    return _job(row) if row else None


def last(workspace: Workspace, kind: Kind) -> Job | None:
    with workspace.reading() as connection:
        row = _last(connection, jobs.c.kind == kind)
    return _job(row) if row else None


def running(workspace: Workspace) -> Job | None:
    job = latest(workspace)
    return job if job and job.state is JobState.RUNNING else None


def left_running(workspace: Workspace) -> str | None:
    """What to tell someone who stops the app while a job runs; None if none does."""
    job = running(workspace)
    if job is None:
        return None
    return (
        f"Still running in the background: {job.title}. To cancel it, run:\n"
        f'  eventmine retrain --cancel --workspace "{workspace.folder}"'
    )


def cancel(workspace: Workspace) -> Job | None:
    """Cancel the running job, and return it. Its process sees this within a second, and can activate nothing after."""
    job = running(workspace)
    cancelled = job and end(workspace, job.id, JobState.CANCELLED, "Cancelled. The active model is unchanged.")
    return job if cancelled else None


def end(workspace: Workspace, id: int, state: JobState, message: str) -> bool:
    """End a job, if it is still running."""
    with workspace.writing() as connection:
        return update(connection, id, state=state.value, message=message)


def withdraw_messages(connection: Connection) -> None:
    """A job's last words say which model is active, so they cease to be true when someone chooses another."""
    connection.execute(jobs.update().where(jobs.c.state != JobState.RUNNING.value).values(message=""))


def update(connection: Connection, id: int, **values: Any) -> bool:
    """Change a job's record, if it is still running."""
    still_running = (jobs.c.id == id) & (jobs.c.state == JobState.RUNNING.value)
    return connection.execute(jobs.update().where(still_running), values).rowcount == 1


def is_running(connection: Connection, id: int) -> bool:
    return connection.scalar(select(jobs.c.state).where(jobs.c.id == id)) == JobState.RUNNING.value


def lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.folder / "job.lock")


def _mark_crashed(workspace: Workspace, id: int) -> None:
    """For a process that ended without saying why. One that was killed had no time to write to the log."""
    message = (
        "Its process ended before the work was done, as happens when it is killed, memory runs out or the computer "
        "shuts down. The active model is unchanged, and you can start again."
    )
    log = workspace.folder / LOG_FILE
    if log.is_file() and log.stat().st_size:
        message += f" Its last output is in {LOG_FILE} in the workspace."
    end(workspace, id, JobState.FAILED, message)


def _alive(workspace: Workspace, row: Row[Any]) -> bool:
    if not row.claimed:
        return now() - row.started < _TIME_TO_START
    try:
        with lock(workspace).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _last(connection: Connection, *conditions: ColumnElement[bool]) -> Row[Any] | None:
    return connection.execute(select(jobs).where(*conditions).order_by(jobs.c.id.desc()).limit(1)).first()


def _job(row: Row[Any]) -> Job:
    return replace(Job(*(getattr(row, field.name) for field in fields(Job))), state=JobState(row.state))
