"""The BioNLP shared tasks' matching of events: approximate spans and approximate recursion.

Equal events are interned as one node and each pair of nodes is compared once, so shared nests cost no more than trees.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from eventmine.document import Document, Event, Layer, Range, Span
from eventmine.schema import base_role
from eventmine.scoring.scores import Score, Scores

# Every other role is a core one, a user's own too.
SECONDARY_ROLES = frozenset({"Site", "CSite", "AtLoc", "ToLoc", "FromLoc", "Sidechain", "Contextgene"})
# Of the shared tasks' roles, only the Theme counts in an event that is an argument.
_IGNORED_WHEN_NESTED = SECONDARY_ROLES | {"Cause", "Participant", "Instrument", "Product"}
MODIFICATIONS = frozenset({"Negation", "Speculation"})
_WORD_ENDS = frozenset(" .!?,\"'")
_start = attrgetter("start")


@dataclass(eq=False)
class ScoredItem:
    """What counts once: a span, an event or a modification, with the ids of all that are equal to it.

    `given` holds the arguments that are given entities, which match by identity, and `others` the rest.
    """

    type: str
    fragments: tuple[Range, ...]
    is_event: bool = False
    given: tuple[tuple[str, int], ...] = ()
    others: tuple[tuple[str, "ScoredItem"], ...] = ()
    ids: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.start, self.end = min(self.fragments)[0], max(end for _, end in self.fragments)


def entity_key(span: Span) -> Hashable:
    return span.type, tuple(sorted(span.fragments))


def _entity_numbers(gold: Document) -> dict[Hashable, int]:
    """Number the given entities, with one number for all the names in an Equiv group."""
    groups = {entity_key(span): {entity_key(span)} for span in gold.entities}
    for equivalence in gold.equivalences:
        members = (gold[id] for id in equivalence.members if equivalence.type == "Equiv")
        found = [groups[key] for each in members if isinstance(each, Span) and (key := entity_key(each)) in groups]
        largest = max(found, key=len, default=set())
        for group in found:
            if group is not largest:
                largest |= group
                groups.update(dict.fromkeys(group, largest))
    numbers: dict[int, int] = {}
    return {key: numbers.setdefault(id(group), len(numbers)) for key, group in groups.items()}


class _Side:
    """A document's events and modifications as nodes."""

    def __init__(self, document: Document, entities: Mapping[Hashable, int], ignored: Collection[str]) -> None:
        self._document, self._entities, self._ignored = document, entities, ignored
        self._interned: dict[Hashable, ScoredItem] = {}
        self._nodes: dict[str, ScoredItem] = {}
        self.events = list(dict.fromkeys(self._node(event.id) for event in document.events))

    @cached_property
    def modifications(self) -> list[ScoredItem]:
        found: dict[Hashable, ScoredItem] = {}
        for each in self._document.attributes:
            if each.type in MODIFICATIONS and each.target in self._nodes and self._nodes[each.target].is_event:
                event = self._nodes[each.target]
                node = ScoredItem(each.type, event.fragments, others=(("Theme", event),))
                found.setdefault((each.type, event), node).ids.append(each.id)
        return list(found.values())

    def _node(self, id: str) -> ScoredItem:
        if id not in self._nodes:
            annotation = self._document[id]
            given, others = [], []
            for role, target in annotation.arguments if isinstance(annotation, Event) else ():
                role, filler = base_role(role), self._document[target]
                if role not in self._ignored:
                    number = self._entities.get(entity_key(filler)) if isinstance(filler, Span) else None
                    if number is None:
                        others.append((role, self._node(target)))
                    else:
                        given.append((role, number))
            fragments = tuple(sorted(self._document.anchor(id).fragments))
            node = ScoredItem(
                annotation.type, fragments, isinstance(annotation, Event), tuple(sorted(given)), tuple(others)
            )
            key = node.type, fragments, node.is_event, node.given, frozenset(Counter(others).items())
            self._nodes[id] = self._interned.setdefault(key, node)
            self._nodes[id].ids.append(id)
        return self._nodes[id]


