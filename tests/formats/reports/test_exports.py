"""Statements for SIGNOR, INDRA, BEL and Cytoscape."""

import csv
import json
import os
import subprocess
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

from eventmine.formats import FORMATS, read, write
from eventmine.formats.reports.stated import paper_from_line, paper_to_line, stated
from eventmine.statements import derive
from tests.formats.reports.examples import PAPERS, REVIEW, degrades, on, sentence

EXPORTS = [name for name, format in FORMATS.items() if format.writer.statements]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    return folder, {format: " ".join(write(PAPERS, folder, format, **REVIEW).notes()) for format in EXPORTS}


def rows(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(lines, delimiter="\t")]


def test_signor_has_the_consequence_as_its_effect_and_the_means_as_its_mechanism(exported):
    folder, notes = exported
    destabilizes = "down-regulates quantity by destabilization"
    assert rows(folder / "signor.tsv", "IDA", "IDB", "EFFECT", "MECHANISM", "RESIDUE", "DIRECT", "PMID", "TAX_ID") == [
        ("P31749", "Q92934", "down-regulates activity", "phosphorylation", "Ser99", "YES", "1", ""),
        ("Q00987", "P04637", destabilizes, "destabilization", "", "NO", "2", ""),
        ("Q00987", "P04637", destabilizes, "destabilization", "", "NO", "3", "10090"),
        ("Q00987", "P04637", "form complex", "binding", "", "YES", "4", ""),
        ("P04637", "GO:0006915", "up-regulates", "", "", "NO", "5", ""),
        ("CHEBI:9168", "FPLX:ERK", "unknown", "dephosphorylation", "", "NO", "6", ""),
        ("P04637", "Q92934", "unknown", "", "", "NO", "9", ""),
    ]
    described = rows(folder / "signor.tsv", "TYPEA", "DATABASEA", "ANNOTATOR")
    assert (described[0], described[5]) == (
        ("protein", "UNIPROT", "Ana"),
        ("chemical", "ChEBI", "EventMine (not reviewed)"),
    )
    assert "an end that has no identifier: 1" in notes["signor"]


def test_a_suggestion_never_shares_a_signor_row_with_reviewed_work(tmp_path):
    write(PAPERS[:1], tmp_path, "signor", states=lambda name: {"E1": "accepted", "E2": "suggested"}, curators=str.lower)
    assert rows(tmp_path / "signor.tsv", "EFFECT", "MECHANISM", "ANNOTATOR") == [
        ("unknown", "phosphorylation", "pmid-1"),
        ("down-regulates activity", "", "EventMine (not reviewed)"),
    ]


@pytest.mark.parametrize("format", ["signor", "bel", "sif"])
def test_a_format_of_plain_facts_leaves_out_what_is_denied_or_doubted(tmp_path, format):
    written = write(PAPERS[6:8], tmp_path, format)
    assert dict(written.losses) == {"negated statements": 1, "speculated statements": 1}
    assert "BAD" not in (tmp_path / FORMATS[format].writer.file).read_text("utf-8")


def test_sif_merges_orthologues_marks_suggestions_and_keeps_a_name_from_being_a_formula(exported):
    lines = (exported[0] / "statements.sif").read_text("utf-8").splitlines()
    assert lines.count("MDM2\tdecreases_amount\tTP53") == 1
    assert "sirolimus\tdecreases_phosphorylation_suggested\tERK" in lines
    assert lines[0].startswith("'=Odd")
    assert len(lines) == 8


def test_only_reviewed_rows_name_their_curator(exported):
    assert set(rows(exported[0] / "statements.tsv", "state", "curator")) == {("accepted", "Ana"), ("suggested", "")}


def test_opposite_signs_are_a_conflict_and_papers_add_up(tmp_path):
    raises = sentence("MDM2 stabilizes p53.", ("Stabilization", "stabilizes", on("MDM2", "p53")), name="PMID-5")
    write([degrades(confidence=0.5), degrades("PMID-3", confidence=0.5), raises], tmp_path, "cx2")
    doubt = 1 - derive(degrades(confidence=0.5))[0].confidence
    aspects = json.loads((tmp_path / "statements.cx2").read_bytes())
    edges = [edge["v"] for aspect in aspects for edge in aspect.get("edges", ())]
    assert [
        (edge["effect"], edge["conflict"], edge["papers"], edge["confidence"], edge["state"]) for edge in edges
    ] == [
        ("decreases", True, 2, pytest.approx(1 - doubt**2, abs=1e-3), "suggested"),
        ("increases", True, 1, 1.0, "given"),
    ]


