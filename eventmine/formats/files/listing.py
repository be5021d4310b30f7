"""Find the files in what a user gave: files, folders, archives and uploads."""

import os
import posixpath
import re
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from eventmine.errors import InputError
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File, decode
from eventmine.formats.files.notices import OnError, PassedOver, stop
from eventmine.formats.table import STANDOFF, SUFFIXES

__all__ = ["ARCHIVES", "Input", "OnError", "Root", "is_paperwork", "roots", "split_suffix", "stop"]

Upload = tuple[str, bytes]
Input = str | os.PathLike[str] | Upload

ARCHIVES = (".zip", ".tar.gz", ".tgz", ".tar", ".tar.bz2", ".tar.xz")
_KNOWN = (*SUFFIXES, *ARCHIVES, *(f"{suffix}.gz" for suffix in SUFFIXES))
# "Changes" and "Notice" may well be a paper's name, unless they are in capitals.
_PAPERWORK = re.compile(r"((?i:readme([._-].*)?|licen[cs]e|copying|changelog)|COPYRIGHT|NOTICE|CHANGES)(\.\w+)?")
# What systems and programs leave in folders. `~$` starts the lock of an open Word or Excel file.
_LITTER = re.compile(r"\._.*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r", re.I)
_NOT_A_FILE = "passed over, as it is a link, a pipe or a device"
_UTF8_NAME = 0x800  # a zip member's flag


@dataclass
class Root:
    """The files of one folder or archive, by their relative paths. `origin` tells equal names apart."""

    origin: tuple[str, ...]
    files: dict[str, File] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)  # the files that the user gave one by one


def split_suffix(path: str) -> tuple[str, str]:
    """A path less its extension, and the extension in lower case; no extension unless it is one that we read."""
    ending = path[-16:].lower()
    suffix = next((known for known in _KNOWN if ending.endswith(known)), "")
    return path[: len(path) - len(suffix)], suffix


def is_paperwork(path: str) -> bool:
    return bool(_PAPERWORK.fullmatch(path.rpartition("/")[2]))


def _is_hidden(parts: list[str], label: str, on_error: OnError, is_file: bool = True) -> bool:
    """Whether a path is litter or hidden. A hidden file that looks like a document is named."""
    *folders, name = parts
    if any(map(_LITTER.fullmatch, parts)) or any(folder.startswith(".") for folder in folders):
        return True
    if name.startswith(".") and is_file and split_suffix(name)[1]:
        on_error(PassedOver(label, None, "passed over, as it is hidden; take the dot off its name to have it read"))
    return name.startswith(".")


def roots(inputs: Iterable[Input], on_error: OnError, skipped: Collection[Path] = ()) -> list[Root]:
    """Files given one by one are gathered by their folder, with the other files of their documents."""
    found: dict[object, Root] = {}
    folders: dict[Path, dict[str, dict[str, File]]] = {}
    for given in inputs:
        file = File(*given) if isinstance(given, tuple) else File(os.fspath(given))
        path, on_disk = Path(file.label), file.content is None
        try:
            if on_disk and path.is_dir():
                root = found.setdefault(path.resolve(), Root(path.resolve().parts[1:]))
                _add(root, _walk(path, on_error, skipped), on_error)
            elif on_disk and not path.exists():
                raise InputError(file.label, None, "there is no such file or folder")
            elif (parts := split_suffix(path.name))[1] in ARCHIVES:
                root = Root((*(path.resolve().parent.parts[1:] if on_disk else ()), parts[0]))
                _add(root, _Unpacker(on_error).members(file), on_error)
                found[path.resolve() if on_disk else file] = root
            elif on_disk:
                folder = path.parent.resolve()
                root = found.setdefault(folder, Root(folder.parts[1:]))
                if parts[1] in STANDOFF and folder not in folders:
                    folders[folder] = _standoff_by_stem(path.parent)
                beside = folders.get(folder, {})
                companions = {**beside.get("", {}), **beside.get(parts[0], {})} if parts[1] in STANDOFF else {}
                _add(root, {**companions, path.name: file}.items(), on_error)
                root.named.add(_normal(path.name))
            elif (name := _member_path(file.label, file.label, on_error)) is not None:
                root = found.setdefault(None, Root(("uploads",)))
                if root.files.get(name, file) != file:
                    raise InputError(file.label, None, "was given twice with different contents; zip their folders")
                root.files[name] = file
                root.named.add(name)
        except InputError as error:
            on_error(error)
    return list(found.values())


def _normal(path: str) -> str:
    """macOS stores an accented letter as two code points."""
    return unicodedata.normalize("NFC", path)


def _add(root: Root, files: Iterable[tuple[str, File]], on_error: OnError) -> None:
    for path, file in files:
        stem, suffix = split_suffix(path)
        if suffix in ARCHIVES:
            try:
                _add(root, ((f"{stem}/{name}", each) for name, each in _Unpacker(on_error).members(file)), on_error)
            except InputError as error:
                on_error(error)
        else:
            root.files.setdefault(_normal(path), file)


