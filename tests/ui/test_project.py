"""A team's whole project in the browser, with none of GENIA's types: from an empty workspace to a published corpus.

Each curator's first document is annotated with the mouse and keys. The others get the same edits without the browser.
"""

import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from eventmine import formats
from eventmine.curation import edits, reviews
from eventmine.curation.retraining import jobs
from eventmine.curation.workspace import Workspace
from eventmine.scoring.mutual import compare
from tests.curation.conftest import new_url  # noqa: F401 (a fixture, for each database)
from tests.curation.drugs import SCHEMA, study
from tests.formats.brat_rules import objections
from tests.ui.editor.desk import Desk
from tests.ui.running import settle
from tests.ui.steps import choose, upload, visit

CONFIGURATION = """\
[entities]
Drug
Enzyme
[relations]
[events]
Clearance\tCatalyst:Enzyme, Substrate:Drug
[attributes]
Potency\tArg:Drug, Value:strong|weak
"""
KINDS = ("entities", "events", "relations", "attributes")
GUIDELINE = "Mark every mention of a drug."
STUDIES = {document.name: document for document in map(study, range(10))}
TRAINING_MS = 300_000


@pytest.mark.browser
def test_a_project_goes_from_its_own_schema_to_a_published_corpus(start_app, new_page, new_url, tmp_path, request):  # noqa: F811
    url = new_url()
    app = start_app(env={"EVENTMINE_DATABASE_URL": url or ""})
    lead = new_page()
    make_schema(lead, app)
    import_blind(lead)
    share_out(lead)

    with Workspace(app.workspace, url) as workspace:
        request.addfinalizer(lambda: jobs.cancel(workspace))  # a job outlives the app
        by_hand = {"Ana": review(new_page(), app, "Ana"), "Ben": review(new_page(), app, "Ben", wrong_potency=True)}
        for curator, done in by_hand.items():
            for name in STUDIES.keys() - {done}:
                annotate(workspace, STUDIES[name], curator)

        settle_the_difference(lead)
        retrain(lead)
        check_suggestions(lead, workspace)
    check_corpus(publish(lead, tmp_path / "corpus"))


def make_schema(page, app):
    """From a brat configuration, with a relation and guidelines added by hand."""
    visit(page, app, "settings")
    configuration = {"name": "annotation.conf", "mimeType": "text/plain", "buffer": CONFIGURATION.encode()}
    page.locator("input[type=file]").set_input_files(configuration)
    page.get_by_role("button", name="Start from this file").click()
    page.get_by_role("radio", name="Relations").click()
    page.get_by_role("textbox", name="New relation type").fill("Inhibits")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Inhibits")).to_be_visible()
    settle(page)
    for end, other in (("From", "Enzyme"), ("To", "Drug")):
        field = page.get_by_test_id("stMultiSelect").filter(has_text=f"{end} (")
        field.get_by_role("button", name=f"Remove {other}").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    page.get_by_role("tab", name="Guidelines").click()
    page.get_by_role("textbox", name="Guidelines for the project").fill(GUIDELINE)
    page.get_by_role("button", name="Save guidelines").click()
    expect(page.get_by_text("Guidelines saved")).to_be_visible()


def import_blind(page):
    go_to(page, "Import")
    page.get_by_text("Blind, with no suggestions").click()
    expect(page.get_by_text("Curators will start from the bare text")).to_be_visible()
    texts = [(f"{name}.txt", document.text.encode()) for name, document in STUDIES.items()]
    upload(page, [{"name": name, "mimeType": "text/plain", "buffer": text} for name, text in texts])
    expect(page.get_by_text("Added 10 documents")).to_be_visible()


def share_out(page):
    go_to(page, "Team")
    page.get_by_role("spinbutton", name="Independent reviews for each document").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Until a document has them all")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Each document needs 2 reviews.")).to_be_visible()
    for curator in ("Ana", "Ben"):
        choose(page, "Curators", curator, typing=True)
        page.keyboard.press("Escape")
        settle(page)
    page.get_by_role("button", name="Share out").click()
    expect(page.get_by_text("Open to anybody: 0 reviews")).to_be_visible()


