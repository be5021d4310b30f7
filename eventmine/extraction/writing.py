"""Writes the chosen hypotheses into their documents as spans, events and modifications."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice, product

from eventmine.document import Annotation, Argument, Document, Event, Span
from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.decoding import NEAR_MISS, EventHypothesis, variants
from eventmine.extraction.detectors.candidates import Annotator, Filler, Structure, Written
from eventmine.extraction.detectors.triggers import Dictionary
from eventmine.schema import Schema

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
    annotators: Iterable[Annotator] = ()
    explain: Callable[[EventHypothesis], tuple[str, ...]] = lambda hypothesis: ()

    def core(self) -> "Findings":
        """The events alone: no secondary arguments, modifications or reasons."""
        return Findings(self.batch, self.schema, self.dictionary, self.nodes, self.hypotheses)


class Writer:
    """Numbers one document's annotations as they are written."""

    def __init__(self, findings: Findings, document: Document) -> None:
        self._findings = findings
        self._ids = cache(document.fresh_ids)
        self._spans: dict[Node, str] = {}
        self.events: dict[EventHypothesis, list[str]] = {}

    def _fresh_id(self, prefix: str) -> str:
        return next(self._ids(prefix))

    def _span(self, node: Node, out: list[Annotation]) -> str:
        findings = self._findings
        if node.rank >= 0:
            return findings.batch.entities[node.token][node.rank].id
        if node not in self._spans:
            id = self._spans[node] = self._fresh_id("T")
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

    def _events(self, hypothesis: EventHypothesis, spans: list[Annotation]) -> Iterator[Event]:
        """One for each set of secondary arguments, and each choice among the events that are its arguments."""
        findings, structure = self._findings, hypothesis.structure
        event_type = structure.trigger.type
        most = {name: role.most for name, role in findings.schema.events[event_type].items()}
        trigger = self._span(structure.trigger, spans)
        confidence, reasons = round(hypothesis.confidence, 3), findings.explain(hypothesis)

        ids = self.events[hypothesis] = []
        for extra in variants(structure, findings.attachments.get(structure, []), most):
            roles = list(self._roles(structure, extra))
            targets = [
                self.events[hypothesis.children[node]] if node in hypothesis.children else [self._span(node, spans)]
                for _, node in roles
            ]
            for chosen in islice(product(*targets), max(_MOST_COPIES - len(ids), 0)):
                ids.append(self._fresh_id("E"))
                arguments = tuple(Argument(role, id) for (role, _), id in zip(roles, chosen, strict=True))
                yield Event(ids[-1], event_type, trigger, arguments, confidence=confidence, reasons=reasons)

    def write(self, hypotheses: list[EventHypothesis]) -> list[Annotation]:
        """The hypotheses' spans and events."""
        spans: list[Annotation] = []
        events = [event for hypothesis in hypotheses for event in self._events(hypothesis, spans)]
        return [*spans, *events]

    def write_all(self, hypotheses: list[EventHypothesis], number: int, near_misses: bool) -> list[Annotation]:
        """The same, and what the other detectors add to the document with this number."""
        annotations = self.write(hypotheses)
        events = [(hypothesis.structure, id) for hypothesis in hypotheses for id in self.events[hypothesis]]
        for annotate in self._findings.annotators:
            annotations += annotate(Written(number, near_misses, events, self._fresh_id))
        return annotations


def by_document(findings: Findings) -> list[list[EventHypothesis]]:
    batch = findings.batch
    found: list[list[EventHypothesis]] = [[] for _ in batch.documents]
    for hypothesis in findings.hypotheses:
        found[batch.document_of(hypothesis.structure.trigger.token)].append(hypothesis)
    return found


def documents(findings: Findings, threshold: float) -> Iterator[Document]:
    batch = findings.batch
    for number, hypotheses in enumerate(by_document(findings)):
        kept, near = [], []
        for hypothesis in hypotheses:
            if hypothesis.confidence >= threshold and not hypothesis.beaten:
                kept.append(hypothesis)
            elif hypothesis.confidence >= NEAR_MISS:
                near.append(hypothesis)

        document, parse = batch.documents[number], batch.parses[number]
        writer = Writer(findings, document)
        yield replace(
            document,
            annotations=(*document.annotations, *writer.write_all(kept, number, near_misses=False)),
            near_misses=tuple(writer.write_all(near, number, near_misses=True)),
            sentences=parse.sentence_offsets,
        )