class Matching:
    """One document's answers against its gold annotations. `ignored` are the roles that do not count."""

    def __init__(self, gold: Document, answer: Document, ignored: Collection[str], strict: bool) -> None:
        entities = _entity_numbers(gold)
        self.gold, self.answer = _Side(gold, entities, ignored), _Side(answer, entities, ignored)
        self._text, self._strict = gold.text, strict
        self._windows: dict[Range, Range] = {}
        self._nested: dict[tuple[ScoredItem, ScoredItem], bool] = {}
        self._annotated = bytearray(len(gold.text))
        for span in gold.spans:
            if span.layer is not Layer.COREFERENCE:
                self._annotated[span.start : span.end] = b"\1" * (span.end - span.start)

    def match(
        self, gold: Iterable[ScoredItem], answers: Iterable[ScoredItem]
    ) -> tuple[set[ScoredItem], set[ScoredItem]]:
        """The gold nodes and the answers that match something."""
        pairs = list(self.pairs(gold, answers))
        return {node for node, _ in pairs}, {answer for _, answer in pairs}

    def pairs(
        self, gold: Iterable[ScoredItem], answers: Iterable[ScoredItem]
    ) -> Iterator[tuple[ScoredItem, ScoredItem]]:
        """Each gold node with each answer that matches it."""
        alike = defaultdict(list)
        for node in sorted(answers, key=_start):
            alike[node.type, node.given, len(node.others)].append(node)

        for node in gold:
            if candidates := alike.get((node.type, node.given, len(node.others))):
                start, end = self._window(node)
                first, last = bisect_left(candidates, start, key=_start), bisect_right(candidates, end, key=_start)
                for answer in candidates[first:last]:
                    if self._same_place(node, answer) and self._pair_up(node.others, answer.others):
                        yield node, answer

    def scores(self, gold: Sequence[ScoredItem], answers: Sequence[ScoredItem]) -> Scores:
        counts = [Counter(node.type for node in nodes) for nodes in (gold, answers, *self.match(gold, answers))]
        by_type = {}
        for type in counts[0] | counts[1]:
            wanted, given, found, right = (each[type] for each in counts)
            surplus = max(right - found, 0)
            by_type[type] = Score(wanted, given - surplus, found, right - surplus)
        return Scores(by_type)

    def _window(self, gold: ScoredItem) -> Range:
        """A gold span, extended on each side by one character and then to the end of the word."""
        start, end = span = gold.start, gold.end
        if span not in self._windows:
            start, end = start - 1, end + 1
            while start > 0 and self._is_free(start - 1):
                start -= 1
            while end < len(self._text) and self._is_free(end):
                end += 1
            self._windows[span] = start, end
        return self._windows[span]

    def _is_free(self, offset: int) -> bool:
        return self._text[offset] not in _WORD_ENDS and not self._annotated[offset]

    def _same_place(self, gold: ScoredItem, answer: ScoredItem) -> bool:
        if self._strict:
            return gold.fragments == answer.fragments
        start, end = self._window(gold)
        return start <= answer.start and answer.end <= end

    def _same_argument(self, gold: ScoredItem, answer: ScoredItem) -> bool:
        """An event that is an argument needs only its type, its trigger, its Themes and a user's own roles to match."""
        if gold.type != answer.type or gold.is_event != answer.is_event:
            return False
        if (gold, answer) not in self._nested:
            self._nested[gold, answer] = (
                self._same_place(gold, answer)
                and self._nested_roles(gold.given) == self._nested_roles(answer.given)
                and self._pair_up(self._nested_roles(gold.others), self._nested_roles(answer.others))
            )
        return self._nested[gold, answer]

    def _nested_roles(self, arguments: Sequence[tuple]) -> Sequence[tuple]:
        if self._strict:
            return arguments
        return [(role, filler) for role, filler in arguments if role not in _IGNORED_WHEN_NESTED]

    def _pair_up(self, gold: Sequence[tuple[str, ScoredItem]], answers: Sequence[tuple[str, ScoredItem]]) -> bool:
        """Can each gold argument have an answer's argument of its own?"""
        if len(gold) != len(answers):
            return False
        options: list[list[int]] = []
        for role, node in gold:
            options.append([])
            for index, (other, answer) in enumerate(answers):
                if role == other and self._same_argument(node, answer):
                    options[-1].append(index)
            if not options[-1]:
                return False
        if len({each[0] for each in options}) == len(options):
            return True
        return _has_perfect_matching(options)


def _has_perfect_matching(options: Sequence[Sequence[int]]) -> bool:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    rows = [row for row, columns in enumerate(options) for _ in columns]
    columns = [column for each in options for column in each]
    graph = csr_array(([1] * len(rows), (rows, columns)), shape=(len(options), len(options)))
    return bool((maximum_bipartite_matching(graph) >= 0).all())