def _standoff_by_stem(folder: Path) -> dict[str, dict[str, File]]:
    """A folder's standoff files by document, and under the empty name those that describe them all."""
    stems: dict[str, dict[str, File]] = {}
    for path in folder.iterdir():
        stem, suffix = split_suffix(path.name)
        if suffix in STANDOFF or path.name in ("manifest.json", "annotation.conf"):
            stems.setdefault(stem if suffix in STANDOFF else "", {})[path.name] = File(str(path))
    return stems


def _walk(top: Path, on_error: OnError, skipped: Collection[Path]) -> Iterator[tuple[str, File]]:
    pending, seen = [("", top)], {top.resolve(), *skipped}
    while pending:
        prefix, folder = pending.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            on_error(InputError(str(folder), None, f"cannot be read: {error.strerror}"))
            continue
        for entry in entries:
            if _is_hidden([entry.name], entry.path, on_error, not entry.is_dir()):
                continue
            if not entry.is_dir():
                if entry.is_file() or not Path(entry.path).exists():  # opening a pipe would wait for ever
                    yield prefix + entry.name, File(entry.path)
                else:
                    on_error(PassedOver(entry.path, None, _NOT_A_FILE))
            elif (real := Path(entry.path).resolve()) not in seen:
                seen.add(real)
                pending.append((f"{prefix}{entry.name}/", Path(entry.path)))


def _member_path(name: str, label: str, on_error: OnError) -> str | None:
    """A member's or upload's relative path, or None if it is hidden."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts or name.startswith(("/", "\\")):
        raise InputError(label, None, "has a path that leads outside its folder, so it is not read")
    return None if not parts or _is_hidden(parts, label, on_error) else _normal("/".join(parts))


def _unzip(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with zipped.open(entry) as member:
        return member.read(entry.file_size)


@dataclass
class _Unpacker:
    """Reads an archive into memory, and never onto the disk. Archives inside it share its allowance."""

    on_error: OnError
    size: int = 0
    count: int = 0

    def members(self, archive: File, depth: int = 1) -> list[tuple[str, File]]:
        """The members by path, less the one folder that holds them all."""
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(archive.label, None, f"is inside more than the limit of {limits.ARCHIVE_DEPTH} archives")
        found: dict[str, File] = {}
        for path, file in self._read(archive):
            stem, suffix = split_suffix(path)
            if suffix in ARCHIVES:
                found.update((f"{stem}/{name}", each) for name, each in self.members(file, depth + 1))
            elif found.setdefault(path, file).content != file.content:
                raise InputError(file.label, None, "is in the archive twice with different contents")
        documents = [path for path in found if split_suffix(path)[1] and not is_paperwork(path)]
        top = posixpath.commonpath([posixpath.dirname(path) for path in documents] or [""])
        return [(path.removeprefix(f"{top}/"), file) for path, file in found.items()]

    def _read(self, archive: File) -> Iterator[tuple[str, File]]:
        with archive.open(unpack=False) as stream:
            try:
                is_zip = archive.label.lower().endswith(".zip")
                for name, load in (self._zipped if is_zip else self._tarred)(archive, stream):
                    if path := self._path(archive, name):
                        # A file that no format reads is only listed, so that it can be named.
                        is_wanted = split_suffix(path)[1] or path.endswith(".conf")
                        yield path, File(f"{archive.label}/{path}", load() if is_wanted else b"")
            except (zipfile.BadZipFile, tarfile.TarError, RuntimeError, ValueError) as error:
                cause = str(error).splitlines()[0].rstrip(":")
                raise InputError(archive.label, None, f"is not an archive that can be read ({cause})") from None

    def _zipped(self, archive: File, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], bytes]]]:
        with zipfile.ZipFile(stream) as zipped:
            entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
            self._charge(archive, sum(entry.file_size for entry in entries), len(entries))
            for entry in entries:
                # Without the flag a name should be in code page 437, but macOS writes UTF-8 there.
                name = entry.filename
                if not entry.flag_bits & _UTF8_NAME and not name.isascii():
                    name = decode(name.encode("cp437"), "cp437")
                yield name, partial(_unzip, zipped, entry)

    def _tarred(self, archive: File, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], bytes]]]:
        with tarfile.open(fileobj=stream) as tar:
            for info in tar:
                self._charge(archive, info.size, 1)
                if info.isfile() and (member := tar.extractfile(info)):
                    yield info.name, member.read
                elif not info.isdir():
                    self.on_error(PassedOver(f"{archive.label}/{info.name}", None, _NOT_A_FILE))

    def _path(self, archive: File, name: str) -> str | None:
        try:
            return _member_path(name, f"{archive.label}/{name}", self.on_error)
        except InputError as error:
            self.on_error(error)
            return None

    def _charge(self, archive: File, size: int, count: int) -> None:
        self.size += size
        self.count += count
        if self.size > limits.ARCHIVE_BYTES or self.count > limits.ARCHIVE_MEMBERS:
            limit = f"{limits.ARCHIVE_BYTES // limits.MB:,} MB or {limits.ARCHIVE_MEMBERS:,} files"
            raise InputError(archive.label, None, f"unpacks to more than the limit of {limit}; give it as a folder")
