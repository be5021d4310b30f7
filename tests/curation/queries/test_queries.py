from dataclasses import replace

import pytest

from eventmine.curation import edits as e
from eventmine.curation.queries import collection, network
from eventmine.curation.queries.search import entity_names, search
from eventmine.curation.retraining.corrections import corrections
from eventmine.document import Document, Layer, Span
from eventmine.errors import EventMineError
from tests.curation.examples import ENTITIES, PAPER, PREDICTED, Curator, add_paper, event, guessed


def binding(name, first, second):
    text = f"{first} binds {second}."
    spans = ((0, len(first)),), ((len(first) + 7, len(text) - 1),)
    entities = (Span(f"T{n}", "Protein", each, layer=Layer.ENTITIES) for n, each in enumerate(spans, 1))
    trigger = Span("T3", "Binding", ((len(first) + 1, len(first) + 6),))
    return Document(name, text, (*entities, trigger, event("E1", "Binding", "T3", Theme="T1", Theme2="T2")), True)


def names(workspace, **options):
    return [row.name for row in collection.list_documents(workspace, **options).rows]


def marked(hit):
    return [hit.sentence[start:end] for start, end in hit.marks]


def test_the_list_follows_the_work_and_the_queue_follows_the_doubt(workspace, ana):
    add_paper(workspace, replace(PREDICTED, name="doubtful"))
    add_paper(workspace, replace(PAPER, name="100%_sure", annotations=guessed(*PAPER.annotations, confidence=0.99)))
    assert names(workspace, order="queue") == ["doubtful", "100%_sure", "paper"]
    assert names(workspace, name="%_") == ["100%_sure"] and names(workspace, offset=1, limit=1) == ["doubtful"]
    Curator(workspace, "Ben", "doubtful")(e.Accept("E3"))
    ana(e.Finish("accept"))
    row = collection.list_documents(workspace, curator="Ben").rows[0]
    assert (row.status, row.events, row.pending, row.curators) == ("started", 3, 2, ["Ben"]) and 0 < row.progress < 1
    assert collection.totals(workspace) == {"new": 1, "started": 1, "finished": 1, "disputed": 0}
    workspace.set_setting(collection.UNCERTAIN_FIRST, True)
    assert [collection.next_document(workspace, each) for each in ("Ana", "Ben")] == ["100%_sure", "doubtful"]
    assert collection.next_document(workspace, "Ana", after="100%_sure") == "doubtful"
    ana(e.Undo())
    assert names(workspace, status="new") == ["100%_sure", "paper"] and collection.curators(workspace) == ["Ben"]


def test_deletion_hides_a_document_everywhere_and_can_be_undone(workspace, ana):
    ana(e.Accept("E3"))
    collection.delete(workspace, ["paper"])
    assert not names(workspace) and not search(workspace, "CD40").total and not list(corrections(workspace))
    assert names(workspace, deleted=True) == ["paper"]
    with pytest.raises(EventMineError, match="was deleted"):
        ana(e.Accept("E1"))
    collection.restore(workspace, ["paper"])
    assert ana.view.pending == ("E1", "E2") and search(workspace, "CD40").total == 1


def test_search_opens_at_the_event(workspace, ana):
    def found(**options):
        return [hit.id for hit in search(workspace, **options).rows]

    assert found(entity="stat-6") == ["E1", "E2", "T7"]
    assert found(entity="IL4", role="Cause") == ["E1"] and not found(entity="IL4", role="Theme")
    assert found(role="Site") == ["E2"] and found(text="recruits", event_type="Binding") == ["E3"]
    assert not found(text="levels", role="Theme") and not found(text="%") and not found(text="a\0b") and not found()
    (hit,) = search(workspace, "NOT  bind").rows
    assert (hit.document, hit.id, marked(hit)) == ("paper", "E3", ["not bind"])
    assert marked(search(workspace, event_type="Binding").rows[0]) == ["TRAF2", "bind", "CD40"]
    page = search(workspace, role="Theme", offset=1, limit=1)
    assert (page.total, [hit.id for hit in page.rows]) == (3, ["E2"])
    assert entity_names(workspace, "tra") == ["TRAF2", "TRAF3"]
    ana(e.Remove("E3"))
    assert not found(event_type="Binding")


def test_the_graph_joins_synonyms_by_equiv_abbreviation_and_identifier(workspace, ana):
    add_paper(workspace, binding("equiv", "interleukin 4", "JAK1"))
    add_paper(workspace, binding("identifier", "BSF-1", "Janus kinase 1"))
    add_paper(workspace, binding("abbreviation", "IL4", "tumor necrosis factor"))
    add_paper(workspace, Document("short", "Here tumor necrosis factor (TNF) rose.", answers_given=True))
    add_paper(workspace, binding("other", "TNF", "IL-4"))
    Curator(workspace, "Ana", "short")(e.AddSpan("Protein", ((28, 31),)))
    Curator(workspace, "Ana", "identifier")(e.SetIdentifier("T1", "UniProt:P05112"), e.Accept("E1"))
    ana(e.SetIdentifier("T2", "UniProt:P05112"))

    graph = network.neighbourhood(workspace, "il-4")
    assert len(graph.synonyms) == 2 and "BSF-1" in graph.synonyms
    assert [(each.target, each.type, each.directed, each.documents) for each in graph.edges] == [
        ("TNF", "Binding", False, 2),
        ("JAK1", "Binding", False, 1),
        ("Janus kinase 1", "Binding", False, 1),
        ("STAT6", "Positive_regulation", True, 1),
    ]
    assert [hit.document for hit in network.evidence(workspace, graph.edges[0]).rows] == ["abbreviation", "other"]
    (inward,) = network.neighbourhood(workspace, "STAT6").edges
    assert (inward.source, inward.target, network.evidence(workspace, inward).rows[0].id) == ("IL-4", "STAT6", "E1")
    assert network.neighbourhood(workspace, "CD40").edges[0].negated
    reviewed = network.neighbourhood(workspace, "UniProt:P05112", reviewed_only=True)
    assert [each.target for each in reviewed.edges] == ["Janus kinase 1"]
    assert not network.neighbourhood(workspace, "unheard of").edges


def test_proteins_that_share_an_abbreviation_are_not_joined(workspace):
    for long, partner in (("androgen receptor", "FOXA1"), ("aldose reductase", "PKC")):
        add_paper(workspace, binding(long, long, partner))
        definition = Document(f"{long} defined", f"The {long} (AR) rose.", answers_given=True)
        add_paper(workspace, definition.with_annotations([replace(ENTITIES[0], fragments=((4, 4 + len(long)),))]))
        graph = network.neighbourhood(workspace, "androgen receptor")
        assert [edge.target for edge in graph.edges] == ["FOXA1"]
    assert not network.neighbourhood(workspace, "AR").edges


def test_the_next_document_is_from_a_fixed_mix_unless_uncertainty_is_asked_for(workspace):
    for number in range(12):
        annotations = guessed(*PAPER.annotations, confidence=0.5 + number / 25)
        add_paper(workspace, replace(PAPER, name=f"paper-{number:02}", annotations=annotations))
    assert collection.next_document(workspace, "Ana") == collection.next_document(workspace, "Ana") != "paper-00"
    workspace.set_setting(collection.UNCERTAIN_FIRST, True)
    assert collection.next_document(workspace, "Ana") == "paper-00"
