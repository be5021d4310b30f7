"""Writes the settled version of documents. Unreviewed suggestions leave the workspace only when asked for."""

import io
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from eventmine import formats
from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet
from eventmine.curation.editing.consensus import Status
from eventmine.curation.editing.draft import Draft
from eventmine.curation.own_tables import own_meanings
from eventmine.curation.queries.index import current
from eventmine.curation.retraining.corrections import as_reviewed, lesson
from eventmine.curation.store.records import load_record, stream_records
from eventmine.curation.store.tables import documents, summaries
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.formats.files.listing import OnError
from eventmine.formats.files.output import OutputFolder, safe_path, writing_to
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent

CORRECTIONS = "corrections"
# Standoff cannot say that an annotation is only a suggestion, so this file names the documents that have such.
UNFINISHED = "UNFINISHED"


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
) -> Exported:
    """Write the finished documents, or with `everything` all, or for the format `corrections` all reviewed work."""
    formats.guard_output(out, ())
    with current(workspace) as connection:
        chosen = _Selection(connection, format, everything, names, progress)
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
) -> tuple[bytes, Exported]:
    with current(workspace) as connection:
        chosen = _Selection(connection, format, everything, names, progress)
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


class _Selection:
    """The documents of one export, read one batch at a time from one snapshot."""

    def __init__(
        self, connection: Connection, format: str, everything: bool, names: Collection[str] | None, progress: Progress
    ) -> None:
        if format not in (known := (*formats.FORMATS, CORRECTIONS)):
            raise EventMineError(f"{format!r} is not a format; choose one of {', '.join(known)}")
        self._connection, self._progress, self._teaching = connection, progress, format == CORRECTIONS
        self.format, self.schema = "standoff" if self._teaching else format, read_schema(connection)
        self.states: dict[str, dict[str, str]] = {}
        self._curators: dict[str, str] = {}
        query = select(documents.c.id, documents.c.name, summaries.c.status, summaries.c.decisions).join(summaries)
        # Deleted documents too, since an earlier export may have left their files in the folder.
        self._all = connection.execute(query.add_columns(documents.c.deleted).order_by(documents.c.name)).all()
        wanted = {row.name for row in self._all} if names is None else set(names)
        asked = [row for row in self._all if row.name in wanted and not row.deleted]
        self._ids = [
            row.id
            for row in asked
            if (row.decisions if self._teaching else everything or row.status == Status.FINISHED)
        ]
        self._left_out, self._incomplete, self._partly_read = len(asked) - len(self._ids), 0, 0
        self._gone = sorted(wanted - {row.name for row in asked}) if names is not None else []

    def __iter__(self) -> Iterator[Document]:
        for number, record in enumerate(stream_records(self._connection, self._ids)):
            self._progress("Exporting", number / len(self._ids))
            annotation_set = record.settled.annotation_set
            faults = {} if annotation_set.finished else annotation_set.faults(self.schema)
            self._incomplete += len(faults)
            self._partly_read += bool(annotation_set.skipped)
            document = (
                lesson(record.paper, annotation_set, self.schema)
                if self._teaching
                else _document(record.paper, annotation_set, faults)
            )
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
        written = set(self._ids)
        rows = ((safe_path(row.name), row.id in written) for row in self._all if row.status != Status.FINISHED)
        return [stem for stem, writes in rows if (not self._teaching if writes else stem in present)]

    def result(self, written: formats.Written, unfinished: list[str]) -> Exported:
        notes = written.notes()
        if self._partly_read:
            notes.append(
                f"Finished with some text left unreviewed, whose suggestions are left out: {self._partly_read:,}."
            )
        if self._gone:
            notes.append(f"No longer in the workspace under that name: {', '.join(self._gone)}.")
        return Exported(written.documents, self._left_out, len(unfinished), self._incomplete, notes)


def _document(paper: Document, annotation_set: AnnotationSet, incomplete: Collection[str]) -> Document:
    if incomplete:
        draft = Draft(annotation_set)
        draft.remove(incomplete)
        annotation_set = draft.annotation_set
    annotations = tuple(as_reviewed(annotation, annotation_set) for annotation in annotation_set.having(*STANDING))
    return replace(paper, annotations=annotations, entities_given=True, answers_given=True)


def _lines(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
