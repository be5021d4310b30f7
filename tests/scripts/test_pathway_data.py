"""The pathway model's training data says what its recipe means it to."""

import re

import pytest

from eventmine.document import Argument, Event, Span
from eventmine.formats import validate
from eventmine.statements.derivation import derive_statements
from eventmine.statements.meanings import bundled_meanings
from scripts.pathway.corpora import restated
from scripts.pathway.perturbations import with_perturbations
from scripts.pathway.swaps import swaps
from scripts.pathway.templates import generated
from tests.written import marked, phrases


def with_events(text, *events):
    """Each event is (type, word, Theme, Cause), and their ids are E1, E2, …"""
    document = marked(text)
    annotations = list(document.annotations)
    for number, (type, word, *targets) in enumerate(events, 1):
        start = document.text.index(word)
        annotations.append(Span(f"T{number + 10}", type, ((start, start + len(word)),)))
        annotations.append(
            Event(f"E{number}", type, annotations[-1].id, tuple(map(Argument, ("Theme", "Cause"), targets)))
        )
    return document.with_annotations(annotations)


@pytest.mark.parametrize("outer", ["Catalysis", "Positive_regulation"])
def test_two_events_on_one_verb_become_one_with_an_enzyme_and_swap_to_another_modification(outer):
    inner = ("Phosphorylation", "phosphorylates", "T2")
    document = restated(with_events("[A] phosphorylates [B].", inner, (outer, "phosphorylates", "E1", "T1")))
    assert phrases(document) == {"Phosphorylation(Theme=B, Cause=A)"}

    [swapped] = swaps([document])
    [event] = swapped.events
    assert event.type != "Phosphorylation"
    assert swapped.text == f"A {event.type.lower().removesuffix('ion')}es B."
    assert phrases(swapped) == {f"{event.type}(Theme=B, Cause=A)"}


def test_a_sentence_on_a_type_that_its_corpus_lacks_is_blanked():
    document = restated(
        with_events("[A] was acetylated. The gene [B] is expressed.", ("Gene_expression", "expressed", "T2"))
    )
    assert (document.text.strip(), phrases(document)) == ("The gene B is expressed.", {"Gene_expression(Theme=B)"})


def test_a_knockout_becomes_the_cause_of_the_change_seen_in_it():
    document = with_perturbations(
        with_events("[B] was reduced in [A]-/- mice.", ("Negative_regulation", "reduced", "T1"))
    )
    assert [str(statement) for statement in derive_statements(document)] == ["A increases B amount"]


def test_generated_sentences_are_valid_and_keep_no_marks():
    for document in generated(each_template=2):
        validate(document)
        assert not re.search(r"[][{}|«$%@#&]", document.text)
        assert {event.type for event in document.events} <= set(bundled_meanings())
