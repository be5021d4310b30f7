"""Writing files safely: inside their folder, whole or not at all, and never over a user's own."""

import errno
import hashlib
import os
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from eventmine.errors import EventMineError, InputError

LEDGER = ".eventmine-written"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # fit for a document, but XML 1.0 cannot spell them
_NEVER_WRITTEN = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_LONGEST_PART = 200  # bytes; most file systems allow 255
_UNSAFE = re.compile(r"^\.|[\\\x00-\x1f\ud800-\udfff" + (r':*?"<>|]|[. ]$' if os.name == "nt" else "]"))


def safe_path(name: str) -> str:
    """A document's name as a relative path with no extension. What could lead elsewhere is percent-escaped."""

    def safe(part: str) -> str:
        part = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", part) or "%2F"
        if len(encoded := part.encode()) <= _LONGEST_PART:
            return part
        return f"{part[:40]}-{hashlib.sha256(encoded).hexdigest()[:16]}"

    return "/".join(map(safe, name.split("/")))


class WriteFailed(EventMineError):
    """The system refused a write: the disk is full, say, or the folder is read-only."""


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's refusal into a plain message."""
    try:
        yield
    except OSError as error:
        raise WriteFailed(f"Cannot write {path}: {plain_cause(error)}.") from error


def plain_cause(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full; free some space and try again"
    return error.strerror or str(error)


@contextmanager
def atomic(path: Path) -> Iterator[IO[bytes]]:
    """Open a hidden file that takes `path`'s place once it is complete."""
    temporary = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with writing_to(path):
            with temporary.open("xb") as stream:
                yield stream
            temporary.replace(path)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def append_line(path: Path, line: str) -> None:
    """Add to a hidden record. The line break comes first, so a line that a kill cut short spoils no other."""
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="ascii") as lines:
            lines.write(f"\n{line}")


def guard_output(out: Path, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse an output folder in which the inputs themselves would be overwritten."""
    target = out.resolve()
    if target.exists() and not target.is_dir():
        raise EventMineError(f"--out {out} is a file; give a folder")
    for given in inputs:
        path = Path(given)
        folder = path.resolve() if path.is_dir() else path.parent.resolve()
        if folder == target and (path.is_dir() or path.suffix.lower() not in _NEVER_WRITTEN):
            raise EventMineError(f"--out {out} holds the input {given}, which would be overwritten; choose another")


class OutputFolder:
    """A folder in which we replace only the files that we wrote ourselves and that nobody has changed since.

    A hidden ledger lists their digests. Each is added before its file appears, so a kill at any moment is safe.
    Only the same `author` may replace a file: a model's output must not take the place of an exported corpus.
    """

    def __init__(self, path: Path, author: str = "model") -> None:
        self.path, self._author = path, author
        self._folders: set[Path] = set()

    @cached_property
    def _ours(self) -> set[str]:
        ledger = self.path / LEDGER
        return set(ledger.read_text("ascii", "replace").split()) if ledger.exists() else set()

    def create(self) -> None:
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)

    def write(self, files: Mapping[str, bytes | None]) -> None:
        """Write these relative paths, and remove those that are None; or, if one is not ours to replace, do nothing."""
        with writing_to(self.path):
            self._write(files)

    def _write(self, files: Mapping[str, bytes | None]) -> None:
        changed = {name: content for name, content in files.items() if self._must_change(name, content)}
        if not changed:
            return
        for name in changed:
            self._make_folder((self.path / name).parent)
        self._claim([self._digest(name, [content]) for name, content in changed.items() if content is not None])
        for name, content in changed.items():
            if content is None:
                (self.path / name).unlink()
            else:
                with atomic(self.path / name) as stream:
                    stream.write(content)

    def write_stream(self, name: str, chunks: Iterable[bytes]) -> None:
        """Write a file that may be larger than the memory."""
        self.create()
        with atomic(self.path / name) as stream:

            def written() -> Iterator[bytes]:
                for chunk in chunks:
                    stream.write(chunk)
                    yield chunk

            digest = self._digest(name, written())
            if self._present(name) != digest:
                self._check_ours(name)
            self._claim([digest])

    def rename(self, name: str, other: str) -> None:
        self._check_ours(name)
        self.write_stream(other, _blocks(self.path / name))
        with writing_to(self.path):
            (self.path / name).unlink()

    def _claim(self, digests: list[str]) -> None:
        append_line(self.path / LEDGER, "\n".join(digests))
        vars(self).get("_ours", set()).update(digests)

    def _must_change(self, name: str, content: bytes | None) -> bool:
        if not os.path.lexists(self.path / name):
            return content is not None
        if content is not None and self._present(name) == self._digest(name, [content]):
            return False
        self._check_ours(name)
        return True

    def _present(self, name: str) -> str | None:
        return self._digest(name, _blocks(self.path / name)) if os.path.lexists(self.path / name) else None

    def _check_ours(self, name: str) -> None:
        if (present := self._present(name)) and present not in self._ours:
            cause = "is not this command's own unchanged output, so it is not overwritten; choose another folder"
            raise InputError(str(self.path / name), None, cause)

    def _make_folder(self, folder: Path) -> None:
        if folder not in self._folders:
            if not folder.resolve().is_relative_to(self.path.resolve()):
                raise InputError(str(folder), None, "leads outside the output folder, so nothing is written there")
            folder.mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)

    def _digest(self, name: str, chunks: Iterable[bytes]) -> str:
        digest = hashlib.blake2b(f"{self._author}\0{name}\0".encode(), digest_size=10)
        for chunk in chunks:
            digest.update(chunk)
        return digest.hexdigest()


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            yield block
