"""Each action for leads is refused where it is done, even on a page that draws its button for everybody."""

from dataclasses import replace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from eventmine.curation.edits import Remove
from eventmine.curation.queries import collection
from eventmine.curation.queries.index import catch_up
from eventmine.curation.reviews import apply
from eventmine.curation.store.tables import metadata
from eventmine.curation.workspace import Workspace
from eventmine.resources import resource
from eventmine.ui import access, frame
from eventmine.ui.editor import viewer
from eventmine.ui.team import organising
from tests.curation.examples import PAPER, add_paper
from tests.ui.steps import finish

BEN = "ben@example.org"
DECISIVE = ("settings", "documents", "reviews", "assignments", "jobs")


class CarelessVisit(frame.Visit):
    lead = True


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """One document is disputed, and one is deleted."""
    with Workspace(tmp_path_factory.mktemp("leads")) as workspace:
        for name in ("paper", "deleted"):
            add_paper(workspace, replace(PAPER, name=name))
        collection.delete(workspace, ["deleted"])
        apply(workspace, "paper", BEN, Remove("E1"))
        for curator in (BEN, "cleo@example.org"):
            finish(workspace, "paper", curator)
        catch_up(workspace)
        yield workspace


def contents(workspace):
    with workspace.reading() as connection:
        return {name: connection.execute(metadata.tables[name].select()).all() for name in DECISIVE}


@pytest.mark.parametrize(
    ("page", "label", "state"),
    [
        ("documents", "Delete", {"ticked-in-use": {"paper"}}),
        ("documents", "Restore", {"ticked-deleted": {"deleted"}, "status": "deleted"}),
        ("team", "Save", {"reviews-needed-1": 2}),
        ("team", "Share out", {"sharers": [BEN]}),
        ("agreement", "Settle in the text", {}),
        ("retrain", "Retrain", {}),
        ("retrain", "Refresh unreviewed suggestions", {}),
    ],
)
def test_it_is_refused_and_nothing_changes(workspace, monkeypatch, page, label, state):
    team = access.Team("http://localhost", frozenset({BEN}), frozenset({"ada@example.org"}))
    for module in (access, organising):
        monkeypatch.setattr(module, "team", lambda: team)
    monkeypatch.setattr(frame, "enter", lambda: CarelessVisit(workspace, BEN, local=False))
    for module, browser_only in ((st, "page_link"), (viewer, "show")):
        monkeypatch.setattr(module, browser_only, lambda *arguments, **options: None)

    app = AppTest.from_file(resource(f"pages/{page}.py"), default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    before = contents(workspace)
    (button,) = (button for button in app.run().button if button.label == label)
    assert not button.disabled
    with patch_config_options({"client.showErrorDetails": "full"}):
        button.click().run()

    (refusal,) = [*app.exception, *app.error]
    assert refusal.value.startswith("Only a lead can") and contents(workspace) == before
