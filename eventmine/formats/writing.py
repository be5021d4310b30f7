"""The formats that can be written, and writing them to a folder or a zip."""

import io
import json
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from eventmine.document import Document
from eventmine.errors import EventMineError, InputError
from eventmine.formats import losses
from eventmine.formats.annotations import bioc, brat, manifest, pubannotation, pubtator, shared_task
from eventmine.formats.annotations.standoff import format_lines, standoff_files
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import OnError, stop
from eventmine.formats.files.output import OutputFolder, safe_path
from eventmine.formats.reports import tables
from eventmine.formats.reports.evidence import States
from eventmine.formats.serialization import Json, document_to_json
from eventmine.schema import Schema

Files = Mapping[str, bytes | None]  # by relative path; None for one that must not be left from an earlier run


@dataclass(frozen=True)
class Format:
    """`each` gives a prepared document's files by suffix. `whole` reads all the documents and gives the other files."""

    description: str
    lacks: tuple[losses.Loss, ...]
    each: Callable[[Document], Mapping[str, str | bytes | None]] = lambda document: {}
    whole: Callable[[Iterable[Document], Schema | None, States | None], Mapping[str, str | bytes]] | None = None
    prepare: Callable[[Document], Document] = lambda document: document
    describe: Callable[[Document], Json] | None = None  # its entry in the corpus's manifest


def _a1_a2(document: Document) -> dict[str, str | None]:
    return {".a1": None, ".a2": None, **standoff_files(document)}


def _json(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False) + "\n"


def _xml_writer(module: str, function: str) -> Callable[..., bytes]:
    """A writer that loads lxml only when it is used."""
    return lambda *arguments: getattr(import_module(f"{__package__}.{module}"), function)(*arguments)


def _one_file(
    name: str, dumps: Callable[[Iterable[Document], States | None], bytes]
) -> Callable[..., dict[str, bytes]]:
    return lambda documents, schema, states: {name: dumps(documents, states)}


def _documents(documents: Iterable[Document], states: States | None) -> bytes:
    return "".join(json.dumps(document_to_json(each)) + "\n" for each in documents).encode()


_NOT_EVENTS = (losses.UNUSED_ENTITIES, losses.NOTES, losses.COVERAGE)
_NOT_IN_ROWS = (*_NOT_EVENTS, losses.LINKS, losses.EQUIVALENCES, losses.OTHER_ATTRIBUTES)

FORMATS: Mapping[str, Format] = {
    "standoff": Format(
        "BioNLP shared task files: .txt, .a1 and .a2",
        (losses.OWN_COREFERENCE, losses.CONFIDENCES),
        _a1_a2,
        prepare=shared_task.for_events,
        describe=manifest.describe,
    ),
    "brat": Format(
        "A brat collection: .txt, .ann, annotation.conf and visual.conf",
        (
            *(losses.CONFIDENCES, losses.MINIMAL_SPANS, losses.PROTEIN_LISTS),
            *(losses.WIDE_LINKS, losses.BROKEN_SPANS, losses.SPELLINGS),
        ),
        lambda document: {".txt": document.text, ".ann": format_lines(document, document.annotations)},
        lambda documents, schema, states: brat.configuration(documents, schema),
        brat.conform,
        manifest.describe_with_layers,
    ),
    "coref": Format(
        "Coreference links in the COREF task's .a2",
        (losses.EVENTS, losses.ANSWER_ATTRIBUTES, losses.RELATIONS, losses.EQUIVALENCES, losses.CONFIDENCES),
        _a1_a2,
        prepare=shared_task.for_coreference,
    ),
    "pubannotation": Format(
        "PubAnnotation JSON, for TextAE",
        (losses.COVERAGE,),
        lambda document: {".json": _json(pubannotation.to_json(document))},
    ),
    "bioc-xml": Format(
        "BioC XML, for INCEpTION and NCBI's tools",
        (losses.CONTROLS, losses.COVERAGE),
        lambda document: {".xml": _xml_writer("annotations.bioc_xml", "dumps")(bioc.to_json(document))},
    ),
    "bioc-json": Format("BioC JSON", (losses.COVERAGE,), lambda document: {".json": _json(bioc.to_json(document))}),
    "pubtator": Format(
        "PubTator: the text, and entities with their identifiers",
        (
            *(losses.EVENTS, losses.LINKS, losses.ATTRIBUTES, losses.EQUIVALENCES, losses.NOTES),
            *(losses.GAPS, losses.LINE_BREAKS, losses.CONFIDENCES, losses.COVERAGE),
        ),
        lambda document: {".pubtator": pubtator.dumps(document)},
    ),
    "documents": Format(
        "EventMine's own JSON Lines, a document to a line, with nothing left out",
        (),
        whole=_one_file("documents.jsonl", _documents),
    ),
    "csv": Format("A table of events, for spreadsheets", _NOT_IN_ROWS, whole=_one_file("events.csv", tables.to_csv)),
    "jsonl": Format(
        "A table of events as JSON Lines", _NOT_IN_ROWS, whole=_one_file("events.jsonl", tables.to_json_lines)
    ),
    "graphml": Format(
        "One network of all events, for Cytoscape",
        (*_NOT_EVENTS, losses.IDENTIFIERS),
        whole=_one_file("events.graphml", _xml_writer("reports.graph_files", "to_graphml")),
    ),
    "html": Format(
        "Each document's event graph in one standalone page",
        (*_NOT_EVENTS, losses.IDENTIFIERS),
        whole=_one_file("events.html", _xml_writer("reports.graph_files", "to_html")),
    ),
}


