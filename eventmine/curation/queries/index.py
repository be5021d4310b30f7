"""Derives what lists, search and statements read from each document's settled version.

An edit only marks its document stale, and the next query catches up. So editing never waits for the index.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from functools import cache
from itertools import permutations
from typing import Any

from sqlalchemy import Connection, Table, func, select, true

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, State
from eventmine.curation.editing.view import View
from eventmine.curation.own_tables import own_meanings
from eventmine.curation.project import read_project
from eventmine.curation.queries.names import IDENTIFIED, definitions_key, fold, identifier_key, name_key
from eventmine.curation.queries.statement_index import evidence_rows, mark_stale
from eventmine.curation.queries.tallies import tally_rows
from eventmine.curation.store import tables
from eventmine.curation.store.records import BATCH, Record, batches, load_records
from eventmine.curation.store.tables import documents
from eventmine.curation.workspace import Workspace, read_setting, write_setting
from eventmine.document import Event, Layer, Normalization, Span
from eventmine.entities.identifiers import with_identifiers
from eventmine.progress import Progress, silent
from eventmine.schema import Schema, base_role
from eventmine.statements import Meanings, TypeMeaning
from eventmine.statements.derivation import derive_statements
from eventmine.statements.standard_entities import with_standard_entities

# Pairs grow with the square of a group's size, and a larger one is no list of synonyms.
_LARGEST_GROUP = 30
_DECIDED = (State.ACCEPTED, State.ADDED, State.REJECTED)
_MEANINGS = "meanings"  # the setting that holds the workspace's own table as the index last saw it

Rows = Iterator[dict[str, Any]]


@contextmanager
def current(workspace: Workspace) -> Iterator[Connection]:
    """A snapshot in which the index has every edit made before the call."""
    catch_up(workspace)
    with workspace.reading() as connection:
        yield connection


def count_stale(workspace: Workspace) -> int:
    with workspace.reading() as connection:
        return connection.execute(select(func.count()).where(documents.c.stale == true())).scalar_one()


def catch_up(workspace: Workspace, progress: Progress = silent) -> None:
    with workspace.reading() as connection:
        stale = connection.scalars(select(documents.c.id).where(documents.c.stale == true())).all()
    for number, ids in enumerate(batches(stale)):
        progress("Bringing the lists up to date", number * BATCH / len(stale))
        with workspace.writing() as connection:
            reindex(connection, load_records(connection, documents.c.id.in_(ids) & documents.c.stale))


def follow_meanings(workspace: Workspace) -> None:
    """If the workspace's table of meanings has changed, every document's statements must be derived again."""
    meanings = own_meanings(workspace.folder) or {}
    with workspace.reading() as connection:
        if meanings == _indexed_meanings(connection):
            return
    with workspace.writing() as connection:
        write_setting(connection, _MEANINGS, meanings)
        connection.execute(documents.update().values(stale=True))


def reindex(connection: Connection, records: Sequence[Record]) -> None:
    rows: dict[Table, list[dict[str, Any]]] = defaultdict(list)
    meanings = read_project(connection).meanings(_indexed_meanings(connection))
    for record in records:
        for table, found in _Indexer(record, meanings).rows().items():
            rows[table] += ({"document_id": record.row.id, **row} for row in found)

    ids = [record.row.id for record in records]
    mark_stale(connection, ids)
    for table, new in rows.items():
        connection.execute(table.delete().where(table.c.document_id.in_(ids)))
        if new:
            connection.execute(table.insert(), new)
    mark_stale(connection, ids)
    connection.execute(documents.update().where(documents.c.id.in_(ids)).values(stale=False))


def _indexed_meanings(connection: Connection) -> Meanings:
    return {type: TypeMeaning(*parts) for type, parts in read_setting(connection, _MEANINGS, {}).items()}


def _share_done(review: AnnotationSet) -> float:
    """Finishing is itself a step, so only a finished review reaches 1."""
    done = sum(isinstance(annotation, Event) for annotation in review.having(*_DECIDED)) + len(review.reviewed)
    return 1.0 if review.finished else done / (done + len(review.pending) + 1)


class _Indexer:
    def __init__(self, record: Record, meanings: Meanings) -> None:
        self.record, self.annotation_set, self.meanings = record, record.settled.annotation_set, meanings
        self.view = View(record.paper, self.annotation_set, Schema())
        self.document = record.paper.with_annotations(self.annotation_set.having(*STANDING))
        # Statements are derived as they are for export. Search keeps the project's own types.
        self.identified = with_identifiers(with_standard_entities(self.document, meanings))

        self.keys = {span.id: name_key(self.document.quote(span)) for span in self.document.spans}
        self.identifiers: defaultdict[str, set[str]] = defaultdict(set)
        for normalization in self.identified.all(Normalization):
            self.identifiers[normalization.target].add(identifier_key(normalization.identifier))
        self.involved = cache(self._involved)

    def rows(self) -> dict[Table, Rows]:
        searchable = {
            tables.tallies: tally_rows(self.record.annotation_sets.values()),
            tables.sentences: self._sentences(),
            tables.facts: self._facts(),
            tables.evidence: self._evidence(),
            tables.synonyms: self._synonyms(),
        }
        if self.record.row.deleted:
            searchable = {table: iter(()) for table in searchable}
        return {tables.summaries: self._summary(), **searchable}

    def _summary(self) -> Rows:
        annotation_set, paper = self.annotation_set, self.record.paper
        decided = annotation_set.having(*_DECIDED)
        yield {
            "status": self.record.settled.status.value,
            "events": len(self.document.events),
            "pending": len(annotation_set.pending),
            "decisions": len(decided) + len(annotation_set.reviewed) + annotation_set.finished,
            "progress": self._progress(),
            "curators": list(self.record.annotation_sets),
            "folded": fold(" ".join([paper.name, self.record.row.opening, *astuple(paper.citation)])),
        }

    def _progress(self) -> float:
        if not self.record.is_held_back:
            return _share_done(self.annotation_set)
        needed = self.record.reviews_needed
        furthest = sorted(map(_share_done, self.record.annotation_sets.values()), reverse=True)[:needed]
        return sum(furthest) / needed

    def _sentences(self) -> Rows:
        for number, (start, stop) in enumerate(self.document.sentences):
            yield {"number": number, "start": start, "stop": stop, "folded": fold(self.document.text[start:stop])}

    def _involved(self, id: str) -> frozenset[Span]:
        """The entities that an annotation is about, through nested events."""
        annotation = self.document[id]
        if isinstance(annotation, Event):
            return frozenset().union(*(self.involved(target) for _, target in annotation.arguments))
        return frozenset([annotation] if isinstance(annotation, Span) and annotation.layer is Layer.ENTITIES else ())

    def _facts(self) -> Rows:
        """A row for each entity under each role of each event, and one for each entity that is in no event."""
        used = {span.id for event in self.document.events for span in self.involved(event.id)}
        found = [*self.document.events, *(span for span in self.document.entities if span.id not in used)]
        found.sort(key=lambda annotation: self.annotation_set.anchor(annotation.id).start)
        for place, annotation in enumerate(found):
            id = annotation.id
            common = {"place": place, "sentence": self.view.sentence_of(id), "annotation": id, "type": annotation.type}
            common["state"] = self.annotation_set.entries[id].state.value
            arguments = annotation.arguments if isinstance(annotation, Event) else ()
            for role, target in arguments or [("", id)]:
                for filler in self._fillers(target, self.annotation_set.anchor(id)):
                    yield common | filler | {"role": base_role(role)}

    def _fillers(self, target: str, anchor: Span) -> Rows:
        """`marks` are the offsets of the trigger and of the entity."""
        filler, marks = self.document[target], f"{anchor.start} {anchor.end}"
        spans: Iterable[Span] = [filler] if isinstance(filler, Span) else self.involved(target)
        if not spans:
            yield {"name": "", "identifier": "", "words": "", "marks": marks}
        for span in spans:
            words = self.document.quote(span)[:200] if span.layer is Layer.ENTITIES else ""
            mention = {"name": self.keys[span.id], "words": words, "marks": f"{marks} {span.start} {span.end}"}
            for identifier in self.identifiers[span.id] or [""]:
                yield mention | {"identifier": identifier}

    def _evidence(self) -> Rows:
        yield from evidence_rows(self.view, self.identified, derive_statements(self.identified, self.meanings))

    def _synonyms(self) -> Rows:
        document, keys = self.document, self.keys
        groups = [{keys[id] for id in equivalence.members if id in keys} for equivalence in document.equivalences]
        for span in document.entities:
            groups += [{keys[span.id], IDENTIFIED + identifier} for identifier in self.identifiers[span.id]]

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
