"""The whole job in the browser, with the bundled model: import, correct, finish, restart, export and retrain."""

import pytest
from playwright.sync_api import expect

from eventmine.curation.importing import import_files
from eventmine.curation.queries.collection import Status, delete, list_documents
from eventmine.curation.retraining import jobs
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace
from tests.ui.editor.desk import Desk
from tests.ui.running import EVENTMINE_APP
from tests.ui.steps import download_export, visit

NAME = "sample-01-il4-stat6"
TRAINING_MS = 300_000


@pytest.fixture
def app(start_app, tmp_path):
    """With the `ge` model, whose events these tests know."""
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.set_setting(ACTIVE_MODEL, "ge")
    return start_app()


@pytest.mark.browser
def test_a_correction_survives_a_restart_and_reaches_the_export(app, page, sample_docs):
    desk = Desk(page)
    visit(page, app)
    page.get_by_role("link", name="Import documents").click()
    page.get_by_role("tab", name="Folder").click()
    panel = page.get_by_role("tabpanel", name="Folder")
    panel.get_by_role("textbox").fill(str(sample_docs))
    panel.get_by_text("Ignore them and extract afresh").click()
    panel.get_by_role("button", name="Import folder").click()
    expect(page.get_by_text("Added 10 documents. Extracted events from 10 documents.")).to_be_visible()

    page.get_by_role("link", name="Start reviewing").click()
    phosphorylation = page.locator("[data-id^=E]", has_text="Phosphorylation").first
    id = phosphorylation.get_attribute("data-id")
    phosphorylation.click()
    desk.press("n")
    desk.saved()
    page.get_by_role("button", name="Finish").first.click()
    page.get_by_text("Accept the rest and finish").click()
    expect(page.get_by_text(f"Finished {NAME}")).to_be_visible()

    app.restart()
    visit(page, app, "export")
    files = download_export(page)
    assert sorted(files) == [f"{NAME}.a1", f"{NAME}.a2", f"{NAME}.txt"]
    lines = files[f"{NAME}.a2"].splitlines()
    assert any(line.startswith(f"{id}\tPhosphorylation:") and "Theme:T7" in line for line in lines)
    assert any(line.endswith(f"\tNegation {id}") for line in lines)


def test_the_samples_are_extracted_at_the_first_start_only(start_app, sample_docs, tmp_path):
    with Workspace(tmp_path) as workspace:
        import_files(workspace, [sample_docs / f"{NAME}.txt"], "ada", reviewed=True)
        app = start_app(tmp_path, command=(*EVENTMINE_APP[:-1], "--samples", "--port"))
        curated, *rows = list_documents(workspace, name="sample-").rows
        assert curated.status is Status.FINISHED
        assert len(rows) == 9
        assert all(row.pending for row in rows)
        delete(workspace, [rows[0].name])
        app.restart()
        assert list_documents(workspace).total == 14


@pytest.mark.browser
def test_retraining_is_cancelled_run_refreshed_and_rolled_back(app, page, sample_docs, request):
    workspace = Workspace(app.workspace)
    request.addfinalizer(lambda: jobs.cancel(workspace))  # a job outlives the app
    retrain, cancel = (page.get_by_role("button", name=name) for name in ("Retrain", "Cancel"))
    active = page.get_by_test_id("stMetric").filter(has_text="Active model")
    visit(page, app, "retrain")
    expect(retrain).to_be_disabled()

    import_files(workspace, [sample_docs / f"{NAME}.txt"], "ada", reviewed=True)
    visit(page, app, "retrain")
    retrain.click()
    expect(retrain).to_be_disabled()
    cancel.click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()

    retrain.click()
    expect(cancel).to_be_visible()
    page.reload()
    expect(active).to_have_text("Active modelv1", timeout=TRAINING_MS)
    expect(page.locator(".st-key-job")).to_contain_text("too little data")

    page.get_by_role("button", name="Refresh unreviewed").click()
    expect(page.locator(".st-key-job")).to_contain_text("Refreshed", timeout=TRAINING_MS)
    page.get_by_role("button", name="Roll back to ge").click()
    expect(active).to_have_text("Active modelge")
    page.get_by_role("button", name="Make active").click()
    expect(active).to_have_text("Active modelv1")
