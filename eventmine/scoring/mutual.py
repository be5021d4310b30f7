"""Compares two annotators' versions of one text, of which neither is the gold. docs/agreement.md gives the rules.

Each kind of annotation also has a lenient count, which leaves out its commonest source of difference. Entities and
events then need only overlap one of their type. The other kinds count only where both annotators have their ends.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeVar

from scipy.cluster.hierarchy import DisjointSet

from eventmine.document import Attribute, Document, Event, Layer, Link, Normalization, Range, Span
from eventmine.scoring.concordance import Concordance, Confusion, MatchCounts
from eventmine.scoring.events import SECONDARY_ROLES, Matching, entity_key

_FIRST, _SECOND = _SIDES = 0, 1
_DIFFER_IN = {"relations": "type", "attributes": "value", "identifiers": "identifier", "coreference": "type"}
_Item = TypeVar("_Item")
_Both = tuple[_Item, _Item]


class _Marked(NamedTuple):
    """An entity or an event of one side."""

    fragments: tuple[Range, ...]
    type: str
    side: int
    matched: bool


class _Claim(NamedTuple):
    """A relation, an attribute or an identifier. Two that differ and have one `subject` are rival readings."""

    type: str
    subject: Hashable
    label: str
    ends: frozenset[Hashable]
    roles: Hashable = None


def compare(first: Document, second: Document, symmetric: Collection[str] = ()) -> Concordance:
    """What two versions of a text have in common. `symmetric` are the relation types whose direction means nothing.

    >>> from eventmine.document import Document, Span
    >>> ana = Document("a", "Warfarin and CYP2C9", (Span("T1", "Drug", ((0, 8),)), Span("T2", "Enzyme", ((13, 19),))))
    >>> ben = ana.with_annotations([ana["T1"], Span("T2", "Drug", ((13, 19),))])
    >>> found = compare(ana, ben)
    >>> found.total("entities").f, [str(confusion) for confusion in found.confusions]
    (50.0, ['Drug or Enzyme'])
    """
    names, result = _Names(first, second), Concordance()
    _count_marked(result, "entities", _entities((first, second)), "boundaries")
    _count_marked(result, "events", names.events, "arguments")

    ours, theirs = names.claims(_FIRST, symmetric), names.claims(_SECOND, symmetric)
    for kind, differ_in in _DIFFER_IN.items():
        if ours[kind] or theirs[kind]:
            _count_claims(result, kind, (ours[kind], theirs[kind]), names.common)
            result.confusions.update(_rival_claims(kind, differ_in, ours[kind], theirs[kind]))
    return result


class _Names:
    """Gives annotations names that are equal on both sides where the annotations match."""

    def __init__(self, first: Document, second: Document) -> None:
        self._documents = first, second
        self._same = DisjointSet()  # of events that match, and of entities that either side calls equivalent
        self.events = self._match_events() if first.events or second.events else []
        self._join_equivalents()

    @cached_property
    def common(self) -> set[Hashable]:
        return self._present(_FIRST) & self._present(_SECOND)

    def claims(self, side: int, symmetric: Collection[str]) -> defaultdict[str, set[_Claim]]:
        """One side's claims by kind. Saying a thing twice counts once."""
        document = self._documents[side]
        found: defaultdict[str, set[_Claim]] = defaultdict(set)
        for annotation in document.annotations:
            if isinstance(annotation, Link):
                kind = "coreference" if annotation.layer is Layer.COREFERENCE else "relations"
                roles = frozenset((role, self._end(side, target)) for role, target in annotation.arguments)
                ends, type = frozenset(end for _, end in roles), annotation.type
                found[kind].add(_Claim(type, ends, type, ends, None if type in symmetric else roles))
            elif isinstance(annotation, Attribute):
                target, type = self._name(side, annotation.target), annotation.type
                label = type if annotation.value is None else f"{type}={annotation.value}"
                found["attributes"].add(_Claim(type, (target, type), label, frozenset([target])))
            elif isinstance(annotation, Normalization):
                target, type = self._name(side, annotation.target), document[annotation.target].type
                found["identifiers"].add(_Claim(type, target, annotation.identifier, frozenset([target])))
        return found

    def _name(self, side: int, id: str) -> Hashable:
        annotation = self._documents[side][id]
        if isinstance(annotation, Span):
            return entity_key(annotation)
        if isinstance(annotation, Event):
            return self._same[side, id]
        return annotation.type, tuple(self._name(side, reference) for reference in annotation.references)

    def _end(self, side: int, id: str) -> Hashable:
        """A relation may lead to any of an entity's equivalent names."""
        name = self._name(side, id)
        self._same.add(name)
        return self._same[name]

    def _present(self, side: int) -> set[Hashable]:
        document = self._documents[side]
        ids = [annotation.id for annotation in (*document.spans, *document.events, *document.links)]
        return {self._name(side, id) for id in ids} | {self._end(side, id) for id in ids}

    def _match_events(self) -> list[_Marked]:
        """Two events match if they do with either side as the gold one."""
        first, second = self._documents
        matchings = Matching(first, second, SECONDARY_ROLES, False), Matching(second, first, SECONDARY_ROLES, False)
        matched: set[tuple[int, str]] = set()
        for side, matching in enumerate(matchings):
            for event in matching.gold.events:
                self._join([(side, id) for id in event.ids])
            for own, other in matching.pairs(matching.gold.events, matching.answer.events):
                alike = [(side, id) for id in own.ids] + [(1 - side, id) for id in other.ids]
                self._join(alike)
                matched.update(alike)

        events = []
        for side, matching in enumerate(matchings):
            for event in matching.gold.events:
                is_matched = any((side, id) in matched for id in event.ids)
                events.append(_Marked(event.fragments, event.type, side, is_matched))
        return events

    def _join_equivalents(self) -> None:
        for side, document in enumerate(self._documents):
            for group in document.equivalences:
                members = [id for id in group.members if isinstance(document[id], Span)]
                if group.type == "Equiv":
                    self._join([self._name(side, id) for id in members])

    def _join(self, items: Sequence[Hashable]) -> None:
        for item in items:
            self._same.add(item)
            self._same.merge(items[0], item)


