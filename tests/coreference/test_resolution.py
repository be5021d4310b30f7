import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.coreference import Method, may_refer, referents, resolve
from eventmine.coreference.candidates import link
from eventmine.document import Argument, Coverage, Document, Layer, Link, Span
from eventmine.formats import validate
from eventmine.syntax.parser import parse

TYPES = {
    r"STAT\d|JAK\d|IL-\d|TNF|tumor necrosis factor": "Protein",
    "Salmonella": "Organism",
    "curcumin": "Simple_chemical",
}
OURS = [Method.RULES, Method.LEARNED]


def document(text):
    found = sorted((match.span(), type) for pattern, type in TYPES.items() for match in re.finditer(pattern, text))
    spans = (Span(f"T{n}", type, (span,), layer=Layer.ENTITIES) for n, (span, type) in enumerate(found, 1))
    return Document("d", text, tuple(spans), entities_given=True)


def resolved(source, method=Method.RULES, **options):
    source = document(source) if isinstance(source, str) else source
    [reading] = parse([source], wanted=may_refer)
    return resolve(source, reading, method, **options), reading


def pairs(*arguments, **options):
    linked, reading = resolved(*arguments, **options)
    return [(reading.words[anaphor], reading.words[end]) for anaphor, end in referents(linked, reading)]


def mention(id, text, words):
    start = text.index(words)
    return Span(id, "Exp", ((start, start + len(words)),), layer=Layer.COREFERENCE)


def coreference(id, anaphor, antecedent):
    arguments = (Argument("Anaphora", anaphor), Argument("Antecedent", antecedent))
    return Link(id, "Coref", arguments, layer=Layer.COREFERENCE)


@pytest.mark.parametrize("method", OURS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("STAT3 was purified. Its phosphorylation rose.", [("Its", "STAT3")]),
        ("We purified STAT3, which binds JAK2.", [("which", "STAT3")]),
        ("STAT3 is a transcription factor that binds JAK2.", [("that", "STAT3")]),
        ("STAT1 and STAT3 were purified. These proteins bind JAK2.", [("proteins", "STAT1"), ("proteins", "STAT3")]),
        ("IL-2 was added to the cells. This cytokine activates JAK2.", [("cytokine", "IL-2")]),
        ("The STAT3 gene was cloned, and its expression was measured.", [("its", "STAT3")]),
        ("STAT3 was purified. It is stable. Its activity rose.", [("It", "STAT3"), ("Its", "STAT3")]),
        ("STAT3 was purified from Salmonella. This protein binds JAK2.", [("protein", "STAT3")]),
        (
            "We studied tumor necrosis factor (TNF) and its receptor.",
            [("its", "tumor necrosis factor"), ("its", "TNF")],
        ),
        ("STAT3 was purified. It is clear that JAK2 is active.", []),
        ("STAT3 was purified. It remains to be seen whether JAK2 is active.", []),
        ("STAT3 was purified. We show that JAK2 is active.", []),
    ],
)
def test_finds_what_an_anaphor_stands_for(text, expected, method):
    assert pairs(text, method) == expected


def test_a_relative_clause_does_not_make_it_pleonastic():
    assert ("It", "JAK2") in pairs("JAK2 was purified. It is a kinase that binds STAT3.")


def test_a_noun_picks_the_entity_of_its_own_type():
    text = "We added curcumin and then STAT3 to Salmonella. This compound was toxic."
    assert pairs(text) == [("compound", "curcumin")]


def test_the_papers_filter_knows_three_head_words():
    assert pairs("IL-2 was added. This protein activates JAK2.", Method.PAPER) == [("protein", "IL-2")]
    assert pairs("IL-2 was added. This cytokine activates JAK2.", Method.PAPER) == []
    assert pairs("IL-2 was added. This small protein activates JAK2.", Method.PAPER) == []


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        (Method.PAPER, "Coreference rule: the same number"),
        (Method.RULES, "Coreference rule: the only candidate that fits"),
        (Method.LEARNED, "Coreference ranker: "),
    ],
)
def test_a_link_says_what_chose_it(method, reason):
    linked, _ = resolved("STAT3 was purified from cells. Its phosphorylation rose.", method)
    [found] = linked.links
    assert found.reasons[0].startswith(reason)
    assert 0 < found.confidence <= 1
    assert found.proteins == ("T1",)


def test_links_that_reach_no_entity_are_made_only_on_request():
    text = "The cells lost their nuclei."
    assert resolved(text)[0].links == ()
    assert pairs(text, every=True) == [("their", "cells")]


def test_a_curators_link_replaces_ours_and_leads_the_chain():
    text = "STAT3 binds JAK2. Its levels rose. It is stable."
    source = document(text)
    own = (mention("T8", text, "Its"), coreference("R1", "T8", "T2"))
    assert pairs(source) == [("Its", "STAT3"), ("It", "STAT3")]
    assert pairs(source.with_annotations(source.annotations + own)) == [("Its", "JAK2"), ("It", "JAK2")]


def test_a_rejected_link_is_not_made_again():
    source = document("STAT3 was purified. Its phosphorylation rose.")
    first, _ = resolved(source)
    context = tuple(span for span in first.spans if span.layer is Layer.COREFERENCE)
    assert resolved(replace(source, coverage=Coverage(rejected=first.links, context=context)))[0].links == ()


def test_links_in_a_circle_end():
    text = "It binds them."
    spans = (mention("T1", text, "It"), mention("T2", text, "them"))
    source = Document("d", text, (*spans, coreference("R1", "T1", "T2"), coreference("R2", "T2", "T1")))
    assert len(pairs(source)) <= 2


def test_the_work_on_an_anaphor_does_not_grow_with_the_document():
    [reading] = parse([document("STAT3 binds JAK2 in cells, and this protein keeps its activity. " * 60)])
    sizes = []
    list(link(reading, lambda anaphor, candidates: sizes.append(len(candidates))))
    assert len(sizes) == 120
    assert max(sizes) == max(sizes[:12])


def test_may_refer():
    assert may_refer(["Its", "level", "rose"])
    assert may_refer(["These", "two", "kinases", "bind"])
    assert not may_refer(["The", "samples", "were", "washed"])


WORDS = "STAT3 JAK2 it its It they which that , ( ) - and of the these protein cells binds is to make . \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25), st.sampled_from(Method))
def test_any_text_gives_valid_links_that_point_back_and_are_made_once(words, method):
    linked, reading = resolved(" ".join(words), method, every=True)
    validate(linked)
    for found in linked.links:
        anaphor, antecedent = (linked[argument.target] for argument in found.arguments)
        assert antecedent.end <= anaphor.start
    anaphors = [found.arguments[0].target for found in resolve(linked, reading, method, every=True).links]
    assert len(anaphors) == len(set(anaphors))
    assert all(anaphor != end for anaphor, end in referents(linked, reading))
