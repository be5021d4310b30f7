"""An input file, on disk or in memory, and the one place where its bytes become text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import IO, cast

from eventmine.errors import InputError
from eventmine.formats.files.limits import LINE_BYTES, MB, STREAM_BYTES


@dataclass(frozen=True, slots=True)
class File:
    """`label` is what messages call it: a path as the user gave it, an upload's name or an archive's member."""

    label: str
    content: bytes | None = field(default=None, repr=False)  # None for the file on disk at `label`

    @contextmanager
    def open(self, unpack: bool = True) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if the name ends in `.gz`."""
        try:
            with Path(self.label).open("rb") if self.content is None else io.BytesIO(self.content) as stream:
                packed = unpack and self.label.lower().endswith(".gz")
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if packed else stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(self.label, None, f"is cut short or damaged ({error})") from None
        except OSError as error:
            raise InputError(self.label, None, f"cannot be read: {error.strerror or error}") from None

    def chunks(self, limit: int) -> Iterator[bytes]:
        with self.open() as stream:
            if self.content is None and Path(self.label).stat().st_size > limit:
                raise self._too_large(limit)
            while chunk := stream.read(1 << 16):
                if stream.tell() > limit:
                    raise self._too_large(limit)
                yield chunk

    def _too_large(self, limit: int) -> InputError:
        return InputError(self.label, None, f"is over the limit of {limit // MB:,} MB; split it")

    def text(self, limit: int, encoding: str = "utf-8-sig") -> str:
        return self._decode(b"".join(self.chunks(limit)), encoding, 1)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends, for a file too large to hold whole."""
        with self.open() as stream:
            numbers = count(1)
            while chunk := stream.readline(LINE_BYTES):
                if len(chunk) == LINE_BYTES:
                    raise InputError(self.label, next(numbers), f"a line is over the limit of {LINE_BYTES // MB} MB")
                if stream.tell() > STREAM_BYTES:
                    raise self._too_large(STREAM_BYTES)
                for line, number in zip(chunk.splitlines(), numbers, strict=False):
                    yield number, self._decode(line, "utf-8-sig", number)

    def _decode(self, content: bytes, encoding: str, first_line: int) -> str:
        try:
            return content.decode(encoding)
        except UnicodeDecodeError as error:
            line = first_line + error.object.count(b"\n", 0, error.start)
            cause = f"is not UTF-8 (byte 0x{error.object[error.start]:02X}); save it as UTF-8"
            raise InputError(self.label, line, cause) from None
