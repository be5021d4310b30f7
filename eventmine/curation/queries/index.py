"""Derives what lists, search and the graph read from each document's settled version.

An edit only marks its document stale, and the next query catches up. So editing never waits for the index.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from functools import cache
from itertools import permutations
from typing import Any

from sqlalchemy import Connection, Table, select

from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, STANDING, State
from eventmine.curation.editing.consensus import by_content
from eventmine.curation.editing.identity import Identities
from eventmine.curation.editing.view import View
from eventmine.curation.queries.names import definitions_key, fold, identifier_key, name_key
from eventmine.curation.queries.uncertainty import uncertainty
from eventmine.curation.store import tables
from eventmine.curation.store.records import Record, batches, load_records
from eventmine.curation.store.tables import documents
from eventmine.curation.workspace import Workspace
from eventmine.document import Event, Layer, Normalization, Span
from eventmine.schema import Schema, base_role

CAUSE, NEGATION = "Cause", "Negation"
# Pairs grow with the square of a group's size, and a larger one is no interaction and no list of synonyms.
_LARGEST_GROUP = 30

Rows = Iterator[dict[str, Any]]


@contextmanager
def current(workspace: Workspace) -> Iterator[Connection]:
    """A snapshot in which the index has every edit made before the call."""
    with workspace.reading() as connection:
        stale = connection.scalars(select(documents.c.id).where(documents.c.stale == True)).all()  # noqa: E712
        if not stale:
            yield connection
            return
    for ids in batches(stale):
        with workspace.writing() as connection:
            reindex(connection, load_records(connection, documents.c.id.in_(ids) & documents.c.stale))
    with workspace.reading() as connection:
        yield connection


def reindex(connection: Connection, records: Sequence[Record]) -> None:
    rows: dict[Table, list[dict[str, Any]]] = defaultdict(list)
    for record in records:
        for table, found in _Indexer(record).rows().items():
            rows[table] += ({"document_id": record.row.id, **row} for row in found)
    ids = [record.row.id for record in records]
    for table, new in rows.items():
        connection.execute(table.delete().where(table.c.document_id.in_(ids)))
        if new:
            connection.execute(table.insert(), new)
    connection.execute(documents.update().where(documents.c.id.in_(ids)).values(stale=False))


class _Indexer:
    def __init__(self, record: Record) -> None:
        self.record, self.annotation_set = record, record.settled.annotation_set
        self.view = View(record.paper, self.annotation_set, Schema())
        self.document = record.paper.with_annotations(self.annotation_set.having(*STANDING))
        self.keys = {span.id: name_key(self.document.quote(span)) for span in self.document.spans}
        self.involved = cache(self._involved)
        used = {span.id for event in self.document.events for span in self.involved(event.id, True)}
        found = (*self.document.events, *(span for span in self.document.entities if span.id not in used))
        # Each event, and each entity that is in none, by its place in the text.
        self.places = list(enumerate(sorted(found, key=lambda each: self.annotation_set.anchor(each.id).start)))

    def rows(self) -> dict[Table, Rows]:
        searchable = {
            tables.tallies: self._tallies(),
            tables.sentences: self._sentences(),
            tables.facts: self._facts(),
            tables.edges: self._edges(),
            tables.synonyms: self._synonyms(),
        }
        if self.record.row.deleted:
            searchable = {table: iter(()) for table in searchable}
        return {tables.summaries: self._summary(), **searchable}

    def _summary(self) -> Rows:
        annotation_set, paper = self.annotation_set, self.record.paper
        decided = annotation_set.having(State.ACCEPTED, State.ADDED, State.REJECTED)
        events, pending = sum(isinstance(each, Event) for each in decided), len(annotation_set.pending)
        done = events + len(annotation_set.reviewed)
        yield {
            "status": self.record.settled.status.value,
            "events": len(self.document.events),
            "pending": pending,
            "decisions": len(decided) + len(annotation_set.reviewed) + annotation_set.finished,
            # Finishing is itself a step, so only a finished document reaches 1.
            "progress": 1.0 if annotation_set.finished else done / (done + pending + 1),
            "uncertainty": uncertainty(
                replace(paper, annotations=tuple(annotation_set.having(State.SUGGESTED, State.NEAR_MISS)))
            ),
            "curators": list(self.record.annotation_sets),
            "folded": fold(" ".join([paper.name, self.record.row.opening, *astuple(paper.citation)])),
        }

    def _tallies(self) -> Rows:
        """How many of each model's events the curators took as they were, and how many not."""
        counts: defaultdict[str, Counter[State]] = defaultdict(Counter)
        for annotation_set in self.record.annotation_sets.values():
            if any(entry.source not in ("", IMPORTED) for entry in annotation_set.entries.values()):
                for each, state, source, _ in by_content(
                    annotation_set, Identities()(annotation_set.annotations)
                ).values():
                    if isinstance(each, Event) and source not in ("", IMPORTED):
                        counts[source][state] += 1
        for model, states in counts.items():
            yield {"model": model, "accepted": states[State.ACCEPTED], "rejected": states[State.REJECTED]}

    def _sentences(self) -> Rows:
        for number, (start, stop) in enumerate(self.document.sentences):
            yield {"number": number, "start": start, "stop": stop, "folded": fold(self.document.text[start:stop])}

    def _involved(self, id: str, causes: bool) -> frozenset[Span]:
        """The entities that an annotation is about, through nested events, with or without their causes."""
        each = self.document[id]
        if isinstance(each, Event):
            targets = (target for role, target in each.arguments if causes or base_role(role) != CAUSE)
            return frozenset().union(*(self.involved(target, causes) for target in targets))
        return frozenset([each] if isinstance(each, Span) and each.layer is Layer.ENTITIES else ())

    def _facts(self) -> Rows:
        """A row for each entity under each role. `marks` are the offsets of the trigger and of the entity."""
        for place, each in self.places:
            anchor, state = self.annotation_set.anchor(each.id), self.annotation_set.entries[each.id].state
            common = {"place": place, "sentence": self.view.sentence_of(each.id), "annotation": each.id}
            common |= {"type": each.type, "state": state.value}
            for role, target in (each.arguments if isinstance(each, Event) else ()) or [("", each.id)]:
                filler = self.document[target]
                spans: Any = [filler] if isinstance(filler, Span) else self.involved(target, True) or [None]
                for span in spans:
                    yield common | {
                        "role": base_role(role),
                        "name": self.keys[span.id] if span else "",
                        "words": self.document.quote(span)[:200] if span and span.layer is Layer.ENTITIES else "",
                        "marks": f"{anchor.start} {anchor.end}" + (f" {span.start} {span.end}" if span else ""),
                    }

    def _edges(self) -> Rows:
        """From each cause to what it acts on, or between an event's own entities. Each is stored from both ends."""
        negated = {each.target for each in self.document.attributes if each.type == NEGATION}
        for place, event in self.places:
            if not isinstance(event, Event):
                continue
            causes = [target for role, target in event.arguments if base_role(role) == CAUSE]
            sources = {self.keys[span.id] for target in causes for span in self.involved(target, False)}
            targets = {self.keys[span.id] for span in self.involved(event.id, False)}
            own = targets.intersection(self.keys.get(target) for _, target in event.arguments)
            if len(sources | targets) > _LARGEST_GROUP:
                continue
            pairs = [(one, other, 0) for one, other in permutations(own, 2)]
            pairs += [
                each for one in sources for other in targets - {one} for each in ((one, other, 1), (other, one, -1))
            ]
            common = {"place": place, "type": event.type, "negated": event.id in negated}
            common["reviewed"] = self.annotation_set.entries[event.id].state in KEPT
            for name, partner, direction in pairs:
                yield common | {"name": name, "partner": partner, "direction": direction}

    def _synonyms(self) -> Rows:
        document, keys = self.document, self.keys
        groups = [{keys[id] for id in each.members if id in keys} for each in document.equivalences]
        groups += [
            {keys[each.target], identifier_key(each.identifier)}
            for each in document.all(Normalization)
            if each.target in keys
        ]
        entities = {keys[span.id] for span in document.entities}
        for forms in self.record.row.abbreviations:
            short, long = (name_key(document.text[start:end]) for start, end in forms)
            # In "TNF receptor (TNFR)", the short form is a name of the whole phrase and not of the entity in it.
            if short in entities or long in entities:
                groups.append({short, long})
                yield {"name": definitions_key(short), "other": long}
        pairs = {pair for group in groups if len(group) <= _LARGEST_GROUP for pair in permutations(group, 2)}
        for name, other in pairs:
            yield {"name": name, "other": other}
