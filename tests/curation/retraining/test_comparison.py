"""Which documents are held out, and how two models' answers to them are compared."""

from dataclasses import replace

import pytest

from eventmine.curation.retraining import comparison
from eventmine.curation.retraining.comparison import ComparedScore, Comparison
from eventmine.document import Argument, Attribute, Coverage, Link
from eventmine.extraction.manifest import fingerprint
from tests.curation.examples import ANSWERS, ENTITIES, PAPER, SENTENCES, TEXT, event

WHOLE = Coverage(((0, len(TEXT)),))


def compare(gold, old, new, kinds=("events",), copies=20):
    old, new = (dict.fromkeys(kinds, [answer] * copies) for answer in (old, new))
    return comparison.compare([gold] * copies, "ge", old, new)


def inhibits(first, second):
    return Link("R1", "Inhibits", (Argument("Arg1", first), Argument("Arg2", second)))


def test_only_reviewed_documents_that_the_old_model_has_not_seen_are_held_out():
    many = [replace(PAPER, name=str(n), text=f"{TEXT} ({n})", coverage=WHOLE) for n in range(40)]
    learned = {fingerprint(lesson.text) for lesson in many[:20]}
    held = comparison.hold_out(many, learned)
    assert len(held) == 10 and all(int(lesson.name) >= 20 for lesson in held)
    assert comparison.hold_out(many[:22], learned) == []
    assert comparison.hold_out([replace(lesson, coverage=Coverage()) for lesson in many], ()) == []


def test_models_are_compared_in_reviewed_sentences_only():
    gold = replace(PAPER, coverage=Coverage(SENTENCES[:1]))
    old = PAPER.with_annotations(kept for kept in PAPER.annotations if kept.id not in ("E1", "E3", "M1"))
    new = PAPER.with_annotations((*ENTITIES, *ANSWERS, event("E9", "Phosphorylation", "T12", Theme="T2")))
    found = compare(gold, old, new)
    assert (found.annotations, found.old_f, found.new_f, found.worse) == (40, pytest.approx(200 / 3), 80, False)
    assert found.by_type["Positive_regulation"] == (20, 0, 100)
    assert [change.correct for change in found.gained[:2]] == [True, False] and not found.lost
    assert compare(gold, new, old).worse
    assert compare(gold, old, new, copies=9) is None


def test_a_version_that_swaps_roles_of_ones_own_is_worse():
    def inhibition(inhibitor, target):
        return event("E1", "Inhibition", "T12", Inhibitor=inhibitor, Target=target)

    right = PAPER.with_annotations([*PAPER.spans, inhibition("T1", "T2")])
    swapped = PAPER.with_annotations([*PAPER.spans, inhibition("T2", "T1")])
    found = compare(replace(right, coverage=WHOLE), right, swapped)
    assert (found.old_f, found.new_f, found.worse) == (100, 0, True)


def test_a_project_without_events_is_judged_by_its_entities_relations_and_values():
    right = PAPER.with_annotations([*ENTITIES, inhibits("T1", "T2"), Attribute("A1", "Form", "T1", "mutant")])
    wrong = PAPER.with_annotations([*ENTITIES[:-1], inhibits("T2", "T1"), Attribute("A1", "Form", "T1", "wild")])
    found = compare(replace(right, coverage=WHOLE), wrong, right, ("entities", "events", "relations", "attributes"))

    assert list(found.by_kind) == ["entities", "relations", "attributes"] and found.conclusive and not found.worse
    assert found.by_kind["relations"] == found.by_kind["attributes"] == (20, 0, 100)
    assert 0 < found.by_kind["entities"].old_f < 100 == pytest.approx(found.new_f)
    assert found.types_of("attributes") == {"Form": (20, 0, 100)}
    assert {change.phrase.rpartition(" (")[2] for change in found.gained} >= {"Protein)", "Form: mutant)"}
    assert Comparison.from_json(found.to_json()) == found


def test_better_entities_do_not_make_up_for_lost_relations():
    by_kind = {"entities": ComparedScore(400, 50, 90), "relations": ComparedScore(30, 60, 45)}
    found = Comparison(5, 430, "v1", 52, 80, {}, [], [], by_kind)
    assert found.worse and found.setbacks == ["relations"]
    assert not replace(found, by_kind=by_kind | {"relations": ComparedScore(10, 60, 45)}).worse


def test_a_comparison_that_was_stored_with_events_alone_is_read():
    stored = {"documents": 2, "events": 24, "old_model": "ge", "old_f": 50.0, "new_f": 60.0, "gained": [], "lost": []}
    found = Comparison.from_json(stored | {"by_type": {"Binding": [24, 50.0, 60.0]}})
    assert found.by_kind == {"events": (24, 50, 60)} and found.types_of("events") == {"Binding": (24, 50, 60)}
