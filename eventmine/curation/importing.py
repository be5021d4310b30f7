"""Adds documents to a workspace. Importing twice changes nothing, and no import replaces curated work."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from sqlalchemy import Connection

from eventmine import formats
from eventmine.curation.codec import dump_sheet, dumps
from eventmine.curation.draft import Draft
from eventmine.curation.index import reindex
from eventmine.curation.records import BATCH, SHARED, Record, load_records
from eventmine.curation.refreshing import load_model
from eventmine.curation.reviews import Review, signature
from eventmine.curation.sheet import IMPORTED, Sheet, State
from eventmine.curation.tables import contents, documents, now
from eventmine.curation.workspace import Workspace, widen_schema
from eventmine.document import Document, Layer
from eventmine.errors import InputError
from eventmine.formats.listing import Input, OnError, stop
from eventmine.formats.reading import read_sources
from eventmine.formats.serialization import document_to_json
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

# A batch is one transaction, for which other curators' edits wait.
_BATCH_CHARACTERS = 200_000


@dataclass
class Imported:
    """Documents' names. `extracted` are those of the added and replaced that a model made suggestions for."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    extracted: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"Imported {len(self.added)} new document{'s' * (len(self.added) != 1)}"]
        counts = {"updated": self.replaced, "already there": self.unchanged, "extracted": self.extracted}
        return "; ".join(parts + [f"{len(names)} {what}" for what, names in counts.items() if names]) + "."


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
    with workspace.writing() as connection:
        widen_schema(connection, schema or Schema())
    done = 0
    progress("Importing", 0)
    for batch in _batches(documents):
        importer.add(batch)
        done += len(batch)
        progress("Importing", done / total if total and done <= total else done / (done + BATCH))
    return importer.result


class _Action(Enum):
    ADD = auto()
    REPLACE = auto()
    REVIEW = auto()  # the text is there, and gains this curator's review
    SET_ASIDE = auto()  # a deleted document has the name, and keeps its curated work under another
    NOTHING = auto()


