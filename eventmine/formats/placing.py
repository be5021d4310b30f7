"""Keeps `extract` and `convert` from replacing a different text in their output folder.

A hidden file there records which text each name holds, and which input it came from.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.annotations import brat_conf
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import Aside, OnError, Withdrawal
from eventmine.formats.files.output import OutputFolder, append_line, safe_path, writing_to
from eventmine.formats.finding import ReadDocument, Source
from eventmine.formats.table import find_writer
from eventmine.formats.writing import document_files
from eventmine.schema import Schema

REPLACED = ".eventmine-replaced"
_REGISTER = ".eventmine-texts"
_PUBMED = "PubMed"  # the origin of its records, whichever of its files they are in


class _Held(NamedTuple):
    """Digests of the text that a name holds, and of where it came from."""

    text: str
    origin: str


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def origin(file: File, name: str) -> str:
    """The same for a document that is read again from the same place."""
    return _digest(f"{Path(file.label).resolve()}\0{name.rpartition('/')[2]}")


class OutputNames:
    """With `replacing`, a document takes its own name whatever holds it. What it replaces is still kept, hidden."""

    def __init__(self, folder: OutputFolder, format: str, on_error: OnError, replacing: bool = False) -> None:
        self._folder, self._on_error, self._replacing = folder, on_error, replacing
        self._suffixes = [] if find_writer(format).file else [*map(_suffix, document_files(Document("a", ""), format))]
        self._text_suffix = ".txt" if ".txt" in self._suffixes else "".join(self._suffixes)
        self._held: dict[str, _Held] = {}  # by the path of the file with the text
        self._citations: dict[str, str] = {}  # the stems of PubMed's records
        self._inputs: dict[str, list[str]] = {}  # of the files that hold all of a run's documents
        self._placed: set[str] = set()
        if (register := folder.path / _REGISTER).exists():
            for line in register.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a kill can cut a line short
                    self._note(*json.loads(line))

    def _note(self, path: str, value: Any, source: str | None = None) -> None:
        if source is None:
            self._inputs[path] = value
            return
        self._held[path] = _Held(value, source)
        if source == _PUBMED and self._text_suffix and path.endswith(self._text_suffix):
            stem = path.removesuffix(self._text_suffix)
            self._citations[stem.rpartition("/")[2]] = stem

    def _record(self, *entry: Any) -> None:
        self._note(*entry)
        append_line(self._folder.path / _REGISTER, json.dumps(entry))

    def report(self, error: InputError) -> None:
        """The `on_error` to read with. It also removes the output of a citation that PubMed has deleted."""
        self._on_error(error)
        if isinstance(error, Withdrawal) and self._suffixes:
            stem = self._citations.get(error.name, safe_path(error.name))
            held = self._held.get(stem + self._text_suffix)
            if held is None or held.origin == _PUBMED:
                self._remove(stem)

    def _remove(self, stem: str) -> None:
        try:
            self._folder.write({stem + suffix: None for suffix in self._suffixes})
        except InputError as error:
            self._on_error(error)

    def place(self, found: ReadDocument) -> Document:
        """The document under a name that holds nothing, its own text, or an earlier version of it."""
        document = found.document
        if not self._suffixes:
            return document
        own = _Held(_digest(document.text), _PUBMED if found.revises else origin(found.file, document.name))
        names = chain([document.name], (f"{document.name}-{number}" for number in count(2)))
        name = next(name for name in names if name not in self._placed and self._may_take(safe_path(name), own))
        self._placed.add(name)

        stem = safe_path(name)
        held = self._holder(stem)
        if held and held.text != own.text and not (found.revises and held.origin in (_PUBMED, "")):
            kept = self._keep_copy(stem)
            self._on_error(Aside(found.file.label, None, f"replaces another text of {name!r}, which is kept in {kept}"))
        if found.revises and (elsewhere := self._citations.get(stem.rpartition("/")[2], stem)) != stem:
            self._remove(elsewhere)
        known = self._held.get(stem + self._text_suffix)
        if known is None or known.text != own.text:
            self._record(stem + self._text_suffix, *own)
        if name == document.name:
            return document
        cause = f"{self._folder.path} has another text called {document.name!r}, so this one is written as {name!r}"
        self._on_error(Aside(found.file.label, None, cause))
        return replace(document, name=name)

    def _may_take(self, stem: str, own: _Held) -> bool:
        held = self._holder(stem)
        if held is None or self._replacing or held.text == own.text or held.origin == own.origin:
            return True
        return own.origin == _PUBMED and not held.origin

    def _holder(self, stem: str) -> _Held | None:
        path = self._folder.path / (stem + self._text_suffix)
        if not path.exists():
            return None
        if held := self._held.get(stem + self._text_suffix):
            return held
        # It is older than the register, so only the file itself can tell.
        documents = Source(stem, {self._text_suffix: File(str(path))}).read(lambda error: None)
        return _Held(_digest("".join(document.text for document in documents)), "")

    def _keep_copy(self, stem: str) -> Path:
        folders = (self._folder.path / REPLACED / str(number) for number in count(1))
        kept = next(folder for folder in folders if not (folder / (stem + self._text_suffix)).exists())
        with writing_to(kept):
            (kept / stem).parent.mkdir(parents=True, exist_ok=True)
            for name in (stem + suffix for suffix in self._suffixes):
                if (self._folder.path / name).exists():
                    shutil.copyfile(self._folder.path / name, kept / name)
        return kept

    def make_room(self, pattern: str, inputs: Sequence[Path]) -> None:
        """For files that hold all of a run's documents: rename those of a run on inputs that this one lacks."""
        given = [path.resolve() for path in inputs]
        earlier = self._inputs.get(pattern, [])
        is_covered = all(any(Path(old).is_relative_to(new) for new in given) for old in earlier)
        if not is_covered and not self._replacing:
            for path in sorted(self._folder.path.glob(pattern)):
                self._set_aside(path)
        if earlier != (listed := sorted(map(str, given))):
            self._record(pattern, listed)

    def _set_aside(self, path: Path) -> None:
        name = next(name for name in _earlier_names(path) if not path.with_name(name).exists())
        with suppress(InputError):  # it is the user's own, which the write that follows reports
            self._folder.rename(path.name, name)
            self._on_error(Aside(str(path), None, f"held the results of other inputs, which are now in {name}"))

    def widened(self, schema: Schema | None) -> Schema | None:
        """The schema with what brat's configuration there allows, so that earlier documents still open."""
        path = self._folder.path / brat_conf.NAME
        with suppress(InputError):
            if path.exists():
                return brat_conf.parse(File(str(path))) | (schema or Schema())
        return schema


def _suffix(name: str) -> str:
    return name[name.index(".") :]


def _earlier_names(path: Path) -> Iterator[str]:
    return (f"{path.stem}.earlier-{number}{path.suffix}" for number in count(1))
