import copy
import gc
import pickle
import weakref
from dataclasses import replace

import pytest

from eventmine.document import Argument, Attribute, Document, Event, Layer, Link, Normalization, Span


def example():
    return Document(
        "example",
        "IL-4 may not block binding of STAT6 to CBP",
        (
            Span("T1", "Protein", ((0, 4),), layer=Layer.ENTITIES),
            Span("T2", "Protein", ((30, 35),), layer=Layer.ENTITIES),
            Span("T3", "Protein", ((39, 42),), layer=Layer.ENTITIES),
            Span("T4", "Binding", ((19, 26), (36, 38))),
            Span("T5", "Negative_regulation", ((13, 18),)),
            Event("E1", "Binding", "T4", (Argument("Theme", "T2"), Argument("Theme2", "T3"))),
            Event("E2", "Negative_regulation", "T5", (Argument("Theme", "E1"), Argument("Cause", "T1"))),
            Attribute("M1", "Negation", "E2"),
            Attribute("M2", "Speculation", "E2"),
            Normalization("N1", "Reference", "T2", "HGNC:11368"),
            Link("R1", "Near", (Argument("Arg1", "T1"), Argument("Arg2", "T3"))),
        ),
    )


def test_an_event_leads_to_its_words_arguments_and_marks():
    binding, blocking = example().events
    assert (blocking.text, blocking.span.start, blocking.negated, blocking.speculated) == ("block", 13, True, True)
    assert (binding.text, binding.negated, binding.speculated) == ("binding to", False, False)
    assert list(blocking.roles) == ["Theme", "Cause"]

    [inner] = blocking.role("Theme")
    assert inner == binding
    assert [(theme.text, theme.identifiers) for theme in inner.role("Theme")] == [
        ("STAT6", ("HGNC:11368",)),
        ("CBP", ()),
    ]
    assert [theme.text for theme in inner.role("Theme2")] == ["CBP"]
    assert inner.role("Cause") == ()


def test_a_links_numbered_ends_stay_apart():
    [link] = example().links
    assert {role: ends[0].text for role, ends in link.roles.items()} == {"Arg1": "IL-4", "Arg2": "CBP"}


def test_a_document_iterates_over_its_annotations():
    document = example()
    assert list(document) == list(document.annotations)
    assert all(annotation in document and annotation.id in document for annotation in document)
    assert next(iter(document)).text == "IL-4"


def test_annotations_stay_plain_values():
    document = example()
    taken, bare = document["E2"], document.annotations[6]
    assert (taken, hash(taken), repr(taken), vars(taken)) == (bare, hash(bare), repr(bare), vars(bare))
    assert document.text.encode() not in pickle.dumps(taken)
    with pytest.raises(AttributeError, match=r"document\[its id\]"):
        _ = replace(taken, id="E3").negated


def test_an_event_answers_from_the_document_that_it_was_taken_from():
    before = example()
    after = before.with_annotations(annotation for annotation in before if annotation.id != "M1")
    assert (before["E2"].negated, after["E2"].negated) == (True, False)
    assert not hasattr(after.annotations[6], "negated")


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda document: pickle.loads(pickle.dumps(document))])
def test_a_copy_of_a_used_document_works_as_the_original(clone):
    document = example()
    assert document.events[1].negated
    assert clone(document) == document
    assert clone(document).events[1].negated


def test_a_document_is_freed_without_the_cycle_collector():
    document = example()
    event, reference = document.events[0], weakref.ref(document)
    gc.disable()
    try:
        del document
        assert reference() is None
    finally:
        gc.enable()
    assert event.text == "binding to"
