import csv
import json
from dataclasses import replace

import networkx
import pytest

from eventmine.formats import events_frame, write
from eventmine.formats.reports.graph import GraphEdge, event_graph
from tests.formats.examples import as_paper, example, files, one, with_coreference

SENTENCES = ((0, 36), (37, 76))


def extracted(name="a"):
    return replace(with_coreference(example()), name=name, sentences=SENTENCES)


def test_rows_have_evidence_confidence_and_state(tmp_path):
    def states(name):
        return {"E2": "accepted"}

    for format in ("csv", "jsonl"):
        write([extracted()], tmp_path, format, states=states)
    rows = [json.loads(line) for line in (tmp_path / "events.jsonl").read_text().splitlines()]
    assert [(row["event"], row["state"], row["negated"], row["confidence"]) for row in rows] == [
        ("E1", "suggested", False, 0.5),
        ("E2", "accepted", True, 0.5),
        ("E3", "suggested", False, 0.5),
    ]
    assert rows[1]["arguments"] == "Theme: STAT1; Theme: JAK1; Site: Tyr701"
    assert rows[1]["identifiers"] == "UniProt:P42224"
    assert rows[0]["theme"].startswith("E2 (STAT1")
    assert rows[1]["sentence"] == "Interferon-γ (IFN-γ) 🧬 induces STAT1 It does not bind JAK1 and -2 at Tyr701."
    assert events_frame([extracted()], states).to_dict("records") == rows
    with (tmp_path / "events.csv").open(encoding="utf-8-sig", newline="") as table:
        assert list(csv.DictReader(table)) == [{key: str(value) for key, value in row.items()} for row in rows]


def test_gold_documents_are_split_into_sentences():
    text = "Cells were washed twice. Abc1 was expressed in them. Nothing else changed."
    a2 = "T2\tGene_expression 34 43\texpressed\nE1\tGene_expression:T2 Theme:T1\n"
    frame = events_frame([one(files(txt=text, a1="T1\tProtein 25 29\tAbc1\n", a2=a2))])
    assert frame[["sentence", "state"]].values.tolist() == [["Abc1 was expressed in them.", "given"]]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_no_cell_is_a_formula(tmp_path, name):
    write([extracted(name)], tmp_path, "csv")
    with (tmp_path / "events.csv").open(encoding="utf-8-sig", newline="") as table:
        assert {row["document"] for row in csv.DictReader(table)} == {f"'{name}"}


def test_a_graph_of_one_event_holds_what_it_leads_to():
    graph = event_graph(example(), ["E1"])
    assert {node.id for node in graph.nodes} == {"E1", "E2", "T1", "T3", "T4", "T8"}
    assert GraphEdge("E2", "T4", "Theme", "argument") in graph.edges
    assert [node.modifications for node in graph.nodes if node.id == "E2"] == [("Negation",)]


def test_graphml_joins_documents_at_their_entities(tmp_path):
    write([extracted("a"), extracted("b<\x0b")], tmp_path, "graphml")
    graph = networkx.read_graphml(tmp_path / "events.graphml")
    (stat1,) = (id for id, node in graph.nodes.items() if (node["name"], node["type"]) == ("STAT1", "Protein"))
    events = [graph.nodes[id] for id in graph.predecessors(stat1)]
    assert [(each["document"], each["annotation"], each["confidence"]) for each in events] == [
        (document, id, 0.5) for document in ("a", "b< ") for id in ("E2", "E3")
    ]
    assert {edge["interaction"] for *_, edge in graph.in_edges(stat1, data=True)} == {"Theme"}


def test_a_row_says_which_paper_and_section_it_is_from():
    table = events_frame([replace(as_paper(example()), sentences=((0, 36), (37, 76)))])
    assert list(table["section"]) == ["title", "results", "results"]
    assert set(zip(table["pmid"], table["doi"], table["year"], strict=True)) == {("123", "10.1000/x", "2020")}
