import subprocess
import sys

import pytest

from eventmine.curation import edits as e
from eventmine.curation import reviews
from eventmine.curation.editing.annotation_set import StaleEdit
from eventmine.curation.workspace import Workspace
from eventmine.document import Attribute
from eventmine.errors import EventMineError
from tests.curation.examples import PAPER, SENTENCES, Curator, add_paper, at, ids


def test_imported_answers_are_suggestions_under_their_own_ids(ana):
    view = ana.view
    assert view.document.annotations == PAPER.annotations and view.document.sentences == SENTENCES
    assert view.pending == ("E1", "E2", "E3") and ids(view, "given") == {each.id for each in PAPER.entities}


def test_undo_redo_and_history_survive_a_restart(workspace, ana):
    ana(e.Accept("E3"), e.Remove("E2"), e.Undo())
    with Workspace() as again:
        ana = Curator(again, "Ana")
        assert (ana.view.can_undo, ana.view.can_redo, ana.view.pending) == (True, True, ("E1", "E2"))
        assert [each.id for each in ana(e.Redo()).view.document.events] == ["E3"]
        assert ana(e.Undo(), e.Undo()).ids == ("E3",)
        assert ana(e.Undo()).message == "Nothing to undo"
        assert not ana(e.Accept("E2")).view.can_redo
    steps = reviews.history(workspace, "paper", limit=4)
    assert [(each.curator, each.summary) for each in steps] == [
        ("Ana", 'Accepted Phosphorylation "phosphorylation"'),
        ("Ana", 'Undid: Accepted Binding "bind"'),
        ("Ana", 'Undid: Rejected Phosphorylation "phosphorylation"'),
        ("Ana", 'Redid: Rejected Phosphorylation "phosphorylation"'),
    ]
    assert steps[0].time.utcoffset() is not None


def test_a_stale_edit_is_merged_unless_it_touches_what_changed(ana):
    old = ana.view.revision
    ana(e.Accept("E3"), e.ChangeType("E2", "Gene_expression"), e.SetNote("T1", "from the first tab"))
    merged = ana(e.ToggleAttribute("E3", "Speculation"), revision=old)
    assert merged.merged and merged.view.document["E2"].type == "Gene_expression"
    for edit in (e.Remove("E3"), e.Accept("E2"), e.Remove("T3"), e.SetNote("T1", "from the second"), e.Undo()):
        with pytest.raises(StaleEdit, match="another tab"):
            ana(edit, revision=old)
    assert ana.view.annotation_set == merged.view.annotation_set


def test_an_edit_on_replaced_suggestions_is_refused(workspace, ana):
    old = ana.view.revision
    add_paper(workspace, PAPER.with_annotations((*PAPER.annotations, Attribute("M2", "Speculation", "E3"))))
    with pytest.raises(StaleEdit):
        ana(e.Accept("E3"), revision=old)


def test_curators_do_not_see_or_disturb_each_other(workspace, ana, ben):
    old = ben.view.revision
    ana(e.Remove("E3"))
    assert not ben(e.Accept("E3"), revision=old).merged
    assert "E3" not in ana.view.document
    assert [each.curator for each in reviews.history(workspace, "paper", "Ben")] == ["Ben"]


def test_a_refused_edit_changes_nothing(workspace, ana):
    with pytest.raises(EventMineError):
        ana(e.AddEvent("Binding", at("recruits"), (("Theme", "T4"), ("Cause", "T6"))))
    with pytest.raises(EventMineError, match="name"):
        Curator(workspace, " ")(e.Accept("E1"))
    with pytest.raises(EventMineError, match="no document named"):
        Curator(workspace, "Ana", "no\0such")(e.Accept("E1"))
    assert ana.view.document.annotations == PAPER.annotations and not reviews.history(workspace, "paper")


def test_new_types_and_roles_can_be_used_at_once(workspace, ana):
    workspace.add_type("Cell death", "event")
    workspace.add_type("Organ")
    workspace.add_role("Cell_death", "AtLoc", ["Organ"])
    organ = ana(e.AddSpan("Organ", at("JAK1"))).ids[0]
    event = ana(e.AddEvent("Cell_death", at("rose"), (("Theme", "T7"), ("AtLoc", organ)))).ids[0]
    ana(e.ToggleAttribute(event, "Negation"), e.ChangeArgument("E1", "Theme", "E2", new_target=event))
    assert ana(e.Finish("accept")).view.finished
    for wrong in ("Protein", "a:b", ""):
        with pytest.raises(EventMineError):
            workspace.add_type(wrong)


def test_browsing_and_editing_load_no_parser(ana):
    script = """
import sys
from eventmine.curation import edits, exporting, reviews
from eventmine.curation.queries import collection, graph, search
from eventmine.curation.retraining import jobs, versions
from eventmine.curation.team import agreement
from eventmine.curation.workspace import Workspace
workspace = Workspace()
reviews.apply(workspace, "paper", "Ana", edits.AcceptSentence(0))
assert collection.list_documents(workspace).total == search.search(workspace, "cd40").total == 1
print(sorted({"spacy", "sklearn", "onnxruntime", "alembic"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