class _Importer:
    def __init__(self, workspace: Workspace, curator: str, reviewed: bool, on_error: OnError) -> None:
        self.workspace, self.curator, self.reviewed, self.on_error = workspace, curator, reviewed, on_error
        self.model, self.result = workspace.active_model, Imported()

    def add(self, batch: list[Document]) -> None:
        digests = {each.name: _digest(each) for each in batch}
        named = documents.c.name.in_(digests)
        with self.workspace.reading() as connection:
            known = {record.row.name: record for record in load_records(connection, named)}
        # Models run outside the transaction, so what to do is decided again inside it.
        actions = {each.name: self._action(each, digests[each.name], known.get(each.name)) for each in batch}
        new = [each for each in batch if actions[each.name] in (_Action.ADD, _Action.REPLACE, _Action.SET_ASIDE)]
        prepared = dict(self._prepared(new))
        errors, taken = [], []
        with self.workspace.writing() as connection:
            known = {record.row.name: record for record in load_records(connection, named)}
            for each in batch:
                action = self._action(each, digests[each.name], known.get(each.name))
                if isinstance(action, str) or action not in (actions[each.name], _Action.NOTHING):
                    cause = action if isinstance(action, str) else "was changed by someone else meanwhile; try again"
                    errors.append(InputError(each.name, None, cause))
                elif self._store(connection, action, each, digests[each.name], known.get(each.name), prepared):
                    taken.append(each)
            widen_schema(connection, Schema.learn(taken))
            self._add_reviews(connection, {each.name: each for each in taken if self.reviewed}, digests)
            reindex(connection, load_records(connection, named & documents.c.stale))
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
        elif self.reviewed and self.curator not in record.sheets and SHARED not in record.reviews:
            return _Action.REVIEW
        else:
            difference = "its annotations would replace"
        return (
            f"not imported, as {difference} a curated document of that name; rename the file, or delete that document"
        )

    def _extracts(self, document: Document) -> bool:
        answered = document.answers_given or any(each.layer is Layer.ANSWERS for each in document.annotations)
        return not (self.reviewed or answered)

    def _prepared(self, batch: list[Document]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each document's row of `contents`. Sentences are found now, so that browsing needs no parser."""
        if not batch:
            return
        from eventmine.syntax.abbreviations import abbreviations
        from eventmine.syntax.parser import segment

        wanted = [each for each in batch if self._extracts(each)]
        extracted = {each.name: each for each in load_model(self.workspace, self.model).pipe(wanted)} if wanted else {}
        for given in batch:
            document = extracted.get(given.name, given)
            if given.name in extracted:
                sentences = list(document.sentences)
            else:
                tokens = segment(document)
                sentences = [tokens.offsets(each) for each in tokens.sentences]
            yield (
                given.name,
                {
                    "text": given.text,
                    "entities_given": given.entities_given,
                    "sentences": sentences or [(0, len(given.text))],
                    "abbreviations": abbreviations(given.text),
                    "suggestions": dump_sheet(
                        Sheet.suggested(document, self.model if given.name in extracted else IMPORTED)
                    ),
                },
            )

    def _store(
        self,
        connection: Connection,
        action: _Action,
        document: Document,
        digest: str,
        record: Record | None,
        prepared: dict[str, dict[str, Any]],
    ) -> bool:
        """Returns whether the document's annotations were taken."""
        name, result = document.name, self.result
        old = documents.update().where(documents.c.name == name) if record else None
        if record and old is not None:
            if action is _Action.NOTHING:
                if record.row.deleted:
                    connection.execute(old, {"deleted": False, "stale": True})
                (result.added if record.row.deleted else result.unchanged).append(name)
                return False
            if action is _Action.REVIEW:
                result.replaced.append(name)
                return True
            if action is _Action.SET_ASIDE:
                connection.execute(old.values(name=f"{name} (deleted {now():%Y-%m-%d %H.%M.%S.%f})"))

        content, revision = prepared[name], record.row.revision + 1 if record else 0
        title = " ".join(document.text[slice(*content["sentences"][0])][:200].split())
        row = {"title": title, "digest": digest, "extracted": self._extracts(document), "deleted": False}
        row |= {"revision": revision, "baseline": revision, "stale": True, "updated": now()}
        if record and old is not None and action is _Action.REPLACE:
            connection.execute(old, row)
            connection.execute(contents.update().where(contents.c.document_id == record.row.id), content)
        else:
            id = connection.execute(documents.insert().returning(documents.c.id), {"name": name, **row}).scalar_one()
            connection.execute(contents.insert(), {"document_id": id, **content})
        (result.replaced if record and not record.row.deleted else result.added).append(name)
        if self._extracts(document):
            result.extracted.append(name)
        return True

    def _add_reviews(self, connection: Connection, taken: dict[str, Document], digests: dict[str, str]) -> None:
        for record in load_records(connection, documents.c.name.in_(taken)):
            name = record.row.name
            sheet = _reviewed(replace(taken[name], sentences=record.paper.sentences))
            Review(connection, record, self.curator).begin(sheet, "Imported as reviewed", digests[name])


def _reviewed(document: Document) -> Sheet:
    """Everything accepted and finished; but exported corrections are reviewed only as far as they say."""
    coverage = document.coverage
    unsettled = (*coverage.rejected, *coverage.context) if coverage else ()
    draft = Draft(Sheet.suggested(replace(document, near_misses=unsettled), IMPORTED))
    draft.mark((each.id for each in draft.sheet.having(State.SUGGESTED)), State.ACCEPTED)
    draft.finished = coverage is None or (0, len(document.text)) in coverage.complete
    if coverage:
        draft.mark((each.id for each in coverage.rejected), State.REJECTED)
        draft.mark((each.id for each in coverage.context), State.UNUSED)
        draft.reviewed = frozenset(coverage.complete).intersection(document.sentences)
    return draft.sheet


def _digest(document: Document) -> str:
    return hashlib.blake2b(dumps(document_to_json(document)).encode(), digest_size=16).hexdigest()


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: dict[str, Document] = {}
    size = 0
    for each in documents:
        if len(batch) == BATCH or size > _BATCH_CHARACTERS or each.name in batch:
            yield list(batch.values())
            batch, size = {}, 0
        batch[each.name] = each
        size += len(each.text)
    if batch:
        yield list(batch.values())
