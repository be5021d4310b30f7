from dataclasses import replace

import pytest

from eventmine.curation import edits as e
from eventmine.curation.editing.annotation_set import AnnotationSet, State
from eventmine.curation.editing.coverage import coverage
from eventmine.curation.editing.rules import edited
from eventmine.document import Argument, Attribute, Equivalence, Layer, Link, Normalization, Note
from eventmine.errors import EventMineError
from tests.curation.examples import PREDICTED, START, TEXT, after, at, ids


def arguments(view, id):
    return " ".join(f"{role}:{target}" for role, target in view.document[id].arguments)


def test_triggers_sites_and_modifications_go_with_their_event():
    assert START.pending == ("E1", "E2", "E3")
    assert ids(after(e.Accept("E1")), "accepted") == {"E1", "E2", "T11", "T12", "T13"}
    assert ids(after(e.Accept("E3")), "accepted") == {"E3", "T14", "M1"}


def test_removal_takes_dependents_and_leaves_no_trigger():
    view = after(e.Remove("T3"))
    assert ids(view, "rejected") == {"T3", "E1", "E2"}
    assert [each.id for each in view.document.annotations if each.layer is Layer.ANSWERS] == ["T14", "E3", "M1"]


def test_a_rejected_event_can_be_taken_back():
    assert after(e.Remove("E3"), e.Accept("E3")).document == START.document


def test_a_near_miss_is_accepted_at_once_and_is_hidden_when_its_entity_goes():
    view = after(e.Accept("E4"))
    assert ids(view, "accepted") == {"E4", "T15"} and not view.document.near_misses
    assert not [each for each in after(e.Remove("T6")).document.near_misses if each.id == "E4"]


def test_a_changed_event_keeps_its_ids_and_its_old_form_is_rejected():
    view = after(e.ChangeType("E1", "Negative_regulation"))
    assert (view.document["E1"].type, view.document["E1"].trigger) == ("Negative_regulation", "T11")
    assert view.document["T11"].type == "Negative_regulation"
    assert [each.type for each in view.annotation_set.having(State.REJECTED)] == ["Positive_regulation"] * 2
    assert ids(view, "added") == {"E1", "T11"}


def test_a_new_type_drops_the_roles_it_lacks_and_says_so():
    result = edited(START, e.ChangeType("E2", "Gene_expression"))
    assert result.summary.endswith("which has no place for its Site")
    view = replace(START, annotation_set=result.annotation_set)
    assert arguments(view, "E2") == "Theme:T3" and "T13" not in view.document


def test_moving_a_shared_trigger_does_not_accept_the_other_event():
    view = after(e.AddEvent("Binding", at("bind"), (Argument("Theme", "T6"),)))
    view = after(e.ChangeSpan("E5", at("not bind")), view=view)
    assert view.document.quote(view.document.anchor("E3")) == "not bind"
    assert view.pending == START.pending


def test_an_event_is_built_in_steps_and_blocks_finishing_until_it_is_complete():
    view = after(e.AddEvent("Gene_expression", at(" levels ")))
    assert view.document.quote(view.document.anchor("E5")) == "levels"
    assert view.faults == {"E5": ["Gene_expression needs a Theme"]}
    with pytest.raises(EventMineError, match=r'Gene expression "levels" \(E5\) first'):
        after(e.Finish("accept"), view=view)
    assert after(e.AddArgument("E5", "Theme", "T7"), e.Finish("accept"), view=view).finished


def test_a_second_theme_makes_a_second_event_where_only_one_fits():
    view = after(e.AddArgument("E2", "Theme", "T7"))
    assert (arguments(view, "E2"), arguments(view, "E5")) == ("Theme:T3 Site:T13", "Site:T13 Theme:T7")


def test_sites_stay_with_their_themes_when_numbers_close_up():
    view = after(e.AddSpan("Entity", at("but")), e.AddArgument("E3", "Site", "T16"), e.AddArgument("E3", "Theme", "T6"))
    assert arguments(view, "E3") == "Theme:T4 Theme2:T5 Site2:T16 Theme3:T6"
    assert arguments(after(e.RemoveArgument("E3", "Theme", "T4"), view=view), "E3") == "Theme:T5 Site:T16 Theme2:T6"
    assert arguments(after(e.RemoveArgument("E3", "Theme2", "T5"), view=view), "E3") == "Theme:T4 Theme2:T6"


