"""All documents' statements as one network, in SIF and CX2.

Equal statements are one edge. An edge keeps counts and a bounded sample of its evidence, so memory grows with the
number of distinct statements, and not with that of the documents.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from eventmine.entities.concepts import look_up
from eventmine.formats.reports.agents import kind
from eventmine.formats.reports.stated import SUGGESTED, Assertion, PaperStatements, facts
from eventmine.formats.reports.tables import inert
from eventmine.formats.serialization import Json
from eventmine.statements import Agent
from eventmine.statements.meanings import BINDS, DECREASES, INCREASES
from eventmine.statements.merging import StatementKey, agent_key, combined_confidence
from eventmine.statements.statement import conjugated

MOST_SENTENCES, MOST_LISTED = 5, 50  # on one edge
_LISTS = ("pmids", "sites", "mechanisms", "curators")
_NODE_TYPES = {"name": "string", "represents": "string", "type": "string"}
_EDGE_TYPES = {
    **dict.fromkeys(("name", "interaction", "effect", "aspect", "state"), "string"),
    **dict.fromkeys(("negated", "speculated", "conflict"), "boolean"),
    **dict.fromkeys(("papers", "reviewed_papers"), "integer"),
    "confidence": "double",
    **dict.fromkeys((*_LISTS, "sentences"), "list_of_string"),
}
_ARROWS = {INCREASES: "triangle", DECREASES: "tee", "regulates": "diamond"}

# What is only speculated stays apart from what is asserted.
EdgeKey = tuple[StatementKey, bool]


@dataclass(slots=True)
class MergedEdge:
    papers: int = 0
    reviewed_papers: int = 0
    is_suggested: bool = True  # in every paper
    confidence: float = 0.0
    sentences: list[tuple[float, str]] = field(default_factory=list)
    listed: dict[tuple[str, str], None] = field(default_factory=dict)  # PMIDs, sites and so on, under their headings

    def count(self, assertions: list[Assertion]) -> None:
        """Take in what one paper says."""
        self.papers += 1
        self.reviewed_papers += any(assertion.is_reviewed for assertion in assertions)
        self.is_suggested &= all(assertion.state == SUGGESTED for assertion in assertions)
        self.confidence = combined_confidence([self.confidence, max(map(_certainty, assertions))])

    def sample(self, paper: PaperStatements, assertions: list[Assertion]) -> None:
        source = f"PMID {paper.citation.pmid}" if paper.citation.pmid else paper.name
        for assertion in assertions:
            self.sentences.append((-_certainty(assertion), f"{assertion.sentence} ({source}, {assertion.state})"))
            details = [("sites", site) for site in assertion.statement.sites]
            details += [("mechanisms", assertion.statement.mechanism), ("curators", paper.curator_of(assertion))]
            details += [("pmids", paper.citation.pmid)] * (self.papers <= MOST_LISTED)
            self.listed |= dict.fromkeys(detail for detail in details if detail[1])
        self.sentences = sorted(set(self.sentences))[:MOST_SENTENCES]

    @property
    def state(self) -> str:
        return "accepted" if self.reviewed_papers else SUGGESTED if self.is_suggested else "given"


def _certainty(assertion: Assertion) -> float:
    confidence = assertion.statement.confidence
    return 1.0 if confidence is None or assertion.is_reviewed else confidence


class MergedNetwork:
    def __init__(self, with_evidence: bool) -> None:
        self.nodes: dict[str, Agent] = {}
        self.edges: defaultdict[EdgeKey, MergedEdge] = defaultdict(MergedEdge)
        self._with_evidence = with_evidence

    def add(self, paper: PaperStatements, assertions: Iterable[Assertion]) -> None:
        by_edge: defaultdict[EdgeKey, list[Assertion]] = defaultdict(list)
        for assertion in assertions:
            statement = assertion.statement
            by_edge[StatementKey.of(statement), statement.speculated].append(assertion)
            for agent in (statement.subject, statement.object):
                if (key := agent_key(agent)) not in self.nodes:
                    self.nodes[key] = _node(key, agent)
        for edge, alike in by_edge.items():
            self.edges[edge].count(alike)
            if self._with_evidence:
                self.edges[edge].sample(paper, alike)


def _node(key: str, agent: Agent) -> Agent:
    """A mouse's or a rat's gene is drawn as its human orthologue."""
    human = look_up(key) if agent.identifier and key != agent.identifier else None
    return Agent(human.name, human.identifier, human.type) if human else agent


def to_sif(papers: Iterable[PaperStatements], losses: Counter[str]) -> Iterator[str]:
    """A line has only two names and a label, so the label carries the aspect, and whether it is a mere suggestion."""
    network = MergedNetwork(with_evidence=False)
    for paper in papers:
        network.add(paper, facts(paper, losses))
    for (key, _), edge in sorted(network.edges.items()):
        words = [key.effect, *([] if key.effect == BINDS else key.aspect.split()), *[SUGGESTED] * edge.is_suggested]
        subject, object = (inert(" ".join(network.nodes[end].name.split())) for end in (key.subject, key.object))
        yield f"{subject}\t{'_'.join(words)}\t{object}\n"
    if network.edges:
        losses["the identifiers, papers and sentences of edges"] += len(network.edges)


def to_cx2(papers: Iterable[PaperStatements], losses: Counter[str]) -> Iterator[str]:
    network = MergedNetwork(with_evidence=True)
    for paper in papers:
        network.add(paper, paper.assertions)
    if crowded := sum(edge.papers > MOST_SENTENCES for edge in network.edges.values()):
        losses[f"more than {MOST_SENTENCES} sentences and {MOST_LISTED} PMIDs on an edge, for edges"] += crowded

    numbers = {key: number for number, key in enumerate(sorted(network.nodes))}
    nodes = ({"id": number, "v": _node_values(network.nodes[key])} for key, number in numbers.items())
    edges = (
        {"id": number, "s": numbers[key.subject], "t": numbers[key.object], "v": _edge_values(network, key, speculated)}
        for number, (key, speculated) in enumerate(sorted(network.edges))
    )
    declared = {"networkAttributes": {"name": "string"}, "nodes": _NODE_TYPES, "edges": _EDGE_TYPES}
    declarations = {aspect: {name: {"d": type} for name, type in types.items()} for aspect, types in declared.items()}
    aspects: dict[str, tuple[int, Iterable[Json]]] = {
        "attributeDeclarations": (1, [declarations]),
        "networkAttributes": (1, [{"name": "Statements from EventMine"}]),
        "nodes": (len(numbers), nodes),
        "edges": (len(network.edges), edges),
        "visualProperties": (1, [_style()]),
    }
    sizes = [{"name": name, "elementCount": count} for name, (count, _) in aspects.items()]
    yield f'[{{"CXVersion": "2.0", "hasFragments": false}},\n{json.dumps({"metaData": sizes})}'
    for name, (_, elements) in aspects.items():
        lines = (("\n" if not place else ",\n") + json.dumps(element) for place, element in enumerate(elements))
        yield from chain([f',\n{{"{name}": ['], lines, ["]}"])
    yield ',\n{"status": [{"error": "", "success": true}]}]\n'


def _node_values(agent: Agent) -> Json:
    represents = {"represents": agent.identifier} if agent.identifier else {}
    return {"name": agent.name, **represents, "type": kind(agent) or agent.type}


def _edge_values(network: MergedNetwork, key: StatementKey, speculated: bool) -> Json:
    edge = network.edges[key, speculated]
    verb = conjugated(key.effect, key.negated, speculated)
    subject, object = (network.nodes[end].name for end in (key.subject, key.object))
    return {
        "name": f"{subject} ({verb}) {object}",
        "interaction": verb,
        "effect": key.effect,
        "aspect": key.aspect,
        "state": edge.state,
        "negated": key.negated,
        "speculated": speculated,
        "conflict": (key.opposite, False) in network.edges,
        "papers": edge.papers,
        "reviewed_papers": edge.reviewed_papers,
        "confidence": round(edge.confidence, 4),
        **{name: [value for heading, value in edge.listed if heading == name] for name in _LISTS},
        "sentences": [sentence for _, sentence in edge.sentences],
    }


def _style() -> Json:
    """The field's arrowheads, which only an asserted statement gets, and dashes for a suggestion."""

    def mapping(attribute: str, values: dict[str, str]) -> Json:
        pairs = [{"v": value, "vp": drawn} for value, drawn in values.items()]
        return {"type": "DISCRETE", "definition": {"attribute": attribute, "type": "string", "map": pairs}}

    def copied(attribute: str) -> Json:
        return {"type": "PASSTHROUGH", "definition": {"attribute": attribute, "type": "string"}}

    return {
        "default": {
            "network": {},
            "node": {"NODE_SHAPE": "round-rectangle"},
            "edge": {"EDGE_TARGET_ARROW_SHAPE": "none"},
        },
        "nodeMapping": {"NODE_LABEL": copied("name")},
        "edgeMapping": {
            "EDGE_LABEL": copied("interaction"),
            "EDGE_TARGET_ARROW_SHAPE": mapping("interaction", _ARROWS),
            "EDGE_LINE_STYLE": mapping("state", {SUGGESTED: "dashed"}),
        },
    }
