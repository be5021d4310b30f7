from dataclasses import replace

import networkx

from eventmine.document import Citation, Normalization
from eventmine.formats import write
from tests.ui.editor.paper import paper


def test_graphml_keeps_identifiers_and_tells_namesakes_apart_by_them(tmp_path):
    documents = []
    for pmid, identifier in (("1", "HGNC:12032"), ("2", "MGI:101835")):
        document = replace(paper(pmid), citation=Citation(pmid=pmid))
        identified = Normalization("N1", "Reference", "T3", identifier)
        documents.append(document.with_annotations((*document.annotations, identified)))
    write(documents, tmp_path, "graphml")

    graph = networkx.read_graphml(tmp_path / "events.graphml")
    bound = [(graph.nodes[event], graph.nodes[entity]) for event, entity in graph.edges()]
    found = {(event["pmid"], entity["identifiers"]) for event, entity in bound if "identifiers" in entity}
    assert found == {("1", "HGNC:12032"), ("2", "MGI:101835")}
