"""Statements across the collection: merging, conflicts, what is new, the graph, and deciding their sentences."""

import random
from dataclasses import replace

import pytest

from eventmine.curation import edits as e
from eventmine.curation.deciding import decide
from eventmine.curation.editing.annotation_set import StaleEdit
from eventmine.curation.exporting import settled_document
from eventmine.curation.importing import add_documents
from eventmine.curation.known import forget_known, known_sources, load_known
from eventmine.curation.queries import collection
from eventmine.curation.queries.graph import neighbourhood
from eventmine.curation.queries.search import search
from eventmine.curation.queries.statement_index import digest, key_of
from eventmine.curation.queries.statements import StatementFilter, evidence, list_statements
from eventmine.document import Attribute, Citation, Document, Equivalence, Layer, Section, Span
from eventmine.statements import derive
from tests.curation.examples import Curator, claim

LESS, MORE = "MDM2 decreases TP53 amount", "MDM2 increases TP53 amount"


def listed(workspace, order="papers", **wanted):
    return {str(row): row for row in list_statements(workspace, StatementFilter(**wanted), order).rows}


@pytest.fixture
def papers(workspace):
    first = claim("a", "MDM2", "degradation", "p53", 0.5)
    results = (Section("Results", "results", 0, len(first.text)),)
    documents = [
        replace(first, sections=results, citation=Citation(doi="10.1000/a")),
        replace(first, name="a as XML", citation=Citation("1", doi="10.1000/a")),
        claim("b", "Hdm2", "degradation", "TP53", 0.5),
        claim("c", "MDM2", "expression", "p53", 0.9),
        claim("d", "Zork", "phosphorylation", "MDM2", 0.7),
    ]
    add_documents(workspace, documents, "Ana")


def test_equal_statements_merge_by_identifier_and_opposites_conflict(workspace, papers):
    less, more, other = listed(workspace).values()
    assert (str(less), less.object_id, less.papers, less.sentences) == (LESS, "HGNC:11998", 2, 3)
    first, second = (derive(settled_document(workspace, name))[0].confidence for name in "ab")
    assert less.confidence == pytest.approx(1 - (1 - first) * (1 - second))
    assert {str(row): row.conflict for row in (less, more, other)} == {
        LESS: True,
        MORE: True,
        "Zork increases MDM2 phosphorylation": False,
    }
    assert next(iter(listed(workspace, "confidence"))) == MORE
    assert list(listed(workspace, section="results")) == [LESS]
    assert list(listed(workspace, entity="UniProt:P04637")) == list(listed(workspace, conflicts=True)) == [LESS, MORE]
    assert len(listed(workspace, aspect="phosphorylation", entity="zork")) == 1

    collection.delete(workspace, ["c"])
    assert not listed(workspace, conflicts=True)


def test_a_speculation_adds_no_confidence_and_says_may(workspace):
    stated = claim("a", "MDM2", "degradation", "p53", 0.8)
    add_documents(
        workspace, [stated.with_annotations([*stated.annotations, Attribute("M1", "Speculation", "E1")])], "A"
    )
    assert listed(workspace)["MDM2 may decrease TP53 amount"].confidence == 0


def test_a_sentence_is_decided_in_the_curators_own_review(workspace, papers):
    key = listed(workspace)[LESS].key
    first, second, third = evidence(workspace, key).rows
    assert [third.sentence[slice(*mark)] for mark in third.marks] == ["Hdm2", "promotes", "degradation", "TP53"]
    decide(workspace, "Ben", key, first, accept=True)
    decide(workspace, "Ben", key, second, accept=False)
    with pytest.raises(StaleEdit, match="decided already"):
        decide(workspace, "Ben", key, first, accept=False)

    less = listed(workspace, state="partly reviewed")[LESS]
    assert (less.sentences, less.reviewed, less.confidence) == (2, 1, 1)
    assert not Curator(workspace, "Ben", "a").view.pending and not derive(settled_document(workspace, "a as XML"))
    assert [hit.document for hit in evidence(workspace, key, reviewed_only=True).rows] == ["a"]


