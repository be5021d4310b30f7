"""A document's events as nodes and edges, for whatever draws them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from eventmine.document import Document, Event
from eventmine.formats.reports.evidence import evidence
from eventmine.schema import base_role


class GraphNode(NamedTuple):
    """`label` is the span's or the trigger's text. Only an event has a sentence."""

    id: str
    label: str
    kind: Literal["entity", "event"]
    type: str
    sentence: str
    confidence: float | None
    modifications: tuple[str, ...]


class GraphEdge(NamedTuple):
    """From an event to its argument, from a link's first end to another, or between two names of one thing."""

    source: str
    target: str
    label: str
    kind: Literal["argument", "link", "equivalence"]


class EventGraph(NamedTuple):
    nodes: list[GraphNode]
    edges: list[GraphEdge]


def event_graph(document: Document, ids: Iterable[str] | None = None) -> EventGraph:
    """The events and links, or only those in `ids`, with all that they lead to. Entities in none are left out."""
    pending = [each.id for each in (*document.events, *document.links)] if ids is None else list(ids)
    pending.reverse()
    marks = defaultdict(list)
    for attribute in document.attributes:
        marks[attribute.target].append(attribute.type + (f"={attribute.value}" if attribute.value else ""))
    links = {link.id: link for link in document.links}

    def end(id: str) -> str:
        return document.anchor(id).id if id in links else id

    nodes: dict[str, GraphNode] = {}
    edges: list[GraphEdge] = []
    seen = set()
    while pending:
        if (id := pending.pop()) in seen:
            continue
        seen.add(id)
        each = document[id]
        if id in links:
            first, *others = (end(target) for _, target in links[id].arguments)
            edges += (GraphEdge(first, other, each.type, "link") for other in others)
            pending += (first, *others)
            continue
        label = document.quote(document.anchor(id))
        if isinstance(each, Event):
            nodes[id] = GraphNode(
                id, label, "event", each.type, evidence(document, each), each.confidence, (*marks[id],)
            )
            edges += (GraphEdge(id, end(target), base_role(role), "argument") for role, target in each.arguments)
            pending += (end(target) for _, target in each.arguments)
        else:
            nodes[id] = GraphNode(id, label, "entity", each.type, "", each.confidence, (*marks[id],))
    for group in document.equivalences:
        present = [id for id in group.members if id in nodes]
        edges += (GraphEdge(present[0], other, group.type, "equivalence") for other in present[1:])
    return EventGraph(list(nodes.values()), edges)
