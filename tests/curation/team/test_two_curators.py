from dataclasses import replace

import pytest

from eventmine.curation import edits as e
from eventmine.curation import reviews
from eventmine.curation.editing.annotation_set import StaleEdit
from eventmine.curation.exporting import export_zip, settled_document
from eventmine.curation.queries import collection
from eventmine.curation.retraining.corrections import corrections
from eventmine.curation.reviews import history
from eventmine.curation.team import agreement
from eventmine.document import Normalization
from eventmine.errors import EventMineError
from tests.curation.conftest import sqlite_only
from tests.curation.examples import PAPER, SENTENCES, Curator, add_paper, at

RISE = e.AddEvent("Gene_expression", at("levels"), (("Theme", "T7"),))


def status(workspace):
    return collection.list_documents(workspace).rows[0].status


def types(document):
    return sorted(each.type for each in document.events)


def test_the_same_work_in_another_order_agrees(workspace, ana, ben):
    ana(RISE, e.AddEvent("Binding", at("recruits"), (("Theme", "T4"), ("Theme", "T6"))), e.Finish("accept"))
    ben(e.AddEvent("Binding", at("recruits"), (("Theme", "T6"), ("Theme", "T4"))), RISE, e.SetNote("T1", "a cytokine"))
    ben(e.Finish("accept"))
    assert status(workspace) == "finished" and not agreement.differences(workspace, "paper")
    settled = settled_document(workspace, "paper")
    assert len(settled.events) == 5 and settled["#1"].text == "a cytokine"


def test_a_finished_review_counts_before_an_unfinished_one(workspace, ana, ben):
    ben(e.Remove("E3"))
    ana(e.Finish("accept"))
    assert status(workspace) == "finished" and "E3" in settled_document(workspace, "paper")


def test_unfinished_reviews_add_up_where_they_do_not_clash(workspace, ana, ben):
    ana(e.Accept("E2"), e.Accept("E3"))
    ben(RISE, e.Remove("E3"), e.Remove("E1"))
    (taught,) = corrections(workspace)
    assert types(taught) == ["Gene_expression", "Phosphorylation"]
    assert [each.type for each in taught.coverage.rejected if each.id[0] == "E"] == ["Positive_regulation"]


def test_differences_are_held_back_until_they_are_settled(workspace, ana, ben):
    with pytest.raises(EventMineError, match="nothing to settle"):
        agreement.start_settling(workspace, "paper", "Ana")
    ana(e.Finish("accept"))
    before = ben(RISE, e.Remove("E1"), e.Finish("accept")).view.revision
    assert status(workspace) == "disputed" and export_zip(workspace)[1].written == 0
    found = [
        (each.document[each.id].type, each.kept_by, each.not_by) for each in agreement.differences(workspace, "paper")
    ]
    assert found == [("Positive_regulation", ("Ana",), ("Ben",)), ("Gene_expression", ("Ben",), ("Ana",))]
    (taught,) = corrections(workspace)
    assert types(taught) == ["Binding", "Phosphorylation"]
    assert taught.coverage.complete == (SENTENCES[1],) and not taught.coverage.rejected

    agreement.start_settling(workspace, "paper", "Cleo")
    with pytest.raises(StaleEdit):
        ben(e.Accept("E1"), revision=before)
    first, second = ben.view.pending
    assert ana.view.settling and ana.view.document[first].reasons == ("Kept by Ana; not by Ben",)
    ana(e.Remove(first))
    ben(e.Accept(second), e.Finish())
    assert status(workspace) == "finished" and export_zip(workspace)[1].written == 1
    assert types(next(corrections(workspace))) == ["Binding", "Gene_expression", "Phosphorylation"]
    assert [each.curator for each in reviews.history(workspace, "paper", limit=4)] == ["Ben", "Ben", "Ana", "Cleo"]


def headings(workspace):
    return [difference.heading for difference in agreement.differences(workspace, "paper")]


def test_a_document_is_disputed_until_its_settling_is_finished(workspace, ana, ben):
    ana(e.Finish("accept"))
    ben(e.ToggleAttribute("E3", "Negation"), e.Remove("E1"), e.Finish("accept"))
    agreement.start_settling(workspace, "paper", "Ana")
    regulation = "IL-4 → increases → phosphorylation of STAT6 at Y641 (Positive_regulation on “induces”)"
    assert status(workspace) == "disputed"
    assert headings(workspace) == [regulation, "Negation of: TRAF2 → binds → CD40"]
    ana(e.Accept("E1"))
    assert status(workspace) == "disputed" and len(headings(workspace)) == 1
    ana(e.Finish("accept"))
    assert status(workspace) == "finished" and not headings(workspace)


