"""Statements for SIGNOR, INDRA, BEL and Cytoscape."""

import csv
import json
import tracemalloc
from dataclasses import replace

import pytest

from eventmine.formats import FORMATS, read, write
from eventmine.formats.reports.stated import paper_from_line, paper_to_line, stated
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
    raises = sentence("MDM2 induces p53.", ("Positive_regulation", "induces", on("MDM2", "p53")), name="PMID-5")
    write([degrades(confidence=0.5), degrades("PMID-3", confidence=0.5), raises], tmp_path, "cx2")
    aspects = json.loads((tmp_path / "statements.cx2").read_bytes())
    edges = [edge["v"] for aspect in aspects for edge in aspect.get("edges", ())]
    assert [
        (edge["effect"], edge["conflict"], edge["papers"], edge["confidence"], edge["state"]) for edge in edges
    ] == [
        ("decreases", True, 2, 0.75, "suggested"),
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
