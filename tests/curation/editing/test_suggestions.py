"""Extracting again, and what the decisions teach."""

from dataclasses import replace

from eventmine.curation import edits as e
from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet
from eventmine.curation.editing.suggestions import merged, model_input
from eventmine.curation.retraining.corrections import lesson
from eventmine.document import Span, repointed
from tests.curation.examples import (
    ENTITIES,
    PAPER,
    PREDICTED,
    SCHEMA,
    SENTENCES,
    START,
    TEXT,
    after,
    at,
    event,
    guessed,
    ids,
)

RISE = guessed(Span("T90", "Gene_expression", at("levels")), event("E90", "Gene_expression", "T90", Theme="T7"))


def refreshed(view, *extra, without=()):
    """Refresh with a model that numbers its annotations differently."""
    found = [each for each in (*PREDICTED.annotations, *extra) if each.id not in without]
    names = {each.id: f"{each.id}00" for each in found}
    annotations = tuple(replace(repointed(each, names), id=names[each.id]) for each in found)
    return replace(
        view,
        annotation_set=merged(view.annotation_set, replace(PREDICTED, annotations=annotations, near_misses=()), "v1"),
    )


def test_recurring_suggestions_keep_their_ids_and_the_others_go():
    view = refreshed(START, *RISE, without=("E3", "T14", "M1"))
    assert view.pending == ("E1", "E2", "E5") and "T14" not in view.states and not view.document.near_misses


def test_decisions_outlast_any_number_of_refreshes():
    view = after(e.Remove("E3"), e.Accept("E2"), e.ChangeType("E1", "Negative_regulation"))
    decided = view.document.annotations
    view = refreshed(refreshed(view, without=("E1", "E2", "E3", "M1", "T11", "T12", "T13", "T14")))
    assert view.document.annotations == decided and view.pending == ()


def test_a_removed_negation_stays_removed():
    assert not refreshed(after(e.ToggleAttribute("E3", "Negation"))).document.attributes


def test_a_suggestion_on_top_of_a_corrected_event_stays():
    assert refreshed(after(e.RemoveArgument("E2", "Site", "T13"))).pending == ("E1", "E3")


def test_a_newcomer_in_a_reviewed_sentence_is_only_a_near_miss():
    view = refreshed(after(e.AcceptSentence(2)), *RISE)
    assert "E5" in ids(view, "near_miss") and view.pending == START.pending


def test_imported_suggestions_are_never_dropped():
    view = refreshed(
        replace(START, annotation_set=AnnotationSet.suggested(PAPER, IMPORTED)), *RISE, without=("E1", "T11")
    )
    assert view.pending == ("E1", "E2", "E3", "E4")


def test_the_model_gets_the_curators_entities_and_links():
    view = after(e.Remove("T6"), e.AddSpan("Protein", at("JAK1")), e.AddCoreference(at("it", 90)[0], "T4"))
    given = model_input(view.paper, view.annotation_set)
    assert [given.quote(each) for each in given.entities[-3:]] == ["CD40", "STAT6", "JAK1"]
    assert len(given.links) == 1 and not given.events and [each.id for each in given.coverage.rejected] == ["T6"]


def test_only_reviewed_material_teaches():
    untouched = lesson(START.paper, START.annotation_set, SCHEMA)
    assert untouched.annotations == ENTITIES and untouched.coverage == type(untouched.coverage)()
    view = after(e.Remove("E1"), e.AcceptSentence(1), e.SetNote("E2", "unsure"))
    taught = lesson(view.paper, view.annotation_set, SCHEMA)
    assert [each.id for each in taught.annotations[7:]] == ["T14", "E3", "M1"]
    assert taught.coverage.complete == (SENTENCES[1],) and [each.id for each in taught.coverage.rejected] == ["E1"]
    assert {each.id for each in taught.coverage.context} == {"T11", "E2", "T12", "T13"}
    view = after(e.Finish("accept"), view=view)
    assert lesson(view.paper, view.annotation_set, SCHEMA).coverage.complete == ((0, len(TEXT)),)


def test_a_half_built_event_teaches_nothing_and_its_sentence_gives_no_negatives():
    view = after(e.AcceptSentence(2), e.AddEvent("Gene_expression", at("levels")))
    taught = lesson(view.paper, view.annotation_set, SCHEMA)
    assert not taught.events and not taught.coverage.complete


def test_a_rejection_that_was_taken_back_by_hand_does_not_teach():
    view = after(e.ChangeType("E1", "Negative_regulation"), e.ChangeType("E1", "Positive_regulation"))
    taught = lesson(view.paper, view.annotation_set, SCHEMA)
    assert "Positive_regulation" not in {each.type for each in taught.coverage.rejected}


def test_unreviewed_tagged_entities_are_context():
    annotation_set = AnnotationSet.suggested(PREDICTED.with_annotations(guessed(*PREDICTED.annotations)), "ge")
    view = after(e.Accept("E3"), view=replace(START, annotation_set=annotation_set))
    taught = lesson(view.paper, view.annotation_set, SCHEMA)
    assert [each.id for each in taught.entities] == ["T4", "T5"] and len(taught.coverage.context) == 5
