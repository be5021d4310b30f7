"""From the files in a user's inputs to documents."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from eventmine.document import Document, Layer
from eventmine.errors import EventMineError, InputError
from eventmine.formats.annotations import manifest
from eventmine.formats.annotations.standoff import SUFFIXES, plain_text, read_standoff
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import COLLECTIONS, Input, OnError, Root, is_paperwork, roots, split_suffix, stop
from eventmine.formats.files.output import LEDGER
from eventmine.formats.serialization import Json
from eventmine.formats.validity import validate
from eventmine.progress import Progress, silent

_READABLE = ".txt (with .a1, .a2 or .ann), .json, .jsonl, .xml, .xml.gz, .pubtator, .zip and .tar.gz"
_PUBTATOR_TITLE = re.compile(rb"(\xef\xbb\xbf)?\s*[^\s|]+\|t\|")


class NoDocuments(InputError):
    """A folder or archive has nothing that can be read."""


@dataclass(frozen=True, slots=True)
class Source:
    """One standoff document's files by suffix, or one file that may hold many documents. Nothing is open yet."""

    name: str
    files: Mapping[str, File]
    entry: Json | None = field(default=None, repr=False)  # from the corpus's manifest
    incidental: bool = False  # it lies among standoff files, so it need not be a document

    @property
    def is_standoff(self) -> bool:
        return not self.files.keys().isdisjoint(SUFFIXES[1:])

    def read(self, on_error: OnError | None = None, answers: bool = True) -> Iterator[Document]:
        for result in self._results(answers):
            if isinstance(result, InputError):
                (on_error or stop)(result)
            else:
                yield result if answers else entities_only(result)

    def _results(self, answers: bool) -> Iterator[Document | InputError]:
        try:
            collections = [] if self.is_standoff else [each for each in self.files.items() if self._collects(*each)]
            for suffix, file in collections:
                from eventmine.formats.containers import UnknownFormat, read_collection

                try:
                    yield from read_collection(self.name, suffix, file)
                    return
                except UnknownFormat:
                    if not self.incidental and len(self.files) == 1:
                        raise
            if self.is_standoff or ".txt" in self.files:
                document = read_standoff(self.name, self.files, answers)
                yield manifest.restore(document, self.entry) if self.entry else document
        except InputError as error:
            yield error

    @staticmethod
    def _collects(suffix: str, file: File) -> bool:
        if suffix != ".txt":
            return True
        with file.open() as stream:  # PubTator's files are usually called .txt too
            return bool(_PUBTATOR_TITLE.match(stream.read(200)))


def entities_only(document: Document) -> Document:
    kept = [each for each in document.annotations if each.layer is Layer.ENTITIES]
    ids = {each.id for each in kept}
    annotations = tuple(each for each in kept if ids.issuperset(each.references))
    return replace(document, annotations=annotations, near_misses=(), coverage=None, answers_given=False)


def sources(*inputs: Input, on_error: OnError | None = None, out: Path | None = None) -> list[Source]:
    """What the inputs hold, sorted by name. Only archives and manifests are opened.

    `out` is the caller's output folder. If it lies in an input folder, an earlier run's output is not taken for input.
    """
    report = on_error or stop
    skipped = [out.resolve()] if out and (out / LEDGER).exists() else []
    found = [(root.origin, each) for root in roots(inputs, report, skipped) for each in _sources(root, report)]
    # Equal names in different inputs take on as many of their folders as tell them apart.
    names = [source.name for _, source in found]
    for depth in range(1, max((len(origin) for origin, _ in found), default=0) + 1):
        counts = Counter(names)
        if len(counts) == len(names):
            break
        names = [
            "/".join([*origin[-depth:], source.name]) if counts[name] > 1 else name
            for name, (origin, source) in zip(names, found, strict=True)
        ]
    renamed = (
        source if name == source.name else replace(source, name=name)
        for name, (_, source) in zip(names, found, strict=True)
    )
    return sorted(renamed, key=lambda source: source.name)


def _sources(root: Root, on_error: OnError) -> Iterator[Source]:
    stems: dict[str, dict[str, File]] = {}
    entries: dict[str, Json] = {}
    failed = False
    for path, file in root.files.items():
        stem, suffix = split_suffix(path)
        try:
            if path.rpartition("/")[2] == manifest.NAME and (described := manifest.load(file)):
                entries.update((path.removesuffix(manifest.NAME) + name, each) for name, each in described.items())
            elif suffix and stems.setdefault(stem, {}).setdefault(suffix, file) is not file:
                raise InputError(file.label, None, f"differs only in case from {stems[stem][suffix].label}; keep one")
            elif not suffix and path in root.named and not is_paperwork(path) and not path.endswith(".conf"):
                raise InputError(file.label, None, f"is not a kind of file that can be read; those are {_READABLE}")
        except InputError as error:
            failed = True
            on_error(error)

    has_texts = any(".txt" in files for files in stems.values())
    named = {split_suffix(path)[0] for path in root.named}
    found = [
        Source(stem, files, entries.get(stem), has_texts and stem not in named)
        for stem, files in stems.items()
        if not is_paperwork(stem) or files.keys() - {".txt", *COLLECTIONS} or named == {stem}
    ]
    if not found and not failed:
        on_error(NoDocuments("".join(root.origin[-1:]), None, f"holds no documents; they are read from {_READABLE}"))
    yield from found


def read(*inputs: Input, on_error: OnError | None = None, answers: bool = True) -> Iterator[Document]:
    """The documents in files, folders, archives and `(name, bytes)` uploads, one at a time in order of name.

    A bad document raises an InputError, unless `on_error` takes it. With `answers` false only the entities
    are kept, and no `.a2` is opened.
    """
    yield from read_sources(sources(*inputs, on_error=on_error), on_error, answers)


def read_sources(
    found: Iterable[Source], on_error: OnError | None = None, answers: bool = True, progress: Progress = silent
) -> Iterator[Document]:
    """Read the sources so that no name comes twice. A standoff document hides its copy in another format."""
    found = list(found)
    standoff = {source.name for source in found if source.is_standoff}
    taken = {source.name for source in found if source.files.keys() == {".txt"}}
    repeats: Counter[str] = Counter()
    for number, source in enumerate(found):
        progress("Reading documents", number / len(found))
        for document in source.read(on_error, answers):
            if document.name == source.name and source.is_standoff:
                yield document
            elif document.name not in standoff:
                name = document.name
                if name in taken and source.files.keys() != {".txt"}:
                    name = first = f"{source.name}/{name.rpartition('/')[2]}"
                    while name in taken:
                        repeats[first] += 1
                        name = f"{first}-{repeats[first] + 1}"
                if not (".xml.gz" in source.files and "PMID-" in name):  # all of PubMed's names would fill the memory
                    taken.add(name)
                yield replace(document, name=name)


def pasted(text: str, name: str | None = None) -> Document:
    """A document of typed or pasted text. With no name it is called after its first words and its digest."""
    text = plain_text(text)
    if not text.strip():
        raise EventMineError("There is no text.")
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
    return validate(
        Document((name or "").strip() or "-".join([*re.findall(r"\w{1,20}", text[:200])[:4], digest]), text)
    )
