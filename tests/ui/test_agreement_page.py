"""The Agreement page, and exporting one curator's version."""

import pytest
from playwright.sync_api import expect

from eventmine.curation import edits as e
from eventmine.curation.importing import import_files
from eventmine.curation.reviews import apply, view
from eventmine.curation.workspace import Workspace
from tests.curation.examples import Curator, add_paper
from tests.ui.steps import choose, download_export, eventually, finish, visit

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def workspace(app):
    """Ana has 3 events, and Ben 2 of them. They also differ on an entity's type."""
    with Workspace(app.workspace) as workspace:
        add_paper(workspace)
        Curator(workspace, "Ana")(e.Finish("accept"))
        Curator(workspace, "Ben")(e.Remove("E1"), e.ChangeType("T6", "Chemical"), e.Finish("accept"))
        yield workspace


def test_two_curators_see_their_agreement_and_settle_it(app, page, workspace):
    visit(page, app, "agreement")
    expect(page.get_by_test_id("stMetric")).to_have_text(["EntitiesF 87.5", "EventsF 80.0", "AttributesF 100.0"])
    expect(page.get_by_text("kept by Ana")).to_have_count(2)
    page.get_by_role("tab", name="By type").click()
    expect(page.get_by_role("row", name="Protein 7 6 92.3")).to_be_visible()
    expect(page.get_by_role("row", name="Chemical or Protein (entities) 1")).to_be_visible()

    page.get_by_role("tab", name="To settle").click()
    page.get_by_role("button", name="Settle in the text").click()
    expect(page).to_have_url(app.link("review", doc="paper"))
    visit(page, app, "agreement")
    page.get_by_role("button", name="Go on settling").click()
    expect(page).to_have_url(app.link("review", doc="paper"))
    expect(page.get_by_test_id("stMetric")).to_have_count(0)
    page.locator('[data-id="E1"]').first.click()
    page.keyboard.press("Delete")
    eventually(lambda: "E1" not in view(workspace, "paper", "Ana").document)
    Curator(workspace, "Ana")(e.Accept("T6"), e.Finish("reject"))

    visit(page, app, "agreement")
    expect(page.get_by_text("No differences are left")).to_be_visible()
    visit(page, app, "export")
    choose(page, "Version", "As Ana reviewed it")
    assert "\nE1\t" in download_export(page)["paper.a2"]


def test_many_differences_have_their_pager_above_them(app, page, workspace, sample_docs):
    text = max(sample_docs.glob("*.a2"), key=lambda path: path.stat().st_size).with_suffix(".txt")
    import_files(workspace, [text], "importer")
    finish(workspace, text.stem, "Ana")
    apply(workspace, text.stem, "Cleo", e.Finish("reject"))
    visit(page, app, "agreement")
    choose(page, "disputed document", text.stem)
    headings, pager = page.locator(".st-key-hits b"), page.get_by_role("button", name="Page 2")
    expect(headings).to_have_count(5)
    first = headings.first.inner_text()
    assert pager.bounding_box()["y"] < headings.first.bounding_box()["y"]
    pager.click()
    expect(headings.first).not_to_have_text(first)

    choose(page, "Curators", "Ana and Cleo")
    expect(page.get_by_test_id("stMetric").nth(1)).to_have_text("EventsF 0.0")
