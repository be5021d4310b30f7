"""Browsing a collection: documents, search and export."""

import psutil
import pytest
from playwright.sync_api import expect

import eventmine
from eventmine.curation.edits import Remove
from eventmine.curation.importing import add_documents
from eventmine.curation.papers import paper
from eventmine.curation.queries.collection import list_documents
from eventmine.curation.reviews import apply
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from tests.ui.running import settle
from tests.ui.steps import choose, download_export, eventually, finish, visit

pytestmark = pytest.mark.browser

FIRST, SECOND, THIRD = "sample-01-il4-stat6", "sample-02-traf2-cd40", "sample-03-ikba-degradation"


@pytest.fixture(scope="module", autouse=True)
def workspace(app, sample_docs):
    """The samples and 15 documents without events. Ada finished two, and Ben differs from her on one."""
    with Workspace(app.workspace) as workspace:
        blank = [Document(f"zz-{n:02}", f"Cells were washed {n} times.", answers_given=True) for n in range(15)]
        add_documents(workspace, [*eventmine.read(sample_docs), *blank], "ada")
        finish(workspace, FIRST, "ada")
        finish(workspace, SECOND, "ada")
        apply(workspace, SECOND, "ben", Remove("E1"))
        finish(workspace, SECOND, "ben")
        yield workspace


def rows(page):
    return page.locator(".app-row")


def tick(page, name, selected="1 selected"):
    page.locator(f".st-key-tick-{name} label").click()
    expect(page.get_by_text(selected, exact=True)).to_be_visible()


def test_documents_are_paged_filtered_and_queued(app, page, workspace):
    visit(page, app, "documents")
    expect(page.get_by_text("1 of 25 documents finished")).to_be_visible()
    expect(rows(page)).to_have_count(20)
    page.get_by_role("button", name="Page 2").click()
    expect(rows(page)).to_have_count(5)

    choose(page, "Order", "Latest edit first")
    expect(rows(page)).to_have_count(20)
    latest = [row.name for row in list_documents(workspace, order="recent", limit=20).rows]
    expect(page.locator(".st-key-rows a")).to_have_text(latest)

    page.get_by_placeholder("Filter by name").fill("traf2")
    expect(page.locator(".st-key-rows a")).to_have_text([SECOND])
    expect(rows(page)).to_contain_text(["Disputed"])
    page.get_by_role("radio", name="Finished").click()
    expect(page.get_by_text("No document matches")).to_be_visible()
    page.get_by_placeholder("Filter by name").fill("")
    page.get_by_role("link", name=FIRST).click()
    expect(page.locator('[data-id="E1"]').first).to_be_visible()
    assert page.url == app.link("review", doc=FIRST)


def test_deletion_can_be_undone_at_once_or_later(app, page):
    visit(page, app)
    for undo_at_once in (True, False):
        tick(page, FIRST)
        page.get_by_role("button", name="Delete", exact=True).click()
        expect(page.get_by_text("0 of 24 documents finished")).to_be_visible()
        if undo_at_once:
            page.get_by_role("button", name="Undo").click()
        else:
            visit(page, app)
            page.get_by_role("radio", name="Deleted").click()
            expect(rows(page)).to_have_count(1)
            tick(page, FIRST)
            page.get_by_role("button", name="Restore").click()
        expect(page.get_by_text("1 of 25 documents finished")).to_be_visible()
        settle(page)


def test_every_match_can_be_deleted_and_comes_back(app, page, workspace):
    visit(page, app)
    page.get_by_role("button", name="Select page").click()
    page.get_by_text("All 25 that match").click()
    expect(page.get_by_text("25 selected, 5 not on this page")).to_be_visible()
    page.get_by_role("button", name="Delete", exact=True).click()
    confirm = page.get_by_role("dialog").get_by_role("button", name="Delete 25 documents")
    expect(confirm).to_be_visible()
    assert list_documents(workspace).total == 25
    confirm.click()
    expect(page.get_by_text("Deleted 25 documents")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("1 of 25 documents finished")).to_be_visible()


def test_ticks_outlast_pages_and_filters_and_their_export_outlasts_a_reload(app, page):
    visit(page, app)
    tick(page, FIRST)
    page.get_by_role("button", name="Page 2").click()
    tick(page, "zz-14", "2 selected, 1 not on this page")
    page.get_by_placeholder("Filter by name").fill("sample-01")
    expect(rows(page)).to_have_count(1)
    expect(page.locator(".st-key-rows").get_by_role("checkbox")).to_be_checked()

    page.get_by_role("button", name="Export").click()
    expect(page.get_by_text("2 chosen documents")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"{FIRST}, zz-14")).to_be_visible()
    visit(page, app, "export", only="unknown")
    expect(page.get_by_text("no longer known")).to_be_visible()
    expect(page.get_by_role("button", name="Export", exact=True)).to_have_count(0)


