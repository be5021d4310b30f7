import pytest

from eventmine.curation import edits as e
from eventmine.curation import reviews
from eventmine.curation.editing.annotation_set import StaleEdit
from eventmine.curation.exporting import export_zip, settled_document
from eventmine.curation.queries import collection
from eventmine.curation.retraining.corrections import corrections
from eventmine.curation.team import agreement
from eventmine.errors import EventMineError
from tests.curation.examples import SENTENCES, at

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
    (pair,) = agreement.agreements(workspace)
    assert (pair.curators, pair.documents, pair.scores.total.f) == (("Ana", "Ben"), 1, 100)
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
    assert agreement.agreements(workspace)[0].scores.total.f == pytest.approx(200 / 3)
    assert [each.curator for each in reviews.history(workspace, "paper", limit=4)] == ["Ben", "Ben", "Ana", "Cleo"]