@dataclass
class Written:
    """How many documents were written, and how much of each kind the format had no place for."""

    format: str
    documents: int = 0
    losses: Counter[str] = field(default_factory=Counter)
    unanchored: int = 0

    def notes(self) -> list[str]:
        notes = [f"The {self.format} format cannot hold {what}: {count:,}." for what, count in self.losses.items()]
        return [*notes, losses.unanchored_note(self.unanchored)] if self.unanchored else notes


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise EventMineError(f"{name!r} is not a format; choose one of {', '.join(FORMATS)}")
    return FORMATS[name]


def document_files(document: Document, format: str = "standoff") -> dict[str, bytes | None]:
    """One document's files, for a caller that hands them to an OutputFolder itself."""
    chosen = find_format(format)
    return _encoded(chosen.each(chosen.prepare(document)), safe_path(document.name))


def write(
    documents: Iterable[Document],
    out: str | Path,
    format: str = "standoff",
    schema: Schema | None = None,
    states: States | None = None,
    on_error: OnError | None = None,
    author: str = "export",
) -> Written:
    """Write into the folder `out`, replacing only what the same `author` wrote there before.

    `schema` goes into brat's configuration, and `states` into the tables and graphs.
    """
    folder = OutputFolder(Path(out), author)
    earlier = folder.path / manifest.NAME
    entries = manifest.load(File(str(earlier))) if find_format(format).describe and earlier.exists() else {}
    folder.path.mkdir(parents=True, exist_ok=True)
    return _write(documents, folder.write, format, schema, states, on_error or stop, entries)


def write_zip(
    documents: Iterable[Document], format: str = "standoff", schema: Schema | None = None, states: States | None = None
) -> tuple[bytes, Written]:
    """What `write` would put in a folder, as a zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(files: Files) -> None:
            for path, content in files.items():
                if content is not None:
                    archive.writestr(path, content)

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
    chosen, written = find_format(format), Written(format)
    earlier = dict(entries)
    stems: set[str] = set()

    def saved() -> Iterator[Document]:
        for document in documents:
            prepared, stem = chosen.prepare(document), safe_path(document.name)
            try:
                if stem in stems:
                    raise InputError(document.name, None, "another document has this name, so this one is not written")
                stems.add(stem)
                save(_encoded(chosen.each(prepared), stem))
            except InputError as error:
                on_error(error)
                continue
            entries.pop(stem, None)
            if chosen.describe and (entry := chosen.describe(prepared)):
                entries[stem] = entry
            written.documents += 1
            written.unanchored += document.unanchored
            written.losses.update({what: found for what, count in chosen.lacks if (found := count(document))})
            yield prepared

    try:
        if chosen.whole:
            save(_encoded(chosen.whole(saved(), schema, states)))
        else:
            deque(saved(), maxlen=0)
    finally:
        # Even after a failure: without its entry, a partly reviewed document would pass for a complete one.
        if entries != earlier:
            save({manifest.NAME: manifest.dumps(entries).encode() if entries else None})
    return written


def _encoded(files: Mapping[str, str | bytes | None], stem: str = "") -> dict[str, bytes | None]:
    return {stem + name: content.encode() if isinstance(content, str) else content for name, content in files.items()}