def test_statements_are_marked_against_the_users_database(workspace, papers):
    def marks():
        return [(row.object, row.novelty) for row in listed(workspace, "novelty").values()]

    load_known(workspace, ("ours.sif", b"MDM2\tinhibits\tTP53\n"))
    assert marks() == [("TP53", "contradicting"), ("MDM2", "new"), ("TP53", "known")]
    load_known(workspace, ("more.sif", b"ZORK\tphosphorylates\tHDM2\nJAK2\tphosphorylates\tSTAT3\n"))
    add_documents(workspace, [claim("e", "JAK2", "phosphorylation", "STAT3")], "Ana")
    assert len(listed(workspace, novelty="known")) == 3 and known_sources(workspace) == {"more.sif": 2, "ours.sif": 1}
    forget_known(workspace, "ours.sif")
    assert list(listed(workspace, novelty="new")) == [LESS, MORE]


def test_the_index_follows_the_workspaces_meanings(workspace, papers):
    (workspace.folder / "meanings.csv").write_text("type,effect,aspect\nProtein_catabolism,increases,cleavage\n")
    assert "MDM2 increases TP53 cleavage" in listed(workspace) and LESS not in listed(workspace)


def test_the_graph_has_the_sentences_signs_and_says_what_it_hides(workspace, papers):
    graph = neighbourhood(workspace, "hdm2", limit=1)
    assert (graph.name, graph.synonyms, graph.hidden) == ("MDM2", ["Hdm2"], 1)
    assert [str(edge) for edge in graph.edges] == [LESS, MORE]
    assert not neighbourhood(workspace, "MDM2", reviewed_only=True).edges
    assert neighbourhood(workspace, "Zork").mentioned and not neighbourhood(workspace, "STAT3").mentioned


def entity(number, text, words):
    return Span(f"T{number}", "Protein", ((text.index(words), text.index(words) + len(words)),), layer=Layer.ENTITIES)


def test_search_finds_an_entity_by_identifier_and_under_all_its_names(workspace, papers):
    text = "Zork, or blob factor, rose with p53."
    names = (entity(1, text, "Zork"), entity(2, text, "blob factor"), entity(3, text, "p53"))
    same = Document("e", text, (*names, Equivalence("*", "Equiv", ("T1", "T2"))), answers_given=True)
    add_documents(workspace, [same], "Ana")
    for typed in ("p53", "TP53", "HGNC:11998", "uniprot:P04637", "Trp53"):
        found = search(workspace, entity=typed)
        assert (found.total, found.mentions, found.rows[-1].document) == (9, 1, "e")
        assert found.entity.name == "TP53" and set(found.entity.spellings) == {"p53", "TP53"}
    assert [hit.document for hit in search(workspace, entity="blob factor", role="Cause").rows] == ["d"]


def test_entities_that_share_an_abbreviation_are_not_joined(workspace):
    for long in ("zork receptor", "zinc ketone reductase"):
        text = f"The {long} (ZKR) rose."
        defined = Document(f"{long} defined", text, (entity(1, text, long),), answers_given=True)
        add_documents(workspace, [defined, claim(long, long, "expression", "p53")], "Ana")
        assert len(neighbourhood(workspace, "zork receptor").edges) == 1
        assert len(neighbourhood(workspace, "ZKR").edges) == (long == "zork receptor")


def test_after_any_edits_the_index_equals_what_the_documents_say(workspace, papers):
    chance, names = random.Random(3), ["a", "b", "c", "d"]
    for _ in range(25):
        curator = Curator(workspace, "Ana", chance.choice(names))
        events = [event.id for event in curator.view.document.events]
        edits = [e.Undo(), *map(e.Remove, events), *(e.ToggleAttribute(id, "Negation") for id in events)]
        curator(chance.choice([*edits, *(e.ChangeType(id, "Negative_regulation") for id in events if id == "E1")]))

        said = [found for name in (*names, "a as XML") for found in derive(settled_document(workspace, name))]
        keys = [key_of(statement) for statement in said]
        expected = {digest(key): (keys.count(key), key.opposite in keys) for key in keys}
        assert {row.key: (row.sentences, row.conflict) for row in list_statements(workspace).rows} == expected
