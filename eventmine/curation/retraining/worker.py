"""Runs a registered job: in the process that `jobs.start` makes, or in the foreground for `eventmine retrain`."""

import os
import sys
import threading
import traceback
from contextlib import suppress

from eventmine.curation.retraining import jobs
from eventmine.curation.retraining.jobs import Job, JobState
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent

_BEAT = 0.5  # seconds between reports of progress


def run(workspace: Workspace, job: Job, progress: Progress = silent) -> str:
    """Do the job, and record and return how it ended. Cancelling it ends this process."""
    # Beside busy curators, OpenBLAS's threads spin on one another and make learning many times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with jobs.lock(workspace):
        reporter = _Reporter(workspace, job, progress)
        try:
            reporter.write()
            reporter.start()
            return _work(workspace, job, reporter)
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


def _work(workspace: Workspace, job: Job, reporter: "_Reporter") -> str:
    # Imported here so that the job has shown itself alive before the seconds that they take.
    from eventmine.curation.retraining.new_version import retrain
    from eventmine.curation.retraining.refreshing import refresh_all
    from eventmine.curation.retraining.versions import add_version

    version = None
    if job.kind == "retrain":
        version = retrain(workspace, job.curator, job.base_corpus, reporter)
        message = version.verdict
    else:
        count = refresh_all(workspace, job.curator, reporter)
        message = f"Refreshed the suggestions in {counted(count, 'document')}."
    reporter.stop()
    with workspace.writing() as connection:
        done = {"state": JobState.DONE.value, "fraction": 1, "message": message, "version": version and version.name}
        if not jobs.update(connection, job.id, **done):
            raise EventMineError("The job was cancelled.")
        if version:
            add_version(connection, version)
    return message


class _Reporter(threading.Thread):
    """Writes progress and watches for a cancel from a thread, since one step of learning can take long."""

    def __init__(self, workspace: Workspace, job: Job, progress: Progress) -> None:
        super().__init__(daemon=True)
        self._workspace, self._job, self._progress = workspace, job, progress
        self._latest, self._ended = (job.stage, job.fraction), threading.Event()

    def __call__(self, stage: str, fraction: float) -> None:
        self._latest = stage, fraction
        self._progress(stage, fraction)

    def run(self) -> None:
        while not self._ended.wait(_BEAT):
            with suppress(EventMineError):  # if the database stays out of reach, the job's own work will say so
                self.write()

    def write(self) -> None:
        stage, fraction = self._latest
        with self._workspace.writing() as connection:
            running = jobs.update(connection, self._job.id, claimed=True, stage=stage, fraction=float(fraction))
        if not running:
            print("The job was cancelled.", file=sys.stderr, flush=True)
            os._exit(1)

    def stop(self) -> None:
        self._ended.set()
        if self.is_alive():
            self.join()


def _main(folder: str, id: str) -> None:
    with Workspace(folder) as workspace:
        if (job := jobs.latest(workspace)) and job.id == int(id):
            run(workspace, job)


if __name__ == "__main__":
    _main(*sys.argv[1:])
