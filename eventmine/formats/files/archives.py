"""Reading zip and tar archives."""

import posixpath
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from eventmine.errors import InputError
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import NOT_A_FILE, member_path
from eventmine.formats.files.notices import OnError, PassedOver
from eventmine.saved_text import decode

ARCHIVES = (".zip", ".tar.gz", ".tgz", ".tar", ".tar.bz2", ".tar.xz")
_UTF8_NAME = 0x800  # a zip member's flag


def _unzip(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with zipped.open(entry) as member:
        return member.read(entry.file_size)


@dataclass
class Unpacker:
    """Reads an archive into memory, and never onto the disk. Archives inside it share its allowance."""

    on_error: OnError
    is_wanted: Callable[[str], bool]  # any other file is only listed, so that it can be named
    is_document: Callable[[str], bool]
    size: int = 0
    count: int = 0

    def members(self, archive: File, depth: int = 1) -> list[tuple[str, File]]:
        """The members by path, less the one folder that holds them all."""
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(archive.label, None, f"is inside more than the limit of {limits.ARCHIVE_DEPTH} archives")
        found: dict[str, File] = {}
        for path, file in self._read(archive):
            if suffix := next((suffix for suffix in ARCHIVES if path.lower().endswith(suffix)), ""):
                stem = path[: -len(suffix)]
                found.update((f"{stem}/{name}", each) for name, each in self.members(file, depth + 1))
            elif found.setdefault(path, file).content != file.content:
                raise InputError(file.label, None, "is in the archive twice with different contents")
        documents = [path for path in found if self.is_document(path)]
        top = posixpath.commonpath([posixpath.dirname(path) for path in documents] or [""])
        return [(path.removeprefix(f"{top}/"), file) for path, file in found.items()]

    def _read(self, archive: File) -> Iterator[tuple[str, File]]:
        with archive.open(unpack=False) as stream:
            try:
                is_zip = archive.label.lower().endswith(".zip")
                for name, load in (self._zipped if is_zip else self._tarred)(archive, stream):
                    if path := self._path(archive, name):
                        yield path, File(f"{archive.label}/{path}", load() if self.is_wanted(path) else b"")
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
                    self.on_error(PassedOver(f"{archive.label}/{info.name}", None, NOT_A_FILE))

    def _path(self, archive: File, name: str) -> str | None:
        try:
            return member_path(name, f"{archive.label}/{name}", self.on_error)
        except InputError as error:
            self.on_error(error)
            return None

    def _charge(self, archive: File, size: int, count: int) -> None:
        self.size += size
        self.count += count
        if self.size > limits.ARCHIVE_BYTES or self.count > limits.ARCHIVE_MEMBERS:
            limit = f"{limits.ARCHIVE_BYTES // limits.MB:,} MB or {limits.ARCHIVE_MEMBERS:,} files"
            raise InputError(archive.label, None, f"unpacks to more than the limit of {limit}; give it as a folder")
