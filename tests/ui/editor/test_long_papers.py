"""Getting about in a whole paper, with nothing signed off unseen."""

import re

import pytest
from playwright.sync_api import expect

from eventmine.curation import edits, reviews
from eventmine.curation.importing import add_documents, import_files
from eventmine.curation.retraining.corrections import lesson
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from tests.formats.papers.examples import drawn
from tests.ui.editor.paper import full_paper

pytestmark = pytest.mark.browser

TOP_SENTENCE = """pane => {
    const top = pane.getBoundingClientRect().top + 12;
    const sentences = [...pane.querySelectorAll(".rv-sentence")];
    return Number(sentences.find((sentence) => sentence.getBoundingClientRect().bottom > top).dataset.sentence);
}"""


@pytest.fixture
def desk(blank_desk, app, add, name):
    add(full_paper(name))
    blank_desk.open(app.link("review", doc=name))
    return blank_desk


def view(workspace, name):
    return reviews.view(workspace, name, system_user())


def scroll_to(desk, sentence):
    desk.page.locator(f'[data-sentence="{sentence}"]').evaluate("node => node.scrollIntoView()")


def test_keys_act_on_nothing_that_is_out_of_view(desk, workspace, name):
    scroll_to(desk, 25)
    desk.press("Shift+A")
    expect(desk.notice).to_contain_text("Sentence 26 is marked")
    desk.press("Shift+A")
    expect(desk.selected).to_have_attribute("data-id", "E1")

    scroll_to(desk, 30)
    desk.press("x")
    expect(desk.selected).to_be_in_viewport()
    desk.saved()
    assert view(workspace, name).reviewed == [25] and "E1" in view(workspace, name).pending


def test_the_place_outlives_a_change_of_width_and_a_reload(desk):
    page, pane = desk.page, desk.page.locator(".rv-text")
    scroll_to(desk, 30)
    height = pane.evaluate("pane => pane.scrollHeight")
    page.set_viewport_size({"width": 800, "height": 900})
    page.wait_for_function("([pane, height]) => pane.scrollHeight > height", arg=[pane.element_handle(), height])
    assert pane.evaluate(TOP_SENTENCE) == 30

    page.reload()
    expect(page.locator(".rv-current")).to_have_attribute("data-sentence", "30")
    assert pane.evaluate(TOP_SENTENCE) == 30


def test_the_outline_leads_to_sections_and_folded_methods_stay_unreviewed(desk, workspace, name):
    page, outline = desk.page, desk.page.locator(".rv-outline button")
    expect(outline).to_have_text(["Results6", "Methods6", "Discussion"])
    expect(page.locator(".rv-progress")).to_have_text("6 suggestions left")
    expect(desk.label("E100")).to_have_count(0)

    desk.press("g", "disc", "Enter")
    expect(outline.nth(2)).to_have_attribute("aria-current", "true")
    desk.press("z")
    expect(desk.label("E100")).to_be_in_viewport()
    expect(page.locator(".rv-progress")).to_have_text("12 suggestions left")
    desk.press("z", "Shift+F", "accept", "Enter")
    expect(desk.notice).to_contain_text("with its Methods unread")

    finished = view(workspace, name)
    results, _, discussion = finished.paper.sections
    assert finished.finished and [event.id for event in finished.document.events] == ["E1", "E2", "E3", "E4", "E5"]
    taught = lesson(finished.paper, finished.annotation_set, finished.schema).coverage
    assert taught.complete == (results[2:], discussion[2:]) and not taught.rejected
    assert len(reviews.apply(workspace, name, system_user(), edits.Reopen()).view.pending) == 6


def test_a_link_into_methods_unfolds_them(desk, app, name):
    desk.open(app.link("review", doc=name, event="E300"))
    expect(desk.selected).to_be_in_viewport()


def test_a_double_finish_finishes_one_document_and_undo_takes_it_back(start_app, blank_desk):
    app, desk = start_app(), blank_desk
    workspace, names = Workspace(app.workspace), ["first", "second"]
    empty = [Document(name, f"The {name} says nothing.", entities_given=True, answers_given=True) for name in names]
    add_documents(workspace, empty, system_user())
    reviews.apply(workspace, "second", system_user(), edits.AcceptSentence(0))
    title = desk.page.locator(".rv-about h1")

    desk.open(app.link("review", doc="first"))
    finish = desk.page.get_by_role("button", name="Finish", exact=True)
    finish.click()
    expect(title).to_have_text("second")
    finish.dispatch_event("click", {"detail": 2})
    desk.saved()
    assert [view(workspace, name).finished for name in names] == [True, False]

    desk.press("Control+z")
    expect(desk.notice).to_contain_text("Undid: Finished")
    expect(desk.page).to_have_url(re.compile("doc=first"))
    assert not view(workspace, "first").finished and view(workspace, "second").reviewed == [0]
    desk.page.go_back()
    expect(title).to_have_text("second")


def test_one_key_shows_the_sentence_on_its_page_of_the_pdf(blank_desk, app, workspace):
    desk, page = blank_desk, blank_desk.page
    pdf = drawn([(72, 700, "TRAF2 binds to CD40.")], [(72, 400, "Nothing else was ever seen in these cells.")])
    import_files(workspace, [("two-pages.pdf", pdf)], system_user())
    desk.open(app.link("review", doc="two-pages"))
    desk.press("ArrowDown", "p")
    expect(page.locator(".rv-pdf b")).to_have_text("Page 2 of 2")
    expect(page.locator(".rv-pdf img")).to_be_in_viewport()
    desk.press("ArrowLeft")
    expect(page.locator(".rv-pdf b")).to_have_text("Page 1 of 2")
    desk.press("p")
    expect(page.locator(".rv-pdf")).to_be_hidden()
