"""Which version becomes active, rollbacks, and what a version keeps on disk."""

import shutil
from dataclasses import replace

import pytest

import eventmine
from eventmine.curation.importing import add_documents
from eventmine.curation.retraining import jobs, versions, worker
from eventmine.curation.retraining.plausibility import objection
from eventmine.curation.retraining.version_files import save_version
from eventmine.document import Coverage, Document
from eventmine.errors import EventMineError
from eventmine.extraction.training.adaptation import adapt


@pytest.fixture(scope="module")
def ge():
    return eventmine.load("ge")


@pytest.fixture(scope="module")
def samples(sample_docs):
    return [document for document in eventmine.read(sample_docs) if document.events][:8]


def retrain(workspace):
    job, _ = jobs.register(workspace, "retrain", "Ana", None)
    return worker.run(workspace, job)


@pytest.mark.parametrize("entities_given", [True, False])
def test_texts_finished_without_their_annotations_do_not_replace_a_working_model(local, samples, entities_given):
    texts = []
    for sample in samples:
        entities = sample.entities if entities_given else ()
        texts.append(Document(sample.name, sample.text, entities, entities_given, answers_given=True))
    add_documents(local, texts, "Ana", True)
    assert "v1 looks wrong, so ge stays active" in retrain(local)
    assert local.active_model == "ge"

    versions.activate(local, "v1")
    assert jobs.latest(local).message == ""
    assert "ge finds" in versions.versions(local)[0].findings
    assert "active" not in versions.versions(local)[0].findings


def test_a_model_that_floods_unreviewed_text_is_objected_to(ge, samples):
    eager = replace(ge, calibration=replace(ge.calibration, weights=(0,) * 8 + (9,)))
    shy = replace(ge, calibration=replace(ge.calibration, threshold=0.93))
    unreviewed = [document.with_annotations(document.entities) for document in samples]
    assert "Finish a few documents" in objection("ge", shy, eager, unreviewed, [])
    assert objection("ge", ge, ge, unreviewed, []) is None

    # As many events are no flood if the curators find as many.
    finished = [replace(document, coverage=Coverage(((0, len(document.text)),))) for document in samples]
    assert objection("ge", shy, ge, unreviewed, finished) is None


def test_each_rollback_goes_one_further_back_and_a_repeated_request_counts_once(local):
    for name in ("epi", "id"):
        versions.activate(local, name)
    for _ in range(2):
        versions.roll_back(local, "id")
        assert (local.active_model, versions.previous(local)) == ("epi", "ge")
    versions.roll_back(local, "epi")
    assert local.active_model == "ge" and versions.previous(local) not in ("epi", "id")


def test_a_rollback_to_a_model_that_is_gone_is_refused(local, tmp_path, ge):
    replace(ge, encoder=None).save(tmp_path / "own")
    versions.activate(local, str(tmp_path / "own"))
    versions.activate(local, "epi")
    shutil.rmtree(tmp_path / "own")
    with pytest.raises(EventMineError, match="not a model"):
        versions.roll_back(local, "epi")
    assert local.active_model == "epi"


def test_versions_share_their_base_and_each_can_be_passed_on_without_the_texts(ge, samples, tmp_path):
    model = adapt(ge, samples[:1])
    assert [save_version(tmp_path, model, samples[:1], ()) for _ in range(2)] == ["v1", "v2"]
    models = tmp_path / "models"
    own_bytes = sum(path.stat().st_size for path in (models / "v2").rglob("*.*") if path.stat().st_nlink == 1)
    assert own_bytes < 3_000_000
    assert [document.text for document in eventmine.read(models / "v2-corrections")] == [samples[0].text]

    shutil.rmtree(models / "v1")
    moved = shutil.move(models / "v2", tmp_path / "elsewhere")
    assert not list(moved.rglob("*.txt"))
    assert eventmine.load(moved)(samples[1]) == model(samples[1])