@pytest.mark.parametrize("all_at_once", [e.Finish("accept"), e.AcceptSentence(1)])
@pytest.mark.parametrize(
    "other_reading", [e.ChangeType("T6", "Chemical"), e.ChangeArgument("E3", "Theme2", "T5", new_target="T6")]
)
@sqlite_only
def test_a_conflict_needs_a_choice(workspace, ana, ben, other_reading, all_at_once):
    ana(e.Finish("accept"))
    ben(other_reading, e.Finish("accept"))
    agreement.start_settling(workspace, "paper", "Ana")
    assert len(set(headings(workspace))) == len(headings(workspace)) == 2
    first, second = ana.view.pending
    for so_far in ((), (e.Accept(first),)):
        with pytest.raises(EventMineError, match=r"Choose between .* not by Ben.* not by Ana"):
            ana(*so_far, all_at_once)
    ana(e.Remove(second), e.Finish("accept"))
    assert status(workspace) == "finished"


def test_a_third_curators_unfinished_review_stays_her_own(workspace, ana, ben):
    cleo = Curator(workspace, "Cleo")
    ana(e.Finish("accept"))
    ben(e.Remove("E1"), e.Finish("accept"))
    own = cleo(e.Remove("E3")).view.annotation_set
    assert len(headings(workspace)) == 1
    with pytest.raises(EventMineError, match="Finish your own review"):
        agreement.start_settling(workspace, "paper", "cleo")

    agreement.start_settling(workspace, "paper", "Ana")
    assert ana.view.pending == ("E1",)
    assert cleo.view.annotation_set == own and not cleo.view.settling
    ana(e.Finish("accept"))
    assert status(workspace) == "finished"
    assert {step.curator for step in history(workspace, "paper", "Cleo")} == {"Cleo"}

    cleo(e.Finish("accept"))
    (difference,) = agreement.differences(workspace, "paper")
    assert status(workspace) == "disputed" and difference[2:] == (("Ana", "Ben"), ("Cleo",))
    agreement.start_settling(workspace, "paper", "Cleo")
    cleo(e.Finish("reject"))
    assert types(settled_document(workspace, "paper")) == ["Phosphorylation", "Positive_regulation"]


def test_a_review_that_is_finished_during_settling_decides_no_difference(workspace, ana, ben):
    cleo = Curator(workspace, "Cleo")
    ana(e.Finish("accept"))
    ben(e.Remove("E1"), e.Finish("accept"))
    cleo(RISE)
    agreement.start_settling(workspace, "paper", "Ana")
    cleo(e.Finish("accept"))
    agreement.start_settling(workspace, "paper", "Ben")
    assert [cleo.view.document[id].type for id in cleo.view.pending] == ["Positive_regulation", "Gene_expression"]


def test_case_and_spacing_make_no_second_curator(workspace, ana):
    ana(e.Remove("E1"))
    Curator(workspace, " ana ")(e.Finish("accept"))
    assert collection.curators(workspace) == ["Ana"] and ana.view.finished
    assert "E1" not in settled_document(workspace, "paper")


@pytest.mark.parametrize(
    ("bens", "expected"),
    [((), "finished"), (("HGNC:1",), "finished"), (("HGNC:2",), "disputed"), (("HGNC:2", "HGNC:1"), "finished")],
)
@sqlite_only
def test_another_identifier_is_a_difference_but_having_none_is_not(workspace, ana, ben, bens, expected):
    ana(e.SetIdentifier("T4", "HGNC:1"), e.Finish("accept"))
    ben(*(e.SetIdentifier("T4", identifier) for identifier in bens), e.Finish("accept"))
    assert status(workspace) == expected
    taught = [found.identifier for found in next(corrections(workspace)).all(Normalization)]
    assert taught == (["HGNC:1"] if expected == "finished" else [])


@sqlite_only
def test_a_suggested_identifier_that_one_curator_cleared_is_disputed(workspace):
    suggested = Normalization("N1", "Reference", "T4", "HGNC:1", "TRAF2", confidence=0.9)
    add_paper(workspace, replace(PAPER, annotations=(*PAPER.annotations, suggested)))
    Curator(workspace, "Ana")(e.Finish("accept"))
    Curator(workspace, "Ben")(e.SetIdentifier("T4", ""), e.Finish("accept"))
    assert status(workspace) == "disputed"
    assert settled_document(workspace, "paper")["N1"].reasons == ("Kept by Ana; not by Ben",)
