"""An annotation set while one edit changes it, with the few moves that every edit is made of."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, Entry, State
from eventmine.curation.editing.effects import acceptance, removal, unused
from eventmine.curation.editing.identity import Identities
from eventmine.document import Annotation, Equivalence, Event, Layer, Range, Span, repointed
from eventmine.errors import EventMineError

_Kind = TypeVar("_Kind", bound=Annotation)


class Draft:
    def __init__(self, annotation_set: AnnotationSet) -> None:
        self._entries = dict(annotation_set.entries)
        self.reviewed, self.finished = annotation_set.reviewed, annotation_set.finished
        self.skipped, self.outdated = annotation_set.skipped, annotation_set.outdated
        self._ranks = count(max((entry.rank for entry in annotation_set.entries.values()), default=-1) + 1)
        self._numbers: dict[str, Iterator[int]] = {}

    @property
    def entries(self) -> Mapping[str, Entry]:
        return self._entries

    @property
    def annotation_set(self) -> AnnotationSet:
        """The draft as it is now."""
        return AnnotationSet(dict(self._entries), self.reviewed, self.finished, self.skipped, self.outdated)

    def get(self, id: str, kind: type[_Kind]) -> _Kind:
        """The standing annotation that an edit names."""
        entry = self._entries.get(id)
        if entry is None or entry.state not in STANDING or isinstance(entry.annotation, Equivalence):
            raise EventMineError(f"{id} is not in the document.")
        if not isinstance(entry.annotation, kind):
            raise EventMineError(f"That cannot be done to {id}.")
        return entry.annotation

    def standing(self, kind: type[_Kind]) -> list[_Kind]:
        entries = self._entries.values()
        return [entry.annotation for entry in entries if entry.state in STANDING and isinstance(entry.annotation, kind)]

    def add(self, annotation: _Kind, state: State = State.ADDED, source: str = "") -> _Kind:
        """Add an annotation under an unused id that starts like its own."""
        prefix = annotation.id[0]
        if prefix not in self._numbers:
            numbers = (id[1:] for id in self._entries if id[0] == prefix and re.fullmatch(r".[0-9]{1,9}", id))
            self._numbers[prefix] = count(max(map(int, numbers), default=0) + 1)
        id = next(id for number in self._numbers[prefix] if (id := f"{prefix}{number}") not in self._entries)
        annotation = replace(annotation, id=id)
        self._entries[id] = Entry(annotation, state, source, next(self._ranks))
        return annotation

    def put(self, annotation: Annotation, state: State | None = None, source: str | None = None) -> None:
        """Overwrite an entry, leaving no trace of what it was."""
        old = self._entries[annotation.id]
        self._entries[annotation.id] = Entry(
            annotation, state or old.state, old.source if source is None else source, old.rank
        )

    def mark(self, ids: Iterable[str], state: State) -> None:
        for id in ids:
            self._entries[id] = self._entries[id]._replace(state=state)

    def drop(self, ids: Iterable[str]) -> None:
        for id in ids:
            del self._entries[id]

    def accept(self, ids: Iterable[str]) -> None:
        """Keep these, all that they refer to, and the modifications that were suggested with them."""
        for id in acceptance(self.annotation_set, ids):
            self.mark([id], State.ACCEPTED if self._entries[id].source else State.ADDED)

    def alter(self, annotation: Annotation) -> None:
        """Give an annotation new content under its id. If it was suggested, the old content is rejected."""
        old = self._entries[annotation.id]
        plain = replace(annotation, confidence=None, reasons=())
        if plain != replace(old.annotation, confidence=None):
            if old.source:
                self.add(old.annotation, State.REJECTED, old.source)
            self.put(plain, source="")
            self.accept([annotation.id])
            self.mark([annotation.id], State.ADDED)
        self.accept([annotation.id, *annotation.references])

    def remove(self, ids: Iterable[str]) -> None:
        """Reject these and what stands on them. An Equiv group or a link's list of proteins only gets shorter."""
        effect = removal(self.annotation_set, ids)
        for annotation in effect.shortened.values():
            self.put(annotation)
        self.mark(effect.rejected, State.REJECTED)
        self.mark(effect.unused, State.UNUSED)

    def release(self, former: Iterable[Annotation]) -> None:
        """Put away the triggers, mentions and predicted sites that only these events and links had a use for."""
        self.mark(unused(self.annotation_set, former), State.UNUSED)

    def span(self, type: str, fragments: tuple[Range, ...], layer: Layer) -> Span:
        """A kept span of this type on these words: one that the annotation set has, or else a new one."""
        alike = [
            (state not in STANDING, id, entry)
            for id, (entry, state, *_) in self._entries.items()
            if isinstance(entry, Span) and entry.fragments == fragments and entry.type == type
        ]
        if not alike:
            return self.add(Span("T", type, fragments, layer=layer))
        span = min(alike)[2]
        self.accept([span.id])
        return span

    def swap_triggers(self, first: str, second: str) -> None:
        """Exchange two triggers' ids, so that a trigger that was changed keeps the id that it had."""
        ids = {first: second, second: first}
        one, other = self._entries[first], self._entries[second]
        for entry, id in ((one, second), (other, first)):
            self.put(replace(entry.annotation, id=id), entry.state, entry.source)
        for entry in self._entries.values():
            if isinstance(event := entry.annotation, Event) and event.trigger in ids:
                self.put(replace(event, trigger=ids[event.trigger]))

    def merge_repeats(self, kind: type[Annotation] = Annotation) -> dict[str, str]:
        """Fold each annotation that a curator made into a standing one with the same content. Returns old to new id."""
        standing = {annotation.id: annotation for annotation in self.standing(kind)}
        first: dict[int, str] = {}
        merged = {}
        numbers = Identities()(standing)
        for id in sorted(standing, key=lambda id: self._entries[id].state is State.ADDED):
            if first.setdefault(numbers[id], id) != id and self._entries[id].state is State.ADDED:
                merged[id] = first[numbers[id]]
        if merged:
            self.drop(merged)
            for entry in self._entries.values():
                self.put(repointed(entry.annotation, merged))
            self.accept(merged.values())
        return merged