def test_a_workers_line_loses_nothing():
    for paper in map(stated, PAPERS):
        assert paper_from_line(json.loads(json.dumps(paper_to_line(paper)))) == paper


@pytest.mark.parametrize("format", ["statements", "cx2"])
def test_memory_does_not_grow_with_the_documents(tmp_path, format):
    def peak(count):
        write((replace(degrades(), name=f"PMID-{number + 1}") for number in range(count)), tmp_path / "in", "documents")
        tracemalloc.start()
        write(read(tmp_path / "in"), tmp_path / "out", format)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(1)
    assert peak(1500)[0] < 1.25 * peak(500)[0]


@pytest.fixture(scope="module")
def found(exported):
    """What the real readers make of the exports."""
    command = [os.environ["EVENTMINE_TEST_READERS"], Path(__file__).with_name("other_readers.py"), exported[0]]
    home = {**os.environ, "HOME": str(exported[0])}  # they make folders there
    return json.loads(subprocess.check_output(command, env=home).splitlines()[-1])


@pytest.mark.readers
def test_indra_reads_ours(found, exported):
    statements = {statement.get("pmid"): statement for statement in reversed(found["indra"])}
    assert {pmid: statement["statement"] for pmid, statement in statements.items() if pmid} == {
        "1": "Phosphorylation(AKT1(), BAD(), S, 99)",
        "2": "DecreaseAmount(MDM2(), TP53())",
        "3": "DecreaseAmount(MDM2(), Trp53())",
        "4": "Complex(MDM2(), TP53())",
        "5": "Activation(TP53(), apoptotic process())",
        "6": "Dephosphorylation(sirolimus(), ERK())",
        "7": "Activation(BAD(), TP53())",
        "8": "Inhibition(BAD(), MDM2())",
    }
    assert statements["2"]["references"][1] == {"HGNC": "11998", "UP": "P04637", "EGID": "7157"}
    assert (statements["2"]["text"], statements["2"]["annotations"]["curator"]) == (PAPERS[1].text, "Ana")
    assert (statements["3"]["belief"], statements["3"]["annotations"]["state"]) == (
        derive(PAPERS[2])[0].confidence,
        "suggested",
    )
    assert statements["7"]["epistemics"]["negated"]
    assert statements["8"]["epistemics"]["hypothesis"]
    assert "statements with no sign: 1" in exported[1]["indra"]


@pytest.mark.readers
def test_pybel_reads_ours_with_no_warning(found):
    assert found["pybel"]["warnings"] == []
    edges = {edge["citation"]: edge for edge in found["pybel"]["edges"]}
    assert len(found["pybel"]["edges"]) == 9
    assert edges["pubmed:2"]["bel"] == "p(HGNC:6973 ! MDM2) decreases p(HGNC:11998 ! TP53)"
    assert edges["pubmed:2"]["annotations"]["Curator"] == ["Ana"]
    assert edges["pubmed:6"]["annotations"]["ReviewState"] == ["suggested"]
    awkward = next(edge for citation, edge in edges.items() if citation.startswith("doi"))
    assert awkward["evidence"].replace("\\", "") == PAPERS[-1].text.replace("\\", "")


@pytest.mark.readers
def test_ndex2_reads_ours(found):
    edges = {(*edge["ends"], edge["interaction"]): edge for edge in found["ndex2"]}
    degrades = edges["HGNC:6973", "HGNC:11998", "decreases"]
    assert (degrades["pmids"], degrades["reviewed_papers"], degrades["curators"]) == (["2", "3"], 1, ["Ana"])
    assert edges["HGNC:936", "HGNC:11998", "does not increase"]["negated"]
    assert edges["HGNC:936", "HGNC:6973", "may decrease"]["speculated"]
