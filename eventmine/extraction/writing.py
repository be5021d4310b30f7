"""Writes the chosen hypotheses into their documents as spans, events and modifications."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, product

from eventmine.document import Annotation, Argument, Attribute, Document, Event, Span
from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.decoding import NEAR_MISS, EventHypothesis, variants
from eventmine.extraction.detectors.candidates import Filler, Structure
from eventmine.extraction.detectors.triggers import Dictionary
from eventmine.schema import Schema

_MODIFIED = 0.3
_MOST_COPIES = 32


@dataclass(frozen=True)
class Findings:
    """What the detectors found in a batch. `hypotheses` come children first."""

    batch: Batch
    schema: Schema
    dictionary: Dictionary
    nodes: Mapping[Node, float]
    hypotheses: list[EventHypothesis]
    attachments: Mapping[Structure, list[Filler]] = field(default_factory=dict)
    modifications: Mapping[Structure, Mapping[str, float]] = field(default_factory=dict)
    explain: Callable[[EventHypothesis], tuple[str, ...]] = lambda hypothesis: ()


class Writer:
    """Numbers one document's annotations as they are written."""

    def __init__(self, findings: Findings, document: Document) -> None:
        self._findings = findings
        self._fresh = {prefix: document.fresh_ids(prefix) for prefix in "TEM"}
        self._spans: dict[Node, str] = {}
        self.events: dict[EventHypothesis, list[str]] = {}

    def _span(self, node: Node, out: list[Annotation]) -> str:
        findings = self._findings
        if node.rank >= 0:
            return findings.batch.entities[node.token][node.rank].id
        if node not in self._spans:
            id = self._spans[node] = next(self._fresh["T"])
            extent = findings.dictionary.extent(findings.batch, node)
            out.append(Span(id, node.type, (extent,), confidence=round(findings.nodes[node], 3)))
        return self._spans[node]

    def _roles(self, structure: Structure, extra: list[Filler]) -> Iterator[Filler]:
        """Number repeated roles. A site takes the number of the nearest of the arguments that repeat."""
        counts: Counter[str] = Counter()
        numbers = []
        for role, node in sorted(structure.arguments, key=lambda filler: (filler[0] != "Theme", filler)):
            counts[role] += 1
            numbers.append((node.token, counts[role]))
            yield role + str(counts[role]) * (counts[role] > 1), node
        used = set()
        roles = self._findings.schema.events[structure.trigger.type]
        for role, node in extra:
            nearest = [number for _, number in sorted(numbers, key=lambda each: abs(each[0] - node.token))]
            free = (*(nearest if roles[role].most != 1 else ()), *range(1, len(extra) + 1))
            number = next(number for number in free if (role, number) not in used)
            used.add((role, number))
            yield role + str(number) * (number > 1), node

    def write(self, hypotheses: list[EventHypothesis]) -> list[Annotation]:
        findings = self._findings
        spans: list[Annotation] = []
        events: list[Annotation] = []
        marks: list[Annotation] = []
        for hypothesis in hypotheses:
            structure, confidence = hypothesis.structure, round(hypothesis.confidence, 3)
            most = {name: role.most for name, role in findings.schema.events[structure.trigger.type].items()}
            trigger, reasons = self._span(structure.trigger, spans), findings.explain(hypothesis)
            ids = self.events[hypothesis] = []
            for extra in variants(structure, findings.attachments.get(structure, []), most):
                roles = list(self._roles(structure, extra))
                targets = [
                    self.events[hypothesis.children[node]] if node in hypothesis.children else [self._span(node, spans)]
                    for _, node in roles
                ]
                for chosen in islice(product(*targets), max(_MOST_COPIES - len(ids), 0)):
                    ids.append(next(self._fresh["E"]))
                    arguments = tuple(Argument(role, id) for (role, _), id in zip(roles, chosen, strict=True))
                    events.append(
                        Event(
                            ids[-1], structure.trigger.type, trigger, arguments, confidence=confidence, reasons=reasons
                        )
                    )
                    marks += [
                        Attribute(next(self._fresh["M"]), type, ids[-1], confidence=round(chance, 3))
                        for type, chance in findings.modifications.get(structure, {}).items()
                        if chance >= _MODIFIED
                    ]
        return [*spans, *events, *marks]


def by_document(findings: Findings) -> list[list[EventHypothesis]]:
    batch = findings.batch
    found: list[list[EventHypothesis]] = [[] for _ in batch.documents]
    for hypothesis in findings.hypotheses:
        found[batch.document_of(hypothesis.structure.trigger.token)].append(hypothesis)
    return found


def documents(findings: Findings, threshold: float) -> Iterator[Document]:
    batch = findings.batch
    for document, parse, hypotheses in zip(batch.documents, batch.parses, by_document(findings), strict=True):
        kept = [each for each in hypotheses if each.confidence >= threshold and not each.beaten]
        near = [
            each for each in hypotheses if each.confidence >= NEAR_MISS and (each.confidence < threshold or each.beaten)
        ]
        writer = Writer(findings, document)
        yield replace(
            document,
            annotations=(*document.annotations, *writer.write(kept)),
            near_misses=tuple(writer.write(near)),
            sentences=tuple(map(parse.offsets, parse.sentences)),
        )
