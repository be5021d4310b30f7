"""A project with none of GENIA's types: relations, valued attributes, guidelines and colours."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from eventmine.curation import reviews, schema_changes
from eventmine.curation.importing import add_documents
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from tests.curation.editing.drugs import SCHEMA, SUGGESTED, TEXT
from tests.ui.editor.desk import collisions
from tests.ui.running import App

pytestmark = pytest.mark.browser

GUIDELINES = """# Drugs and enzymes

Mark **every** mention. <script>window.ran = true</script> <img src=x onerror="window.ran = true">

![a chart](http://charts.example/chart.png) [bad](javascript:window.ran=true)

| Say | Not |
|---|---|
| `CYP3A4` | the enzyme |
"""


_COPY = """(text) => {
    const box = Object.assign(document.body.appendChild(document.createElement("textarea")), { value: text });
    box.select();
    document.execCommand("copy");
    box.remove();
}"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("own") / "workspace") as app:
        yield app


@pytest.fixture(scope="module")
def workspace(app):
    with Workspace(app.workspace) as workspace:
        schema_changes.start(workspace, replace(SCHEMA, colours={"Drug": "#808080"}, retired=frozenset({"Herb"})))
        schema_changes.set_guidelines(workspace, GUIDELINES)
        schema_changes.set_guidelines(workspace, "A *marketed* compound, not its class.", "Drug")
        schema_changes.set_guidelines(workspace, "From the drug to what it blocks.", "Inhibits")
        yield workspace


@pytest.fixture
def suggested(blank_desk, app, workspace, name):
    add_documents(workspace, [replace(SUGGESTED, name=name)], system_user())
    blank_desk.open(app.link("review", doc=name))
    return blank_desk


def test_a_blind_document_is_annotated_from_nothing(blank_desk, app, workspace, name, exported):
    add_documents(workspace, [Document(name, TEXT)], system_user(), blind=True)
    desk, page = blank_desk, blank_desk.page
    page.goto(app.link("_stcore/health"))
    page.evaluate("localStorage.setItem('eventmine-shows-statements', 'true')")
    desk.open(app.link("review", doc=name))
    expect(page.get_by_role("tab", name="Relations (0)")).to_be_visible()
    for hidden in ("Refresh", "Show statements", "Near misses"):
        expect(page.get_by_role("button", name=hidden)).to_be_hidden()

    desk.choose("CYP3A4")
    assert desk.options == ["Drug", "Enzyme", "Mention, such as “this protein”"]
    expect(page.locator(".rv-menu .rv-prose em")).to_have_text("marketed")
    desk.press("e", "Enter")
    desk.saved()
    desk.choose("CYP2C9")
    desk.press("Enter")  # the menu opens on the last type
    for drug in ("Ketozole", "warfazin"):
        desk.saved()
        desk.choose(drug)
        desk.press("d", "Enter")
    desk.saved()

    desk.join("T1", "T3")
    assert desk.options[0] == "Inhibits (the other way)"
    desk.press("Enter", "b", "high", "Enter", "b", "low", "Enter")
    desk.saved()
    for _ in range(2):
        desk.join("T4", "T3")
        desk.pick("Interacts")
    assert collisions(page) == []
    assert sorted(line for line in exported(".ann", "brat") if line[0] in "RA") == [
        "A2 Strength R1 low",
        "R1 Inhibits Arg1:T3 Arg2:T1",
        "R2 Interacts Arg1:T3 Arg2:T4",
    ]


def test_suggested_relations_and_attributes_are_decided_and_reversed(suggested, exported):
    desk, page = suggested, suggested.page
    expect(page.locator(".rv-progress")).to_have_text("3 suggestions left")
    expect(desk.label("R1")).to_have_text("? Inhibits")
    desk.press("j")
    expect(page.locator(".rv-card")).to_contain_text("From the drug to what it blocks.")
    desk.press("a", "d")
    expect(page.locator(".rv-card h2")).to_have_text("warfazin → boosts → Ketozole")
    desk.press("j")
    expect(page.locator(".rv-card h2")).to_have_text("Form: oral, on “Ketozole”")
    desk.press("x")
    assert sorted(line for line in exported(".ann", "brat") if line[0] in "RA") == [
        "A2 Strength R1 high",
        "R1 Inhibits Arg1:T1 Arg2:T2",
        "R2 Boosts Arg1:T3 Arg2:T1",
    ]


def test_guidelines_are_one_key_away_and_run_or_load_nothing(suggested):
    desk, page = suggested, suggested.page
    desk.press("q", "a", "a")
    sheet = page.locator(".rv-guidelines")
    expect(sheet.locator("strong")).to_have_text("every")
    expect(sheet).to_contain_text("<script>window.ran = true</script>")
    expect(sheet.get_by_role("cell", name="CYP3A4")).to_be_visible()
    assert [link.get_attribute("href") for link in sheet.locator("a").all()] == ["http://charts.example/chart.png"]
    assert sheet.locator("img, script").count() == 0
    assert page.evaluate("window.ran") is None

    desk.press("q")
    expect(sheet).to_be_hidden()
    expect(page.locator(".rv-progress")).to_have_text("3 suggestions left")


def test_a_rename_and_a_colour_reach_an_open_tab_and_its_open_menu_still_works(suggested, workspace, exported):
    desk = suggested
    assert "--chroma:0" in desk.label("T1").get_attribute("style")
    desk.choose("CYP2C9")
    schema_changes.rename(workspace, "Enzyme", "Target")
    schema_changes.set_colour(workspace, "Drug", "#d00000")
    try:
        desk.pick("Enzyme")
        expect(desk.label("T2")).to_have_text("Target")
        assert "--hue:29." in desk.label("T1").get_attribute("style")
        assert [line.split()[-1] for line in exported(".ann", "brat") if " Target " in line] == ["CYP3A4", "CYP2C9"]
    finally:
        schema_changes.rename(workspace, "Target", "Enzyme")


def test_a_pasted_text_becomes_the_next_document_only_after_asking(suggested, workspace, name):
    desk, page = suggested, suggested.page
    page.evaluate(_COPY, "Aspirol inhibits COX1.")
    desk.press("Control+v", "Escape", "Control+v", "ArrowDown", "Enter")
    expect(desk.notice).to_contain_text("Imported as")
    view = reviews.view(workspace, page.locator(".rv-about h1").inner_text(), system_user())
    assert (view.paper.text.strip(), view.blind) == ("Aspirol inhibits COX1.", True)

    desk.press("Control+v", "Enter")
    expect(desk.notice).to_contain_text("has this text already")
    page.go_back()
    expect(page.locator(".rv-about h1")).to_have_text(name)