def test_a_documents_name_and_citation_are_edited(app, page, workspace):
    visit(page, app)
    page.get_by_role("button", name="Edit the details of zz-00").click()
    dialog = page.get_by_role("dialog")
    for label, typed in {"Name": "zz-00 washing", "Title": "Über washing", "PMID": "eleven"}.items():
        dialog.get_by_role("textbox", name=label).fill(typed)
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_contain_text("eleven is not a PMID")
    dialog.get_by_role("textbox", name="PMID").fill("11")
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="zz-00 washing")).to_be_visible()
    expect(page.locator(".app-title", has_text="Über washing")).to_be_visible()
    assert paper(workspace, "zz-00 washing").citation.pmid == "11"


CONTRAST = """(element) => {
    const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
    let [red, green, blue, opacity = 1] = channels(getComputedStyle(element).color);
    for (let node = element; node; node = node.parentElement) opacity *= getComputedStyle(node).opacity;
    const back = channels(getComputedStyle(document.querySelector(".stApp")).backgroundColor);
    const front = [red, green, blue].map((value, index) => value * opacity + back[index] * (1 - opacity));
    const linear = (value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    return Math.max(light(front) / light(back), light(back) / light(front));
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_captions_have_enough_contrast(app, new_page, theme):
    page = new_page(color_scheme=theme)
    visit(page, app, "export")
    for words in ("Finished documents only", "BioNLP shared task files"):
        eventually(lambda words=words: page.get_by_text(words).evaluate(CONTRAST) >= 4.5)


@pytest.mark.parametrize(("name", "query"), [("search", {"entity": "SOCS1"}), ("graph", {"protein": "STAT6"})])
def test_back_from_a_result_shows_the_results_again(app, page, name, query):
    visit(page, app, name, **query)
    results = page.locator(".app-sentence")
    expect(results.first).to_be_visible()
    settle(page)
    before = results.all_inner_texts()
    for _ in range(2):
        page.locator(".st-key-hits a").first.click()
        expect(page.locator("[data-id]").first).to_be_visible()
        page.go_back()
        expect(results).to_have_text(before)
        assert page.url == app.link(name, **query)
        settle(page)


def test_a_search_result_opens_at_its_event(app, page):
    visit(page, app, "search")
    page.get_by_role("textbox", name="Entity").fill("socs1")
    page.keyboard.press("Enter")
    choose(page, "Event type", "Binding")
    expect(page.locator(".app-sentence")).to_have_text(["SOCS1 binds JAK2 and inhibits it."])
    assert "binds" in page.locator(".app-sentence mark").all_inner_texts()
    page.get_by_role("link", name="sample-09-ifn-stat1").click()
    page.wait_for_url(app.link("review", doc="sample-09-ifn-stat1", event="E10"))
    expect(page.locator('[data-id="E10"]').first).to_be_in_viewport()

    visit(page, app, "search", text="no such words")
    expect(page.get_by_text("Nothing found")).to_be_visible()


def test_export_leaves_out_unfinished_work_unless_asked(app, page, sample_docs):
    visit(page, app, "export")
    files = download_export(page)
    assert files == {path.name: path.read_text() for path in sample_docs.glob(f"{FIRST}.*")}
    expect(page.get_by_text("left out 24")).to_be_visible()

    page.get_by_text("Add unfinished documents").click()
    expect(page.get_by_text("Download the zip")).to_have_count(0)
    files = download_export(page)
    assert sum(name.endswith(".a2") for name in files) == 25
    assert THIRD in files["UNFINISHED"]

    page.get_by_text("corrections", exact=True).click()
    expect(page.get_by_text("Download the zip")).to_have_count(0)
    assert {"manifest.json", f"{FIRST}.a2"} <= download_export(page).keys()


def test_one_documents_a2_file_can_be_downloaded(app, page, sample_docs):
    visit(page, app)
    tick(page, FIRST)
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_text("1 chosen document")).to_be_visible()
    download_export(page)
    with page.expect_download() as download:
        page.get_by_role("button", name=f"{FIRST}.a2").click()
    assert download.value.suggested_filename == f"{FIRST}.a2"
    assert download.value.path().read_text() == (sample_docs / f"{FIRST}.a2").read_text()
    page.get_by_role("link", name="whole collection").click()
    expect(page.get_by_text("1 of 25 documents finished")).to_be_visible()


def test_the_curators_name_survives_a_reload(app, page):
    visit(page, app)
    corner = page.locator(".st-key-curator-corner")
    corner.get_by_role("button").first.click()
    page.get_by_role("textbox", name="Curator").fill("Zoë; the *second*")
    page.keyboard.press("Enter")
    page.wait_for_function("document.cookie.includes('eventmine_curator')")
    visit(page, app, "search")
    expect(corner).to_contain_text("Zoë; the *second*")


def test_browsing_loads_no_parser_or_model(app):
    """The tests above have opened every page but Import."""
    loaded = " ".join(each.path for each in psutil.Process(app.process.pid).memory_maps())
    assert "sqlite" in loaded or "sqlalchemy" in loaded
    assert "/spacy/" not in loaded
    assert "/onnxruntime/" not in loaded
