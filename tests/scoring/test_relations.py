from dataclasses import replace

from eventmine.document import Argument, Attribute, Equivalence, Event, Link, Span
from eventmine.scoring.relations import claim_scores, claims, matched_ids
from tests.written import marked

TEXT = marked("[A] ([B]) blocks [C] gene expression.")


def relation(id, first, second, type="Inhibits"):
    return Link(id, type, (Argument("Arg1", first), Argument("Arg2", second)))


def compared(gold, answers, task="relations", strict=False):
    sides = (TEXT.with_annotations([*TEXT.annotations, *annotations]) for annotations in (gold, answers))
    return claims(*sides, task, strict)


def test_type_and_direction_count_and_equivalent_names_count_once():
    gold = [relation("R1", "T1", "T3"), Equivalence("*", "Equiv", ("T1", "T2"))]
    answers = [relation("R1", "T2", "T3"), relation("R2", "T1", "T3")]
    answers += [relation("R3", "T3", "T1"), relation("R4", "T1", "T3", "Activates")]
    total = claim_scores(*compared(gold, answers)).total
    assert (total.gold, total.answers, total.matched_gold) == (1, 3, 1)
    assert matched_ids(*compared(gold, answers)) == ({"R1"}, {"R1", "R2"})


def test_an_event_is_matched_by_its_trigger_and_an_attribute_by_its_value():
    trigger, event = Span("T4", "Expression", ((15, 30),)), Event("E1", "Expression", "T4")
    gold = [trigger, event, relation("R1", "T1", "E1"), Attribute("A1", "Level", "E1", "high")]
    answers = [replace(trigger, fragments=((20, 30),)), *gold[1:], Attribute("A2", "Level", "E1", "low")]
    assert matched_ids(*compared(gold, answers)) == ({"R1"}, {"R1"})
    assert matched_ids(*compared(gold, answers, strict=True)) == (set(), set())
    assert matched_ids(*compared(gold, answers, "attributes")) == ({"A1"}, {"A1"})
