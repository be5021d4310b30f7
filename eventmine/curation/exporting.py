"""Writes the settled version of documents, or one curator's own.

Unreviewed suggestions leave the workspace only when asked for.
"""

import io
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, select

from eventmine import formats
from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, State
from eventmine.curation.editing.consensus import Status
from eventmine.curation.editing.draft import Draft
from eventmine.curation.own_tables import own_meanings
from eventmine.curation.queries.index import current
from eventmine.curation.retraining.corrections import as_reviewed, lesson
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import SHARED, load_record, stream_records
from eventmine.curation.store.tables import documents, reviews, summaries
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.document import Document, Event, Link
from eventmine.errors import EventMineError
from eventmine.formats.files.listing import OnError
from eventmine.formats.files.output import OutputFolder, safe_path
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


class _Listed(NamedTuple):
    """A document, with the state of the version that is exported. Without such a version it is not `present`."""

    id: int
    name: str
    present: bool
    status: str
    reviewed: bool

    @property
    def finished(self) -> bool:
        return self.status == Status.FINISHED


@dataclass(frozen=True)
class Exported:
    """Counts of documents; but `incomplete` counts half-built events, which stay in the workspace only."""

    written: int
    unfinished: int
    incomplete: int
    notes: list[str]
    left_out_by_status: Mapping[str, int]

    @property
    def left_out(self) -> int:
        return sum(self.left_out_by_status.values())

    def __str__(self) -> str:
        parts = [f"Exported {counted(self.written, 'document')}; left out {left_out_note(self.left_out_by_status)}."]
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
    curator: str | None = None,
) -> Exported:
    """Write the finished documents, or with `everything` all, or for the format `corrections` all reviewed work.

    For a format of statements, `reviewed` adds those that were accepted in unfinished documents.
    With `curator`, the version is that curator's own review, as it was before any settling.
    """
    formats.guard_output(out, ())
    with current(workspace) as connection:
        chosen = _Selection(connection, format, _extent(format, everything, reviewed), names, progress, curator)
        # One version's files must not take the place of another's.
        author = "export" if chosen.curator is None else f"export of the reviews by {chosen.curator}"
        OutputFolder(out, author).create()
        # An earlier export may have left unfinished documents in the folder.
        unfinished = chosen.unfinished({path.relative_to(out).as_posix().rpartition(".")[0] for path in out.rglob("*")})
        if unfinished:
            OutputFolder(out, author).write({UNFINISHED: _lines(unfinished)})
        written = formats.write(chosen, out, on_error=on_error, author=author, **chosen.options(workspace))
    if not unfinished:
        OutputFolder(out, author).write({UNFINISHED: None})
    return chosen.result(written, unfinished)


def export_zip(
    workspace: Workspace,
    format: str = "standoff",
    everything: bool = False,
    names: Collection[str] | None = None,
    progress: Progress = silent,
    reviewed: bool = False,
    curator: str | None = None,
    hidden: Collection[str] = (),
) -> tuple[bytes, Exported]:
    """What `export` would write. `hidden` names the documents that whoever asks may not see yet."""
    with current(workspace) as connection:
        extent = _extent(format, everything, reviewed)
        chosen = _Selection(connection, format, extent, names, progress, curator, hidden)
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
    return as_document(record.paper, record.settled.annotation_set, record.settled.annotation_set.faults(schema))