def _entities(documents: _Both[Document]) -> list[_Marked]:
    spans = [{(tuple(sorted(span.fragments)), span.type) for span in named_things(document)} for document in documents]
    return [_Marked(*span, side, span in spans[1 - side]) for side in _SIDES for span in spans[side]]


def named_things(document: Document) -> list[Span]:
    """The entities with the secondary spans, such as sites: all spans but triggers and coreference mentions."""
    triggers = {event.trigger for event in document.events}
    return [span for span in document.spans if span.id not in triggers and span.layer is not Layer.COREFERENCE]


def _count_marked(result: Concordance, kind: str, marked: Iterable[_Marked], detail: str) -> None:
    """`detail` is what two of one type differ in, if they overlap and do not match."""
    by_type = defaultdict(list)
    for item in marked:
        by_type[item.type].append(item)

    unmatched: list[_Marked] = []
    for type, items in by_type.items():
        near = 0
        for run in _overlapping(items):
            has_both_sides = len({item.side for item in run}) == 2
            near += sum(item.matched or has_both_sides for item in run)
        second, matched = sum(item.side for item in items), sum(item.matched for item in items)
        result.counts[kind, type] = MatchCounts(len(items) - second, second, matched, len(items), near)
        unmatched += (item for item in items if not item.matched)

    for run in _overlapping(unmatched):
        result.confusions.update(_rival_marks(kind, detail, run))


def _overlapping(items: Iterable[_Marked]) -> Iterator[list[_Marked]]:
    """The items in runs, within which each overlaps an earlier one."""
    run: list[_Marked] = []
    reach = 0
    for item in sorted(items):
        if run and item.fragments[0][0] >= reach:
            yield run
            run = []
        run.append(item)
        reach = max(reach, *(end for _, end in item.fragments))
    if run:
        yield run


def _rival_marks(kind: str, detail: str, run: Sequence[_Marked]) -> Iterator[Confusion]:
    ours, theirs = ({item.type for item in run if item.side == side} for side in _SIDES)
    for type in ours & theirs:
        yield Confusion(kind, detail, (type,))
    yield from _choices(kind, "type", ours, theirs)


def _count_claims(result: Concordance, kind: str, claims: _Both[set[_Claim]], common: set[Hashable]) -> None:
    ours, theirs = claims
    first, second, both = (Counter(claim.type for claim in found) for found in (ours, theirs, ours & theirs))
    on_common_ends = Counter(claim.type for claim in (*ours, *theirs) if claim.ends <= common)
    for type in first | second:
        matched = 2 * both[type]
        result.counts[kind, type] = MatchCounts(first[type], second[type], matched, on_common_ends[type], matched)


def _rival_claims(kind: str, differ_in: str, ours: set[_Claim], theirs: set[_Claim]) -> Iterator[Confusion]:
    labels: defaultdict[Hashable, _Both[set[str]]] = defaultdict(lambda: (set(), set()))
    for side, own in enumerate((ours - theirs, theirs - ours)):
        for claim in own:
            labels[claim.subject][side].add(claim.label)

    for our_labels, their_labels in labels.values():
        # With the same ends and the same label, only the roles are left to differ.
        for label in our_labels & their_labels:
            yield Confusion(kind, "direction", (label,))
        yield from _choices(kind, differ_in, our_labels, their_labels)


def _choices(kind: str, differ_in: str, ours: set[str], theirs: set[str]) -> Iterator[Confusion]:
    for labels in product(ours - theirs, theirs - ours):
        yield Confusion(kind, differ_in, tuple(sorted(labels)))
