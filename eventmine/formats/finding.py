"""What a user's inputs hold, before any document is opened, and reading one of those things."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from pathlib import Path, PurePosixPath

from eventmine.document import Document, Layer
from eventmine.errors import InputError
from eventmine.formats.annotations import brat_conf, manifest
from eventmine.formats.annotations.standoff import read_standoff
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import Input
from eventmine.formats.files.notices import Aside, OnError, PassedOver, UnknownFormat, stop
from eventmine.formats.files.output import LEDGER
from eventmine.formats.records import read_file, readers_for
from eventmine.formats.roots import Root, is_paperwork, roots, split_suffix
from eventmine.formats.serialization import Json
from eventmine.formats.table import COMPANIONS, STANDOFF, SUFFIXES, TABLE, Reader
from eventmine.phrasing import counted
from eventmine.schema import Schema

_READABLE = f"{', '.join(SUFFIXES)}, .zip and .tar.gz"
# What is written beside documents, and read with them or not needed.
_OWN_FILES = ("annotation.conf", "visual.conf", *map(str.lower, COMPANIONS.values()))
_REPORTS = tuple(format.writer.file for format in TABLE.values() if format.writer and not format.reader)
_SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".pages": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}
_SETTINGS = ("tools.conf", "kb_shortcuts.conf", "unfinished")


class NoDocuments(InputError):
    """A folder or archive has nothing that can be read."""


def brings_answers(document: Document) -> bool:
    """Whether it came with events or links, or with the finding that it has none."""
    return document.answers_given or any(annotation.layer is Layer.ANSWERS for annotation in document.annotations)


def entities_only(document: Document) -> Document:
    kept = [annotation for annotation in document.annotations if annotation.layer is Layer.ENTITIES]
    ids = {annotation.id for annotation in kept}
    annotations = tuple(annotation for annotation in kept if ids.issuperset(annotation.references))
    return replace(document, annotations=annotations, near_misses=(), coverage=None, answers_given=False)


@dataclass(frozen=True, slots=True)
class ReadDocument:
    """A document with the file that its text came from. `reader` is None for standoff and plain text."""

    document: Document
    file: File
    reader: Reader | None = None
    from_brat: bool = False

    @property
    def original(self) -> bytes | None:
        """The file itself, where curators want to see it, as with a PDF."""
        return self.file.read(limits.COLLECTION_BYTES) if self.reader and self.reader.original else None

    @property
    def revises(self) -> bool:
        """Whether it is PubMed's record, which takes the place of an earlier text of its name."""
        return bool(self.reader and self.reader.revises)

    @property
    def may_be_finished(self) -> bool:
        """Whether somebody may have looked for its events. brat has no empty `.a2` to say so, only a used `.ann`."""
        document = self.document
        return brings_answers(document) or document.coverage is not None or (self.from_brat and bool(document.spans))


@dataclass(frozen=True, slots=True)
class Source:
    """One standoff document's files by suffix, or one file that may hold many documents. Nothing is open yet."""

    name: str
    files: Mapping[str, File]
    entry: Json | None = field(default=None, repr=False)  # from the corpus's manifest
    incidental: bool = False  # it lies among other files, so it need not be a document

    @property
    def is_standoff(self) -> bool:
        return not self.files.keys().isdisjoint(STANDOFF[1:])

    @property
    def suffix(self) -> str:
        """That of the file with the text."""
        return ".txt" if ".txt" in self.files else next(iter(self.files))

    @property
    def file(self) -> File:
        return self.files[self.suffix]

    def readers(self) -> list[Reader]:
        return [] if self.is_standoff else readers_for(self.file, self.suffix)

    def revises(self) -> bool:
        """Whether it is one of PubMed's files."""
        try:
            return self.suffix == ".xml" and any(reader.revises for reader in self.readers())
        except InputError:  # it is reported when the file is read
            return False

    def read(self, on_error: OnError | None = None, answers: bool = True) -> Iterator[Document]:
        return (found.document for found in self.read_with_origins(on_error or stop, answers))

    def read_with_origins(self, on_error: OnError, answers: bool = True) -> Iterator[ReadDocument]:
        for result in self._results(answers):
            if isinstance(result, InputError):
                on_error(result)
            else:
                yield result if answers else replace(result, document=entities_only(result.document), from_brat=False)

    def _results(self, answers: bool) -> Iterator[ReadDocument | InputError]:
        try:
            if self.suffix not in STANDOFF[1:] and all(file.is_blank() for file in self.files.values()):
                raise UnknownFormat(self.file.label, None, "is empty")
            readers = self.readers()
            if not readers and self.suffix in STANDOFF:
                yield from self._standoff(answers)
                return
            result = None
            for result in read_file(self.file, self.suffix, self.name, readers):
                yield result if isinstance(result, InputError) else ReadDocument(result, self.file, readers[0])
            if result is None and not readers[0].revises:  # PubMed may rightly answer with no citation
                raise UnknownFormat(self.file.label, None, "holds no documents")
        except UnknownFormat as error:
            yield PassedOver(error.file, error.line, f"passed over: {error.cause}") if self.incidental else error
        except InputError as error:
            yield error
        except MemoryError:
            yield InputError(self.file.label, None, "there was not enough memory to read it; split it")

    def _standoff(self, answers: bool) -> Iterator[ReadDocument | InputError]:
        document, notices = read_standoff(self.name, self.files, answers), list[InputError]()
        if self.entry:
            document = manifest.restore(document, self.entry, notices.append)
        yield from notices
        yield ReadDocument(document, self.file, from_brat=".ann" in self.files and ".a1" not in self.files)


