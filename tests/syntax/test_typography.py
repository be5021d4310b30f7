import doctest
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.document import Document, Layer, Span
from eventmine.syntax import typography
from eventmine.syntax.parser import segment
from eventmine.syntax.typography import normal_view
from tests.written import marked


def test_the_docstrings_example_runs():
    assert doctest.testmod(typography) == (0, 3)


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("NF‐κB, TNF‑α and ΔNp63 in Stat3−/− mice", "NF-kappaB, TNF-alpha and DeltaNp63 in Stat3-/- mice"),
        ("TGF-ß, 𝛽-catenin, \uf061-actin and Weiße", "TGF-beta, beta-catenin, alpha-actin and Weisse"),
        ("signiﬁcant phospho\xadry\u200blation of\xa0the 3′ end", "significant phosphorylation of the 3' end"),
        ("\ufeffnaïve or nai\u0308ve “cells”", 'naive or naive "cells"'),
        ("Ca²⁺, CO₂, ³²P, 10⁶, 10⁻³, 5 cm², Ser⁴⁷³, Rag1⁻/⁻", "Ca2+, CO2, 32P, 106, 10-3, 5 cm2, Ser473, Rag1-/-"),
        ("It binds STAT6.12,13 TRAF2 does not.", "It binds STAT6. TRAF2 does not."),
        ("It binds CD40.4 TRAF2 does not.", "It binds CD40. TRAF2 does not."),
        ("It binds IL-2.5 The rest do not.", "It binds IL-2. The rest do not."),
        ("It grew.4–7 p53 rose,8 as in 1995.9 We agree.", "It grew. p53 rose, as in 1995. We agree."),
        ("It grew.[4] It died.[5,6][9]\nIt rose. [7] Why.(8)", "It grew. It died.\nIt rose. Why."),
        ("STAT6¹² binds in cells¹⁻³,⁷. It grew.¹²,¹³", "STAT6 binds in cells. It grew."),
        ("It grew in cells12,13. Its ligands4 bind ligand4.", "It grew in cells. Its ligands bind ligand4."),
        ("the phospho-\nrylation and expres‐ \r\n  sion", "the phosphorylation and expression"),
        ("phospho\xad\nrylation of IL\xad\n2", "phosphorylation of IL-2"),
        ("a dose-\ndependent rise of IL-\n2 and NF-\nκB", "a dose-dependent rise of IL-2 and NF-kappaB"),
        ("in T-\nand B-cells of p53-/-\nmice", "in T- and B-cells of p53-/- mice"),
        ("an unheardof word: tetrazo-\nquinomycin", "an unheardof word: tetrazoquinomycin"),
        ("up-\nregulation, as upregulation goes", "upregulation, as upregulation goes"),
        ("up-\nregulation, as up-regulation goes", "up-regulation, as up-regulation goes"),
        ("the phosphorylation of\nSTAT6 in E.\ncoli", "the phosphorylation of STAT6 in E. coli"),
    ],
)
def test_typeset_text_reads_as_plain_text(printed, plain):
    assert normal_view(printed).text == plain


@pytest.mark.parametrize(
    "text",
    [
        "PU.1 DNA binding, Kv1.3 K+ currents, H3.3 K27M and DO11.10 T cells.",
        "At pH 7.4 PBS and 0.5 M NaCl gave 1.8 A crystals, 1,200 Da each (Fig.2 B).",
        "We saw it [1],[2]. It was known (3). Jagged1 and caspase3 rose.",
        "2.1 Cell culture\nHeLa cells were grown.\nResults\nIL-4 rose.\n\nmiR-21 fell.",
    ],
)
def test_plain_text_stays(text):
    assert normal_view(text).text == text
    cited = "It grew.12 The cells died.\n"
    assert normal_view(cited + text).text == cited.replace("12", "") + text


def test_a_given_entity_is_never_a_citation():
    assert segment(marked("It binds [XYZ7.12] DNA.")).words == ["It", "binds", "XYZ7.12", "DNA", "."]


@pytest.mark.parametrize("width", range(30, 100, 14))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_keeps_the_sentences_and_the_headings(samples_text, width, line_end):
    clean = "Results\n" + samples_text
    lines = (line for paragraph in clean.splitlines() for line in textwrap.wrap(paragraph, width))
    wrapped, plain = (segment(Document("a", text)) for text in (line_end.join(lines), clean))
    assert (wrapped.words, wrapped.sentences) == (plain.words, plain.sentences)


@pytest.fixture(scope="module")
def samples_text(sample_docs):
    return "".join(path.read_text(encoding="utf-8") for path in sorted(sample_docs.glob("*.txt"))[:3])


def test_a_sentence_takes_in_its_citation_mark():
    text = "It grew.¹² It binds CD40.4–7\n"
    sentences = segment(Document("a", text)).sentence_offsets
    assert [text[start:end] for start, end in sentences] == ["It grew.¹²", "It binds CD40.4–7"]


PIECES = ["cells", "The", "IL", " ", "\n", "\r\n", *".,-–±β²⁻ﬁ\xad\u0301😀", "12", "[4]", "of"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6)), max_size=3),
)
def test_offsets_stay_those_of_the_users_text(text, places):
    ranges = [(start, start + size) for start, size in places if start + size <= len(text)]
    spans = [Span(f"T{n}", "Protein", (offsets,), layer=Layer.ENTITIES) for n, offsets in enumerate(ranges)]
    tokens = segment(Document("a", text, tuple(spans)))
    assert tokens.text == text and all(tokens.words)
    assert tokens.starts == sorted(tokens.starts) and tokens.ends == sorted(tokens.ends)
    assert all(0 <= start < end <= len(text) for start, end in zip(tokens.starts, tokens.ends, strict=True))
    for span in spans:
        [token] = tokens.overlapping(span.start, span.end)
        assert span in tokens.entities[token]
    for place, character in enumerate(tokens.view.text):
        if character in "Tc😀":
            assert text[slice(*tokens.view.original(place, place + 1))] == character
