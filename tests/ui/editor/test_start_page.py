"""A direct load draws the document before Streamlit has started, and Streamlit then changes nothing in it."""

import pytest
from playwright.sync_api import expect

from tests.ui.editor.desk import Desk
from tests.ui.editor.paper import paper
from tests.ui.running import settle

pytestmark = pytest.mark.browser

_LOOK = """() => [...document.querySelectorAll(".rv-review, .rv-toolbar button, .rv-card p, [data-id]")].map((node) => {
    const { color, backgroundColor, fontSize } = getComputedStyle(node);
    return [node.textContent.slice(0, 20), color, backgroundColor, fontSize, node.getBoundingClientRect().toJSON()];
})"""


def hold_streamlit(page):
    """Returns a function that lets Streamlit start."""
    page.route("**/static/js/index*", lambda route: route.abort())

    def release():
        page.unroute("**/static/js/index*")
        settle(page)

    return release


def test_edits_and_a_move_to_another_document_need_no_streamlit_and_outlive_its_start(
    blank_desk, app, add, name, exported
):
    add(paper(name))
    add(paper(f"{name}-other"))
    desk, page = blank_desk, blank_desk.page
    release = hold_streamlit(page)
    desk.open(app.link("review", doc=name))
    desk.press("j", "x")
    desk.saved()
    assert page.locator('[data-testid="stApp"]').count() == 0

    desk.press("Shift+F", "Reject", "Enter")
    expect(desk.notice).to_contain_text(f"Finished {name}")
    address = page.url
    desk.press("w", "Enter")
    release()
    assert page.url == address
    expect(page.locator(".rv-menu input")).to_be_focused()
    assert not [line for line in exported(".a2") if line.startswith("E")]

    page.get_by_role("link", name="Documents").click()
    expect(page.locator(".rv-review")).to_have_count(0)
    page.go_back()
    expect(page.locator(".rv-sentence").first).to_be_visible()


@pytest.mark.parametrize(("system", "chosen"), [("dark", None), ("dark", "Light")])
def test_the_page_looks_the_same_before_and_after_streamlit_starts(new_page, app, add, name, system, chosen, request):
    if request.config.getoption("firefox"):
        pytest.skip("Firefox cannot be given a system theme from outside")
    add(paper(name))
    page = new_page(color_scheme=system)
    if chosen:
        page.goto(app.link("review", doc=name))
        page.get_by_test_id("stMainMenu").get_by_role("button").click()
        page.get_by_role("menuitemradio", name=chosen).click()
        expect(page.locator(".rv-review:not(.rv-dark)")).to_be_visible()

    release = hold_streamlit(page)
    Desk(page).open(app.link("review", doc=name))
    expect(page.locator(".rv-dark")).to_have_count(0 if chosen else 1)
    before = page.evaluate(_LOOK)
    release()
    assert page.evaluate(_LOOK) == before


def test_words_are_measured_in_their_own_font_when_its_style_sheet_is_late(blank_desk, app, add, name):
    add(paper(name))
    page, held = blank_desk.page, []
    page.route("**/static/css/index*", lambda route: held.append(route))
    with page.expect_response("**/snapshot"):
        page.goto(app.link("review", doc=name), wait_until="commit")
    page.wait_for_timeout(500)
    held[0].continue_()

    page.locator(".rv-sentence").first.wait_for()
    blank_desk.choose("degraded")
    expect(page.locator(".rv-menu header")).to_contain_text("“degraded”")


def test_the_app_prints_only_its_own_lines(app):
    assert app.log.startswith("EventMine is at")
