"""Two annotators' versions of one text. Every expected figure is worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.document import Argument, Attribute, Document, Equivalence, Event, Layer, Link, Normalization, Span
from eventmine.scoring.concordance import KINDS, MatchCounts
from eventmine.scoring.mutual import compare

TEXT = "Oral ketoconazole (KTZ) strongly inhibits CYP3A4, which clears midazolam and triazolam."


def span(id, type, words, layer=Layer.ENTITIES):
    start = TEXT.index(words)
    return Span(id, type, ((start, start + len(words)),), layer=layer)


def link(id, type, first, second):
    return Link(id, type, (Argument("Arg1", first), Argument("Arg2", second)))


def clearance(id, drug, trigger="T9"):
    return Event(id, "Clearance", trigger, (Argument("Enzyme", "T3"), Argument("Substrate", drug)))


THINGS = (
    span("T1", "Drug", "ketoconazole"),
    span("T2", "Drug", "KTZ"),
    span("T3", "Enzyme", "CYP3A4"),
    span("T4", "Drug", "midazolam"),
    span("T5", "Drug", "triazolam"),
)
CLEARS = span("T9", "Clearance", "clears", Layer.ANSWERS)


def version(*annotations, without=()):
    """The five entities, less those ids that are left out or given anew, and these annotations."""
    replaced = {*without, *(annotation.id for annotation in annotations)}
    return Document("text", TEXT, (*(thing for thing in THINGS if thing.id not in replaced), *annotations))


def confusions(concordance):
    return {str(confusion): places for confusion, places in concordance.most_confused()}


def test_entities_need_the_same_type_and_ends():
    ben = version(span("T1", "Drug", "Oral ketoconazole"), span("T3", "Drug", "CYP3A4"), without=["T5"])
    found = compare(version(), ben)
    # KTZ and midazolam match: 2 × 2 of 5 + 4. Leniently, so does ketoconazole.
    assert found.total("entities") == MatchCounts(5, 4, 4, 9, 6)
    assert found.total("entities").f == pytest.approx(400 / 9)
    assert found.by_type("entities") == {"Drug": MatchCounts(4, 4, 4, 8, 6), "Enzyme": MatchCounts(1, 0, 0, 1, 0)}
    assert confusions(found) == {"Drug: the boundaries": 1, "Drug or Enzyme": 1}


def test_saying_a_thing_twice_counts_once():
    again = span("T6", "Drug", "ketoconazole")
    ana = version(again, link("R1", "Inhibits", "T1", "T3"), link("R2", "Inhibits", "T6", "T3"))
    found = compare(ana, version(link("R1", "Inhibits", "T1", "T3")))
    assert (found.total("entities")[:3], found.total("relations")[:3]) == ((5, 5, 10), (1, 1, 2))


def test_a_second_type_on_one_span_is_a_second_entity_and_no_confusion():
    found = compare(version(span("T6", "Protein", "CYP3A4")), version())
    assert found.total("entities")[:3] == (6, 5, 10) and not found.confusions


def test_no_annotations_have_no_f():
    empty = Document("text", TEXT)
    assert compare(empty, empty).kinds == [] and compare(empty, empty).total("entities").f is None
    assert compare(empty, version()).total("entities").f == 0


def test_direction_counts_unless_the_relation_is_symmetric():
    ana = version(link("R1", "Competes", "T4", "T5"), link("R2", "Inhibits", "T1", "T3"))
    ben = version(link("R1", "Competes", "T5", "T4"), link("R2", "Induces", "T1", "T3"))
    assert compare(ana, ben).total("relations").f == 0
    assert confusions(compare(ana, ben)) == {"Competes: the direction": 1, "Induces or Inhibits": 1}
    assert compare(ana, ben, symmetric={"Competes"}).total("relations").f == 50
    assert confusions(compare(ana, ben, symmetric={"Competes"})) == {"Induces or Inhibits": 1}


def test_lenient_relations_are_those_whose_ends_both_have():
    shared = link("R1", "Inhibits", "T1", "T3")
    found = compare(version(shared, link("R2", "Competes", "T4", "T5")), version(shared, without=["T5"]))
    assert (found.total("relations").f, found.total("relations").lenient_f) == (pytest.approx(200 / 3), 100)


def test_a_relation_may_lead_to_a_name_that_either_calls_equivalent():
    ana = version(link("R1", "Inhibits", "T1", "T3"), Equivalence("*", "Equiv", ("T1", "T2")))
    ben = version(link("R1", "Inhibits", "T2", "T3"))
    assert compare(ana, ben).total("relations").f == compare(ben, ana).total("relations").f == 100


def test_events_match_by_their_arguments_and_roughly_by_their_trigger():
    ana = version(CLEARS, clearance("E1", "T4"), clearance("E2", "T5"))
    wider = span("T8", "Clearance", "which clears", Layer.ANSWERS)
    ben = version(wider, clearance("E5", "T4", "T8"), clearance("E6", "T1", "T8"))
    found = compare(ana, ben)
    assert found.total("events") == MatchCounts(2, 2, 2, 4, 4) and found.total("entities").annotations == 10
    assert confusions(found) == {"Clearance: the arguments": 1}


def test_an_attribute_belongs_to_one_event_of_a_trigger():
    events = CLEARS, clearance("E1", "T4"), clearance("E2", "T5")
    ana = version(*events, Attribute("M1", "Negation", "E1"), Attribute("M2", "Negation", "E2"))
    ben = version(CLEARS, clearance("E7", "T5"), clearance("E8", "T4"), Attribute("M1", "Negation", "E7"))
    assert compare(ana, ben).total("attributes") == MatchCounts(2, 1, 2, 3, 2)


def test_values_and_identifiers_must_be_equal():
    route, named = Attribute("A1", "Route", "T1", "oral"), Normalization("N1", "Reference", "T3", "HGNC:2637")
    ana = version(route, Attribute("A2", "Route", "T4", "oral"), named, Normalization("N2", "Reference", "T1", "X:1"))
    ben = version(route, Attribute("A2", "Route", "T4", "iv"), named, Normalization("N2", "Reference", "T1", "X:2"))
    found = compare(ana, ben)
    assert found.total("attributes").f == 50
    assert {type: counts.f for type, counts in found.by_type("identifiers").items()} == {"Drug": 0, "Enzyme": 100}
    assert confusions(found) == {"Route=iv or Route=oral": 1, "X:1 or X:2": 1}


def test_coreference_is_a_kind_of_its_own():
    mentions = span("T7", "Exp", "which", Layer.COREFERENCE), span("T8", "Exp", "CYP3A4", Layer.COREFERENCE)
    ends = Argument("Anaphora", "T7"), Argument("Antecedent", "T8")
    found = compare(version(*mentions, Link("R1", "Coref", ends, layer=Layer.COREFERENCE)), version())
    assert found.kinds == ["entities", "coreference"] and found.total("entities").f == 100


@st.composite
def versions(draw):
    words = st.sampled_from(["Oral ketoconazole", "ketoconazole", "KTZ", "CYP3A4", "midazolam"])
    annotations = [span(f"T{n}", draw(st.sampled_from(["Drug", "Enzyme"])), draw(words)) for n in range(4)]
    entities = st.sampled_from([entity.id for entity in annotations])
    targets = [entity.id for entity in annotations]
    for n in range(draw(st.integers(0, 3))):
        type, trigger = draw(st.sampled_from("XY")), draw(st.sampled_from(["inhibits", "strongly inhibits", "clears"]))
        event = Event(f"E{n}", type, f"T1{n}", (Argument("Theme", draw(st.sampled_from(targets))),))
        annotations += [span(event.trigger, type, trigger, Layer.ANSWERS), event]
        targets.append(event.id)
    for n in range(draw(st.integers(0, 3))):
        target = draw(st.sampled_from(targets))
        annotations.append(link(f"R{n}", draw(st.sampled_from("PQ")), draw(entities), target))
        annotations.append(Attribute(f"A{n}", "Level", target, draw(st.sampled_from(["low", "high"]))))
        annotations.append(Normalization(f"N{n}", "Reference", draw(entities), draw(st.sampled_from(["X:1", "X:2"]))))
    if draw(st.booleans()):
        annotations.append(Equivalence("*", "Equiv", (draw(entities), draw(entities))))
    return Document("text", TEXT, tuple(annotations))


@given(versions(), versions())
def test_nothing_depends_on_who_comes_first(ana, ben):
    forward, backward = compare(ana, ben, {"Q"}), compare(ben, ana, {"Q"})
    swapped = {key: MatchCounts(second, first, *rest) for key, (first, second, *rest) in backward.counts.items()}
    assert (forward.counts, forward.confusions) == (swapped, backward.confusions)
    assert all(counts.matched <= counts.lenient_matched <= counts.lenient for counts in forward.counts.values())
    assert {compare(ana, ana).total(kind).f for kind in KINDS} <= {100, None}
