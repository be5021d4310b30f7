"""Writing documents to a folder or a zip."""

import io
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats import losses
from eventmine.formats.annotations import manifest
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import OnError, stop
from eventmine.formats.files.output import OutputFolder, safe_path
from eventmine.formats.reports.evidence import States
from eventmine.formats.serialization import Json
from eventmine.formats.table import Writer, find_writer, function
from eventmine.schema import Schema

if TYPE_CHECKING:
    from eventmine.formats.reports.stated import Curators, PaperStatements
    from eventmine.statements import Meanings

UNSTATED = "events that make no statement"

Files = Mapping[str, bytes | None]  # by relative path; None for one that must not be left from an earlier run


@dataclass
class Written:
    """How many documents were written, and how much of each kind the format had no place for."""

    format: str
    documents: int = 0
    losses: Counter[str] = field(default_factory=Counter)
    unanchored: int = 0

    def add(self, document: Document) -> None:
        self.documents += 1
        self.unanchored += document.unanchored
        for what, counter in find_writer(self.format).lacks:
            if count := (function(counter) if isinstance(counter, str) else counter)(document):
                self.losses[what] += count

    def notes(self) -> list[str]:
        notes = [f"The {self.format} format cannot hold {what}: {count:,}." for what, count in self.losses.items()]
        return [*notes, losses.unanchored_note(self.unanchored)] if self.unanchored else notes


def document_files(document: Document, format: str = "standoff") -> dict[str, bytes | None]:
    """One document's files, for a caller that hands them to an OutputFolder itself."""
    writer = find_writer(format)
    return _own_files(writer, _prepared(writer, document))


def write(
    documents: Iterable[Document],
    folder: str | Path,
    format: str = "standoff",
    schema: Schema | None = None,
    states: States | None = None,
    on_error: OnError | None = None,
    author: str = "export",
    meanings: "Meanings | None" = None,
    curators: "Curators | None" = None,
) -> Written:
    """Write documents into a folder, and return what was written and what the format had no place for.

    Parameters
    ----------
    documents
        Any iterable of documents. Each is written under its name.
    folder
        It is made if need be. A file there is replaced only if the same `author` wrote it, and it is unchanged since.
    format
        `standoff`, `brat`, `pubannotation`, `bioc-xml`, `csv`, or any other name in `eventmine.formats.FORMATS`.
    schema
        The types that brat's configuration allows, besides those in the documents.
    states
        Gives a document's review states by its name, for the tables and graphs.
    on_error
        Takes the InputError of a document that cannot be written, so that the rest are. By default it is raised.
    author
        The kind of command that is writing.
    meanings
        What event types say as statements, from `eventmine.statements.read_meanings`. By default, the bundled ones.
    curators
        Gives who reviewed a document by its name, for the formats of statements.

    Examples
    --------
    >>> import eventmine
    >>> document = eventmine.Document("note", "TRAF2 binds to CD40.")
    >>> eventmine.write([document], "for-textae", format="pubannotation").documents
    1
    >>> [document.text for document in eventmine.read("for-textae")]
    ['TRAF2 binds to CD40.']
    """
    output = OutputFolder(Path(folder), author)
    if find_writer(format).statements:
        return write_statements(_stated(documents, states, meanings, curators), output, format)
    entries = read_manifest(output.path) if find_writer(format).describe else {}
    output.create()
    return _write(documents, output.write, format, schema, states, on_error or stop, entries)


def write_statements(papers: Iterable["PaperStatements"], output: OutputFolder, format: str) -> Written:
    """The file is written as the papers come, so they need not fit in the memory."""
    written = Written(format)
    output.write_stream(find_writer(format).file, _statement_file(papers, written))
    return written


def _stated(
    documents: Iterable[Document], states: States | None, meanings: "Meanings | None", curators: "Curators | None"
) -> Iterator["PaperStatements"]:
    from eventmine.formats.reports.stated import stated

    return (stated(document, states, meanings, curators) for document in documents)


def _statement_file(papers: Iterable["PaperStatements"], written: Written) -> Iterator[bytes]:
    def counted() -> Iterator["PaperStatements"]:
        for paper in papers:
            written.documents += 1
            written.losses += Counter({UNSTATED: paper.silent})
            yield paper

    pieces = function(find_writer(written.format).write)(counted(), written.losses)
    return (piece.encode() for piece in pieces)


def read_manifest(folder: Path) -> dict[str, Json]:
    path = folder / manifest.NAME
    return manifest.load(File(str(path))) if path.exists() else {}


def manifest_file(entries: Mapping[str, Json]) -> Files:
    return {manifest.NAME: manifest.dumps(entries).encode() if entries else None}


def write_zip(
    documents: Iterable[Document],
    format: str = "standoff",
    schema: Schema | None = None,
    states: States | None = None,
    meanings: "Meanings | None" = None,
    curators: "Curators | None" = None,
) -> tuple[bytes, Written]:
    """What `write` would put in a folder, as a zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(files: Files) -> None:
            for path, content in files.items():
                if content is not None:
                    archive.writestr(path, content)

        if find_writer(format).statements:
            written = Written(format)
            papers = _stated(documents, states, meanings, curators)
            archive.writestr(find_writer(format).file, b"".join(_statement_file(papers, written)))
        else:
            written = _write(documents, add, format, schema, states, stop, {})
    return buffer.getvalue(), written


def _write(
    documents: Iterable[Document],
    save: Callable[[Files], None],
    format: str,
    schema: Schema | None,
    states: States | None,
    on_error: OnError,
    entries: dict[str, Json],
) -> Written:
    writer, written = find_writer(format), Written(format)
    earlier = dict(entries)
    stems: set[str] = set()

    def saved() -> Iterator[Document]:
        for document in documents:
            prepared, stem = _prepared(writer, document), safe_path(document.name)
            try:
                if stem in stems:
                    raise InputError(document.name, None, "another document has this name, so this one is not written")
                stems.add(stem)
                save(_own_files(writer, prepared))
            except InputError as error:
                on_error(error)
                continue
            entries.pop(stem, None)
            if writer.describe and (entry := function(writer.describe)(prepared)):
                entries[stem] = entry
            written.add(document)
            yield prepared

    try:
        if writer.file:
            save(_encoded({writer.file: function(writer.write)(saved(), states)}))
        elif writer.configure:
            save(_encoded(function(writer.configure)(saved(), schema)))
        else:
            deque(saved(), maxlen=0)
    finally:
        # Even after a failure: without its entry, a partly reviewed document would pass for a complete one.
        if entries != earlier:
            save(manifest_file(entries))
    return written


def _prepared(writer: Writer, document: Document) -> Document:
    return function(writer.prepare)(document) if writer.prepare else document


def _own_files(writer: Writer, prepared: Document) -> dict[str, bytes | None]:
    return {} if writer.file else _encoded(function(writer.write)(prepared), safe_path(prepared.name))


def _encoded(files: Mapping[str, str | bytes | None], stem: str = "") -> dict[str, bytes | None]:
    return {stem + name: content.encode() if isinstance(content, str) else content for name, content in files.items()}
