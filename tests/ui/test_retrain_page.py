"""The Retrain page says only what is true now, and its buttons bear a double click."""

import shutil
import signal
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from eventmine.curation.importing import add_documents
from eventmine.curation.retraining import automatic, jobs, versions
from eventmine.curation.retraining.comparison import ChangedAnswer, ComparedScore, Comparison
from eventmine.curation.retraining.versions import Version
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.extraction.manifest import HOME, MANIFEST
from tests.ui.running import settle
from tests.ui.steps import UNTIL_STILL, eventually, finish, visit

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def workspace(app):
    """A run has just made v1, which is worse than ge. A bundled model's manifest stands in for its files."""
    lost = [ChangedAnswer("paper", "expression of A", True), ChangedAnswer("paper", "expression of B", False)]
    gained = [ChangedAnswer("paper", "<i>A</i> → binds → B", True)]
    by_type = {"Binding": ComparedScore(4, 75.0, 25.0)}
    comparison = Comparison(2, 24, "ge", 62.5, 50.0, by_type, gained, lost)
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
    cells = ["Binding", "4", "75.0", "25.0", "-50.0", "All events", "24", "62.5", "50.0", "-12.5"]
    expect(page.locator(".app-table td")).to_have_text(cells)
    expect(page.locator(".app-example").first).to_have_text("right <i>A</i> → binds → B paper")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("This version")

    page.get_by_role("tab", name="Lost").click()
    lost_tab = page.get_by_role("tabpanel", name="Lost")
    expect(lost_tab.locator(".app-tag")).to_have_text(["now missed", "was wrong"])
    expect(lost_tab.locator(".app-accepted")).to_have_count(0)

    page.get_by_role("button", name="Make active").click()
    expect(active_model(page)).to_have_text("Active modelv1")
    expect(page.get_by_text("stays active")).to_have_count(0)


@pytest.mark.parametrize("pause_ms", [0, 300])
def test_a_double_click_rolls_back_once_and_another_press_goes_further(app, page, workspace, pause_ms):
    for name in ("ge", "epi", "id"):
        versions.activate(workspace, name)
    visit(page, app, "retrain")
    button = page.get_by_role("button", name="Roll back to epi")
    expect(button).to_have_css("animation-name", "app-deaf")  # a new button takes no click until that has run
    page.wait_for_load_state("networkidle")
    page.evaluate(UNTIL_STILL)
    button.hover()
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


def test_the_app_retrains_by_itself_once_that_is_turned_on(app, page, workspace):
    add_documents(workspace, [Document(name, f"TRAF2 binds to CD40 in sample {name}.") for name in "ab"], "ada")
    visit(page, app, "retrain")
    page.get_by_role("spinbutton").fill("2")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_text("Retrain automatically every").click()
    expect(page.get_by_text("after 2 more finished documents")).to_be_visible()
    eventually(lambda: automatic.due(workspace) is None and not jobs.running(workspace))

    for name in "ab":
        finish(workspace, name, "ada")
    expect(page.locator(".st-key-job")).to_contain_text("Automatic retraining")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("Documents reviewed")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".st-key-job")).to_contain_text("Cancelled")

    page.reload()
    expect(page.get_by_role("spinbutton")).to_have_value("2")
    page.get_by_text("Retrain automatically every").click()
    eventually(lambda: automatic.interval(workspace) == 0)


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
