import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from eventmine.document import Document, Layer, Span
from eventmine.errors import EventMineError
from eventmine.syntax.abbreviations import abbreviations
from eventmine.syntax.graph import DependencyGraph
from eventmine.syntax.parser import BUNDLED, LONGEST_SENTENCE, parse, segment
from tests.written import marked


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[IL-2]-induced growth", "IL-2|-|induced|growth"),
        ("[Smad1]/[5] signals", "Smad1|/|5|signals"),
        ("p[STAT3] levels", "p|STAT3|levels"),
        ("dose-dependent over-expression", "dose|-|dependent|over-expression"),
        ("[H3]K9me3 (Fig. 2)", "H3|K9|me3|(|Fig.|2|)"),
        ("[tumor necrosis factor] rose.", "tumor necrosis factor|rose|."),
    ],
)
def test_tokens(text, words):
    assert "|".join(segment(marked(text)).words) == words


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Cells were lysed. [p53] was bound.", 2),
        ("It grew in E. coli cells, e.g. in strain K12 (Fig. 3).", 1),
        ("We used [protein no. Five] in mice.", 1),
        ("Results\nThe kinase was active.", 2),
        ("The kinase was active in all of\nthe cells that we tested.", 1),
        ("word " * (2 * LONGEST_SENTENCE + 1), 3),
        (" \n", 0),
    ],
)
def test_sentences(text, count):
    assert len(segment(marked(text)).sentences) == count


@given(
    st.text("ab A0-/.(\n\r\té😀'", max_size=40), st.lists(st.tuples(st.integers(0, 39), st.integers(1, 9)), max_size=4)
)
def test_tokens_cover_the_text_and_never_split_an_entity(text, places):
    ranges = [(start, start + size) for start, size in places if start + size <= len(text)]
    spans = [Span(f"T{n}", "Protein", (each,), layer=Layer.ENTITIES) for n, each in enumerate(ranges)]
    [parsed] = parse([Document("a", text, tuple(spans))])
    assert parsed.starts == sorted(parsed.starts) and parsed.ends == sorted(parsed.ends)
    printed = "".join(text[start:end] for start, end in zip(parsed.starts, parsed.ends, strict=True))
    assert re.sub(r"[\s-]", "", printed) == re.sub(r"[\s-]", "", text)
    assert [token for sentence in parsed.sentences for token in sentence] == list(range(len(parsed.words)))
    assert all(parsed.sentence_of[head] == parsed.sentence_of[token] for token, head in enumerate(parsed.tree.heads))
    for span in spans:
        [token] = parsed.overlapping(span.start, span.end)
        assert span in parsed.entities[token]


def test_paths_collapse_prepositions_and_reach_conjuncts():
    [parsed] = parse([marked("We measured the expression of [A] and [B].")])
    graph, trigger = DependencyGraph(parsed.tree), parsed.words.index("expression")
    assert parsed.tree.lemmas[1] == "measure"
    assert [graph.path(trigger, token) for token in parsed.entities] == [[(5, ">prep_of")], [(7, ">prep_of")]]


def test_an_antecedent_takes_its_anaphors_dependencies():
    [parsed] = parse([marked("When [SLP-76] was added, its phosphorylation rose.")])
    its, protein = parsed.words.index("its"), parsed.words.index("SLP-76")
    assert len(DependencyGraph(parsed.tree).path(its + 1, protein)) > 1
    assert DependencyGraph(parsed.tree, [(its, protein)]).path(its + 1, protein) == [(protein, ">poss")]


def test_abbreviations():
    text = "We saw that tumor necrosis factor (TNF) rose (twofold)."
    assert [[text[a:b] for a, b in each] for each in abbreviations(text)] == [["TNF", "tumor necrosis factor"]]


def test_a_missing_second_parser_is_named():
    with pytest.raises(EventMineError, match="'en_core_absent' is not installed"):
        parse([marked("Text.")], ["en_core_absent"])


@pytest.mark.corpora
def test_the_bundled_parser_reaches_its_target(shared):
    from eventmine.syntax.training import evaluate_parser
    from scripts.rebuild_models import craft

    assert evaluate_parser(spacy.load(BUNDLED), craft(shared, "dev")).las >= 88
