"""The Statements page, from the keyboard."""

import pytest
from playwright.sync_api import expect

from eventmine.curation.importing import add_documents
from eventmine.curation.queries.statements import list_statements
from eventmine.curation.workspace import Workspace
from tests.curation.examples import claim
from tests.ui.running import settle
from tests.ui.steps import choose, visit

pytestmark = pytest.mark.browser

LESS, MORE = "MDM2 decreases TP53 amount", "MDM2 increases TP53 amount"


@pytest.fixture(scope="module", autouse=True)
def workspace(app):
    documents = [claim(name, "MDM2", "degradation", "p53") for name in "abc"]
    documents += [claim(name, "MDM2", "expression", "TP53") for name in "de"]
    documents += [claim(f"other-{number}", f"Zork{number}", "expression", "Blob") for number in range(11)]
    with Workspace(app.workspace) as workspace:
        add_documents(workspace, documents, "ada")
        yield workspace


def counts(workspace):
    return {str(row): (row.reviewed, row.sentences) for row in list_statements(workspace).rows if row.subject == "MDM2"}


def test_sentences_are_decided_one_after_another_and_undone(app, page, workspace):
    visit(page, app, "statements")
    panel = page.locator(".st-key-statement-evidence")

    def press(key, then):
        page.keyboard.press(key)
        expect(panel).to_contain_text(then)
        settle(page)

    expect(panel).to_contain_text("Sentence 1 of 3")
    expect(panel.get_by_role("button", name="The opposite, in 2 papers")).to_be_visible()
    settle(page)
    press("a", "Sentence 2 of 3")
    press("x", "Sentence 2 of 2")
    press("a", f"The opposite, in 2 papers: {LESS}")
    assert counts(workspace) == {LESS: (2, 2), MORE: (0, 2)}
    press("j", "Sentence 2 of 2")
    press("Control+z", "1 reviewed")
    press("Control+z", "Sentence 2 of 3")
    assert counts(workspace) == {LESS: (1, 3), MORE: (0, 2)}

    panel.get_by_role("link", name="b", exact=True).click()
    expect(page).to_have_url(app.link("review", doc="b", event="E1"))
    page.go_back()
    expect(panel).to_contain_text("Sentence 2 of 3")


def test_a_key_pressed_twice_at_once_decides_one_sentence(app, page, workspace):
    visit(page, app, "statements", about="Blob")
    page.get_by_role("button", name="Accept").wait_for()
    page.get_by_role("button", name="Accept").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator(".st-key-statement-evidence")).to_contain_text("Accepted")
    settle(page)
    assert sum(row.reviewed for row in list_statements(workspace).rows if row.object == "Blob") == 1


def test_the_list_is_paged_filtered_and_compared_with_a_database(app, page, tmp_path):
    visit(page, app, "statements")
    rows = page.locator(".app-support")
    page.get_by_role("button", name="Page 2").click()
    expect(rows).to_have_count(1)
    page.get_by_role("button", name="Previous P").click()
    expect(rows).to_have_count(12)

    (tmp_path / "ours.sif").write_text("MDM2\tinhibits\tTP53\n")
    page.get_by_role("button", name="Compare with your database").click()
    dialog = page.get_by_role("dialog")
    dialog.locator("input[type=file]").set_input_files(tmp_path / "ours.sif")
    expect(dialog.get_by_test_id("stFileChip")).to_be_visible()
    dialog.get_by_role("button", name="Load", exact=True).click()
    expect(dialog).to_contain_text("ours.sif: 1 statement")
    page.keyboard.press("Escape")
    expect(rows.first).to_contain_text("known")
    choose(page, "Mark", "Contradicting")
    expect(page.locator(".st-key-statements button")).to_have_text([MORE])
