"""When a workspace retrains by itself, and what it then refreshes."""

import os
import sys
import time

import psutil
import pytest

from eventmine.curation import edits, reviews
from eventmine.curation.backup import backup, restore
from eventmine.curation.editing.annotation_set import IMPORTED
from eventmine.curation.importing import add_documents
from eventmine.curation.retraining import automatic, jobs, refreshing, versions, worker
from eventmine.curation.retraining.acceptance import over_time
from eventmine.curation.retraining.jobs import AUTOMATIC, JobState
from eventmine.curation.store.openings import mark_opened
from eventmine.curation.team.agreement import start_settling
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.errors import EventMineError


def add(workspace, *names, **options):
    texts = [Document(name, f"TRAF2 binds to CD40 in the {name} sample.") for name in names]
    add_documents(workspace, texts, "Ana", **options)


def finish(workspace, *names, curator="Ana", rest="accept"):
    for name in names:
        reviews.apply(workspace, name, curator, edits.Finish(rest))


def begin(workspace):
    return jobs.register(workspace, automatic.due(workspace), AUTOMATIC, None)[0]


def run_due(workspace):
    """In this process, which has the model loaded."""
    return worker.run(workspace, begin(workspace))


def sources(workspace, name):
    return {entry.source for entry in reviews.view(workspace, name, "Zoe").annotation_set.entries.values()} - {IMPORTED}


def test_finished_documents_bring_a_version_that_reaches_only_the_unopened(workspace, monkeypatch):
    add(workspace, "a", "b", "opened", "edited", "opened meanwhile", "unopened")
    add(workspace, "blind", blind=True)
    mark_opened(workspace.database, "opened", "Ben").result()
    reviews.apply(workspace, "edited", "Ben", edits.Accept(reviews.view(workspace, "edited", "Ben").pending[0]))
    finish(workspace, "a")
    assert automatic.due(workspace) is None

    automatic.set_interval(workspace, 2)
    assert automatic.due(workspace) is None
    finish(workspace, "b")
    assert "v1 is now active" in run_due(workspace)

    load_model = refreshing.load_model

    def open_one_and_load(*arguments):
        mark_opened(workspace.database, "opened meanwhile", "Ben").result()
        return load_model(*arguments)

    monkeypatch.setattr(refreshing, "load_model", open_one_and_load)
    assert run_due(workspace) == "Refreshed the suggestions in 1 unopened document with v1."
    assert sources(workspace, "unopened") == {"v1"} and not sources(workspace, "blind")
    assert {source for name in ("opened", "edited", "opened meanwhile") for source in sources(workspace, name)} == {
        "ge"
    }
    assert automatic.due(workspace) is None

    # A rollback reaches them too, and a version without a score does not take it back.
    versions.roll_back(workspace, "v1")
    run_due(workspace)
    assert sources(workspace, "unopened") == {"ge"}
    finish(workspace, "opened", "opened meanwhile")
    assert "Someone chose ge" in run_due(workspace) and workspace.active_model == "ge"


@pytest.mark.parametrize("state", [JobState.FAILED, JobState.CANCELLED])
def test_a_run_that_came_to_nothing_is_not_repeated_and_what_was_finished_during_it_counts(workspace, state):
    add(workspace, *"abcd")
    automatic.set_interval(workspace, 2)
    finish(workspace, "a", "b")
    job = begin(workspace)
    finish(workspace, "c")
    jobs.end(workspace, job.id, state, "It ended.")

    with Workspace() as restarted:
        assert (automatic.due(restarted), automatic.newly_finished(restarted)) == (None, 1)
        finish(restarted, "d")
        assert automatic.due(restarted) == "retrain"
        begin(restarted)
        assert automatic.due(restarted) is None


def test_a_document_counts_once_and_a_disputed_one_when_it_is_settled(workspace):
    add(workspace, "agreed", "disputed", "reopened")
    finish(workspace, "agreed", "disputed", "reopened")
    finish(workspace, "agreed", curator="Ben")
    finish(workspace, "disputed", curator="Ben", rest="reject")
    reviews.apply(workspace, "reopened", "Ana", edits.Reopen())
    assert automatic.newly_finished(workspace) == 1

    jobs.end(workspace, jobs.register(workspace, "retrain", "Ana", None)[0].id, JobState.CANCELLED, "")
    start_settling(workspace, "disputed", "Ana")
    assert automatic.newly_finished(workspace) == 0
    finish(workspace, "disputed")
    assert automatic.newly_finished(workspace) == 1


