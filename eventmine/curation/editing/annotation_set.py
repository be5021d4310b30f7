"""One review of one document, as a value: each annotation with its state, and what has been signed off."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from eventmine.document import (
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Range,
    Span,
)
from eventmine.errors import EventMineError
from eventmine.schema import Schema

# The source of what came with a document's files. Any other source is a model's name, or empty for a curator.
IMPORTED = "(imported)"


# How the reason starts of an annotation on which curators differed.
KEPT_BY = "Kept by "


class StaleEdit(EventMineError):
    """The edit was made on a view that has since changed in the same place."""


class State(StrEnum):
    GIVEN = "given"  # an entity that came with the text
    SUGGESTED = "suggested"
    ACCEPTED = "accepted"
    ADDED = "added"  # made or changed by a curator
    NEAR_MISS = "near_miss"
    REJECTED = "rejected"
    SKIPPED = "skipped"  # a suggestion in text that was left unread, until the document is reopened
    UNUSED = "unused"  # never judged; only kept so that a rejection that refers to it keeps its meaning


KEPT = frozenset({State.GIVEN, State.ACCEPTED, State.ADDED})
STANDING = KEPT | {State.SUGGESTED}


class Entry(NamedTuple):
    """`rank` is the annotation's place in the file."""

    annotation: Annotation
    state: State
    source: str
    rank: int


class OutdatedArgument(NamedTuple):
    """An event took `entity` as an argument through a link from `anaphor`, and that link has since been corrected."""

    event: str
    entity: str
    anaphor: Range


@dataclass(frozen=True)
class AnnotationSet:
    """Entries are keyed by id. Equiv lines, which share the id `*` in files, are numbered here: `*1`.

    Whatever an entry refers to is on the annotation set, and what a standing entry refers to stands.
    `reviewed` are sentences that were accepted whole. `skipped` is the text that was left unread at the finish.
    """

    entries: Mapping[str, Entry] = field(default_factory=dict)
    reviewed: frozenset[Range] = frozenset()
    finished: bool = False
    skipped: frozenset[Range] = frozenset()
    outdated: frozenset[OutdatedArgument] = frozenset()

    def header(self) -> dict[str, Any]:
        """All but the entries, as JSON."""
        header = {"reviewed": sorted(self.reviewed), "finished": self.finished}
        rare = {"skipped": sorted(self.skipped), "outdated": sorted(self.outdated)}
        return header | {name: values for name, values in rare.items() if values}

    @classmethod
    def with_header(cls, entries: Mapping[str, Entry], header: Mapping[str, Any]) -> "AnnotationSet":
        outdated = header.get("outdated", ())
        return cls(
            entries,
            frozenset(map(tuple, header["reviewed"])),
            header["finished"],
            frozenset(map(tuple, header.get("skipped", ()))),
            frozenset(OutdatedArgument(event, entity, tuple(anaphor)) for event, entity, anaphor in outdated),
        )

    @classmethod
    def suggested(cls, document: Document, source: str) -> "AnnotationSet":
        """An annotation set on which nothing is decided yet."""
        entries: dict[str, Entry] = {}
        for rank, annotation in enumerate((*document.annotations, *document.near_misses)):
            if isinstance(annotation, Equivalence):
                annotation = replace(annotation, id=f"*{rank}")
            if rank >= len(document.annotations):
                entries[annotation.id] = Entry(annotation, State.NEAR_MISS, source, rank)
            elif annotation.layer is Layer.ENTITIES and annotation.confidence is None:
                entries[annotation.id] = Entry(annotation, State.GIVEN, IMPORTED, rank)
            else:
                entries[annotation.id] = Entry(
                    annotation, State.SUGGESTED, source if annotation.confidence is not None else IMPORTED, rank
                )
        return cls(entries)

    def having(self, *states: State) -> list[Annotation]:
        return [entry.annotation for entry in self.entries.values() if entry.state in states]

    @cached_property
    def annotations(self) -> dict[str, Annotation]:
        return {id: entry.annotation for id, entry in self.entries.items()}

    @cached_property
    def users(self) -> Mapping[str, list[str]]:
        """For each id, the standing annotations that refer to it."""
        users = defaultdict(list)
        for annotation in self.having(*STANDING):
            for id in annotation.references:
                users[id].append(annotation.id)
        return users

    @cached_property
    def modifications(self) -> Mapping[str, list[Attribute]]:
        """For each id, the attributes on it, in whatever state."""
        modifications = defaultdict(list)
        for annotation in self.annotations.values():
            if isinstance(annotation, Attribute):
                modifications[annotation.target].append(annotation)
        return modifications

    def anchor(self, id: str) -> Span:
        annotation = self.entries[id].annotation
        return annotation if isinstance(annotation, Span) else self.anchor(annotation.references[0])

    def dependencies(self, ids: Iterable[str]) -> set[str]:
        """These ids and all that they refer to."""
        return reach(ids, lambda id: self.entries[id].annotation.references)

    def dependents(self, ids: Iterable[str]) -> set[str]:
        """These ids and all that stands on them."""
        return reach(ids, lambda id: self.users.get(id, ()))

    def connected(self, ids: Iterable[str]) -> set[str]:
        """These ids and all that any chain of references joins them to, in whatever state."""
        neighbours = defaultdict(list)
        for id, annotation in self.annotations.items():
            for reference in annotation.references:
                neighbours[id].append(reference)
                neighbours[reference].append(id)
        return reach(ids, neighbours.__getitem__)

    def covers(self, offset: int) -> bool:
        """Whether a curator has said that nothing is missing at this place."""
        before = bisect_right(self._in_order, (offset, inf))
        if before > 0 and offset < self._in_order[before - 1][1]:
            return True
        return self.finished and not self.skips(offset)

    def skips(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.skipped)

    def complete(self, length: int) -> tuple[Range, ...]:
        """The ranges of a text of this length in which nothing is missing, in order."""
        if not self.finished:
            return tuple(self._in_order)

        edges = [0, *(edge for section in sorted(self.skipped) for edge in section), length]
        read = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
        sentences = [sentence for sentence in self.reviewed if self.skips(sentence[0])]
        return tuple(sorted(read + sentences)) if self.skipped else ((0, length),)

    @cached_property
    def _in_order(self) -> list[Range]:
        return sorted(self.reviewed)

    @cached_property
    def pending(self) -> tuple[str, ...]:
        """The suggestions that need a decision of their own, in text order.

        Spans and modifications go with their suggested event. Notes, identifiers and Equiv go with their sentence,
        but for an identifier on which curators differ.
        """

        def suggested(id: str) -> bool:
            return self.entries[id].state is State.SUGGESTED

        def waits(annotation: Annotation) -> bool:
            if isinstance(annotation, Span):
                users = self.users.get(annotation.id, ())
                return not any(suggested(id) and isinstance(self.annotations[id], Event | Link) for id in users)
            if isinstance(annotation, Attribute):
                return not suggested(annotation.target) or _is_disputed_apart(annotation, self.annotations)
            if isinstance(annotation, Normalization):
                return _is_disputed_apart(annotation, self.annotations)
            return isinstance(annotation, Event | Link)

        ids = (annotation.id for annotation in self.having(State.SUGGESTED) if waits(annotation))
        return tuple(sorted(ids, key=lambda id: self.anchor(id).start))

    def faults(self, schema: Schema) -> dict[str, list[str]]:
        """Why each standing event or relation that the schema forbids, such as a half-built one, is not yet valid."""
        document = Document("", "", tuple(self.having(*STANDING)))
        found = {event.id: schema.faults(document, event) for event in document.events}
        found |= {link.id: schema.relation_faults(document, link) for link in document.links}
        return {id: faults for id, faults in found.items() if faults}


