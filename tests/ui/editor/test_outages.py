"""No edit is lost, doubled or made unseen when the server restarts, the network fails or a tab reloads."""

import json
import random
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from eventmine.curation import reviews
from eventmine.curation.importing import add_documents
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.document import Attribute
from tests.ui.editor.desk import Desk
from tests.ui.editor.paper import paper

pytestmark = pytest.mark.browser

EDITS = "**/eventmine/edit"
WATCH_FOR_DIALOG = """() => new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    window.dialogCame ||= added.some((node) => node.textContent.includes("Connection error"));
}).observe(document.body, { childList: true, subtree: true })"""
SHOWN = """labels => labels.map((label) => [
    label.dataset.id,
    ["suggested", "accepted", "added", "given"].find((state) => label.classList.contains(`rv-${state}`)) ?? null,
])"""


def states(workspace, name, *ids):
    view = reviews.view(workspace, name, system_user())
    return [view.states[id] for id in ids]


def second_tab(desk):
    other = Desk(desk.page.context.new_page())
    other.open(desk.page.url)
    return other


@contextmanager
def cut(context, answers_only=False):
    """Edits do not reach the server or, with `answers_only`, they do and their answers are lost."""

    def fail(route):
        if answers_only:
            route.fetch()
        route.abort()

    context.route(EDITS, fail)
    yield
    context.unroute_all(behavior="ignoreErrors")


def test_edits_of_two_tabs_outlive_a_restart_and_a_reload(start_app, page):
    app, desk = start_app(), Desk(page)
    workspace = Workspace(app.workspace)
    add_documents(workspace, [paper("paper")], system_user())
    desk.open(app.link("review", doc="paper"))
    other = second_tab(desk)

    page.evaluate(WATCH_FOR_DIALOG)
    app.stop()
    desk.press("ja")
    expect(desk.status).to_have_text("1 edit not saved yet: waiting for the server")
    desk.press("r")
    expect(desk.notice).to_contain_text("needs the server")
    # Streamlit's dialog comes after some failed attempts to reconnect, and must not stay over the page.
    page.wait_for_function("window.dialogCame")
    expect(page.get_by_role("dialog")).to_have_count(0)
    other.label("E3").click()
    other.press("Delete")
    expect(other.status).to_contain_text("not saved yet")
    address = other.page.url
    other.page.close()

    app.start()
    desk.saved()
    desk.open(address)
    desk.saved()
    expect(desk.label("E3")).to_have_count(0)
    assert states(workspace, "paper", "E1", "E2", "E3") == ["accepted", "suggested", "rejected"]
    assert len(reviews.history(workspace, "paper")) == 2
    assert "Traceback" not in app.log and "fragment" not in app.log


def test_an_edit_whose_answer_is_lost_is_made_once(desk, workspace, name):
    with cut(desk.page.context, answers_only=True):
        desk.label("E1").click()
        desk.press("c", "look again", "Enter")
        expect(desk.status).to_contain_text("1 edit not saved yet")
        desk.page.reload()
    expect(desk.label("#1")).to_be_visible()
    desk.saved()
    assert [step.summary for step in reviews.history(workspace, name)] == [
        'Left a note on Phosphorylation "phosphorylation"'
    ]


def test_waiting_edits_are_shown_and_sent_on_another_page(desk, workspace, name):
    page = desk.page
    with cut(page.context):
        desk.press("jaa")
        page.get_by_role("link", name="Export").first.click()
        expect(page.locator(".rv-unsaved")).to_be_visible()
        page.wait_for_url("**/export*")  # the address changes last
        page.reload()
        expect(page.locator(".rv-unsaved")).to_be_visible()
        expect(page.locator(".rv-unsaved")).to_have_text("2 edits not saved yet: waiting for the server")
    expect(page.locator(".rv-unsaved")).to_be_hidden()
    assert states(workspace, name, "E1", "E2") == ["accepted", "accepted"]


