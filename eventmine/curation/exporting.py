"""Writes the settled version of documents. Unreviewed suggestions leave the workspace only when asked for."""

import io
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, select

from eventmine import formats
from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, State
from eventmine.curation.editing.consensus import Status
from eventmine.curation.editing.draft import Draft
from eventmine.curation.own_tables import own_meanings
from eventmine.curation.queries.index import current
from eventmine.curation.retraining.corrections import as_reviewed, lesson
from eventmine.curation.store.records import load_record, stream_records
from eventmine.curation.store.tables import documents, summaries
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.document import Document, Event, Link
from eventmine.errors import EventMineError
from eventmine.formats.files.listing import OnError
from eventmine.formats.files.output import OutputFolder, safe_path, writing_to
from eventmine.formats.table import find_writer
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent

CORRECTIONS = "corrections"
# Standoff cannot say that an annotation is only a suggestion, so this file names the documents that have such.
UNFINISHED = "UNFINISHED"


class _Extent(Enum):
    FINISHED = auto()
    REVIEWED = auto()  # whatever has been decided, in unfinished documents too
    EVERYTHING = auto()


@dataclass(frozen=True)
class Exported:
    """Counts of documents; but `incomplete` counts half-built events, which stay in the workspace only."""

    written: int
    left_out: int
    unfinished: int
    incomplete: int
    notes: list[str]

    def __str__(self) -> str:
        parts = [f"Exported {counted(self.written, 'document')}; left out {self.left_out:,} unfinished."]
        if self.unfinished:
            parts.append(f"Not fully reviewed, and so listed in the file {UNFINISHED}: {self.unfinished:,}.")
        if self.incomplete:
            parts.append(f"Left out {counted(self.incomplete, 'incomplete event')}.")
        return " ".join((*parts, *self.notes))


def export(
    workspace: Workspace,
    out: Path,
    format: str = "standoff",
    everything: bool = False,
    names: Collection[str] | None = None,
    progress: Progress = silent,
    on_error: OnError | None = None,
    reviewed: bool = False,
) -> Exported:
    """Write the finished documents, or with `everything` all, or for the format `corrections` all reviewed work.

    For a format of statements, `reviewed` adds those that were accepted in unfinished documents.
    """
    formats.guard_output(out, ())
    with current(workspace) as connection:
        chosen = _Selection(connection, format, _extent(format, everything, reviewed), names, progress)
        with writing_to(out):
            out.mkdir(parents=True, exist_ok=True)
        # An earlier export may have left unfinished documents in the folder.
        unfinished = chosen.unfinished({path.relative_to(out).as_posix().rpartition(".")[0] for path in out.rglob("*")})
        if unfinished:
            OutputFolder(out, "export").write({UNFINISHED: _lines(unfinished)})
        written = formats.write(chosen, out, on_error=on_error, **chosen.options(workspace))
    if not unfinished:
        OutputFolder(out, "export").write({UNFINISHED: None})
    return chosen.result(written, unfinished)


def export_zip(
    workspace: Workspace,
    format: str = "standoff",
    everything: bool = False,
    names: Collection[str] | None = None,
    progress: Progress = silent,
    reviewed: bool = False,
) -> tuple[bytes, Exported]:
    with current(workspace) as connection:
        chosen = _Selection(connection, format, _extent(format, everything, reviewed), names, progress)
        content, written = formats.write_zip(chosen, **chosen.options(workspace))
    stream = io.BytesIO(content)
    if unfinished := chosen.unfinished(()):
        with zipfile.ZipFile(stream, "a") as archive:
            archive.writestr(UNFINISHED, _lines(unfinished))
    return stream.getvalue(), chosen.result(written, unfinished)


def settled_document(workspace: Workspace, name: str) -> Document:
    """A document as `export` would write it, finished or not."""
    with workspace.reading() as connection:
        record, schema = load_record(connection, name), read_schema(connection)
    return _document(record.paper, record.settled.annotation_set, record.settled.annotation_set.faults(schema))


def holds_statements(format: str) -> bool:
    return format != CORRECTIONS and find_writer(format).statements


