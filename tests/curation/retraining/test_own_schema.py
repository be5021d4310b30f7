"""Retraining in a project's own schema, from blind texts to suggestions on new ones."""

import pytest

from eventmine.curation import edits, schema_changes
from eventmine.curation.importing import add_documents
from eventmine.curation.retraining import jobs, versions, worker
from eventmine.curation.retraining.acceptance import over_time
from eventmine.curation.retraining.refreshing import refresh
from eventmine.curation.workspace import Workspace
from eventmine.document import Argument, Document
from eventmine.errors import EventMineError
from tests.curation.examples import Curator
from tests.curation.retraining import pharmacy
from tests.curation.retraining.pharmacy import NEW_TEXT, said

INHIBITS = ("Inhibits", "Inhibitor=itraconazole", "Target=CYP2C19")
DISPLACES = ("Displaces", "Winner=phenytoin", "Loser=diazepam")
STRONG = ("Potency", "itraconazole", "strong")


def retrain(workspace):
    return worker.run(workspace, jobs.register(workspace, "retrain", "Ana", None)[0])


def start_project(workspace, schema, count=12):
    versions.activate(workspace, "pathway")
    schema_changes.start(workspace, schema)
    for document, names in pharmacy.texts(count):
        add_documents(workspace, [document], "Ana", blind=True)
        pharmacy.annotate(workspace, document, names)


def on_new_text(workspace, name="new", text=NEW_TEXT):
    add_documents(workspace, [Document(name, text)], "Ana")
    return Curator(workspace, "Ana", name)


def test_a_project_of_relations_gets_suggestions_in_its_types_and_its_corrections_teach(workspace):
    start_project(workspace, pharmacy.RELATIONS_ONLY)
    assert "v1 is now active: F" in retrain(workspace)
    judged = versions.versions(workspace)[0].comparison.by_kind
    assert list(judged) == ["entities", "relations", "attributes"]
    assert all(score.old_f == 0 and score.new_f > 50 for score in judged.values())
    assert workspace.schema().types == pharmacy.RELATIONS_ONLY.types
    with pytest.raises(EventMineError, match="blind"):
        refresh(workspace, "study-0", "Ben")

    ana = on_new_text(workspace)
    suggested = ana.view.document
    assert {span.text for span in suggested.entities if span.type == "Enzyme"} == {"CYP2C19"}
    assert len([span for span in suggested.entities if span.type == "Drug"]) == 5
    assert said(suggested) == {INHIBITS, DISPLACES, STRONG}

    # Single decisions, in a document that stays unfinished.
    inhibits, displaces = sorted(suggested.links, key=lambda link: link.type, reverse=True)
    ana(edits.Remove(inhibits.id), edits.ReverseRelation(displaces.id))
    ana(edits.ToggleAttribute(suggested.attributes[0].target, "Potency", "weak"))
    corrected = {("Displaces", "Winner=diazepam", "Loser=phenytoin"), ("Potency", "itraconazole", "weak")}
    assert said(refresh(workspace, "new", "Ana").view.document) == corrected
    [period] = over_time(workspace)
    assert (period.model, period.by_kind["relations"], period.by_kind["attributes"]) == ("v1", (0, 2), (0, 1))

    assert "v2 is now active" in retrain(workspace)
    assert said(on_new_text(workspace, "again").view.document) == corrected


def test_relations_to_events_of_ones_own_are_learned_and_what_is_not_is_named():
    with Workspace() as workspace:
        start_project(workspace, pharmacy.WITH_EVENTS)
        ana = Curator(workspace, "Ana", "study-0")
        first, *_, last = (span for span in ana.view.document.entities if span.type == "Drug")
        ana(edits.Reopen(), edits.AddRelation("Displaces", (Argument("Winner", first.id), Argument("Loser", last.id))))
        ana(edits.AddSpan("Enzyme", ((first.start + 1, first.end),)), edits.Finish())

        message = retrain(workspace)
        assert "v1 is now active" in message
        assert versions.versions(workspace)[0].notes == message.splitlines()[1:]
        assert "1 of type Displaces, since their ends are in different sentences" in message
        assert "1 of type Enzyme, since they overlap another entity" in message

        events = {("Clearance", "Cleared=codeine"), ("Slows", "Agent=paroxetine", "Process=clearance")}
        assert said(on_new_text(workspace).view.document) == {INHIBITS, DISPLACES, STRONG, *events}


def test_retraining_after_a_rename_keeps_what_the_base_knows(local):
    add_documents(local, [Document("paper", "STAT6 was phosphorylated in T cells.")], "Ana")
    Curator(local, "Ana")(edits.Finish("accept"))
    schema_changes.rename(local, "Protein", "Enzyme")
    schema_changes.rename(local, "Binding", "Docking")
    assert "v1 is now active" in retrain(local)

    ana = on_new_text(local, text="TRAF2 binds to CD40.")
    for document in (ana.view.document, refresh(local, "new", "Ana").view.document):
        assert said(document) == {("Docking", "Theme=TRAF2", "Theme2=CD40")}
        assert {span.type for span in document.entities} == {"Enzyme"}
    assert not {"Protein", "Binding"} & local.schema().types
