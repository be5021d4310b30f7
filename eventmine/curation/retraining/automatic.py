"""Retrains in the background every few finished documents, and then refreshes those that nobody has opened.

What is due is read off the reviews and the record of jobs, so nothing is counted along the way: an edit does no extra
work, and a restart loses nothing. A job that failed or was cancelled counts as a try, so none is repeated.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import ColumnElement, exists, func, select

from eventmine.curation.editing.consensus import Status
from eventmine.curation.queries.index import current
from eventmine.curation.retraining import jobs
from eventmine.curation.retraining.jobs import AUTOMATIC, Job
from eventmine.curation.retraining.refreshing import TO_RENEW
from eventmine.curation.store.tables import documents, reviews, steps, summaries, versions
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError

LONGEST_INTERVAL = 100_000
_INTERVAL = "retrain every"
_LOOK_EVERY = 3.0  # seconds

_log = logging.getLogger(__name__)


def interval(workspace: Workspace) -> int:
    """After how many finished documents the workspace retrains; 0 if it does not."""
    return workspace.setting(_INTERVAL, 0)


def set_interval(workspace: Workspace, finished_documents: int) -> None:
    """Retrain whenever so many documents have been finished since the last retraining began. 0 turns that off."""
    if type(finished_documents) is not int or not 0 <= finished_documents <= LONGEST_INTERVAL:
        raise EventMineError(f"Give a whole number of documents up to {LONGEST_INTERVAL:,}, or 0 for never.")
    workspace.set_setting(_INTERVAL, finished_documents)


def newly_finished(workspace: Workspace) -> int:
    """The documents that were finished, or corrected and left finished, since the last retraining began."""
    conditions = [summaries.c.status == Status.FINISHED.value, ~documents.c.deleted]
    if last := jobs.last(workspace, "retrain"):
        finishing = exists().where(reviews.c.document_id == documents.c.id, _in_finished_review())
        conditions += [documents.c.updated > last.started, finishing.where(steps.c.time > last.started)]
    with current(workspace) as connection:
        return connection.execute(
            select(func.count()).select_from(documents.join(summaries)).where(*conditions)
        ).scalar_one()


def retraining_is_due(workspace: Workspace) -> bool:
    every = interval(workspace)
    return bool(every) and newly_finished(workspace) >= every


def due(workspace: Workspace) -> jobs.Kind | None:
    """The job to start now, if any."""
    if not interval(workspace) or jobs.running(workspace):
        return None
    if retraining_is_due(workspace):
        return "retrain"

    last = jobs.last(workspace, "refresh")
    if last and last.version == workspace.active_model:
        return None
    with workspace.reading() as connection:
        has_versions = connection.scalar(select(versions.c.id).limit(1))
        unopened = has_versions and connection.scalar(select(documents.c.id).where(TO_RENEW).limit(1))
    return "refresh" if unopened else None


def start_if_due(workspace: Workspace) -> Job | None:
    """Start what is due in a process of its own, and return at once. The app and imports call this by themselves."""
    kind = due(workspace)
    if kind is None:
        return None
    return jobs.start(workspace, kind, AUTOMATIC, _base_corpus(workspace) if kind == "retrain" else None)


@contextmanager
def watching(workspace: Workspace) -> Iterator[None]:
    """While this lasts, a thread starts what falls due, whichever page or process has finished the documents."""
    stopped = threading.Event()
    threading.Thread(target=_watch, args=(workspace, stopped), name="automatic retraining", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _watch(workspace: Workspace, stopped: threading.Event) -> None:
    handled = None
    while not stopped.wait(_LOOK_EVERY):
        try:
            if (signs := _signs(workspace)) != handled:
                handled = signs
                start_if_due(workspace)
        except (EventMineError, OSError) as error:
            _log.warning("Could not retrain automatically: %s", error)


def _signs(workspace: Workspace) -> object:
    """A value that is cheap to read, and changes whenever a job may have fallen due."""
    every = interval(workspace)
    if not every:
        return None
    job = jobs.latest(workspace)
    last_finish = select(steps.c.id).where(_in_finished_review()).order_by(steps.c.id.desc()).limit(1)
    with workspace.reading() as connection:
        return every, connection.scalar(last_finish), job and (job.id, job.state), workspace.active_model


def _in_finished_review() -> ColumnElement[bool]:
    return (steps.c.review_id == reviews.c.id) & reviews.c.finished


def _base_corpus(workspace: Workspace) -> str | None:
    """The one that the active version was trained with, if it is still there."""
    with workspace.reading() as connection:
        corpus = connection.scalar(select(versions.c.base_corpus).where(versions.c.name == workspace.active_model))
    return corpus if corpus and Path(corpus).exists() else None
