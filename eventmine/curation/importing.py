"""Adds documents to a workspace. Importing twice changes nothing, and no import replaces curated work."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from sqlalchemy import Connection

from eventmine import formats
from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet, State
from eventmine.curation.editing.draft import Draft
from eventmine.curation.queries.index import reindex
from eventmine.curation.retraining.refreshing import load_model
from eventmine.curation.reviews import ReviewTransaction, signature
from eventmine.curation.store.codec import dump_annotation_set, dumps
from eventmine.curation.store.location import resolve_model
from eventmine.curation.store.records import BATCH, SHARED, Record, load_records
from eventmine.curation.store.tables import contents, documents, now
from eventmine.curation.workspace import Workspace, widen_schema
from eventmine.document import Document, Layer, in_batches
from eventmine.errors import InputError
from eventmine.extraction.manifest import read_manifest
from eventmine.formats.files.listing import Input, OnError, stop
from eventmine.formats.losses import unanchored_note
from eventmine.formats.reading import read_sources
from eventmine.formats.serialization import document_to_json
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

# A batch is one transaction, for which other curators' edits wait.
_BATCH_CHARACTERS = 200_000


@dataclass
class Imported:
    """Documents' names. `extracted` are those of the added and replaced that a model made suggestions for.

    `notes` say what in them was not read, or is of no use to the model.
    """

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    extracted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"Imported {counted(len(self.added), 'new document')}"]
        counts = {"updated": self.replaced, "already there": self.unchanged, "extracted": self.extracted}
        return "; ".join(parts + [f"{len(names):,} {what}" for what, names in counts.items() if names]) + "."


def import_files(
    workspace: Workspace,
    inputs: Sequence[Input],
    curator: str,
    reviewed: bool = False,
    on_error: OnError | None = None,
    progress: Progress = silent,
    answers: bool = True,
) -> Imported:
    """Import files, folders, archives or `(name, bytes)` uploads, with any `annotation.conf` among them.

    With `answers` false, only their entities are read.
    """
    found = formats.sources(*inputs, on_error=on_error)
    schema = formats.read_schema(*inputs, on_error=on_error)
    read = read_sources(found, on_error, answers)
    return add_documents(workspace, read, curator, reviewed, schema, on_error, progress, len(found))


def add_documents(
    workspace: Workspace,
    documents: Iterable[Document],
    curator: str,
    reviewed: bool = False,
    schema: Schema | None = None,
    on_error: OnError | None = None,
    progress: Progress = silent,
    total: int | None = None,
) -> Imported:
    """Their annotations become suggestions, or with `reviewed` the curator's finished work.

    Without `reviewed`, the active model makes suggestions for those that have at most entities.
    """
    total = total or (len(documents) if isinstance(documents, Sequence) else None)
    importer = _Importer(workspace, signature(curator), reviewed, on_error or stop)
    models_types = read_manifest(resolve_model(workspace.folder, importer.model)).schema
    with workspace.writing() as connection:
        widen_schema(connection, models_types | (schema or Schema()))
    done = 0
    progress("Importing", 0)
    for batch in in_batches(documents, _BATCH_CHARACTERS, BATCH):
        # PubMed's bulk files may hold a citation twice, and the later one is the revision.
        importer.add(list({each.name: each for each in batch}.values()))
        done += len(batch)
        progress("Importing", done / total if total and done <= total else done / (done + BATCH))
    if note := models_types.unused_note(importer.given_types):
        importer.result.notes.append(note)
    if importer.unanchored:
        importer.result.notes.append(unanchored_note(importer.unanchored))
    return importer.result


class _Action(Enum):
    ADD = auto()
    REPLACE = auto()
    REVIEW = auto()  # the text is there, and gains this curator's review
    SET_ASIDE = auto()  # a deleted document has the name, and keeps its curated work under another
    NOTHING = auto()


_NEW_CONTENT = (_Action.ADD, _Action.REPLACE, _Action.SET_ASIDE)


class _Importer:
    def __init__(self, workspace: Workspace, curator: str, reviewed: bool, on_error: OnError) -> None:
        self.workspace, self.curator, self.reviewed, self.on_error = workspace, curator, reviewed, on_error
        self.model, self.result = workspace.active_model, Imported()
        self.given_types: set[str] = set()  # of the entities that the model was given
        self.unanchored = 0

    def add(self, batch: list[Document]) -> None:
        digests = {each.name: _digest(each) for each in batch}
        named = documents.c.name.in_(digests)

        def decide(connection: Connection) -> list[tuple[Document, Record | None, _Action | str]]:
            known = {record.row.name: record for record in load_records(connection, named)}
            pairs = ((each, known.get(each.name)) for each in batch)
            return [(each, record, self._action(each, digests[each.name], record)) for each, record in pairs]

        with self.workspace.reading() as connection:
            planned = decide(connection)
        # Models run outside the transaction, so what to do is decided again inside it.
        prepared = self._prepared([each for each, _, action in planned if action in _NEW_CONTENT])
        errors, taken = [], {}
        with self.workspace.writing() as connection:
            for each, record, action in decide(connection):
                if action in _NEW_CONTENT and each.name not in prepared:
                    action = "was changed by someone else meanwhile; try again"
                if isinstance(action, str):
                    errors.append(InputError(each.name, None, action))
                    continue
                if record:
                    self._make_way(connection, record, action)
                else:
                    self.result.added.append(each.name)
                if action in _NEW_CONTENT:
                    old = record if action is _Action.REPLACE else None
                    self._store(connection, each, digests[each.name], prepared[each.name], old)
                if action is not _Action.NOTHING:
                    taken[each.name] = each
            widen_schema(connection, Schema.learn(taken.values()))
            written = self._add_reviews(connection, taken, digests) if self.reviewed else {}
            changed = load_records(connection, named & documents.c.stale)
            reindex(connection, [replace(record, at_hand=written.get(record.row.name, {})) for record in changed])
        for error in errors:
            self.on_error(error)

    def _action(self, document: Document, digest: str, record: Record | None) -> _Action | str:
        """What to do with a document, or why it cannot be imported."""
        if record is None:
            return _Action.ADD
        own = record.reviews.get(self.curator)
        if self.reviewed:
            same = own is not None and own.digest == digest
        else:
            same = digest in (record.row.digest, *(review.digest for review in record.reviews.values()))
        if same:
            return _Action.NOTHING
        if not record.reviews:
            return _Action.REPLACE
        if record.row.deleted:
            return _Action.SET_ASIDE
        if document.text != record.row.text:
            difference = "its text differs from"
        elif self.reviewed and self.curator not in record.annotation_sets and SHARED not in record.reviews:
            return _Action.REVIEW
        else:
            difference = "its annotations would replace"
        return (
            f"not imported, as {difference} a curated document of that name; rename the file, or delete that document"
        )

    def _extracts(self, document: Document) -> bool:
        answered = document.answers_given or any(each.layer is Layer.ANSWERS for each in document.annotations)
        return not (self.reviewed or answered)

    def _prepared(self, batch: list[Document]) -> dict[str, dict[str, Any]]:
        wanted = [each for each in batch if self._extracts(each)]
        extracted = load_model(self.workspace, self.model).pipe(wanted) if wanted else ()
        rows = {each.name: _contents(each, IMPORTED) for each in batch if not self._extracts(each)}
        for given, each in zip(wanted, extracted, strict=True):
            rows[given.name] = _contents(replace(each, entities_given=given.entities_given), self.model)
        return rows

    def _make_way(self, connection: Connection, record: Record, action: _Action) -> None:
        """Deal with the document that has the name already. To import a deleted one is to restore it."""
        name, update = record.row.name, documents.update().where(documents.c.id == record.row.id)
        if not record.row.deleted:
            (self.result.unchanged if action is _Action.NOTHING else self.result.replaced).append(name)
            return
        self.result.added.append(name)
        if action is _Action.SET_ASIDE:
            connection.execute(update.values(name=f"{name} (deleted, no. {record.row.id})"))
        else:
            connection.execute(update.values(deleted=False, stale=True))

    def _store(
        self, connection: Connection, document: Document, digest: str, content: dict[str, Any], old: Record | None
    ) -> None:
        title = " ".join(document.text[slice(*content["sentences"][0])][:200].split())
        revision = old.row.revision + 1 if old else 0
        row = {
            "name": document.name,
            "origin": document.name,
            "opening": title,
            **vars(document.citation),
            "digest": digest,
            "extracted": self._extracts(document),
        }
        row |= {"deleted": False, "revision": revision, "baseline": revision, "stale": True, "updated": now()}
        if old:
            connection.execute(documents.update().where(documents.c.id == old.row.id), row)
            connection.execute(contents.update().where(contents.c.document_id == old.row.id), content)
        else:
            id = connection.execute(documents.insert().returning(documents.c.id), row).scalar_one()
            connection.execute(contents.insert(), {"document_id": id, **content})
        self.unanchored += document.unanchored
        if row["extracted"]:
            self.result.extracted.append(document.name)
            self.given_types.update(span.type for span in document.entities)

    def _add_reviews(
        self, connection: Connection, taken: dict[str, Document], digests: dict[str, str]
    ) -> dict[str, dict[str, AnnotationSet]]:
        """Returns the new annotation sets, by document and curator."""
        written = {}
        for record in load_records(connection, documents.c.name.in_(taken)):
            name = record.row.name
            annotation_set = _reviewed(replace(taken[name], sentences=record.paper.sentences))
            ReviewTransaction(connection, record, self.curator).begin(
                annotation_set, "Imported as reviewed", digests[name]
            )
            written[name] = {self.curator: annotation_set}
        return written


def _contents(document: Document, source: str) -> dict[str, Any]:
    """A row of `contents`. Sentences and abbreviations are found now, so that browsing needs no parser."""
    from eventmine.syntax.abbreviations import abbreviations
    from eventmine.syntax.parser import segment

    sentences = list(document.sentences)
    if source == IMPORTED:
        tokens = segment(document)
        sentences = [tokens.offsets(each) for each in tokens.sentences]
    return {
        "text": document.text,
        "entities_given": document.entities_given,
        "sentences": sentences or [(0, len(document.text))],
        "sections": document.sections,
        "abbreviations": abbreviations(document.text),
        "suggestions": dump_annotation_set(AnnotationSet.suggested(document, source)),
    }


def _reviewed(document: Document) -> AnnotationSet:
    """Everything accepted and finished; but exported corrections are reviewed only as far as they say."""
    coverage = document.coverage
    unsettled = (*coverage.rejected, *coverage.context) if coverage else ()
    draft = Draft(AnnotationSet.suggested(replace(document, near_misses=unsettled), IMPORTED))
    draft.mark((each.id for each in draft.annotation_set.having(State.SUGGESTED)), State.ACCEPTED)
    draft.finished = coverage is None or (0, len(document.text)) in coverage.complete
    if coverage:
        draft.mark((each.id for each in coverage.rejected), State.REJECTED)
        draft.mark((each.id for each in coverage.context), State.UNUSED)
        draft.reviewed = frozenset(coverage.complete).intersection(document.sentences)
    return draft.annotation_set


def _digest(document: Document) -> str:
    return hashlib.blake2b(dumps(document_to_json(document)).encode(), digest_size=16).hexdigest()
