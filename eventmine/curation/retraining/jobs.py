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
from sqlalchemy import Connection, Row, select

import eventmine
from eventmine.curation.retraining.corrections import reviewed_amount
from eventmine.curation.reviews import signature
from eventmine.curation.store.tables import jobs, now
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError

Kind = Literal["retrain", "refresh"]

LOG_FILE = "job.log"
_TIME_TO_START = timedelta(seconds=60)
_CRASHED = f"The job stopped before it was done, and the active model is unchanged. See {LOG_FILE} in the workspace."


class JobState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    """`message` says how it ended. `version` is the model that a retraining made."""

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


def start(workspace: Workspace, kind: Kind, curator: str, base_corpus: Path | str | None = None) -> Job:
    """Start a job that outlives this process. If one is running already, that one is returned."""
    job, new = register(workspace, kind, curator, base_corpus)
    if new:
        package_root = str(Path(eventmine.__file__).parent.parent)  # a checkout need not be installed
        search_path = os.pathsep.join(filter(None, (package_root, os.environ.get("PYTHONPATH"))))
        environment = os.environ | {"PYTHONPATH": search_path, "EVENTMINE_DATABASE_URL": workspace.url or ""}
        command = [
            sys.executable,
            "-P",
            "-m",
            "eventmine.curation.retraining.worker",
            str(workspace.folder),
            str(job.id),
        ]
        with (workspace.folder / LOG_FILE).open("w") as log:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, start_new_session=True
            )

        def reap() -> None:
            if process.wait():
                end(workspace, job.id, JobState.FAILED, _CRASHED)

        threading.Thread(target=reap, daemon=True).start()
    return job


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
        corpus = str(Path(base_corpus).resolve()) if base_corpus else None
        values: dict[str, Any] = {"kind": kind, "curator": signature(curator), "base_corpus": corpus}
        values |= {"state": JobState.RUNNING.value, "claimed": False, "started": now()}
        values |= {"stage": "Starting", "fraction": 0, "message": ""}
        return _job(connection.execute(jobs.insert().returning(jobs), values).one()), True


def latest(workspace: Workspace) -> Job | None:
    """The running or last job. One whose process is gone is marked failed."""
    with workspace.reading() as connection:
        row = _last(connection)
    if row and row.state == JobState.RUNNING and not _alive(workspace, row):
        end(workspace, row.id, JobState.FAILED, _CRASHED)
        return latest(workspace)
    return _job(row) if row else None


def cancel(workspace: Workspace) -> None:
    """The job's process sees this within a second, and can activate nothing after it."""
    if job := latest(workspace):
        end(workspace, job.id, JobState.CANCELLED, "Cancelled. The active model is unchanged.")


def end(workspace: Workspace, id: int, state: JobState, message: str) -> None:
    with workspace.writing() as connection:
        update(connection, id, state=state.value, message=message)


def update(connection: Connection, id: int, **values: Any) -> bool:
    """Change a job's record, if it is still running."""
    running = (jobs.c.id == id) & (jobs.c.state == JobState.RUNNING.value)
    return connection.execute(jobs.update().where(running), values).rowcount == 1


def lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.folder / "job.lock")


def _alive(workspace: Workspace, row: Row[Any]) -> bool:
    if not row.claimed:
        return now() - row.started < _TIME_TO_START
    try:
        with lock(workspace).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _last(connection: Connection) -> Row[Any] | None:
    return connection.execute(select(jobs).order_by(jobs.c.id.desc()).limit(1)).first()


def _job(row: Row[Any]) -> Job:
    return replace(Job(*(getattr(row, field.name) for field in fields(Job))), state=JobState(row.state))
