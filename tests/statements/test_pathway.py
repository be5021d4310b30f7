"""From raw text to statements, with the bundled default model."""

import csv
import doctest
from pathlib import Path

import pytest

import eventmine
from benchmarks.entities import load_scorer
from benchmarks.pathway import extracted_rows
from eventmine.statements.meanings import MODIFICATION_TYPES, bundled_meanings
from tests.written import marked

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def pathway():
    return eventmine.load()


def said(document):
    return {(s.subject.name, s.effect, s.object.name, s.aspect, *s.sites) for s in document.statements if not s.negated}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CDK1 phosphorylates EZH2 on threonine 487.", ("CDK1", "increases", "EZH2", "phosphorylation", "Thr487")),
        ("HDAC6 deacetylates cortactin.", ("HDAC6", "decreases", "CTTN", "acetylation")),
        ("SENP1 desumoylates HIF-1α.", ("SENP1", "decreases", "HIF1A", "sumoylation")),
        ("EGLN1 hydroxylates HIF-1α.", ("EGLN1", "increases", "HIF1A", "hydroxylation")),
        ("Caspase-1 cleaves gasdermin D.", ("CASP1", "increases", "GSDMD", "cleavage")),
        ("FBXW7 targets cyclin E1 for degradation.", ("FBXW7", "decreases", "CCNE1", "amount")),
        ("NLRP3 promotes the secretion of IL-18.", ("NLRP3", "increases", "IL18", "secretion")),
        ("Imatinib inhibits KIT.", ("imatinib", "decreases", "KIT", "activity")),
        ("VEGFA stimulates angiogenesis.", ("VEGFA", "increases", "angiogenesis", "activity")),
        ("KEAP1 knockdown increased NQO1 expression.", ("KEAP1", "decreases", "NQO1", "amount")),
        ("TNF production was reduced in TLR4−/− macrophages.", ("TLR4", "increases", "TNF", "amount")),
        ("Overexpression of SOCS3 reduced STAT3 phosphorylation.", ("SOCS3", "decreases", "STAT3", "phosphorylation")),
        ("JAK2 V617F activates STAT5A.", ("JAK2", "increases", "STAT5A", "activity")),
    ],
)
def test_a_sentence_becomes_its_statement(pathway, text, expected):
    assert {tuple(map(str.lower, found)) for found in said(pathway(text))} == {tuple(map(str.lower, expected))}


def test_each_substrate_keeps_its_own_sites(pathway):
    assert said(pathway("ATM phosphorylated CHEK2 on Thr68 and BRCA1 on Ser1423 and Ser1524.")) == {
        ("ATM", "increases", "CHEK2", "phosphorylation", "Thr68"),
        ("ATM", "increases", "BRCA1", "phosphorylation", "Ser1423", "Ser1524"),
    }


def test_a_denial_and_a_doubt_are_marked(pathway):
    [denied] = pathway("CHEK2 did not phosphorylate BRCA1.").statements
    [doubted] = pathway("We tested whether CHEK2 can phosphorylate BRCA1.").statements
    assert (denied.negated, denied.speculated, doubted.negated, doubted.speculated) == (True, False, False, True)


def test_every_event_type_has_a_meaning_and_each_modification_an_enzyme_and_a_site(pathway):
    assert set(pathway.schema.events) <= set(bundled_meanings())
    assert all({"Cause", "Site"} <= set(pathway.schema.events[type]) for type in MODIFICATION_TYPES)


@pytest.mark.parametrize("type", ["Gene", "Gene_or_gene_product", "Family"])
def test_given_entities_keep_their_types_and_take_part(pathway, type):
    document = pathway(marked("[ATR] phosphorylates [CHK1].", type))
    assert [span.type for span in document.entities] == [type, type]
    assert said(document) == {("ATR", "increases", "CHEK1", "phosphorylation")}


def test_a_saved_copy_with_ones_own_names_stands_alone(pathway, tmp_path):
    (tmp_path / "names.csv").write_text(
        "name,identifier,standard name,type\ncompound 17b,LAB:17b,Inhibitor 17b,Chemical\n"
    )
    pathway.with_names(tmp_path / "names.csv").save(tmp_path / "model")
    [statement] = eventmine.load(tmp_path / "model")("Compound 17b inhibits KIT.").statements
    assert (statement.subject.name, statement.subject.identifier) == ("Inhibitor 17b", "LAB:17b")


def test_the_command_writes_what_python_gives(pathway, cli, tmp_path):
    papers = ROOT / "sample_papers"
    assert cli("extract", papers, "--out", tmp_path, "--format", "statements", "--jobs", 1).returncode == 0
    with (tmp_path / "statements.tsv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    documents = pathway.pipe(eventmine.read(*sorted(papers.glob("*.txt"))))
    expected = [(found.subject.name, found.confidence) for document in documents for found in document.statements]
    assert [(row["subject"], float(row["confidence"])) for row in rows] == expected
    assert len(rows) > 40


def test_the_example_in_the_docs_runs():
    assert doctest.testfile(str(ROOT / "docs" / "statements.md"), module_relative=False) == (0, 5)


@pytest.mark.corpora
@pytest.mark.parametrize(
    ("name", "floors"), [("signor", {"f": 81, "site_recall": 84.5}), ("bel", {"f": 42}), ("plain", {"recall": 100})]
)
def test_the_published_scores_hold(pathway, shared, name, floors):
    scorer, folder = load_scorer(shared / "statements"), shared / "statements" / name
    score = scorer.score(scorer.rows(folder / "answers.tsv"), extracted_rows(pathway, folder))
    assert all(score[measure] >= floor for measure, floor in floors.items()), score
