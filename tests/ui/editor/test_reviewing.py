"""Seeing, deciding and moving on, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from eventmine.curation import edits, reviews
from eventmine.curation.store.location import system_user
from eventmine.document import Document, Layer, Span
from tests.ui.editor.paper import TEXT, paper

pytestmark = pytest.mark.browser

# The graph is a canvas, so a node is found by the fill that it shares with a label in the text.
FIND_NODE = """(label) => {
    const swatch = document.createElement("canvas").getContext("2d");
    swatch.fillStyle = getComputedStyle(label).backgroundColor;
    swatch.fillRect(0, 0, 1, 1);
    const pixels = (context, ...size) => new Uint32Array(context.getImageData(0, 0, ...size).data.buffer);
    const canvas = document.querySelector(".rv-network canvas");
    const at = pixels(canvas.getContext("2d"), canvas.width, canvas.height).indexOf(pixels(swatch, 1, 1)[0]);
    const { left, top } = canvas.getBoundingClientRect();
    return at >= 0 && [left + (at % canvas.width) + 3, top + Math.floor(at / canvas.width) + 3];
}"""


def ids(lines, prefix="E"):
    return [line.split()[0] for line in lines if line.startswith(prefix)]


def states(workspace, name, *ids):
    view = reviews.view(workspace, name, system_user())
    return [view.states[id] for id in ids]


def test_click_delete_and_undo_work_on_every_kind_of_annotation(desk, exported):
    before = exported(".a1") + exported(".a2")
    with_it = {"T2": ["E1", "E2"], "T9": ["E1", "E2"], "E2": ["T8"], "M1": [], "R1": ["T14"]}
    for id, others in with_it.items():
        desk.label(id).click()
        expect(desk.selected).to_have_attribute("data-id", id)
        desk.press("Delete")
        for gone in (id, *others):
            expect(desk.label(gone)).to_have_count(0)
        assert {id, *others}.isdisjoint(ids(exported(".a1") + exported(".a2"), ""))
        if id == "T2":
            expect(desk.notice).to_contain_text("IL-4 → increases → phosphorylation of STAT6 at Tyr641")
        desk.press("Control+z")
        expect(desk.selected).to_have_attribute("data-id", id)
        assert exported(".a1") + exported(".a2") == before


def test_keys_pressed_in_a_row_all_count_and_reach_the_right_annotation(desk, exported, workspace, name):
    # Accept, retype (which waits for the server), accept, reject, take that back, and reject again.
    desk.press("ja", "t", "neg", "Enter", "c", "check it", "Enter")
    desk.saved()
    desk.press("j", "a", "a", "a", "x", "Control+z")
    desk.saved()
    desk.press("Delete")
    answers = exported(".a2")
    assert "E2 Negative_regulation:T8 Theme:E1 Cause:T1" in answers
    assert "#1 AnnotatorNotes E2 check it" in exported(".ann", "brat")
    assert states(workspace, name, "E1", "E3", "E4", "R1", "E5") == ["accepted"] * 4 + ["rejected"]
    expect(desk.page.locator(".rv-progress")).to_have_text("No suggestions left")


def test_a_review_is_finished_from_the_keyboard_and_the_next_document_opens(desk, add, exported, workspace, name):
    add(paper("the next one"))
    expect(desk.label("E6")).to_have_count(0)
    desk.press("Shift+A", "m", "j")
    expect(desk.selected).to_have_attribute("data-id", "E6")
    desk.press("a", "Shift+F", "reject", "Enter")
    expect(desk.notice).to_contain_text(f"Finished {name}")
    expect(desk.page.locator(".rv-about h1")).not_to_have_text(name)
    expect(desk.page).not_to_have_url(re.compile(name))
    assert reviews.view(workspace, name, system_user()).finished
    assert ids(exported(".a2")) == ["E1", "E2", "E6"]


def test_the_text_the_list_and_the_graph_share_one_selection(desk, app, name):
    page = desk.page
    desk.open(app.link("review", doc=name, event="E1"))
    expect(desk.selected).to_have_attribute("data-id", "E1")
    expect(page.locator(".rv-row[aria-selected]")).to_have_text("?phosphorylation of STAT6 at Tyr64197%")
    expect(page.locator(".rv-graph")).to_have_attribute("data-selected", "E1")
    opacity = "node => getComputedStyle(node).opacity"
    assert [page.locator(f'.rv-wire[data-key="{id}"]').first.evaluate(opacity) for id in ("E1", "E3")] == ["1", "0.3"]
    desk.press("y")
    expect(page.locator(".rv-why")).to_have_text("Path: phosphorylation –of→ STAT6")

    page.locator(".rv-row", has_text="TRAF2 → binds → CD40").click()
    expect(desk.selected).to_have_attribute("data-id", "E3")

    desk.press("a", "Escape")
    desk.saved()
    expect(page.locator(".rv-graph")).to_have_attribute("data-selected", "")
    page.mouse.click(*page.wait_for_function(FIND_NODE, arg=desk.label("E3").element_handle()).json_value())
    expect(desk.selected).to_have_attribute("data-id", "E3")

    desk.press("?")
    expect(page.locator(".rv-help")).to_contain_text("Accept the rest of the sentence")
    desk.press("Delete", "Escape")
    expect(desk.selected).to_have_attribute("data-id", "E3")


def test_an_edit_keeps_the_scroll_position_and_redraws_only_its_sentence(blank_desk, app, add, name):
    desk, page, first = blank_desk, blank_desk.page, paper(name)
    filler = "Nothing happens here.\n" * 60
    text = f"{TEXT}\n{filler}Last of all comes JAK1.\n{filler}"
    last = Span("T99", "Protein", ((text.index("JAK1"), text.index("JAK1") + 4),), layer=Layer.ENTITIES)
    add(Document(name, text, (*first.annotations, last), entities_given=True))
    desk.open(app.link("review", doc=name, event="T99"))
    expect(desk.label("T99")).to_be_in_viewport()
    scroll = page.locator(".rv-text").evaluate("pane => pane.scrollTop")
    desk.label("E1").evaluate("label => { label.untouched = true }")
    desk.press("c", "a note", "Enter")
    expect(desk.label("#1")).to_be_visible()
    assert page.locator(".rv-text").evaluate("pane => pane.scrollTop") == scroll > 0
    assert desk.label("E1").evaluate("label => label.untouched")
    expect(desk.selected).to_have_attribute("data-id", "T99")


def test_another_tabs_edit_is_merged_or_refused_in_words(desk, workspace, name, exported):
    reviews.apply(workspace, name, system_user(), edits.ChangeType("E2", "Regulation"))
    desk.label("E2").click()
    desk.press("Delete")
    expect(desk.notice).to_contain_text("changed meanwhile")
    expect(desk.page.locator(".rv-saved")).to_have_text("1 edit not saved")
    expect(desk.label("E2")).to_have_text("Regulation")

    reviews.apply(workspace, name, system_user(), edits.Remove("E3"))
    desk.press("Escape")
    desk.label("E5").click()
    desk.press("Delete", "h")
    assert ids(exported(".a2")) == ["E1", "E2", "E4"]
    expect(desk.page.locator(".rv-step").first).to_contain_text(f'Rejected Regulation "alter"{system_user()}')


def test_leaving_the_page_at_once_loses_nothing_and_coming_back_resumes(desk, workspace, name):
    page = desk.page
    desk.press("jaaa")
    page.get_by_role("link", name="Search").first.click()
    expect(page.locator(".rv-review")).to_have_count(0)
    desk.press("x")
    page.get_by_role("link", name="Review").first.click()
    expect(page.locator(".rv-about h1")).to_have_text(name)
    expect(desk.selected).to_have_attribute("data-id", "R1")
    desk.saved()
    assert states(workspace, name, "E1", "E2", "E3", "R1") == ["accepted"] * 3 + ["suggested"]


def test_refreshing_uses_a_new_entity_and_keeps_decisions(blank_desk, app, add, name, exported):
    desk, text = blank_desk, "The phosphorylation of STAT6 rose. The expression of GATA3 fell."
    add(Document(name, text, (Span("T1", "Protein", ((23, 28),), layer=Layer.ENTITIES),), entities_given=True))
    desk.open(app.link("review", doc=name))
    rows = desk.page.locator(".rv-row")
    rows.get_by_text("phosphorylation of STAT6", exact=True).click()
    desk.press("Delete")
    desk.choose("GATA3")
    desk.pick("Protein")
    desk.press("r")
    expect(rows.get_by_text("expression of GATA3", exact=True)).to_be_visible()
    assert not any("Phosphorylation" in line for line in exported(".a2"))


def test_a_wrong_address_says_what_to_do(desk, app, name):
    desk.open(app.link("review", doc=name, event="E99"))
    expect(desk.notice).to_contain_text("no annotation E99")
    desk.page.goto(app.link("review", doc="**missing**"))
    expect(desk.page.locator(".rv-problem")).to_contain_text("**missing**")
    desk.open(app.link("review"))
    expect(desk.page).to_have_url(re.compile("doc="))