@dataclass(frozen=True)
class Change:
    """The difference between two annotation sets, which can be made and taken back."""

    before: AnnotationSet
    after: AnnotationSet

    @classmethod
    def between(cls, old: AnnotationSet, new: AnnotationSet) -> "Change":
        def only_in(annotation_set: AnnotationSet, other: AnnotationSet) -> AnnotationSet:
            entries = {id: entry for id, entry in annotation_set.entries.items() if entry != other.entries.get(id)}
            return replace(annotation_set, entries=entries, reviewed=annotation_set.reviewed - other.reviewed)

        return cls(only_in(old, new), only_in(new, old))

    def __bool__(self) -> bool:
        return self.before != self.after

    @property
    def ids(self) -> set[str]:
        return {*self.before.entries, *self.after.entries}

    def applied_to(self, annotation_set: AnnotationSet) -> AnnotationSet:
        untouched = (entry for id, entry in annotation_set.entries.items() if id not in self.before.entries)
        entries = sorted((*untouched, *self.after.entries.values()), key=lambda entry: entry.rank)
        reviewed = (annotation_set.reviewed - self.before.reviewed) | self.after.reviewed
        return replace(self.after, entries={entry.annotation.id: entry for entry in entries}, reviewed=reviewed)


def dispute_reason(annotation: Annotation) -> str | None:
    """Who kept an annotation and who did not, if curators differed on it."""
    return next((reason for reason in annotation.reasons if reason.startswith(KEPT_BY)), None)


def _is_disputed_apart(mark: Attribute | Normalization, annotations: Mapping[str, Annotation]) -> bool:
    """Whether curators differ on a mark in another way than on what it marks."""
    return dispute_reason(mark) not in (None, dispute_reason(annotations[mark.target]))


def reach(ids: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(ids)
    waiting = list(found)
    while waiting:
        new = set(step(waiting.pop())) - found
        found |= new
        waiting.extend(new)
    return found


def as_filed(annotation: Annotation) -> Annotation:
    """The annotation with the id that it has in a file."""
    return replace(annotation, id="*") if isinstance(annotation, Equivalence) else annotation
