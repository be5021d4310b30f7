"""Runs a registered job: in the process that `jobs.start` makes, or in the foreground for `eventmine retrain`."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from eventmine.curation.project import offer_model_types
from eventmine.curation.retraining import automatic, jobs, refreshing, versions
from eventmine.curation.retraining.jobs import Job, JobState
from eventmine.curation.store.location import resolve_model
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace, read_setting
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import read_manifest
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent

_BEAT = 0.5  # seconds between reports of progress
_NICENESS = 10  # of an automatic job


def run(workspace: Workspace, job: Job, progress: Progress = silent) -> str:
    """Do the job, and record and return how it ended. Cancelling it ends this process."""
    # Beside busy curators, OpenBLAS's threads spin on one another and make learning many times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with jobs.lock(workspace):
        reporter = _Reporter(workspace, job, progress)
        try:
            reporter.write()
            reporter.start()
            return (_retrain if job.kind == "retrain" else _refresh)(workspace, job, reporter)
        except BaseException as error:
            reporter.stop()
            _record_failure(workspace, job, error)
            raise


def _record_failure(workspace: Workspace, job: Job, error: BaseException) -> None:
    if isinstance(error, KeyboardInterrupt):
        jobs.cancel(workspace)
    elif isinstance(error, EventMineError | OSError):
        jobs.end(workspace, job.id, JobState.FAILED, str(error))
    else:
        with (workspace.folder / jobs.LOG_FILE).open("a", encoding="utf-8") as log:
            traceback.print_exception(error, file=log)
        message = f"It met an unexpected {type(error).__name__}. The details are in {jobs.LOG_FILE} in the workspace."
        jobs.end(workspace, job.id, JobState.FAILED, message)


def _retrain(workspace: Workspace, job: Job, reporter: "_Reporter") -> str:
    # Imported here so that the job has shown itself alive before the seconds that this takes.
    from eventmine.curation.retraining.new_version import retrain

    judged_against = workspace.active_model
    version = retrain(workspace, job.curator, job.base_corpus, judged_against, reporter)
    schema = read_manifest(resolve_model(workspace.folder, version.name)).schema

    reporter.stop()
    with workspace.writing() as connection:
        if (active := read_setting(connection, ACTIVE_MODEL)) != judged_against:
            version = versions.overtaken(version, active)
        _mark_done(connection, job, version.verdict, version.name)
        versions.add_version(connection, version)
        if version.activated:
            offer_model_types(connection, schema)
    if job.automatic:
        versions.remove_old_versions(workspace)
    return version.verdict


def _refresh(workspace: Workspace, job: Job, reporter: "_Reporter") -> str:
    model = job.version
    if job.automatic and model:

        def gives_way() -> bool:
            is_wanted = automatic.interval(workspace) and workspace.active_model == job.version
            return not is_wanted or automatic.retraining_is_due(workspace)

        count, complete = refreshing.refresh_unopened(workspace, model, job.curator, gives_way, reporter)
        message = f"Refreshed the suggestions in {counted(count, 'unopened document')} with {model}."
        model = model if complete else None  # so that the rest is still due
    else:
        count = refreshing.refresh_all(workspace, job.curator, reporter)
        message = f"Refreshed the suggestions in {counted(count, 'document')}."

    reporter.stop()
    with workspace.writing() as connection:
        _mark_done(connection, job, message, model)
    return message


def _mark_done(connection: Connection, job: Job, message: str, version: str | None) -> None:
    if not jobs.update(connection, job.id, state=JobState.DONE.value, fraction=1, message=message, version=version):
        raise EventMineError("The job was cancelled.")


class _Reporter(threading.Thread):
    """Writes progress and watches for a cancel from a thread, since one step of learning can take long."""

    def __init__(self, workspace: Workspace, job: Job, progress: Progress) -> None:
        super().__init__(daemon=True)
        self._workspace, self._job, self._progress = workspace, job, progress
        self._latest, self._ended = (job.stage, job.fraction), threading.Event()
        self._written: tuple[str, float] | None = None

    def __call__(self, stage: str, fraction: float) -> None:
        self._latest = stage, fraction
        self._progress(stage, fraction)

    def run(self) -> None:
        while not self._ended.wait(_BEAT):
            with suppress(EventMineError):  # if the database stays out of reach, the job's own work will say so
                self.write()

    def write(self) -> None:
        """Only when there is news, since curators' edits wait for each write."""
        stage, fraction = self._latest[0], round(float(self._latest[1]), 2)
        if (stage, fraction) == self._written:
            with self._workspace.reading() as connection:
                running = jobs.is_running(connection, self._job.id)
        else:
            with self._workspace.writing() as connection:
                running = jobs.update(connection, self._job.id, claimed=True, stage=stage, fraction=fraction)
            self._written = stage, fraction
        if not running:
            print("The job was cancelled.", file=sys.stderr, flush=True)
            os._exit(1)

    def stop(self) -> None:
        self._ended.set()
        if self.is_alive():
            self.join()


def _lower_priority() -> None:
    """Nobody waits for an automatic job, so it gets the processor time that curators leave."""
    if sys.platform != "win32":
        os.nice(max(_NICENESS - os.nice(0), 0))
    if sys.platform == "linux" and os.getsid(0) == os.getpid():
        with suppress(OSError):  # Linux may share out time by session first, and the job has one of its own
            Path("/proc/self/autogroup").write_text(str(_NICENESS))


def _main(folder: str, id: str) -> None:
    with Workspace(folder) as workspace:
        if (job := jobs.latest(workspace)) and job.id == int(id):
            if job.automatic:
                _lower_priority()
            run(workspace, job)
            automatic.start_if_due(workspace)  # the app may have been stopped


if __name__ == "__main__":
    _main(*sys.argv[1:])
