"""Whoever is no lead can read the settings, and change none."""

import pytest
from streamlit.testing.v1 import AppTest

from eventmine.curation.workspace import Workspace
from eventmine.resources import resource
from eventmine.ui import access, frame
from tests.curation.examples import add_paper
from tests.ui.test_leads import BEN, CarelessVisit, contents


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("settings")) as workspace:
        add_paper(workspace)
        yield workspace


@pytest.fixture
def opened(workspace, monkeypatch):
    team = access.Team("http://localhost", frozenset({BEN}), frozenset({"ada@example.org"}))
    monkeypatch.setattr(access, "team", lambda: team)

    def open_page(visit_class, kind):
        monkeypatch.setattr(frame, "enter", lambda: visit_class(workspace, BEN, local=False))
        app = AppTest.from_file(resource("pages/settings.py"), default_timeout=120)
        app.session_state["settings-kind"] = kind
        return app.run()

    return open_page


@pytest.mark.parametrize("kind", ["entity", "event", "relation", "attribute"])
def test_only_the_list_of_types_can_be_used(opened, kind):
    app = opened(frame.Visit, kind)
    widgets = [*app.button, *app.text_input, *app.text_area, *app.toggle, *app.multiselect, *app.color_picker]
    usable = [widget.key for widget in widgets if not widget.disabled]
    assert usable and all(key.startswith("choose ") for key in usable) and not app.exception


def test_a_change_is_refused_where_it_is_made(workspace, opened):
    app, before = opened(CarelessVisit, "entity"), contents(workspace)
    next(button for button in app.button if button.label == "Retire").click().run()
    assert app.error[0].value.startswith("Only a lead can") and contents(workspace) == before