def sources(*inputs: Input, on_error: OnError | None = None, out: Path | None = None) -> list[Source]:
    """What the inputs hold, sorted by name. Only archives and manifests are opened.

    `out` is the caller's output folder. If it lies in an input folder, an earlier run's output is not taken for input.
    """
    report = on_error or stop
    skipped = [out.resolve()] if out and (out / LEDGER).exists() else []
    found = [(root.origin, source) for root in roots(inputs, report, skipped) for source in _sources(root, report)]

    # Equal names in different inputs take on as many of their folders as tell them apart.
    names = {(origin, source.name): source.name for origin, source in found}
    for depth in range(1, max((len(origin) for origin, _ in names), default=0) + 1):
        counts = Counter(names.values())
        if len(counts) == len(names):
            break
        for (origin, own_name), name in names.items():
            if counts[name] > 1:
                names[origin, own_name] = "/".join([*origin[-depth:], own_name])

    renamed = [replace(source, name=names[origin, source.name]) for origin, source in found]
    # Of the files that share a name, those that can say most come first.
    return sorted(renamed, key=lambda source: (source.name, not source.is_standoff, source.suffix == ".txt"))


def read_schema(*inputs: Input, on_error: OnError | None = None) -> Schema | None:
    """What the `annotation.conf` files in these inputs allow, or None if there is none."""
    schemas = []
    for root in roots(inputs, lambda error: None):  # faults in the listing are reported when the documents are read
        for path, file in root.files.items():
            if path.rpartition("/")[2].lower() == brat_conf.NAME:
                try:
                    schemas.append(brat_conf.parse(file))
                except InputError as error:
                    if on_error is None:
                        raise
                    on_error(error)
    schema = reduce(or_, schemas, Schema())
    return None if schema == Schema() else schema


def _sources(root: Root, on_error: OnError) -> list[Source]:
    groups: dict[tuple[str, str], dict[str, File]] = {}
    entries: dict[str, Json] = {}
    companions = {path.lower(): file for path, file in root.files.items() if path.lower().endswith(_OWN_FILES)}
    failed = False
    for path, file in _without_page_parts(root.files, on_error):
        stem, written = split_suffix(path)
        suffix, name = written.removesuffix(".gz"), path.rpartition("/")[2]
        try:
            if name == manifest.NAME and (described := manifest.load(file)):
                entries.update((path.removesuffix(name) + own, entry) for own, entry in described.items())
            elif re.sub(r"\.earlier-[0-9]+", "", name) in _REPORTS and path not in root.named:
                on_error(Aside(file.label, None, "passed over: by its name it is one of EventMine's reports"))
            elif not suffix or name.lower() in (*_OWN_FILES, *_SETTINGS):
                _pass_over(file, name, path in root.named, on_error)
            else:
                if suffix in COMPANIONS:
                    file = replace(file, companion=_nearest(companions, path, COMPANIONS[suffix]))
                # Standoff files go together. Any other file stands alone.
                files = groups.setdefault((stem, written.removeprefix(suffix) if suffix in STANDOFF else written), {})
                if files.setdefault(suffix, file) is not file:
                    raise InputError(file.label, None, f"differs only in case from {files[suffix].label}; keep one")
        except InputError as error:
            failed = True
            on_error(error)

    named = {split_suffix(path)[0] for path in root.named}
    found = []
    for (stem, _), files in groups.items():
        source = Source(stem, files, entries.get(stem), len(groups) > 1 and named != {stem})
        if is_paperwork(stem) and not source.is_standoff and named != {stem}:
            _pass_over(source.file, stem, False, on_error)
        else:
            found.append(source)
    if not found and not failed:
        on_error(NoDocuments("".join(root.origin[-1:]), None, f"holds no documents; they are read from {_READABLE}"))
    return found


def _nearest(files: Mapping[str, File], path: str, name: str) -> File | None:
    """The file of this name beside `path`, or else in the closest folder above it."""
    candidates = (str(folder / name).lower() for folder in PurePosixPath(path).parents)
    return next((files[candidate] for candidate in candidates if candidate in files), None)


def _pass_over(file: File, name: str, is_named: bool, on_error: OnError) -> None:
    if name.lower() in _OWN_FILES:
        return
    if is_paperwork(name) or name.lower() in _SETTINGS:
        on_error(Aside(file.label, None, "passed over: by its name it describes the collection, and is not a document"))
        return
    better = _SAVE_AS.get(PurePosixPath(name).suffix.lower())
    cause = "is not a kind of file that can be read" + (f"; save it as {better}" if better else "")
    if is_named:
        raise InputError(file.label, None, cause if better else f"{cause}; those are {_READABLE}")
    on_error(PassedOver(file.label, None, f"passed over: {cause}"))


def _without_page_parts(files: Mapping[str, File], on_error: OnError) -> Iterator[tuple[str, File]]:
    """A browser saves the scripts, pictures and frames of NAME.html in a folder NAME_files."""
    parts: Counter[str] = Counter()
    for path, file in files.items():
        stem, is_inside, _ = path.rpartition("_files/")
        page = next((stem + end for end in (".html", ".htm") if stem + end in files), None) if is_inside else None
        if page:
            parts[page] += 1
        else:
            yield path, file
    for page, count in parts.items():
        on_error(Aside(files[page].label, None, f"passed over the {counted(count, 'file')} in its _files folder"))
