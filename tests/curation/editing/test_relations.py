"""Relations and valued attributes in a project's own schema, and settling differences about them."""

from dataclasses import replace

import pytest

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import KEPT_BY, AnnotationSet
from eventmine.curation.editing.choices import new_links, new_types
from eventmine.curation.editing.statements.deciding import after
from eventmine.curation.editing.view import View
from eventmine.document import Attribute, Link, Normalization
from eventmine.errors import EventMineError
from tests.curation.editing.drugs import ENTITIES, SCHEMA, SUGGESTED, ends


def view_of(*annotations, schema=SCHEMA):
    document = SUGGESTED.with_annotations(annotations or SUGGESTED.annotations)
    return View(SUGGESTED.with_annotations(()), AnnotationSet.suggested(document, "model"), schema)


def kept_by(curator, annotation):
    return replace(annotation, reasons=(f"{KEPT_BY}{curator}; not by the other",))


def test_a_relation_is_stored_once_and_a_symmetric_one_in_the_order_of_the_text():
    additions = [edits.AddRelation("Interacts", ends(*pair)) for pair in (("T3", "T1"), ("T1", "T3"))]
    [link] = after(view_of(*ENTITIES), *additions).document.links
    assert link.arguments == ends("T1", "T3")


def test_only_what_has_a_direction_and_fits_the_other_way_is_reversed():
    assert after(view_of(), edits.ReverseRelation("R2")).document["R2"].arguments == ends("T3", "T1")
    with pytest.raises(EventMineError, match="no relation Inhibits from Enzyme to Drug"):
        after(view_of(), edits.ReverseRelation("R1"))


def test_a_new_type_drops_unfit_attributes_and_flags_unfit_relations():
    view = after(view_of(), edits.ChangeType("T1", "Herb"))
    assert "A1" not in view.document
    assert view.faults.keys() == {"R1", "R2"}
    with pytest.raises(EventMineError, match="takes no Herb"):
        after(view, edits.Finish("accept"))


def test_what_is_retired_stays_valid_but_is_neither_offered_nor_added():
    view = view_of(schema=replace(SCHEMA, retired=frozenset({"Boosts", "Herb"})))
    drug = view.document["T1"]
    assert [choice.type for choice in new_types(view, drug)] == ["Enzyme"]
    assert {choice.type for choice in new_links(view, drug)} == {"Inhibits", "Interacts", None}
    with pytest.raises(EventMineError, match="retired"):
        after(view, edits.AddRelation("Boosts", ends("T3", "T1")))
    assert "R2" in after(view, edits.Finish("accept")).document


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Link("R1", "Boosts", ends("T1", "T3")), Link("R2", "Boosts", ends("T3", "T1"))),
        (Attribute("A1", "Form", "T1", "oral"), Attribute("A2", "Form", "T1", "topical")),
        (Normalization("N1", "Reference", "T2", "HGNC:1", ""), Normalization("N2", "Reference", "T2", "HGNC:2", "")),
    ],
)
def test_two_readings_each_need_a_decision_and_are_not_accepted_together(first, second):
    view = view_of(*ENTITIES, kept_by("Ana", first), kept_by("Ben", second))
    assert set(view.pending) == {first.id, second.id}
    with pytest.raises(EventMineError, match="Choose between"):
        after(view, edits.Finish("accept"))


def test_two_attributes_are_no_rivals_and_accepting_a_value_rejects_the_other():
    oral, topical = Attribute("A1", "Form", "T1", "oral"), Attribute("A2", "Form", "T1", "topical")
    other = Attribute("A3", "Strength", "T1", "low")
    view = view_of(*ENTITIES, kept_by("Ana", oral), kept_by("Ben", topical), kept_by("Ben", other))
    finished = after(view, edits.Accept("A1"), edits.Finish("accept"))
    assert [attribute.id for attribute in finished.document.attributes] == ["A1", "A3"]