def test_an_argument_changes_its_target_or_its_role():
    assert arguments(after(e.ChangeArgument("E3", "Theme", "T4", new_target="T6")), "E3") == "Theme:T6 Theme2:T5"
    view = after(e.RemoveArgument("E1", "Theme", "E2"), e.ChangeArgument("E1", "Cause", "T2", new_role="Theme"))
    assert arguments(view, "E1") == "Theme:T2"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (e.AddArgument("E3", "Cause", "T6"), "Binding takes no Protein as Cause"),
        (e.AddArgument("E3", "Theme", "T5"), "already"),
        (e.ChangeArgument("E1", "Theme", "E2", new_target="E1"), "its own argument"),
        (e.AddSpan("Organ", at("JAK1")), "not an entity type"),
        (e.AddSpan("Protein", ((5, len(TEXT) + 1),)), "inside the text"),
        (e.AddSpan("Protein", ((13, 14),)), "at least one word"),
        (e.ToggleAttribute("T1", "Negation"), "no Negation for a Protein"),
        (e.SetIdentifier("T1", "P05112"), "a database, a colon and an id"),
        (e.SetNote("T1", "half \ud83e"), "cannot be stored"),
        (e.AddCoreference("T1", "T1"), "two different ends"),
        (e.Remove("E99"), "E99 is not in the document"),
        (e.AcceptSentence(3), "no sentence 4"),
        (e.Finish(), "3 suggestions are left"),
    ],
)
def test_a_wrong_edit_says_why(edit, message):
    with pytest.raises(EventMineError, match=message):
        after(edit)


def test_a_span_over_a_line_end_is_split_there():
    assert after(e.AddSpan("Entity", at("TRAF3.\nSTAT6"))).document["T16"].fragments == at("TRAF3.") + at("STAT6", 100)


def test_an_entity_fix_reaches_like_mentions_without_accepting_their_events():
    assert [each.id for each in START.like("T3")] == ["T7"]
    view = after(e.ChangeSpan("T3", at("STAT"), everywhere=True), e.SetIdentifier("T7", "UniProt:P42226", "", True))
    assert [view.document.quote(view.document[id]) for id in ("T3", "T7")] == ["STAT", "STAT"]
    assert {each.target for each in view.document.all(Normalization)} == {"T3", "T7"}
    assert view.pending == START.pending
    view = after(e.Remove("T3", everywhere=True), e.AddSpan("Chemical", at("STAT6"), everywhere=True))
    assert [each.fragments for each in view.document.entities if each.type == "Chemical"] == [
        at("STAT6"),
        at("STAT6", 100),
    ]


def test_an_entity_moved_onto_another_merges_with_it():
    view = after(e.ChangeSpan("T2", at("Interleukin-4")))
    assert "T2" not in view.document and arguments(view, "E1") == "Theme:E2 Cause:T1"


def test_modifications_toggle():
    view = after(e.ToggleAttribute("E3", "Negation"), e.ToggleAttribute("E2", "Speculation"))
    assert [(each.type, each.target) for each in view.document.attributes] == [("Speculation", "E2")]
    assert view.pending == ("E1", "E3")


def test_a_link_brings_its_mentions_and_takes_them_away_again():
    view = after(e.AddCoreference(at("it", 90)[0], "T4"))
    (link,) = view.document.links
    assert [view.document.quote(view.document[id]) for _, id in link.arguments] == ["it", "TRAF2"]
    assert (link.layer, link.proteins) == (Layer.COREFERENCE, ("T4",))
    view = after(e.ChangeArgument(link.id, *link.arguments[1], new_target="T5"), view=view)
    assert view.document[link.id].proteins == ("T5",)
    assert after(e.Remove(link.id), view=view).document.annotations == START.document.annotations


