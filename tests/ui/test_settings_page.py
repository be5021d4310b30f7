"""A lead sets a project up in the browser. The tests follow one another on one workspace."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from eventmine.curation import reviews
from eventmine.curation.edits import AddSpan
from eventmine.curation.workspace import Workspace
from tests.ui.running import settle
from tests.ui.steps import choose, eventually, pick, visit

pytestmark = pytest.mark.browser

CONF = b"""[entities]
Drug
Herb
[events]
Metabolism\tSubstrate:Drug|Herb
"""


@pytest.fixture(scope="module")
def workspace(app):
    with Workspace(app.workspace) as workspace:
        yield workspace


def press(page, name, **options):
    page.get_by_role("button", name=name).last.click(**options)
    settle(page)


def add_type(page, kind, name):
    page.get_by_role("textbox", name=f"New {kind} type").fill(name)
    page.keyboard.press("Enter")


def test_an_empty_workspace_starts_from_a_conf_and_takes_a_blind_text(page, app, workspace):
    visit(page, app, "import")
    page.get_by_role("link", name="Use your own schema").click()
    expect(page.get_by_role("button", name="Start from nothing")).to_be_visible()
    page.locator("input[type=file]").set_input_files({"name": "annotation (1).conf", "mimeType": "", "buffer": CONF})
    press(page, "Start from this file")
    expect(page.get_by_role("heading", name="Drug")).to_be_visible()
    assert workspace.schema().types == {"Drug", "Herb", "Metabolism"}

    visit(page, app, "import")
    page.get_by_text("Blind, with no suggestions").click()
    expect(page.get_by_text("Curators will start from the bare text")).to_be_visible()
    page.reload()
    page.get_by_role("tab", name="Paste text").click()
    page.get_by_role("textbox", name="Text", exact=True).fill("Ginkgo slows the breakdown of warfarin by CYP2C9.")
    page.get_by_role("textbox", name="Name", exact=True).fill("note")
    press(page, "Import text")
    expect(page.get_by_text("Added 1 document. Left 1 document without suggestions.")).to_be_visible()
    assert not reviews.view(workspace, "note", "Ana").states


def test_types_roles_and_guidelines_are_added(page, app, workspace):
    visit(page, app, "settings")
    add_type(page, "entity", "Exp")
    expect(page.get_by_text("Exp is reserved for coreference")).to_be_visible()
    add_type(page, "entity", "Liver enzyme")
    expect(page.get_by_role("heading", name="Liver_enzyme")).to_be_visible()

    # Going on to something else saves the text.
    page.get_by_role("textbox", name="Guidelines for Liver").fill("Only **human** ones.")
    page.get_by_role("radio", name="Events").click()
    expect(page.get_by_role("heading", name="Metabolism")).to_be_visible()
    assert workspace.guidelines().types == {"Liver_enzyme": "Only **human** ones."}

    page.get_by_text("Add a role").click()
    page.get_by_role("textbox", name="Role").fill("Catalyst")
    pick(page, page.get_by_role("combobox", name="Takes").last, "Liver_enzyme")
    page.keyboard.press("Escape")
    press(page, "Add role")
    eventually(lambda: workspace.schema().allows("Metabolism", "Catalyst", "Liver_enzyme"))

    page.get_by_role("tab", name="Guidelines").click()
    page.get_by_role("textbox", name="Guidelines for the project").fill("Read twice.")
    page.get_by_role("link", name="Documents").first.click()
    eventually(lambda: workspace.guidelines().project == "Read twice.")

    visit(page, app, "settings")
    with page.expect_download() as download:
        page.get_by_role("button", name="annotation.conf").click()
    assert "Catalyst?:Liver_enzyme" in Path(download.value.path()).read_text()


def test_a_merge_and_a_rename_reach_the_document_and_are_undone(page, app, workspace):
    [herb] = reviews.apply(workspace, "note", "Ana", AddSpan("Herb", ((0, 6),))).ids

    def type_of_herb():
        return reviews.view(workspace, "note", "Ana").document[herb].type

    visit(page, app, "settings")
    press(page, "Herb")
    expect(page.get_by_text("In 1 document")).to_be_visible()
    page.locator(".st-key-type-actions").get_by_role("button", name="Merge").click()
    choose(page, "Merge Herb into", "Drug")
    page.get_by_role("dialog").get_by_role("button", name="Merge").dblclick()
    expect(page.get_by_text("Merged Herb into Drug, in 1 document.")).to_be_visible()
    assert type_of_herb() == "Drug"

    page.locator(".st-key-type-actions").get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="New name for Drug").fill("Medicine")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Medicine")).to_be_visible()
    page.locator(".st-key-outcome").get_by_role("button", name="Undo").dblclick()
    expect(page.get_by_role("heading", name="Drug")).to_be_visible()
    assert type_of_herb() == "Drug"

    page.get_by_role("tab", name="Renames and merges").click()
    press(page, "Undo the latest")
    press(page, "Undo it")
    expect(page.get_by_text("Undid: Merged Herb into Drug.")).to_be_visible()
    assert type_of_herb() == "Herb"
