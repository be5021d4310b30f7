"""On a server with sign-in, Ada is the lead and organises the work, and Ben is a curator."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from eventmine.curation import reviews
from eventmine.curation.edits import Remove
from eventmine.curation.queries import collection
from eventmine.curation.team import agreement, assignments
from eventmine.curation.workspace import Workspace
from eventmine.resources import resource
from eventmine.ui.editor import routes
from tests.curation.examples import PAPER, add_paper
from tests.ui.conftest import PATIENCE_MS
from tests.ui.provider import Provider, sign_in, sign_in_settings, write_secrets
from tests.ui.running import App, free_port, settle
from tests.ui.steps import choose, finish, visit

pytestmark = pytest.mark.browser

ADA, BEN, CLEO = "ada@example.org", "ben@example.org", "cleo@example.org"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """The app, and the cookies of Ada and Ben."""
    folder, port = tmp_path_factory.mktemp("leads"), free_port()
    with Provider() as provider:
        lists = f'[eventmine]\nallowed = ["{BEN}", "{CLEO}"]\nleads = ["{ADA}"]'
        write_secrets(folder, sign_in_settings(provider.url, port) + lists)
        with App(folder / "workspace", cwd=folder, port=port) as app:
            app.url, cookies = f"http://localhost:{port}", {}
            for curator in (ADA, BEN):
                with browser.new_context() as context:
                    context.set_default_timeout(PATIENCE_MS)
                    sign_in(page := context.new_page(), app, provider, email=curator)
                    settle(page)
                    cookies[curator] = context.storage_state()
            yield app, cookies


@pytest.fixture
def app(server):
    return server[0]


@pytest.fixture
def page_of(server, new_page):
    return lambda curator: new_page(storage_state=server[1][curator], viewport={"width": 1280, "height": 900})


@pytest.fixture
def workspace(app, request):
    """With three new documents, which need one review each."""
    with Workspace(app.workspace) as workspace:
        collection.delete(workspace, collection.matching_names(workspace))
        assignments.set_reviews_needed(workspace, 1)
        for name in "abc":
            add_paper(workspace, replace(PAPER, name=name, text=f"{PAPER.text} See {request.node.name} {name}."))
        yield workspace


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def pick(page, *curators):
    for curator in curators:
        choose(page, "Curators", curator)
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stMultiSelect").get_by_text(curator, exact=True).first).to_be_visible()


def test_a_lead_organises_two_reviews_and_a_curator_is_led_through_his(app, workspace, page_of):
    finish(workspace, "b", ADA)
    ada, ben = page_of(ADA), page_of(BEN)
    visit(ada, app, "team")
    for file in resource("pages").glob("*.py"):
        expect(ada.get_by_test_id("stTopNavLink").filter(has_text=file.stem)).to_be_in_viewport(ratio=1)
    ada.get_by_role("spinbutton", name="Independent reviews for each document").fill("2")
    button(ada, "Save").click()
    expect(ada.get_by_text("1 of 6", exact=True)).to_be_visible()
    pick(ada, ADA, BEN)
    button(ada, "Share out").dblclick()
    expect(ada.get_by_role("row", name=BEN).get_by_role("cell")).to_contain_text([BEN, "", "0", "0", "3"])

    visit(ada, app)
    ada.locator(".st-key-tick-c label").click()
    ada.get_by_role("button", name="Assign").click()
    pick(ada, ADA, CLEO)
    ada.get_by_text("Take them from the others").click()
    button(ada, "Assign 1 document").click()
    expect(ada.locator(".app-row").last).to_contain_text("ada, cleo")
    choose(ada, "Reviewed by", f"Assigned to {BEN}")
    expect(ada.locator(".st-key-rows a")).to_have_text(["a", "b"])
    ada.get_by_role("radio", name="Awaiting reviews 1").click()
    expect(ada.locator(".app-row")).to_contain_text(["1 of 2 reviews"])

    visit(ben, app)
    ben.get_by_role("button", name="Review next").click()
    expect(ben).to_have_url(app.link("review", doc="b"))
    ben.locator('[data-id="E1"]').first.click()
    ben.keyboard.press("Shift+F")
    ben.keyboard.type("accept")
    ben.keyboard.press("Enter")
    expect(ben).to_have_url(app.link("review", doc="a"))
    finish(workspace, "a", BEN)
    visit(ben, app)
    expect(ben.get_by_text("1 of 3 documents finished")).to_be_visible()
    expect(ben.get_by_text("Nothing is left for you")).to_be_visible()


def test_a_curator_is_not_offered_what_is_for_leads(app, workspace, page_of):
    ben = page_of(BEN)
    visit(ben, app)
    ben.locator(".st-key-tick-b label").click()
    expect(button(ben, "Export")).to_be_enabled()
    expect(button(ben, "Assign")).to_be_disabled()
    expect(button(ben, "Delete")).to_be_disabled()
    expect(ben.get_by_role("button", name="Edit the details")).to_have_count(0)

    for title, label in (("Team", "Share out"), ("Retrain", "Refresh unreviewed suggestions"), ("Settings", None)):
        ben.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        expect(ben.get_by_role("heading", level=1)).to_have_text(title)
        expect(ben.get_by_text("Only a lead can").first).to_contain_text("Ask ada@")
        if label:
            expect(button(ben, label)).to_be_disabled()


def test_a_curator_who_is_still_reviewing_sees_nothing_of_the_others_work(app, workspace, page_of):
    for name in "ab":
        for curator in (ADA, CLEO):
            finish(workspace, name, curator)
        reviews.apply(workspace, name, BEN, Remove("E1"))
    collection.delete(workspace, ["b"])

    ben = page_of(BEN)
    visit(ben, app, "agreement")
    expect(ben.get_by_text("Left out until you have finished your own review: 1 document")).to_be_visible()
    expect(ben.get_by_test_id("stMetric")).to_have_count(0)
    ben.get_by_test_id("stTopNavLink").filter(has_text="Export").click()
    choose(ben, "Version", f"As {CLEO} reviewed it")
    button(ben, "Export").click()
    expect(ben.get_by_text("Exported 0 documents")).to_contain_text("until you have finished your own review: 1")
    ben.get_by_role("tab", name="Publish a corpus").click()
    expect(ben.get_by_role("button", name="Make the corpus")).to_be_disabled()


def test_the_editors_routes_let_only_a_lead_settle_or_change_the_schema(app, workspace, page_of, monkeypatch):
    monkeypatch.setattr(routes, "team", lambda: True)  # as in the app, where an account is one curator's
    browsers = {curator: page_of(curator).request for curator in (ADA, BEN)}

    def send(curator, document, signed_in=None, **edit):
        headers = {"origin": app.url, "eventmine-account": routes.account(workspace, curator)}
        body = {"document": document, "curator": curator, "edit": edit}
        return browsers[signed_in or curator].post(f"{app.url}/eventmine/edit", headers=headers, data=body)

    reviews.apply(workspace, "a", CLEO, Remove("E1"))
    for curator in (BEN, CLEO):
        finish(workspace, "a", curator)
    agreement.start_settling(workspace, "a", ADA)

    for document, edit in (
        ("a", {"kind": "Finish", "rest": "accept"}),
        ("b", {"kind": "AddType", "name": "Drug", "sort": "entity"}),
    ):
        before = collection.totals(workspace), workspace.schema()
        assert send(BEN, document, **edit).json()["message"].startswith("Only a lead can")
        assert send(ADA, document, signed_in=BEN, **edit).status == 403
        assert (collection.totals(workspace), workspace.schema()) == before
        assert "refused" not in send(ADA, document, **edit).json()
        assert (collection.totals(workspace), workspace.schema()) != before
    assert send(BEN, "b", kind="Finish", rest="accept").json()["changed"]