def test_equiv_groups_join_and_shrink():
    view = after(e.AddEquivalent("T1", "T2"), e.AddEquivalent("T3", "T7"), e.AddEquivalent("T2", "T3"))
    assert view.document.equivalences == (Equivalence("*", "Equiv", ("T1", "T2", "T3", "T7")),)
    assert after(e.RemoveEquivalent("T1"), e.Remove("T7"), view=view).document.equivalences[0].members == ("T2", "T3")


def test_a_note_is_one_line_and_accepts_nothing():
    view = after(e.SetNote("E1", "first"), e.SetNote("E1", "Is this\ndirect?"))
    assert [each.text for each in view.document.all(Note)] == ["Is this direct?"]
    assert view.pending == START.pending


def test_sentences_are_signed_off_and_reopened():
    view = after(e.Remove("E1"), e.AcceptSentence(0))
    assert view.reviewed == [0] and view.pending == ("E3",)
    view = after(e.Finish("reject"), view=view)
    assert [each.id for each in view.document.events] == ["E2"]
    view = after(e.ReopenSentence(1), view=view)
    assert view.reviewed == [0, 2] and not view.finished


def test_finishing_folds_an_event_that_was_entered_twice():
    view = after(
        e.AddEvent("Binding", at("bind"), (Argument("Theme", "T5"), Argument("Theme", "T4"))), e.Finish("accept")
    )
    assert [each.id for each in view.document.events] == ["E1", "E2", "E3"]


def test_the_browsers_json_is_read_and_checked():
    data = {"kind": "AddEvent", "type": "Binding", "fragments": [[1, 4]], "arguments": [["Theme", "T1"]]}
    assert e.parse_edit(data) == e.AddEvent("Binding", ((1, 4),), (Argument("Theme", "T1"),))
    for wrong in ({"kind": "Explode"}, {"kind": "Accept"}, data | {"fragments": "all"}):
        with pytest.raises(EventMineError):
            e.parse_edit(wrong)


def test_a_site_goes_to_the_theme_that_is_named_and_stays_with_it():
    view = after(e.AddArgument("E3", "Site", "T13", theme="T5"))
    assert arguments(view, "E3") == "Theme:T4 Theme2:T5 Site2:T13"
    moved = after(e.ChangeArgument("E3", "Site2", "T13", new_theme="T4"), view=view)
    assert arguments(moved, "E3") == "Theme:T4 Theme2:T5 Site:T13"
    assert arguments(after(e.ChangeType("E3", "Phosphorylation"), view=view), "E3") == "Theme:T4"


def test_an_event_on_a_corrected_link_must_be_updated_kept_or_removed():
    anaphor = at("it ")[0]
    linked = after(e.AddCoreference(anaphor, "T4"), e.Accept("E4"), e.Finish("accept"))
    view = after(e.AddCoreference(anaphor, "T3"), view=linked)
    assert [link.proteins for link in view.document.links] == [("T3",)]
    assert [argument[:2] for argument in view.annotation_set.outdated] == [("E4", "T4")] and not view.finished
    with pytest.raises(EventMineError, match="rests on a corrected link"):
        after(e.Finish(), view=view)

    assert arguments(after(e.FollowLink(("E4",)), e.Finish(), view=view), "E4") == "Theme:T3 Theme2:T6"
    assert arguments(after(e.Accept("E4"), e.Finish(), view=view), "E4") == "Theme:T4 Theme2:T6"
    assert not after(e.AddCoreference(anaphor, "T4"), view=view).annotation_set.outdated


def test_a_suggested_relation_and_a_valued_attribute_can_be_rejected_and_then_teach():
    relation = Link("R1", "Subunit", (Argument("Arg1", "T4"), Argument("Arg2", "T5")), confidence=0.7)
    value = Attribute("A1", "Certainty", "T4", "High", confidence=0.6)
    document = PREDICTED.with_annotations((*PREDICTED.annotations, relation, value))
    view = replace(START, annotation_set=AnnotationSet.suggested(document, "model"))
    assert {"R1", "A1"} <= set(view.pending)
    view = after(e.Remove("R1"), e.Remove("A1"), view=view)
    assert coverage(view.paper, view.annotation_set, ()).rejected == (relation, value)