def test_in_an_outage_each_key_acts_on_what_is_shown_and_can_be_taken_back(desk, workspace, name):
    with cut(desk.page.context):
        desk.label("E3").click()
        desk.press("n")
        expect(desk.status).to_contain_text("1 edit not saved yet")
        desk.press("n")  # since nothing seemed to happen
        desk.label("E4").click()
        desk.press("x")
        expect(desk.label("E5")).to_have_count(0)
        expect(desk.selected).to_have_attribute("data-id", "E1")
        desk.press("x", "Control+z")
        expect(desk.label("E1")).to_be_visible()
        expect(desk.status).to_contain_text("3 edits not saved yet")
    desk.saved()
    view = reviews.view(workspace, name, system_user())
    assert [event.id for event in view.document.events] == ["E1", "E2", "E3"]
    assert [mark.target for mark in view.document.all(Attribute)] == ["E3"]


def test_keys_pressed_at_a_page_that_stood_still_decide_nothing_unseen(desk, workspace, name):
    held = []
    desk.page.route(EDITS, lambda route: held.append(route), times=1)
    desk.label("E3").click()
    desk.press("n", "xxxx")
    desk.page.wait_for_timeout(700)
    held[0].continue_()
    desk.saved()
    assert states(workspace, name, "E1", "E2", "E4", "E5") == ["suggested"] * 4


def test_a_refused_decision_stays_in_view_over_a_reload(desk):
    other = second_tab(desk)
    other.label("E1").click()
    other.press("Delete")
    other.saved()
    desk.press("ja")
    expect(desk.status).to_have_text("1 edit not saved")
    desk.page.reload()
    expect(desk.notice).to_contain_text("Accept, “phosphorylation of STAT6 at Tyr641”")


def shown(desk):
    return dict(desk.page.locator("[data-id]").evaluate_all(SHOWN))


def stored(workspace, name):
    """As `shown` has it: triggers show no state."""
    view = reviews.view(workspace, name, system_user())
    triggers = {event.trigger for event in view.document.events}
    standing = view.document.annotations
    return {found.id: None if found.id in triggers else view.states[found.id].value for found in standing}


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_edits_reloads_and_outages_the_store_is_what_two_tabs_showed(desk, workspace, name, seed):
    """Each tab has sentences of its own, so every edit must arrive, and none may be refused."""
    rng, context = random.Random(seed), desk.page.context
    tabs = {desk: ["E1", "E2", "T1", "T2"], second_tab(desk): ["E3", "E4", "E5", "T4", "T6", "M1"]}

    def edit(tab):
        present = [id for id in tabs[tab] if id in shown(tab)]
        if present:
            tab.label(rng.choice(present)).click()
            tab.press(rng.choice(["a", "a", "a", "x", "Delete"]))

    for _ in range(5):
        with cut(context, answers_only=rng.random() < 0.5):
            for _ in range(rng.randint(1, 4)):
                edit(rng.choice(list(tabs)))
            promised = {id: shown(tab).get(id, "gone") for tab, ids in tabs.items() for id in ids}
            if rng.random() < 0.5:
                rng.choice(list(tabs)).page.reload()

        for tab in tabs:
            tab.page.locator(".rv-sentence").first.wait_for()
            tab.saved()
        assert {id: stored(workspace, name).get(id, "gone") for id in promised} == promised

        # With the server back, the page's own picture is the store's, also after Undo.
        tab = rng.choice(list(tabs))
        tab.page.evaluate("dispatchEvent(new Event('focus'))")
        for key in rng.choices(["Control+z", "Control+z", "Control+Shift+z"], k=3):
            tab.press(key)
            tab.page.locator('.rv-saved:is([data-state="saved"], [data-state="refused"])').wait_for()
        for tab in tabs:
            tab.press("Escape")
            with tab.page.expect_response("**/eventmine/snapshot"):
                tab.page.evaluate("dispatchEvent(new Event('focus'))")
            tab.page.wait_for_function(
                f"store => JSON.stringify(({SHOWN})([...document.querySelectorAll('[data-id]')]).sort()) === store",
                arg=json.dumps(sorted(stored(workspace, name).items()), separators=(",", ":")),
            )
