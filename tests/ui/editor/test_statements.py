"""Curating statements and their identifiers, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from eventmine.curation import reviews
from eventmine.curation.importing import add_documents
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.document import Document, Normalization
from tests.curation.editing.test_statements import PAPER, SCHEMA
from tests.ui.running import App

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """Of its own, since its schema would change the other tests' menus."""
    with App(tmp_path_factory.mktemp("statements") / "workspace") as app:
        yield app


@pytest.fixture(scope="module")
def workspace(app):
    return Workspace(app.workspace)


@pytest.fixture
def desk(blank_desk, app, workspace, name):
    add_documents(workspace, [replace(PAPER, name=name)], system_user(), schema=SCHEMA)
    blank_desk.open(app.link("review", doc=name))
    return blank_desk


def test_statements_are_decided_corrected_and_added_from_the_keyboard(desk, workspace, name, exported):
    page = desk.page
    selected = page.locator(".rv-statement.rv-selected > span")
    expect(page.locator(".rv-progress")).to_have_text("2 statements left")
    desk.press("f")
    expect(selected).to_have_text("PTEN increases AKT1 phosphorylation at Ser473")
    desk.press("o", "thr", "Enter")
    expect(selected).to_have_text("PTEN increases AKT1 phosphorylation at Thr308")
    desk.press("j", "x", "ArrowDown", "l", "sirt", "Enter", "Enter", "decreases acet", "Enter")
    expect(selected).to_have_text("SIRT1 decreases p53 acetylation")
    desk.press("d")
    expect(selected).to_have_text("p53 decreases SIRT1 acetylation")
    desk.press("Control+z")
    desk.saved()
    desk.join("T8", "T7")
    desk.pick("decreases activity")
    expect(page.locator(".rv-statement")).to_have_count(3)

    desk.press("Shift+F")
    expect(desk.notice).to_contain_text("Finished")
    assert reviews.view(workspace, name, system_user()).finished
    assert any(line.endswith("deacetylates") and " Deacetylation " in line for line in exported(".a2"))


def test_the_event_view_is_one_key_away_and_is_remembered(desk):
    page = desk.page
    desk.label("E6").click()
    desk.press("Delete")
    expect(desk.label("E6")).to_have_count(0)

    desk.press("j", "v")
    expect(desk.selected).to_have_attribute("data-id", "E3")
    expect(desk.arc("E3", 1)).to_have_text("Cause")
    desk.saved()
    page.reload()
    expect(desk.arc("E3", 1)).to_be_visible()
    expect(page.locator(".rv-statement")).to_have_count(0)


def test_the_picker_searches_refuses_what_is_malformed_and_marks_what_is_unknown(desk, workspace, name):
    page = desk.page

    def identifiers():
        desk.saved()
        found = reviews.view(workspace, name, system_user()).document.all(Normalization)
        return {normalization.target: normalization.identifier for normalization in found}

    desk.label("T4").click()
    desk.press("i")
    expect(page.locator(".rv-option").first).to_have_text("TP53: tumor protein p53human · HGNC:11998")
    desk.press("UniProt:banana")
    expect(page.locator(".rv-menu")).to_contain_text("not an identifier of UniProt")
    desk.press("Enter", "Escape", "i", "Trp53")
    desk.pick("mouse")
    assert identifiers() == {"T4": "MGI:98834", "T6": "MGI:98834"}
    expect(page.locator(".rv-inspector a")).to_have_attribute(
        "href", "https://www.informatics.jax.org/accession/MGI:98834"
    )
    expect(page.locator(".rv-statement").nth(1)).to_contain_text("Trp53")

    desk.press("i", "hgnc:99999999", "Enter")
    expect(page.locator(".rv-inspector")).to_contain_text("not in the tables")
    desk.press("*")
    assert identifiers() == {"T4": "HGNC:99999999", "T6": "MGI:98834"}


def test_a_statement_that_others_rest_on_is_rejected_alone(blank_desk, app, workspace, name):
    text = "Trametinib, a MEK inhibitor, suppressed DUSP6 expression."
    add_documents(workspace, [Document(name, text)], system_user())
    blank_desk.open(app.link("review", doc=name))
    statements = blank_desk.page.locator(".rv-statement")
    statements.filter(has_text="trametinib decreases MEK").click()
    blank_desk.press("x")
    expect(statements.filter(has_text="trametinib decreases MEK")).to_have_count(0)
    blank_desk.saved()

    kept = {str(statement) for statement in reviews.view(workspace, name, system_user()).statements}
    assert "MEK increases DUSP6 amount by expression" in kept
    assert "trametinib decreases MEK activity" not in kept
