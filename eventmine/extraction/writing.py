"""Writes the chosen hypotheses into their documents as spans, events and modifications."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice, product

from eventmine.document import Annotation, Argument, Document, Event, Range, Span
from eventmine.extraction import sites
from eventmine.extraction.batch import Batch, Node
from eventmine.extraction.decoding import NEAR_MISS, EventHypothesis, variants
from eventmine.extraction.detectors.candidates import Annotator, Filler, Structure, WrittenEvents
from eventmine.extraction.detectors.triggers import Dictionary
from eventmine.schema import Schema

# The events of one hypothesis: as its sites multiply them, and as long lists do, of which one always fits.
_MOST_COPIES, _MOST_ON_LISTS = 32, 1000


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


def _numbered(role: str, number: int) -> str:
    return f"{role}{number}" if number > 1 else role


class EventWriter:
    """Numbers one document's annotations as they are written."""

    def __init__(self, findings: Findings, number: int) -> None:
        self._findings, self._number = findings, number
        self._ids = cache(findings.batch.documents[number].fresh_ids)
        self._spans: dict[Hashable, str] = {}
        self._on_lists: set[EventHypothesis] = set()
        self.events: dict[EventHypothesis, list[str]] = {}

    def _fresh_id(self, prefix: str) -> str:
        return next(self._ids(prefix))

    def _site_or_trigger(self, node: Node) -> Range:
        findings, batch = self._findings, self._findings.batch
        if node.type not in findings.schema.events and (tokens := sites.residue(batch, node.token)):
            return batch.starts[tokens[0]], batch.ends[tokens[-1]]
        return findings.dictionary.extent(batch, node)

    def _span(self, node: Node, spans: list[Annotation]) -> str:
        """The id of a trigger's or a site's span, which is added to `spans` if it is new."""
        findings = self._findings
        extent = self._site_or_trigger(node)
        key = node if node.type in findings.schema.events else (node.type, extent)
        if key not in self._spans:
            self._spans[key] = self._fresh_id("T")
            spans.append(Span(self._spans[key], node.type, (extent,), confidence=round(findings.nodes[node], 3)))
        return self._spans[key]

    def _targets(self, hypothesis: EventHypothesis, node: Node, spans: list[Annotation]) -> list[str]:
        """The ids that each fill this argument in an event of their own."""
        if node in hypothesis.children:
            child = hypothesis.children[node]
            if child in self._on_lists:
                self._on_lists.add(hypothesis)
            return self.events[child]
        if node.rank < 0:
            return [self._span(node, spans)]
        ids = self._findings.batch.ids_of(node)
        if len(ids) > 1:
            self._on_lists.add(hypothesis)
        return ids

    def _roles(self, structure: Structure, extra: list[Filler]) -> Iterator[Filler]:
        """Number repeated roles. A site has the number of the Theme that it is on."""
        counts: Counter[str] = Counter()
        for role, node in sorted(structure.arguments, key=lambda filler: (filler[0] != "Theme", filler)):
            counts[role] += 1
            yield _numbered(role, counts[role]), node

        themes = [node.token for role, node in structure.arguments if role == "Theme"]
        used = set()
        for role, node in extra:
            numbers = list(range(1, len(extra) + 1))
            if role == "Site" and len(themes) > 1:
                numbers.insert(0, 1 + sites.owner(self._findings.batch, node.token, themes))
            name = next(name for number in numbers if (name := _numbered(role, number)) not in used)
            used.add(name)
            yield name, node

    def _secondary(self, structure: Structure) -> list[Filler]:
        """Two tokens of one span, such as "Ser" and "939", are one argument."""
        by_span: dict[tuple[str, Range], Filler] = {}
        for role, node in self._findings.attachments.get(structure, ()):
            by_span.setdefault((role, self._site_or_trigger(node)), (role, node))
        return list(by_span.values())

    def _events(self, hypothesis: EventHypothesis, spans: list[Annotation]) -> Iterator[Event]:
        """One for each set of secondary arguments, and each choice among the ids that fill its arguments."""
        findings, structure = self._findings, hypothesis.structure
        event_type = structure.trigger.type
        most = {name: role.most for name, role in findings.schema.events[event_type].items()}
        trigger = self._span(structure.trigger, spans)
        confidence, reasons = round(hypothesis.confidence, 3), findings.explain(hypothesis)

        ids = self.events[hypothesis] = []
        for extra in variants(structure, self._secondary(structure), most):
            roles = list(self._roles(structure, extra))
            targets = [self._targets(hypothesis, node, spans) for _, node in roles]
            limit = max(_MOST_ON_LISTS, *map(len, targets)) if hypothesis in self._on_lists else _MOST_COPIES
            for chosen in islice(product(*targets), max(limit - len(ids), 0)):
                ids.append(self._fresh_id("E"))
                arguments = tuple(Argument(role, id) for (role, _), id in zip(roles, chosen, strict=True))
                yield Event(ids[-1], event_type, trigger, arguments, confidence=confidence, reasons=reasons)

    def write(self, hypotheses: list[EventHypothesis]) -> list[Annotation]:
        """The hypotheses' spans and events."""
        spans: list[Annotation] = []
        events = [event for hypothesis in hypotheses for event in self._events(hypothesis, spans)]
        return [*spans, *events]

    def write_all(self, hypotheses: list[EventHypothesis], threshold: float, near_misses: bool) -> list[Annotation]:
        """The same, and what the other detectors add to the document."""
        annotations = self.write(hypotheses)
        events = [(hypothesis.structure, id) for hypothesis in hypotheses for id in self.events[hypothesis]]
        for annotate in self._findings.annotators:
            annotations += annotate(WrittenEvents(self._number, near_misses, threshold, events, self._fresh_id))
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
        writer = EventWriter(findings, number)
        yield replace(
            document,
            annotations=(*document.annotations, *writer.write_all(kept, threshold, near_misses=False)),
            near_misses=(*document.near_misses, *writer.write_all(near, threshold, near_misses=True)),
            sentences=parse.sentence_offsets,
        )
