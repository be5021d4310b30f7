"""Renames and merges, and all that has to follow them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import pytest
from sqlalchemy import event as sql_event
from sqlalchemy import select

from eventmine.curation import edits as e
from eventmine.curation import reviews
from eventmine.curation import schema_changes as changes
from eventmine.curation.exporting import settled_document
from eventmine.curation.importing import add_documents
from eventmine.curation.project import history
from eventmine.curation.queries.index import current
from eventmine.curation.retraining.new_version import retrain
from eventmine.curation.retraining.versions import activate
from eventmine.curation.store.tables import documents, evidence, facts, used_names
from eventmine.curation.team.agreement import start_settling
from eventmine.curation.workspace import Workspace
from eventmine.document import Argument, Document, Layer, Span
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import read_manifest
from eventmine.progress import silent
from eventmine.schema import Role
from tests.curation.conftest import sqlite_only
from tests.curation.examples import ENTITIES, PAPER, PREDICTED, SCHEMA, TEXT, Curator, add_paper, at, claim


def types(curator, *ids):
    return [curator.view.annotation_set.annotations[id].type for id in ids]


def roles(curator, id):
    return dict(curator.view.annotation_set.annotations[id].arguments)


def test_a_rename_reaches_suggestions_reviews_history_guidelines_and_the_index(workspace, ana, ben):
    ana(e.Remove("T6"), e.AddSpan("Protein", at("JAK1")), e.Undo())
    changes.set_guidelines(workspace, "Not *families*.", "Protein")
    changes.set_colour(workspace, "Protein", "#112233")

    done = changes.rename(workspace, "Protein", "Gene product", curator="Ana")

    assert str(done) == "Renamed Protein to Gene_product, in 1 document."
    assert {span.type for span in ben.view.document.entities} == {"Gene_product"}
    [added] = ana(e.Redo()).ids
    assert types(ana, added, "T6") == ["Gene_product"] * 2 and not ana.view.faults
    assert workspace.guidelines().types == {"Gene_product": "Not *families*."}
    assert workspace.schema().colours == {"Gene_product": "#112233"} and "Protein" not in workspace.schema().types
    with current(workspace) as connection:
        assert "Gene_product" in set(connection.scalars(select(facts.c.type)))
    assert [(past.renaming.new, past.curator) for past in changes.renamings(workspace)] == [("Gene_product", "Ana")]


@sqlite_only
def test_edits_that_waited_in_a_browser_are_made_under_the_new_names(workspace, ana):
    revision = ana.view.revision
    changes.rename(workspace, "Protein", "Gene")
    changes.rename(workspace, "Cause", "Agent", changes.EVERY_EVENT)
    assert ana.view.revision > revision

    [span] = ana(e.AddSpan("Protein", at("JAK1")), revision=revision).ids
    ana(e.ChangeArgument("E1", "Cause", "T2", new_target="T1"), revision=revision)
    assert types(ana, span) == ["Gene"] and roles(ana, "E1") == {"Theme": "E2", "Agent": "T1"}

    changes.undo(workspace), changes.undo(workspace)
    assert types(ana, *ana(e.AddSpan("Gene", at("levels"))).ids) == ["Protein"]


def test_undoing_a_merge_parts_the_types_again_after_later_edits(workspace, ana, ben):
    ana(e.ChangeType("T1", "Chemical"), e.ChangeType("T7", "Chemical"))
    [added] = ana(e.AddSpan("Chemical", at("levels"))).ids
    changes.merge(workspace, "Chemical", "Protein")
    assert types(ana, "T1", "T2", added) == ["Protein"] * 3

    ana(e.ChangeSpan(added, at("levels rose")), e.ChangeType("T7", "Entity"))
    [later] = ana(e.AddSpan("Protein", at("recruits"))).ids
    [event] = ana(e.AddEvent("Gene_expression", at("rose"), (Argument("Theme", "T1"),))).ids
    changes.undo(workspace)

    assert types(ana, "T1", "T2", added, later, "T7") == ["Chemical", "Protein", "Chemical", "Protein", "Entity"]
    assert types(ben, "T1") == ["Protein"]
    assert event not in ana.view.faults


@sqlite_only
def test_a_new_event_on_a_merged_trigger_goes_back_with_it(workspace, ana):
    changes.merge(workspace, "Phosphorylation", "Gene_expression")
    [event] = ana(e.AddEvent("Gene_expression", at("phosphorylation"), (Argument("Theme", "T1"),))).ids
    changes.undo(workspace)
    assert types(ana, "T12", "E2", event) == ["Phosphorylation"] * 3
    ana(e.Undo(), e.Redo())
    assert types(ana, event) == ["Phosphorylation"]


@sqlite_only
def test_merged_roles_are_numbered_and_come_apart_after_an_edit(workspace, ana):
    changes.merge(workspace, "Cause", "Theme", "Positive_regulation")
    assert roles(ana, "E1") == {"Theme": "E2", "Theme2": "T2"} and not ana.view.faults
    ana(e.ChangeArgument("E1", "Theme2", "T2", new_target="T1"))
    changes.undo(workspace)
    assert roles(ana, "E1") == {"Theme": "E2", "Cause": "T1"}


def test_later_changes_to_the_schema_outlast_the_undoing_of_a_merge(workspace, ana):
    changes.set_guidelines(workspace, "Small.", "Chemical")
    changes.set_guidelines(workspace, "Large.", "Protein")
    changes.merge(workspace, "Chemical", "Protein")
    assert workspace.guidelines().types == {"Protein": "Large.\n\nSmall."}

    workspace.add_type("Organ")
    changes.set_role(workspace, "Binding", "Place", Role(frozenset({"Organ"})))
    changes.set_guidelines(workspace, "Read twice.")
    changes.undo(workspace)

    assert {"Chemical", "Organ"} <= workspace.schema().entities and "Place" in workspace.schema().events["Binding"]
    assert workspace.guidelines().markdown() == "Read twice.\n\n### `Chemical`\n\nSmall.\n\n### `Protein`\n\nLarge."


def test_an_undo_that_arrives_twice_counts_once(workspace, ana):
    changes.rename(workspace, "Protein", "Gene")
    number = changes.rename(workspace, "Binding", "Contact").renaming.number
    changes.undo(workspace, number)
    with pytest.raises(EventMineError, match="no longer the latest"):
        changes.undo(workspace, number)
    assert {"Gene", "Binding"} <= workspace.schema().types


def test_a_rename_that_fails_half_way_changes_nothing(workspace, ana, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    before = ana.view
    monkeypatch.setattr(history, "write_guidelines", fail)
    with pytest.raises(OSError, match="full"):
        changes.rename(workspace, "Protein", "Gene")
    assert (ana.view.annotation_set, ana.view.schema) == (before.annotation_set, before.schema)


def test_an_edit_during_a_rename_waits_and_is_made_under_the_new_name(workspace, ana):
    revision, edit = ana.view.revision, e.AddSpan("Protein", at("JAK1"))
    with Workspace() as elsewhere, ThreadPoolExecutor(1) as thread:
        with workspace.writing() as connection:
            history.make(connection, history.planned(SCHEMA, "Protein", "Gene", None, merges=False), "Ada")
            editing = thread.submit(Curator(elsewhere, "Ana"), edit, revision=revision)
            assert not wait([editing], timeout=0.2).done
        assert types(ana, *editing.result().ids) == ["Gene"]


def test_a_rename_reads_only_the_documents_that_have_the_name(workspace, ana):
    add_documents(workspace, [claim(f"other {number}", "A", "expression", "B") for number in range(5)], "importer")
    asked = []

    @sql_event.listens_for(workspace.database.engine, "before_cursor_execute")
    def note(connection, cursor, statement, parameters, *_):
        if statement.startswith("SELECT") and "contents.suggestions" in statement:
            asked.append(len(parameters))

    assert changes.rename(workspace, "Binding", "Contact").documents == 1
    assert asked == [1]
    with workspace.reading() as connection:
        assert list(connection.scalars(select(documents.c.name).where(documents.c.stale))) == ["paper"]


def test_a_workspace_from_before_the_list_of_names_is_renamed_whole(workspace, ana):
    ana(e.AddSpan("Chemical", at("JAK1")), e.Undo())
    with workspace.writing() as connection:
        connection.execute(used_names.delete())
    changes.rename(workspace, "Chemical", "Drug")
    assert types(ana, *ana(e.Redo()).ids) == ["Drug"]


def test_files_with_the_old_names_are_still_the_same_documents(workspace, ana):
    changes.rename(workspace, "Protein", "Gene")
    assert add_documents(workspace, [PAPER], "importer").unchanged == ["paper"]
    add_paper(workspace, replace(PAPER, name="copy"))
    assert types(Curator(workspace, "Ana", "copy"), "T1") == ["Gene"] and "Protein" not in workspace.schema().types


def test_statements_survive(workspace):
    add_documents(workspace, [claim("claim", "MDM2", "degradation", "p53")], "importer")

    def said():
        with current(workspace) as connection:
            indexed = connection.execute(select(evidence.c.subject, evidence.c.effect, evidence.c.object)).all()
        return indexed, [str(statement) for statement in reviews.view(workspace, "claim", "Ana").statements]

    before = said()
    assert before[1] and "TP53" in before[1][0]
    changes.rename(workspace, "Protein_catabolism", "Breakdown")
    changes.rename(workspace, "Theme", "Target", changes.EVERY_EVENT)
    changes.rename(workspace, "Cause", "Agent", "Positive_regulation")
    changes.rename(workspace, "Positive_regulation", "Raises")
    changes.rename(workspace, "Protein", "Enzyme")
    assert said() == before

    workspace.add_type("Loss", "event")
    changes.merge(workspace, "Breakdown", "Loss")
    assert said() == before


@sqlite_only
def test_a_model_is_asked_and_taught_in_its_own_names(workspace, ana):
    changes.rename(workspace, "Protein", "Gene")
    changes.rename(workspace, "Theme", "Target", changes.EVERY_EVENT)
    changes.merge(workspace, "Phosphorylation", "Binding")
    project = workspace.project()

    answer = project.from_model(PREDICTED)
    assert {span.type for span in answer.entities} == {"Gene"}
    assert (answer["E2"].type, answer["E2"].arguments[0].role) == ("Binding", "Target")
    assert project.for_model(answer, SCHEMA) == PREDICTED


def test_a_version_builds_on_the_old_name_and_follows_a_later_rename(tmp_path):
    with Workspace(tmp_path) as workspace:
        activate(workspace, "ge")
        add_documents(workspace, [Document("paper", TEXT, ENTITIES, True)], "Ana")
        changes.rename(workspace, "Phosphorylation", "Modification")
        Curator(workspace, "Ana")(e.Finish("accept"))
        version = retrain(workspace, "Ana", None, "ge", silent)
        activate(workspace, version.name)
        changes.rename(workspace, "Modification", "Change")

        assert "Modification" not in read_manifest(tmp_path / "models" / version.name).schema.types
        text = "MEK1 was phosphorylated."
        add_documents(workspace, [Document("new", text)], "Ana")
        assert [event.type for event in Curator(workspace, "Ana", "new").view.document.events] == ["Change"]

    (tmp_path / "new.txt").write_text(text)
    extract = ["extract", tmp_path / "new.txt", "--out", tmp_path / "out", "--workspace", tmp_path, "--jobs", "1"]
    subprocess.run([sys.executable, "-m", "eventmine", *extract], check=True, capture_output=True)
    assert "\tChange:T" in (tmp_path / "out" / "new.a2").read_text()


def test_a_merge_comes_apart_in_a_review_that_was_settled_since(workspace, ana, ben):
    ana(e.AddSpan("Chemical", at("JAK1")))
    ben(e.AddSpan("Protein", at("levels")))
    changes.merge(workspace, "Chemical", "Protein")
    ana(e.Finish("accept")), ben(e.Finish("accept"))
    start_settling(workspace, "paper", "Ana")
    ana(e.Finish("accept"))
    changes.undo(workspace)
    settled = {span.text: span.type for span in settled_document(workspace, "paper").entities}
    assert (settled["JAK1"], settled["levels"]) == ("Chemical", "Protein")


@sqlite_only
def test_statements_can_still_be_edited_under_the_new_names(workspace):
    add_documents(workspace, [claim("claim", "MDM2", "degradation", "p53")], "importer")
    changes.rename(workspace, "Theme", "Target", changes.EVERY_EVENT)
    changes.rename(workspace, "Negative_regulation", "Lowers")
    ana = Curator(workspace, "Ana", "claim")
    [changed] = ana(e.ChangeStatement(e.statement_key(ana.view.statements[0]), effect="increases")).view.statements
    assert changed.effect == "increases" and not ana.view.faults


@sqlite_only
def test_a_name_that_is_used_again_is_not_the_models(workspace, ana):
    changes.rename(workspace, "Protein", "Gene")
    workspace.add_type("Protein")
    [added] = ana(e.AddSpan("Protein", at("JAK1"))).ids
    project = workspace.project()

    lesson = project.for_model(ana.view.document, SCHEMA)
    assert lesson["T1"].type == "Protein" != lesson[added].type
    assert project.from_model(lesson).annotations == ana.view.document.annotations

    assert "The Protein that was added since is now Protein_new." in changes.undo(workspace)
    assert types(ana, "T1", added) == ["Protein", "Protein_new"]


@sqlite_only
def test_a_type_that_is_renamed_to_a_models_name_gets_its_knowledge(workspace):
    changes.start(workspace)
    workspace.add_type("Kinase")
    changes.rename(workspace, "Kinase", "Protein")
    document = Document("a", "JAK1", (Span("T1", "Protein", ((0, 4),), layer=Layer.ENTITIES),))
    assert workspace.project().for_model(document, SCHEMA) == document
