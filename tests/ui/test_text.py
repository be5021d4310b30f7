"""Markup in texts and names stays text on every page, and no failure shows a traceback."""

import sqlite3

import pytest
from playwright.sync_api import expect

from eventmine.curation.edits import Remove
from eventmine.curation.importing import add_documents
from eventmine.curation.reviews import apply
from eventmine.curation.store.location import DATABASE_FILE
from eventmine.curation.workspace import Workspace
from eventmine.document import Argument, Document, Event, Layer, Span
from tests.ui.steps import finish, visit

pytestmark = pytest.mark.browser

MARKUP = (
    "<b id=x>**a**_b_ ![c](d.png) :red[e] :smile: :material/add: $f$ `g` www.h.test i@j.test k -> l -- m <= n &amp;"
)
RENDERED = "#x, strong, em, img, code, .katex, a[href^='http://www'], a[href^='mailto']"


def shown(locator):
    return locator.inner_text().replace("\u2060", "")


def test_markup_stays_text(app, page):
    text = f"{MARKUP} binds ABC1."
    end = len(MARKUP)
    annotations = (
        Span("T1", "Protein", ((0, end),), layer=Layer.ENTITIES),
        Span("T2", "Protein", ((end + 7, end + 11),), layer=Layer.ENTITIES),
        Span("T3", "**Binding**", ((end + 1, end + 6),)),
        Event("E1", "**Binding**", "T3", (Argument("Theme", "T1"), Argument("Theme2", "T2"))),
        Span("T4", "Binding", ((end + 1, end + 6),)),
        Event("E2", "Binding", "T4", (Argument("Theme", "T1"), Argument("Theme2", "T2"))),
    )
    with Workspace(app.workspace) as workspace:
        add_documents(workspace, [Document(MARKUP, text, annotations, entities_given=True)], "ada")
        finish(workspace, MARKUP, "ada")
        apply(workspace, MARKUP, MARKUP[:90], Remove("E1"))
        finish(workspace, MARKUP, MARKUP[:90])

    def check():
        body = page.locator(".st-key-page")
        expect(body).to_contain_text("**a**_b_")
        expect(body.get_by_test_id("stSkeleton")).to_have_count(0)
        assert MARKUP in shown(body)
        assert set(body.locator(RENDERED).all_inner_texts()) <= {"1 chosen document", "1 difference"}

    queries = {"search": {"entity": "ABC1"}, "graph": {"protein": "ABC1"}, "statements": {}, "agreement": {}, "": {}}
    for name, query in queries.items():
        visit(page, app, name, **query)
        check()
    assert shown(page.locator(".st-key-rows a")) == MARKUP
    page.locator(".st-key-rows label").click()
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_text("1 chosen document")).to_be_visible()
    check()

    page.go_back()
    page.locator(".st-key-rows a").click()
    expect(page.locator('[data-id="T2"]')).to_be_visible()


def test_an_unexpected_failure_is_logged_and_not_shown(start_app, page):
    app = start_app()
    with sqlite3.connect(app.workspace / DATABASE_FILE) as database:
        database.execute("insert or replace into settings values ('active model', '{')")
    visit(page, app, "retrain")
    expect(page.get_by_text("your saved work is safe")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert "Traceback" in app.log
