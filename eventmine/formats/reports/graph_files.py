"""Event graphs as files: GraphML for Cytoscape, and a page that needs no network."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from eventmine.display.network import event_network, network_page
from eventmine.document import Document, Event, Span
from eventmine.formats.files import markup
from eventmine.formats.reports.evidence import States, review_state, with_sentences
from eventmine.formats.reports.graph import GraphEdge, event_graph

_IDENTITY = ("name", "type", "identifiers", "document", "annotation")
_NODE_KEYS = (*_IDENTITY, "kind", "pmid", "sentence", "confidence", "modifications", "state")
_EDGE_KEYS = ("interaction",)  # Cytoscape labels nodes by `name` and edges by `interaction`


def _graphs(documents: Iterable[Document], states: States | None) -> Iterator[tuple[str, list[Any], list[GraphEdge]]]:
    for document in map(with_sentences, documents):
        graph = event_graph(document)
        known = states(document.name) if states and graph.nodes else {}
        nodes = []
        for node in graph.nodes:
            annotation = document[node.id]
            state = review_state(annotation, known) if isinstance(annotation, Event) else ""
            identifiers = "; ".join(annotation.identifiers) if isinstance(annotation, Span) else ""
            nodes.append({**node._asdict(), "state": state, "identifiers": identifiers, "pmid": document.citation.pmid})
        yield document.name, nodes, graph.edges


def to_graphml(documents: Iterable[Document], states: States | None) -> bytes:
    """One network for all documents. Entities of one type, text and identifier are one node, which joins events."""
    root = etree.Element("graphml", nsmap={None: "http://graphml.graphdrawing.org/xmlns"})
    for key in (*_NODE_KEYS, *_EDGE_KEYS):
        type, domain = "double" if key == "confidence" else "string", "edge" if key in _EDGE_KEYS else "node"
        markup.add(root, "key", id=key, **{"for": domain, "attr.name": key, "attr.type": type})
    graph = markup.add(root, "graph", id="events", edgedefault="directed")
    numbers: dict[tuple[str, ...], str] = {}
    for name, nodes, edges in _graphs(documents, states):
        ids = {}
        for node in nodes:
            values = {"name": node["label"], **{key: node[key] for key in ("kind", "type", "identifiers")}}
            if node["kind"] == "event":
                values |= {**node, "document": name, "annotation": node["id"]}
                values["modifications"] = " ".join(node["modifications"])
            identity = tuple(values.get(key, "") for key in _IDENTITY)
            if identity not in numbers:
                numbers[identity] = f"n{len(numbers)}"
                element = markup.add(graph, "node", id=numbers[identity])
                for key in _NODE_KEYS:
                    if values.get(key) not in (None, ""):
                        markup.add(element, "data", values[key], key=key)
            ids[node["id"]] = numbers[identity]
        for edge in edges:
            element = markup.add(graph, "edge", source=ids[edge.source], target=ids[edge.target])
            markup.add(element, "data", edge.label, key="interaction")
    return markup.dumps(root)


def to_html(documents: Iterable[Document], states: States | None) -> bytes:
    """One page with a list of the documents."""
    networks = []
    for name, nodes, edges in _graphs(documents, states):
        networks.append((name, event_network(nodes, [edge._asdict() for edge in edges])))
    return network_page(networks).encode()
