"""Records which units of a batch run are written, so that a run resumes where it stopped and keeps nothing stale."""

import hashlib
import json
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from eventmine.batch.units import Unit, shard_name
from eventmine.errors import InputError
from eventmine.formats.files.output import OutputFolder


class _JournalLine(NamedTuple):
    group: str
    name: str
    paths: list[str]
    seal: str
    ends_group: bool
    documents: int


class Journal:
    """A hidden file of JSON lines. A line's seal covers the job, the unit's input and the bytes that were written.

    So a unit counts as done only while none of the three has changed. `kept` counts the documents of such units.
    """

    def __init__(self, out: Path, format: str, fingerprint: str) -> None:
        self.kept = 0
        self._folder = OutputFolder(out)
        self._path = out / f".eventmine-done-{format}"
        self._fingerprint = fingerprint
        self._started = time.time()
        self._earlier: dict[str, _JournalLine] = {}
        if self._path.exists():
            with self._path.open("rb") as lines:
                for line in lines:
                    with suppress(ValueError, TypeError):  # a kill can cut a line short
                        entry = _JournalLine(*json.loads(line))
                        self._earlier[entry.name] = entry

    def _seal(self, key: str, files: Mapping[str, bytes | None]) -> str:
        digest = hashlib.sha256(f"{self._fingerprint} {key}".encode())
        for content in files.values():
            digest.update(b"absent" if content is None else hashlib.sha256(content).digest())
        return digest.hexdigest()[:24]

    def _intact(self, name: str, key: str) -> _JournalLine | None:
        if entry := self._earlier.get(name):
            paths = {each: self._folder.path / each for each in entry.paths}
            files = {each: path.read_bytes() if path.is_file() else None for each, path in paths.items()}
            if self._seal(key, files) == entry.seal:
                return entry
        return None

    def _keep(self, *entries: _JournalLine) -> None:
        for entry in entries:
            self.kept += self._earlier.pop(entry.name).documents

    def is_done(self, unit: Unit) -> bool:
        if entry := self._intact(unit.name, unit.key):
            self._keep(entry)
        elif stale := self._earlier.get(unit.name):
            # Its files are about to change, so a later unit of this name, such as an updated citation, is not done.
            self._earlier[unit.name] = stale._replace(seal="")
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
        seal = self._seal(unit.key, files) if whole else ""
        entry = _JournalLine(unit.group, unit.name, list(files), seal, unit.ends_group, len(unit.documents))
        with self._path.open("a", encoding="ascii") as lines:
            lines.write("\n" + json.dumps(entry))

    def sweep(self, groups: Collection[str]) -> None:
        """Remove what these inputs gave in an earlier run and no longer give, and what a killed run left half done."""
        for entry in self._earlier.values():
            if entry.group in groups:
                with suppress(InputError):  # the user has changed it since, so it is theirs
                    self._folder.write(dict.fromkeys(entry.paths))
        for path in self._folder.path.rglob(f".{'[0-9a-f]' * 16}.part"):
            with suppress(FileNotFoundError):  # another run may be writing to the same folder
                if path.stat().st_mtime < self._started:
                    path.unlink()
