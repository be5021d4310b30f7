"""Long lists, long documents and crowded sentences."""

from collections import Counter
from dataclasses import replace

import pytest

from eventmine.document import Coverage, Document, Equivalence, Layer, Span
from eventmine.extraction import batch, parts
from eventmine.extraction.preparation import prepare
from eventmine.formats import validate
from tests.written import marked, phrases

NAMES = [f"ABC{number}" for number in range(101)]


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("The cells expressed %s.", "Gene_expression(Theme=%s)"),
        ("[TNF] induced the expression of %s.", "Positive_regulation(Theme=Gene_expression(Theme=%s), Cause=TNF)"),
        ("[TRAF2] did not bind to %s.", "Negation Binding(Theme=TRAF2, Theme2=%s)"),
    ],
)
@pytest.mark.parametrize("member", ["[%s]", "human [%s]"])
def test_every_member_of_a_long_list_has_its_event(ge, sentence, phrase, member):
    found = ge(marked(sentence % ", ".join(member % name for name in NAMES)))
    assert {phrase % name for name in NAMES} <= phrases(found)
    assert len(found.sentences) == 1


def test_members_that_differ_are_not_taken_for_a_list(ge):
    document = marked(", ".join(f"[{name}] (Ser{number + 10})" for number, name in enumerate(NAMES[:20])))
    assert len(prepare([document], ge.schema, ge.config).entities) == 20


def placed(document):
    """Each event by its offsets, whatever its id."""
    everything = document.with_annotations([*document.annotations, *document.near_misses])
    validate(replace(everything, near_misses=()))
    return Counter(
        (event.type, event.confidence, *(everything.anchor(id).fragments for id in event.references))
        for event in everything.events
    )


@pytest.fixture(scope="module")
def book():
    document = marked("[IL-4] induced the phosphorylation of [STAT6]. [TRAF2] did not bind to [CD40].\n" * 12)
    return document.with_annotations([*document.annotations, Equivalence("*", "Equiv", ("T1", "T45"))])


def test_a_long_document_gives_the_same_events_in_parts(ge, book, monkeypatch):
    book = book.with_annotations(replace(annotation, layer=Layer.ENTITIES) for annotation in book.annotations)
    whole = ge(book)
    monkeypatch.setattr(parts, "LONGEST_PART", 290)
    fractions = []
    [found] = ge.pipe([book], progress=lambda name, fraction: fractions.append(fraction))
    assert len(fractions) == 3 and fractions == sorted(fractions)
    assert found.annotations[: len(book.annotations)] == book.annotations
    assert (placed(found), phrases(found), found.sentences) == (placed(whole), phrases(whole), whole.sentences)


def test_parts_are_tagged_and_keep_a_curators_refusals(ge, book, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 290)
    refused = Span("T900", "Protein", book.entities[-1].fragments, layer=Layer.ENTITIES)
    [found] = ge.with_entities([Document("raw", book.text, coverage=Coverage(rejected=(refused,)))])
    validate(found)
    assert [span.fragments for span in found.entities] == [span.fragments for span in book.entities[:-1]]


def test_no_cut_falls_inside_an_entity(ge, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 100)
    document = marked("so " * 23 + "[tumor necrosis factor alpha] expression rose")
    assert [document.text[start:end][:5] for start, end in ge(document).sentences] == ["so so", "expre"]


def test_portions_give_the_same_events_whatever_the_batch(ge, samples, monkeypatch):
    whole = list(ge.pipe(samples[:3]))
    monkeypatch.setattr(batch, "_MOST_WORK", 8000)
    assert len(list(prepare(samples[:1], ge.schema, ge.config).portions())) > 1
    found = list(ge.pipe(samples[:3]))
    assert list(map(placed, found)) == list(map(placed, whole))
    assert found == [ge(document) for document in samples[:3]]
