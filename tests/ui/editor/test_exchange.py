"""What the review page is told, and what its edits do when they come twice or late. No browser is needed."""

import json
import random

import pytest

from eventmine.curation import edits, reviews
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.ui.editor.exchange import EditRequest, SnapshotRequest, make_edit, read_snapshot
from eventmine.ui.editor.routes import account
from tests.curation.editing.test_random_edits import random_edit
from tests.curation.examples import PREDICTED, add_paper
from tests.ui.editor.desk import post
from tests.ui.editor.paper import paper
from tests.ui.running import free_port
from tests.ui.test_server import sign_in_settings, write_secrets

PAGE = {"document": "paper", "curator": "Ana"}


@pytest.fixture
def own_workspace(tmp_path):
    with Workspace(tmp_path) as workspace:
        add_paper(workspace, PREDICTED)
        yield workspace


def send(workspace, edit, number, revision, tab="one", **more):
    request = EditRequest(
        **PAGE, edit=edits.edit_to_json(edit), revision=revision, submission={"tab": tab, "number": number, **more}
    )
    return make_edit(workspace, request)


def snapshot(workspace, known=None):
    has = known and (known["revision"], known["schemaDigest"])
    return read_snapshot(workspace, SnapshotRequest(**PAGE, has=has, statements=True))


def by_key(snapshot):
    return {record["key"]: record for record in snapshot["annotations"]}


@pytest.mark.parametrize("seed", range(4))
def test_changes_add_up_to_the_whole_and_what_a_decision_will_do_is_what_it_does(own_workspace, seed):
    rng, workspace = random.Random(seed), own_workspace
    known = snapshot(workspace)
    records = by_key(known)
    for number in range(1, 40):
        before = reviews.view(workspace, "paper", "Ana")
        edit = rng.choice([random_edit(rng, before)] * 5 + [edits.Undo()])
        if isinstance(edit, edits.Remove):
            edit = edits.Remove(edit.id)
        answer = send(workspace, edit, number, before.revision)

        change, whole = snapshot(workspace, known), snapshot(workspace)
        if isinstance(edit, edits.Remove) and not answer.get("refused") and not before.finished:
            standing = {key for key, record in records.items() if record["status"] != "near" and "ends" not in record}
            assert standing - set(whole["keys"]) <= {edit.id, *records[edit.id].get("removes", ())}
        assert "paper" not in change
        # The page asks for the whole again if it lacks a key.
        merged = by_key(whole) | records | by_key(change)
        known, records = change, {key: merged[key] for key in change["keys"]}
        assert records == by_key(whole)


def test_an_answer_carries_only_what_the_edit_touched(own_workspace):
    known = snapshot(own_workspace)
    send(own_workspace, edits.Accept("E3"), 1, known["revision"])
    changed = by_key(snapshot(own_workspace, known))
    assert "E3" in changed and not {"E1", "E2", "T7"} & changed.keys()


def test_an_edit_that_comes_again_or_after_its_successors_is_not_made_again(own_workspace):
    workspace, revision = own_workspace, snapshot(own_workspace)["revision"]
    negate, idle = edits.ToggleAttribute("E1", "Negation"), edits.Accept("E2")
    first = send(workspace, negate, 1, revision)
    assert send(workspace, negate, 1, revision) == first
    assert not send(workspace, idle, 2, revision)["changed"]
    send(workspace, edits.Remove("E2"), 3, revision)
    send(workspace, idle, 2, revision)
    assert len(reviews.history(workspace, "paper")) == 2


def test_an_edit_may_decide_no_more_than_was_shown_and_an_undo_takes_back_only_its_own(own_workspace):
    workspace, revision = own_workspace, snapshot(own_workspace)["revision"]
    assert "more than the page showed" in send(workspace, edits.Remove("E2"), 1, revision, shown=["E2"])["message"]
    send(workspace, edits.Accept("E3"), 2, revision)
    assert send(workspace, edits.Undo(), 3, revision, undoes="one:1")["message"] == "Nothing to undo"
    send(workspace, edits.Accept("E2"), 1, revision, tab="two")
    assert send(workspace, edits.Undo(), 4, revision, undoes="one:2")["refused"]
    assert reviews.view(workspace, "paper", "Ana").pending == ("E1",)


def test_the_routes_refuse_other_sites_other_workspaces_and_bad_input(app, workspace, add, name):
    add(paper(name))
    body = json.dumps({"document": name, "curator": system_user(), "edit": {"kind": "Accept", "id": "E1"}})
    own = {"EventMine-Account": account(workspace, "")}

    assert post(app, "/eventmine/edit", body, own | {"Origin": "http://example.test"}) == 403
    assert post(app, "/eventmine/edit", body, {"EventMine-Account": "another"}) == 409
    assert post(app, "/eventmine/edit", "{", own) == 422
    assert reviews.history(workspace, name) == []
    assert post(app, "/eventmine/edit", body, own | {"Origin": app.url}) == 200
    assert len(reviews.history(workspace, name)) == 1
    assert app.get("/eventmine/code/any/ui/editor/routes.py") == 404


def test_on_a_teams_server_the_routes_need_a_sign_in(start_app, tmp_path):
    port = free_port()
    write_secrets(tmp_path, sign_in_settings("http://127.0.0.1:1", port) + '[eventmine]\nallowed = ["ada@example.org"]')
    app = start_app(cwd=tmp_path, port=port)
    body = json.dumps({"document": "paper", "curator": "ada@example.org"})
    for cookie in ("", "_streamlit_user=expired"):
        assert post(app, "/eventmine/snapshot", body, {"Origin": app.url, "Cookie": cookie}) == 403