def test_a_long_refresh_gives_way_to_a_retraining_and_goes_on_after_it(local, monkeypatch):
    monkeypatch.setattr(refreshing, "_BATCH", 1)
    add(local, *"abcde")
    automatic.set_interval(local, 1)
    finish(local, "a")
    run_due(local)

    job = begin(local)
    finish(local, "b")
    assert "in 1 unopened document" in worker.run(local, job)
    jobs.end(local, begin(local).id, JobState.FAILED, "It ended.")
    assert "in 2 unopened documents" in run_due(local)
    assert automatic.due(local) is None


def test_a_model_that_is_chosen_during_a_run_stays_active(local):
    add(local, "a")
    finish(local, "a")

    def choose(stage, _):
        if stage == "Saving":
            versions.activate(local, "epi")

    message = worker.run(local, jobs.register(local, "retrain", "Ana", None)[0], choose)
    assert "epi stays active" in message and local.active_model == "epi"


def test_old_automatic_versions_leave_the_disk_and_the_rest_share_one_encoder(local, monkeypatch, tmp_path):
    monkeypatch.setattr(versions, "KEPT_VERSIONS", 1)
    add(local, *"abcd")
    automatic.set_interval(local, 1)
    finish(local, "a")
    worker.run(local, jobs.register(local, "retrain", "Ana", None)[0])
    for name in "bcd":
        finish(local, name)
        run_due(local)

    assert [version.name for version in versions.versions(local)] == ["v1", "v2", "v3", "v4"]
    with pytest.raises(EventMineError, match="files of v2 have been removed"):
        versions.activate(local, "v2")
    for active, previous in (("v4", "v3"), ("v3", "v1")):
        versions.roll_back(local, active)
        assert local.active_model == previous

    with restore(backup(local, tmp_path / "backup"), tmp_path / "restored") as restored:
        assert automatic.interval(restored) == 1
    for folder in (local.folder, tmp_path / "backup", restored.folder):
        encoders = list(folder.glob("models/*/base/encoder/body.onnx"))
        assert len(encoders) == 3 and len({path.stat().st_ino for path in encoders}) == 1
        assert len(list((folder / "models").iterdir())) == 6


def test_acceptance_is_told_in_the_order_of_the_reviews(workspace, cli):
    add(workspace, *"abcdef")
    finish(workspace, *"fed", rest="reject")
    finish(workspace, *"cba")
    periods = [(period.first, period.last, period.by_kind["events"]) for period in over_time(workspace)]
    assert periods == [(1, 3, (0, 3)), (4, 6, (3, 0))]
    last_row = " ".join(cli("models").stdout.splitlines()[-1].split())
    assert last_row.startswith("4-6") and last_row.endswith("ge 100% of 6 100% of 3 100% of 9")


@pytest.mark.parametrize("every", [-1, 2.5, True, 10**9])
def test_an_interval_is_a_whole_number(local, every):
    with pytest.raises(EventMineError, match="whole number"):
        automatic.set_interval(local, every)


def test_an_import_of_reviewed_work_starts_a_job_of_low_priority_that_outlives_it(local, cli, sample_docs):
    add(local, "unopened")
    assert "every 1 finished document" in cli("retrain", "--every", 1).stdout
    assert (
        "automatic retrain job"
        in cli("import", "--reviewed", next(sample_docs.rglob("*.a2")).with_suffix(".txt")).stderr
    )

    priorities, deadline = set(), time.monotonic() + 900
    while (job := jobs.latest(local)).kind == "retrain" or job.state is JobState.RUNNING:
        assert job.state in (JobState.RUNNING, JobState.DONE) and time.monotonic() < deadline, job
        processes = psutil.process_iter(["cmdline", "nice"])
        priorities |= {
            process.info["nice"] for process in processes if str(local.folder) in (process.info["cmdline"] or ())
        }
        time.sleep(0.5)
    assert sources(local, "unopened") == {"v1"}
    assert sys.platform == "win32" or max(priorities) >= max(10, os.nice(0))
