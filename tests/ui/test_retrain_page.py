"""The Retrain page says only what is true now, and its buttons bear a double click."""

import shutil
import signal
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from eventmine.curation.retraining import jobs, versions
from eventmine.curation.retraining.comparison import ChangedEvent, Comparison
from eventmine.curation.retraining.versions import Version
from eventmine.curation.workspace import Workspace
from eventmine.extraction.manifest import HOME, MANIFEST
from tests.ui.running import settle
from tests.ui.steps import visit

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def workspace(app):
    """A run has just made v1, which is worse than ge. A bundled model's manifest stands in for its files."""
    lost = [ChangedEvent("paper", "expression of A", True), ChangedEvent("paper", "expression of B", False)]
    comparison = Comparison(2, 24, "ge", 62.5, 50.0, {}, [], lost)
    verdict = f"v1 is worse, so ge stays active: {comparison.summary}."
    with Workspace(app.workspace) as workspace:
        versions.activate(workspace, "ge")
        (app.workspace / "models" / "v1").mkdir(parents=True)
        shutil.copy(HOME / "ge" / MANIFEST, app.workspace / "models" / "v1")
        job, _ = jobs.register(workspace, "refresh", "ada", None)
        with workspace.writing() as connection:
            jobs.update(connection, job.id, kind="retrain", state="done", message=verdict, version="v1")
            version = Version("v1", "ge", None, "ada", datetime.now(UTC), {}, comparison, verdict, False)
            versions.add_version(connection, version)
        yield workspace


def active_model(page):
    return page.get_by_test_id("stMetric").filter(has_text="Active model")


def test_a_worse_version_shows_its_losses_and_can_be_made_active(app, page, workspace):
    visit(page, app, "retrain")
    expect(page.locator(".st-key-job")).to_contain_text("ge stays active")
    page.get_by_role("tab", name="Lost").click()
    expect(page.locator(".app-example .app-tag")).to_have_text(["now missed", "was wrong"])
    expect(page.locator(".app-example .app-accepted")).to_have_count(0)

    page.get_by_role("button", name="Make active").click()
    expect(active_model(page)).to_have_text("Active modelv1")
    expect(page.get_by_text("stays active")).to_have_count(0)


@pytest.mark.parametrize("pause_ms", [0, 300])
def test_a_double_click_rolls_back_once_and_another_press_goes_further(app, page, workspace, pause_ms):
    for name in ("ge", "epi", "id"):
        versions.activate(workspace, name)
    visit(page, app, "retrain")
    page.get_by_role("button", name="Roll back to epi").hover()
    page.mouse.down()
    page.mouse.up()
    page.wait_for_timeout(pause_ms)
    page.mouse.down()
    page.mouse.up()
    expect(active_model(page)).to_have_text("Active modelepi")
    settle(page)
    assert workspace.active_model == "epi"

    page.get_by_role("button", name="Roll back to ge").click()
    expect(active_model(page)).to_have_text("Active modelge")


def test_stopping_the_app_says_how_to_cancel_the_job_that_goes_on(app, workspace, cli):
    job, _ = jobs.register(workspace, "refresh", "ada", None)
    with jobs.lock(workspace):  # as the job's process would hold it
        with workspace.writing() as connection:
            jobs.update(connection, job.id, claimed=True)
        app.process.send_signal(signal.SIGINT)
        app.process.wait(120)
        assert f'eventmine retrain --cancel --workspace "{app.workspace}"' in app.log

        assert "Cancelled ada's refresh job" in cli("retrain", "--cancel", "--workspace", app.workspace).stdout
    assert jobs.latest(workspace).state == "cancelled"