def review(page, app, curator, wrong_potency=False):
    """Annotate the next document in the curator's queue, from its bare text. Returns its name."""
    visit(page, app)
    page.locator(".st-key-curator-corner").get_by_role("button").first.click()
    page.get_by_role("textbox", name="Curator").fill(curator)
    page.keyboard.press("Enter")
    page.wait_for_function("document.cookie.includes('eventmine_curator')")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Review next").click()
    page.locator(".rv-sentence").first.wait_for()
    expect(page.locator("[data-id]")).to_have_count(0)

    desk, document = Desk(page), STUDIES[re.search(r"doc=([\w-]+)", page.url)[1]]
    for span in document.spans:
        desk.choose(span.text, document.text[: span.start].count(span.text))
        desk.pick(span.type)
        page.keyboard.press("Escape")
    desk.join("T1", "T2")
    desk.pick("Inhibits")
    for index, argument in enumerate(("T3", "T4")):  # each fits only one role, so there is no menu
        desk.join("E1", argument)
        desk.arc("E1", index).wait_for()
    (potency,) = {"strong", "weak"} - {document["A1"].value} if wrong_potency else {document["A1"].value}
    desk.label("T1").click()
    desk.press("b")
    desk.pick(potency)
    desk.press("Shift+F")
    expect(page.get_by_text(f"Finished {document.name}")).to_be_visible()
    assert desk.errors == []
    return document.name


def annotate(workspace, document, curator):
    made = [edits.AddSpan(entity.type, entity.fragments) for entity in document.entities]
    made += [edits.AddEvent(event.type, event.span.fragments, event.arguments) for event in document.events]
    made += [edits.AddRelation(link.type, link.arguments) for link in document.links]
    made += [edits.ToggleAttribute(mark.target, mark.type, mark.value) for mark in document.attributes]
    for edit in (*made, edits.Finish()):
        reviews.apply(workspace, document.name, curator, edit)


def settle_the_difference(page):
    go_to(page, "Agreement")
    figures = ["EntitiesF 100.0", "EventsF 100.0", "RelationsF 100.0", "AttributesF 90.0"]
    expect(page.get_by_test_id("stMetric")).to_have_text(figures)
    expect(page.get_by_text("all annotated without suggestions")).to_be_visible()
    expect(page.get_by_text("2 differences")).to_be_visible()
    page.get_by_role("button", name="Settle in the text").click()

    desk = Desk(page)
    expect(page.get_by_text("2 differences left")).to_be_visible()
    expect(desk.label("A1")).to_have_count(1)  # once the Agreement page's drawings have gone
    desk.label("A1").click()
    expect(page.get_by_text("Kept by Ana; not by Ben")).to_be_visible()
    desk.press("a")  # which rejects Ben's value
    desk.saved()
    expect(page.get_by_text("0 differences left")).to_be_visible()
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()


def retrain(page):
    go_to(page, "Retrain")
    page.get_by_role("button", name="Retrain", exact=True).click()
    active = page.get_by_test_id("stMetric").filter(has_text="Active model")
    expect(active).to_have_text("Active modelv1", timeout=TRAINING_MS)


def check_suggestions(page, workspace):
    """The new version suggests every kind of annotation, in the project's types."""
    unseen = study(11, "unseen")
    go_to(page, "Import")
    page.get_by_text("Blind, with no suggestions").click()
    expect(page.get_by_text("get suggestions from the active model")).to_be_visible()
    upload(page, {"name": "unseen.txt", "mimeType": "text/plain", "buffer": unseen.text.encode()})
    expect(page.get_by_text("Added 1 document")).to_be_visible()
    suggested = reviews.view(workspace, "unseen", "Ana").document
    assert all(compare(unseen, suggested).total(kind).matched for kind in KINDS)
    assert {span.type for span in suggested.spans} <= SCHEMA.types


def publish(page, folder):
    go_to(page, "Export")
    page.get_by_role("tab", name="Publish a corpus").click()
    page.get_by_role("textbox", name="Title").fill("Drugs and enzymes")
    page.get_by_role("button", name="Make the corpus").click()
    expect(page.get_by_text("Published 10 documents: 8 in train, 1 in devel, 1 in test.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the corpus").click()
    with ZipFile(download.value.path()) as archive:
        archive.extractall(folder)
    return folder


def check_corpus(folder):
    for split in ("train", "devel", "test"):
        assert objections(folder / split) == []
        assert formats.read_schema(folder / split) == SCHEMA
        for document in formats.read(folder / split):
            found = compare(document, STUDIES[document.name])
            assert {kind: found.total(kind).f for kind in found.kinds} == dict.fromkeys(KINDS, 100)

    card = (folder / "README.md").read_text()
    assert card.startswith("# Drugs and enzymes\n") and GUIDELINE in card and "Ana" not in card
    assert "| Annotated blind, without suggestions | 10 |\n| Settled after the curators differed | 1 |" in card
    assert "| Relations | 0 | 0 | 10 (100.0%) | 0 |" in card
    assert "| Curator 1 and Curator 2 | 10 | 100.0 | 100.0 | 100.0 | 90.0 |" in card


def go_to(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    settle(page)