def left_out_note(by_status: Mapping[str, int]) -> str:
    """As in "5 unfinished (2 awaiting more reviews, 1 disputed)": these two look finished to their curators."""
    causes = {Status.AWAITING: "awaiting more reviews", Status.DISPUTED: "disputed"}
    parts = [f"{by_status[status]:,} {cause}" for status, cause in causes.items() if by_status.get(status)]
    return f"{sum(by_status.values()):,} unfinished" + (f" ({', '.join(parts)})" if parts else "")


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
        self,
        connection: Connection,
        format: str,
        extent: _Extent,
        names: Collection[str] | None,
        progress: Progress,
        curator: str | None,
        hidden: Collection[str] = (),
    ) -> None:
        self._connection, self._extent, self._progress = connection, extent, progress
        self._teaching = format == CORRECTIONS
        self.format, self.schema = "standoff" if self._teaching else format, read_schema(connection)
        self.curator = None if curator is None else _reviewer(connection, curator)
        self.states: dict[str, dict[str, str]] = {}
        self._curators: dict[str, str] = {}
        self._incomplete = self._partly_read = self._held_back = 0

        # Deleted documents too, since an earlier export may have left their files in the folder.
        self._all = _settled_versions(connection) if self.curator is None else _own_versions(connection, self.curator)
        present = {row.name for row in self._all if row.present}
        wanted = present if names is None else set(names)
        self._gone, self._hidden = sorted(wanted - present), (wanted & present).intersection(hidden)

        asked = (wanted & present) - self._hidden
        self._ids = [row.id for row in self._all if row.name in asked and self._takes(row)]
        self._left_out = Counter(row.status for row in self._all if row.name in asked and not self._takes(row))

    def _takes(self, row: _Listed) -> bool:
        if self._extent is _Extent.REVIEWED:
            return row.reviewed
        return self._extent is _Extent.EVERYTHING or row.finished

    def __iter__(self) -> Iterator[Document]:
        for number, record in enumerate(stream_records(self._connection, self._ids)):
            self._progress("Exporting", number / len(self._ids))
            self._held_back += record.is_held_back and not self.curator
            annotation_set = record.annotation_sets[self.curator] if self.curator else record.settled.annotation_set
            faults = {} if annotation_set.finished else annotation_set.faults(self.schema)
            self._incomplete += len(faults)
            self._partly_read += bool(annotation_set.skipped)
            if self._teaching:
                document = lesson(record.paper, annotation_set, self.schema)
            else:
                suggested = annotation_set.having(State.SUGGESTED) if self._extent is _Extent.REVIEWED else []
                undecided = [annotation.id for annotation in suggested if isinstance(annotation, Event | Link)]
                document = as_document(record.paper, annotation_set, [*faults, *undecided])
            stated = (*document.events, *document.links)
            self.states[document.name] = {found.id: annotation_set.entries[found.id].state for found in stated}
            self._curators[document.name] = self.curator or ", ".join(record.finished_reviews or record.annotation_sets)
            yield document

    def options(self, workspace: Workspace) -> dict[str, Any]:
        """How to write them."""
        return {
            "format": self.format,
            "schema": self.schema,
            "states": self.states.__getitem__,
            "meanings": workspace.project().meanings(own_meanings(workspace.folder)),
            "curators": self._curators.__getitem__,
        }

    def unfinished(self, present: Collection[str]) -> list[str]:
        """The files with unreviewed suggestions after this export, of those that it writes and those `present`."""
        written, listed = set(self._ids), []
        for row in self._all:
            stem = safe_path(row.name)
            has_suggestions = self._extent is _Extent.EVERYTHING if row.id in written else stem in present
            if has_suggestions and not row.finished:
                listed.append(stem)
        return listed

    def result(self, written: formats.Written, unfinished: list[str]) -> Exported:
        notes = written.notes()
        if self._partly_read:
            notes.append(
                f"Finished with some text left unreviewed, whose suggestions are left out: {self._partly_read:,}."
            )
        if self._held_back:
            notes.append(
                f"Written without their reviews, until they have all that they need: {self._held_back:,}. "
                "Each curator's own version has them."
            )
        if self._gone:
            cause = f"Not reviewed by {self.curator}" if self.curator else "No longer in the workspace under that name"
            notes.append(f"{cause}: {', '.join(self._gone)}.")
        if self._hidden:
            notes.append(f"Left out until you have finished your own review: {len(self._hidden):,}.")
        return Exported(written.documents, len(unfinished), self._incomplete, notes, self._left_out)


def _reviewer(connection: Connection, curator: str) -> str:
    """The name as the reviews spell it."""
    query = select(reviews.c.curator).where(reviews.c.active, reviews.c.curator != SHARED).distinct()
    name, known = known_name(connection, curator), sorted(connection.scalars(query))
    if name not in known:
        choices = f"; those who have are {', '.join(known)}" if known else ""
        raise EventMineError(f"{name} has reviewed no document{choices}.")
    return name


def _settled_versions(connection: Connection) -> list[_Listed]:
    states = ~documents.c.deleted, summaries.c.status, summaries.c.decisions > 0
    query = select(documents.c.id, documents.c.name, *states).join(summaries).order_by(documents.c.name)
    return list(map(_Listed._make, connection.execute(query)))


def _own_versions(connection: Connection, curator: str) -> list[_Listed]:
    status = case((reviews.c.finished, Status.FINISHED.value), else_=Status.STARTED.value)
    states = ~documents.c.deleted & reviews.c.active, status, reviews.c.active
    query = select(documents.c.id, documents.c.name, *states).join(reviews).where(reviews.c.curator == curator)
    return list(map(_Listed._make, connection.execute(query.order_by(documents.c.name))))


def as_document(paper: Document, annotation_set: AnnotationSet, left_out: Collection[str] = ()) -> Document:
    """The paper with what stands in a review, less the ids `left_out` and what rests on them."""
    if left_out:
        draft = Draft(annotation_set)
        draft.remove(left_out)
        annotation_set = draft.annotation_set
    annotations = tuple(as_reviewed(annotation, annotation_set) for annotation in annotation_set.having(*STANDING))
    return replace(paper, annotations=annotations, entities_given=True, answers_given=True)


def _lines(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
