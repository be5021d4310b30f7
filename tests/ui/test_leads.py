"""Each action for leads is refused where it is done, even on a page that draws its button for everybody."""

import sys
from dataclasses import replace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from eventmine.curation import schema_changes
from eventmine.curation.edits import Remove
from eventmine.curation.known import load_known
from eventmine.curation.own_tables import save_names
from eventmine.curation.queries import collection
from eventmine.curation.queries.index import catch_up
from eventmine.curation.retraining import versions
from eventmine.curation.reviews import apply
from eventmine.curation.store.tables import metadata
from eventmine.curation.workspace import Workspace
from eventmine.resources import resource
from eventmine.ui import access, frame
from eventmine.ui.editor import viewer
from eventmine.ui.tasks import task
from eventmine.ui.team import organising
from tests.curation.examples import PAPER, add_paper
from tests.ui.steps import eventually, finish

BEN = "ben@example.org"
DECISIVE = ("settings", "documents", "reviews", "assignments", "jobs", "known")
TICKED = {"ticked-in-use": {"paper"}}


class CarelessVisit(frame.Visit):
    lead = True


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """One document is disputed, one is finished and one is deleted. There is something to undo of every kind."""
    with Workspace(tmp_path_factory.mktemp("leads")) as workspace:
        for name in ("paper", "finished", "deleted"):
            add_paper(workspace, replace(PAPER, name=name))
        collection.delete(workspace, ["deleted"])
        apply(workspace, "paper", BEN, Remove("E1"))
        for name, curator in (("paper", BEN), ("paper", "cleo@example.org"), ("finished", BEN)):
            finish(workspace, name, curator)

        schema_changes.set_own(workspace, True)
        schema_changes.rename(workspace, "Chemical", "Aardvark")
        versions.activate(workspace, "ge")
        load_known(workspace, ("ours.sif", b"TRAF2\tin-complex-with\tCD40\n"))
        save_names(workspace.folder, "names.csv", b"name,identifier\nTRAF2,hgnc:12032\n")
        catch_up(workspace)
        yield workspace


@pytest.fixture
def open_page(workspace, monkeypatch):
    """As Ben, who is no lead."""
    # Streamlit makes each page the main module, which processes that later tests spawn would run again.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    team = access.Team("http://localhost", frozenset({BEN}), frozenset({"ada@example.org"}))
    for module in (access, organising):
        monkeypatch.setattr(module, "team", lambda: team)
    for module, browser_only in ((st, "page_link"), (viewer, "show")):
        monkeypatch.setattr(module, browser_only, lambda *arguments, **options: None)

    def open_page(page, state, visit_class=CarelessVisit):
        monkeypatch.setattr(frame, "enter", lambda: visit_class(workspace, BEN, local=False))
        app = AppTest.from_file(resource(f"pages/{page}.py"), default_timeout=120)
        for key, value in state.items():
            app.session_state[key] = value
        return app.run()

    with patch_config_options({"client.showErrorDetails": "full"}):
        yield open_page


def contents(workspace):
    with workspace.reading() as connection:
        rows = {name: connection.execute(metadata.tables[name].select()).all() for name in DECISIVE}
    return rows, sorted(workspace.folder.glob("*.csv"))


def press(app, *labels):
    """The last button is in the dialog that the first opens. AppTest runs the whole page, so both are pressed."""
    for count in range(1, len(labels) + 1):
        for place, label in enumerate(labels[:count]):
            buttons = [button for button in app.button if button.label == label]
            button = buttons[-1 if place and label == labels[0] else 0]
            assert not button.disabled
            button.click()
        app.run()


def refusals(app):
    return [message.value for message in (*app.exception, *app.error) if message.value.startswith("Only a lead can")]


@pytest.mark.parametrize(
    ("page", "labels", "state"),
    [
        ("documents", ["Delete"], TICKED),
        ("documents", ["Restore"], {"ticked-deleted": {"deleted"}, "status": "deleted"}),
        ("documents", ["Assign", "Assign 1 document"], TICKED | {"assigned-curators": [BEN]}),
        ("documents", ["Assign", "Set the number"], TICKED),
        ("team", ["Save"], {"reviews-needed-1": 2}),
        ("team", ["Share out"], {"sharers": [BEN]}),
        ("team", ["Unassign", "Unassign all their documents"], {}),
        ("agreement", ["Settle in the text"], {}),
        ("retrain", ["Retrain"], {}),
        ("retrain", ["Refresh unreviewed suggestions"], {}),
        ("retrain", ["Roll back to pathway"], {}),
        ("export", ["Make the corpus"], {"export-kind": "Publish a corpus"}),
        ("settings", ["Retire"], {}),
        ("settings", ["Rename", "Rename"], {}),
        ("settings", ["Undo the latest", "Undo it"], {}),
        ("settings", ["Start from another schema", "Start from nothing"], {}),
        ("statements", ["Compare with your database", "Remove"], {}),
        ("import", ["Stop using it"], {}),
    ],
)
def test_it_is_refused_and_nothing_changes(workspace, open_page, page, labels, state):
    app = open_page(page, state)
    before = contents(workspace)
    press(app, *labels)
    assert refusals(app) and contents(workspace) == before


@pytest.mark.parametrize("option", ["files-replace", "files-add-types"])
def test_an_import_with_a_leads_option_is_refused(workspace, open_page, option):
    app, before = open_page("import", {option: True}), collection.list_documents(workspace)
    app.file_uploader[0].set_value([("paper.txt", b"Another text.", "text/plain")])
    press(app, "Import files")
    eventually(lambda: not task(BEN, "import").running)
    assert (refusals(app) or refusals(app.run())) and collection.list_documents(workspace) == before


@pytest.mark.parametrize("kind", ["entity", "event", "relation", "attribute"])
def test_of_the_settings_only_the_list_of_types_can_be_used(open_page, kind):
    app = open_page("settings", {"settings-kind": kind}, frame.Visit)
    widgets = [*app.button, *app.text_input, *app.text_area, *app.toggle, *app.multiselect, *app.color_picker]
    usable = [widget.key for widget in widgets if not widget.disabled]
    assert usable and all(key.startswith("choose ") for key in usable) and not app.exception
