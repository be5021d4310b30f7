"""The loop from suggestions through corrections to a new model, with the bundled model and real processes."""

import os
import signal
import time

import psutil
import pytest

import eventmine
from benchmarks import durability
from eventmine.curation import edits as e
from eventmine.curation import reviews
from eventmine.curation.importing import add_documents, import_files
from eventmine.curation.retraining import jobs, versions, worker
from eventmine.curation.retraining.acceptance import acceptance
from eventmine.curation.retraining.refreshing import refresh
from eventmine.curation.store.location import resolve_model
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import fingerprint
from tests.curation.examples import ENTITIES, TEXT, Curator, add_paper, at, ids


def wait(workspace, condition=lambda job: job.state != "running"):
    deadline = time.monotonic() + 300
    while not condition(job := jobs.latest(workspace)):
        assert time.monotonic() < deadline and job.state == "running", job
        time.sleep(0.05)
    return job


def worker_process():
    (process,) = (
        each for each in psutil.Process().children() if "eventmine.curation.retraining.worker" in each.cmdline()
    )
    return process


def phrases(view):
    return {(each.type, view.document.quote(view.document.anchor(each.id))) for each in view.document.events}


def test_refreshing_uses_a_corrected_entity_and_respects_a_rejection(workspace):
    assert add_documents(workspace, [Document("paper", TEXT, ENTITIES[:2] + ENTITIES[3:], True)], "Ana").extracted
    ana = Curator(workspace, "Ana")
    ana(*(e.Remove(each.id) for each in ana.view.document.events if each.type == "Binding"))
    added = ana(e.AddSpan("Protein", at("STAT6")))
    before = added.view
    after = refresh(workspace, "paper", "Ana").view
    assert any(("Theme", *added.ids) in each.arguments for each in after.document.events)
    assert ("Binding", "bind") not in phrases(after)
    assert ids(after, "rejected") == ids(before, "rejected") != set()
    assert refresh(workspace, "paper", "Ana").message == "Nothing changed"
    assert ana(e.Undo()).view.annotation_set == before.annotation_set
    assert acceptance(workspace)["ge"].rate == 0


def test_a_rejected_entity_is_not_tagged_again(local):
    add_documents(local, [Document("paper", TEXT)], "Ana")
    ana = Curator(local, "Ana")
    first, *others = ana.view.document.entities
    ana(e.Remove(first.id))
    assert refresh(local, "paper", "Ana").view.document.entities == tuple(others)


def test_one_corrected_document_makes_a_version_that_can_be_rolled_back(local, cli):
    with pytest.raises(EventMineError, match="nothing to learn"):
        jobs.start(local, "retrain", "Ana")
    add_documents(local, [Document(name, TEXT, ENTITIES, True) for name in ("paper", "twin")], "Ana")
    ana, twin = Curator(local, "Ana"), Curator(local, "Ana", "twin")
    local.add_type("Accumulation", "event")
    ana(e.AddEvent("Accumulation", at("rose"), (("Theme", "T7"),)), e.Finish("reject"))
    assert ("Binding", "bind") in phrases(twin.view)

    run = cli("retrain", "--refresh")
    assert "v1 is now active. There is too little data" in run.stdout and "in 1 document." in run.stdout, run.stderr
    assert phrases(twin.view) == {("Accumulation", "rose")}
    (version,) = versions.versions(local)
    assert (version.base, version.learned, versions.previous(local)) == ("ge", {"paper": fingerprint(TEXT)}, "ge")
    assert "Accumulation" in eventmine.load(resolve_model(local.folder, "v1")).schema.events
    assert "* v1" in cli("models").stdout
    assert cli("models", "use", "v7").returncode == 1
    assert cli("models", "use", "ge", "--workspace", local.folder).returncode == 0 and local.active_model == "ge"


def test_a_job_is_single_and_a_cancel_or_a_kill_leaves_the_old_model(workspace):
    durability.prepare(workspace)
    job = jobs.start(workspace, "retrain", "Ana")
    assert jobs.start(workspace, "refresh", "Ben").id == job.id
    process = worker_process()
    wait(workspace, lambda job: job.stage != "Starting")
    jobs.cancel(workspace)
    process.wait(60)
    assert jobs.latest(workspace).state == "cancelled"

    jobs.start(workspace, "retrain", "Ana")
    os.kill(worker_process().pid, signal.SIGKILL)
    killed = wait(workspace)
    assert killed.state == "failed" and "killed" in killed.message and jobs.LOG_FILE not in killed.message
    assert workspace.active_model == "ge" and not versions.versions(workspace)


def test_a_job_whose_starter_died_too_is_found_out(local):
    durability.prepare(local)
    process = durability.start(local.folder, "retrain", "killed")
    while not jobs.latest(local):
        time.sleep(0.05)
    wait(local, lambda job: job.stage != "Starting")
    acknowledged = durability.stop(process)
    assert jobs.latest(local).state == "failed" and durability.saved(local, "killed") >= acknowledged


def test_eight_curators_lose_nothing_during_a_retraining(local):
    durability.prepare(local)
    acknowledged, saved = durability.crowd(local, 8)
    assert saved == acknowledged and len(versions.versions(local)) == 1


def test_an_unexpected_error_is_in_the_log_that_the_message_names(local, monkeypatch):
    monkeypatch.setattr("eventmine.curation.retraining.refreshing.refresh_all", lambda *_: 1 / 0)
    job, _ = jobs.register(local, "refresh", "Ana", None)
    with pytest.raises(ZeroDivisionError):
        worker.run(local, job)
    assert jobs.LOG_FILE in jobs.latest(local).message
    assert "division by zero" in (local.folder / jobs.LOG_FILE).read_text()


@pytest.mark.corpora
def test_a_better_version_is_activated_and_a_worse_one_is_not(local, shared, cli):
    import_files(local, sorted((shared / "corpora" / "cg13" / "train").glob("*.txt"))[:8], "Ana", reviewed=True)
    assert "v1 is now active: F" in cli("retrain").stdout
    (first,) = versions.versions(local)
    assert first.comparison.documents == 2 and first.comparison.new_f > first.comparison.old_f

    # The training documents now deny all their events, and the held-out ones do not.
    fresh = list(eventmine.read(*sorted((shared / "corpora" / "cg13" / "train").glob("*.txt"))[8:12]))
    held = sorted(fresh, key=lambda each: fingerprint(each.text))[:2]
    for name in first.learned:
        view = reviews.view(local, name, "Ana")
        while view.document.events:
            view = reviews.apply(local, name, "Ana", e.Remove(view.document.events[0].trigger)).view
    add_documents(
        local, [each if each in held else each.with_annotations(each.entities) for each in fresh], "Ana", True
    )
    assert "v2 is worse, so v1 stays active" in cli("retrain").stdout and local.active_model == "v1"


def test_a_base_corpus_is_used_and_a_bad_one_fails_the_job_with_its_cause(local, sample_docs, tmp_path):
    add_paper(local, reviewed=True)
    (tmp_path / "a.txt").write_text("CD40")
    (tmp_path / "a.a2").write_text("E1\tBinding:T9")
    jobs.start(local, "retrain", "Ana", tmp_path)
    assert "a.a2:1: E1 refers to T9" in wait(local).message and local.active_model == "ge"
    jobs.start(local, "retrain", "Ana", sample_docs)
    assert wait(local).version == "v1" and versions.versions(local)[0].base_corpus == str(sample_docs.resolve())
