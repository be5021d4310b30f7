"""Records which units of a batch run are written, so that a run resumes where it stopped and keeps nothing stale."""

import hashlib
import json
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count, starmap
from pathlib import Path
from typing import Any, NamedTuple

from eventmine.batch.units import Unit, shard_name
from eventmine.errors import InputError
from eventmine.formats.files.output import OutputFolder, append_line

_PREFIX = ".eventmine-done-"


class _JournalLine(NamedTuple):
    group: str
    name: str
    paths: list[str]
    seal: str
    ends_group: bool
    documents: int
    key: str = ""
    fingerprint: str = ""


def _json_lines(path: Path) -> Iterator[Any]:
    if path.exists():
        with path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError):  # a kill can cut a line short
                    yield json.loads(line)


def _seal(fingerprint: str, key: str, files: Mapping[str, bytes | None]) -> str:
    digest = hashlib.sha256(f"{fingerprint} {key}".encode())
    for content in files.values():
        digest.update(b"absent" if content is None else hashlib.sha256(content).digest())
    return digest.hexdigest()[:24]


class Journal:
    """A hidden file of JSON lines. A line's seal covers the job, the unit's input and the bytes that were written.

    So a unit counts as done only while none of the three has changed. `kept` counts the documents of such units.
    """

    def __init__(self, folder: OutputFolder, format: str, fingerprint: str) -> None:
        self.kept = 0
        self._folder = folder
        self._path = folder.path / (_PREFIX + format)
        self._deletions = folder.path / ".eventmine-deleted"
        self._fingerprint = hashlib.sha256(fingerprint.encode()).hexdigest()[:24]
        self._started = time.time()
        self._earlier = self._read()  # less the units that this run has dealt with

    @staticmethod
    def exists(folder: Path, format: str) -> bool:
        return (folder / (_PREFIX + format)).exists()

    def _read(self) -> dict[str, _JournalLine]:
        lines = (line for line in _json_lines(self._path) if 6 <= len(line) <= len(_JournalLine._fields))
        return {entry.name: entry for entry in starmap(_JournalLine, lines)}

    def _intact(self, name: str, key: str) -> _JournalLine | None:
        if entry := self._earlier.get(name):
            paths = {each: self._folder.path / each for each in entry.paths}
            files = {each: path.read_bytes() if path.is_file() else None for each, path in paths.items()}
            if _seal(self._fingerprint, key, files) == entry.seal:
                return entry
        return None

    def _keep(self, *entries: _JournalLine) -> None:
        for entry in entries:
            self.kept += self._earlier.pop(entry.name).documents

    def is_done(self, unit: Unit) -> bool:
        if entry := self._intact(unit.name, unit.key):
            self._keep(entry)
        return bool(entry)

    def is_finished(self, group: str, key: str) -> bool:
        """Are all the shards of this group done, up to its last?"""
        entries = []
        for number in count():
            if not (entry := self._intact(shard_name(group, number), key)):
                break
            entries.append(entry)
            if entry.ends_group:
                self._keep(*entries)
                return True
        return False

    def write(self, unit: Unit, files: Mapping[str, bytes | None], whole: bool) -> None:
        """Write a unit's files. One that is not `whole` is done again by the next run, which names its faults again."""
        self._earlier.pop(unit.name, None)
        self._folder.write(files)
        seal = _seal(self._fingerprint, unit.key, files) if whole else ""
        entry = _JournalLine(unit.group, unit.name, list(files), seal, unit.ends_group, len(unit.documents))
        if unit.name in files:  # a shard, which may be shortened later
            entry = entry._replace(key=unit.key, fingerprint=self._fingerprint)
        append_line(self._path, json.dumps(entry))

    @cached_property
    def _finished(self) -> dict[str, _JournalLine]:
        """Every unit's last line, once this run has written its own."""
        return self._read()

    def knows(self, name: str) -> bool:
        return name in self._finished

    def shorten(self, name: str, lines: Sequence[bytes]) -> None:
        """Leave only these lines in a shard, which still counts as done."""
        files = {name: b"".join(lines) or None}
        self._folder.write(files)
        if (entry := self._finished.get(name)) and entry.seal:
            seal = _seal(entry.fingerprint, entry.key, files)
            append_line(self._path, json.dumps(entry._replace(seal=seal, documents=len(lines))))

    def record_deletions(self, group: str, citations: list[str]) -> None:
        append_line(self._deletions, json.dumps([group, citations]))

    def deletions(self) -> dict[str, list[str]]:
        """The citations that each group's input deletes."""
        return dict(_json_lines(self._deletions))

    def sweep(self, groups: Collection[str] | None) -> None:
        """Remove what these inputs (None for any) no longer give, and what a killed run left half done."""
        for entry in self._earlier.values():
            if groups is None or entry.group in groups:
                with suppress(InputError):  # the user has changed it since, so it is theirs
                    self._folder.write(dict.fromkeys(entry.paths))
        for path in self._folder.path.rglob(f".{'[0-9a-f]' * 16}.part"):
            with suppress(FileNotFoundError):  # another run may be writing to the same folder
                if path.stat().st_mtime < self._started:
                    path.unlink()