def _extent(format: str, everything: bool, reviewed: bool) -> _Extent:
    if format not in (known := (*formats.FORMATS, CORRECTIONS)):
        raise EventMineError(f"{format!r} is not a format; choose one of {', '.join(known)}")
    if format == CORRECTIONS:
        return _Extent.REVIEWED
    if reviewed and not holds_statements(format):
        raise EventMineError(f"--reviewed is for statements. For reviewed events, the format is {CORRECTIONS}.")
    return _Extent.EVERYTHING if everything else _Extent.REVIEWED if reviewed else _Extent.FINISHED


class _Selection:
    """The documents of one export, read one batch at a time from one snapshot."""

    def __init__(
        self, connection: Connection, format: str, extent: _Extent, names: Collection[str] | None, progress: Progress
    ) -> None:
        self._extent = extent
        self._connection, self._progress, self._teaching = connection, progress, format == CORRECTIONS
        self.format, self.schema = "standoff" if self._teaching else format, read_schema(connection)
        self.states: dict[str, dict[str, str]] = {}
        self._curators: dict[str, str] = {}
        query = select(documents.c.id, documents.c.name, summaries.c.status, summaries.c.decisions).join(summaries)
        # Deleted documents too, since an earlier export may have left their files in the folder.
        self._all = connection.execute(query.add_columns(documents.c.deleted).order_by(documents.c.name)).all()
        wanted = {row.name for row in self._all} if names is None else set(names)
        asked = [row for row in self._all if row.name in wanted and not row.deleted]
        self._ids = [row.id for row in asked if self._takes(row)]
        self._left_out, self._incomplete, self._partly_read = len(asked) - len(self._ids), 0, 0
        self._gone = sorted(wanted - {row.name for row in asked}) if names is not None else []

    def _takes(self, row: Row[Any]) -> bool:
        if self._extent is _Extent.REVIEWED:
            return row.decisions > 0
        return self._extent is _Extent.EVERYTHING or row.status == Status.FINISHED

    def __iter__(self) -> Iterator[Document]:
        for number, record in enumerate(stream_records(self._connection, self._ids)):
            self._progress("Exporting", number / len(self._ids))
            annotation_set = record.settled.annotation_set
            faults = {} if annotation_set.finished else annotation_set.faults(self.schema)
            self._incomplete += len(faults)
            self._partly_read += bool(annotation_set.skipped)
            if self._teaching:
                document = lesson(record.paper, annotation_set, self.schema)
            else:
                suggested = annotation_set.having(State.SUGGESTED) if self._extent is _Extent.REVIEWED else []
                undecided = [annotation.id for annotation in suggested if isinstance(annotation, Event | Link)]
                document = _document(record.paper, annotation_set, [*faults, *undecided])
            stated = (*document.events, *document.links)
            self.states[document.name] = {found.id: annotation_set.entries[found.id].state for found in stated}
            self._curators[document.name] = ", ".join(record.finished_reviews or record.annotation_sets)
            yield document

    def options(self, workspace: Workspace) -> dict[str, Any]:
        """How to write them."""
        return {
            "format": self.format,
            "schema": self.schema,
            "states": self.states.__getitem__,
            "meanings": own_meanings(workspace.folder),
            "curators": self._curators.__getitem__,
        }

    def unfinished(self, present: Collection[str]) -> list[str]:
        """The files with unreviewed suggestions after this export, of those that it writes and those `present`."""
        written, listed = set(self._ids), []
        for row in self._all:
            stem = safe_path(row.name)
            has_suggestions = self._extent is _Extent.EVERYTHING if row.id in written else stem in present
            if has_suggestions and row.status != Status.FINISHED:
                listed.append(stem)
        return listed

    def result(self, written: formats.Written, unfinished: list[str]) -> Exported:
        notes = written.notes()
        if self._partly_read:
            notes.append(
                f"Finished with some text left unreviewed, whose suggestions are left out: {self._partly_read:,}."
            )
        if self._gone:
            notes.append(f"No longer in the workspace under that name: {', '.join(self._gone)}.")
        return Exported(written.documents, self._left_out, len(unfinished), self._incomplete, notes)


def _document(paper: Document, annotation_set: AnnotationSet, left_out: Collection[str]) -> Document:
    if left_out:
        draft = Draft(annotation_set)
        draft.remove(left_out)
        annotation_set = draft.annotation_set
    annotations = tuple(as_reviewed(annotation, annotation_set) for annotation in annotation_set.having(*STANDING))
    return replace(paper, annotations=annotations, entities_given=True, answers_given=True)


def _lines(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
