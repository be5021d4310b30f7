"""An input file, on disk or in memory, and the one place where its bytes become text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

from eventmine.errors import InputError
from eventmine.formats.files.limits import COLLECTION_BYTES, LINE_BYTES, MB, STREAM_BYTES
from eventmine.saved_text import decode

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_BLOCK = 1 << 16
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARKS = (codecs.BOM_UTF8, *_WIDE_MARKS)


@dataclass(frozen=True, slots=True)
class File:
    """`label` is what messages call it: a path as the user gave it, an upload's name or an archive's member."""

    label: str
    content: bytes | None = field(default=None, repr=False)  # None for the file on disk at `label`
    companion: "File | None" = field(default=None, repr=False, compare=False)  # such as an XMI file's type system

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
            while chunk := stream.read(_BLOCK):
                if stream.tell() > limit:
                    raise self._too_large(limit)
                yield chunk

    def _too_large(self, limit: int) -> InputError:
        return InputError(self.label, None, f"is over the limit of {limit // MB:,} MB; split it")

    def read(self, limit: int) -> bytes:
        return b"".join(self.chunks(limit))

    def text(self, limit: int) -> str:
        return self._decode(self.read(limit))

    def _start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def has_byte_order_mark(self) -> bool:
        return self._start(3).startswith(_MARKS)

    def is_blank(self) -> bool:
        start = self._start(_BLOCK)
        return len(start) < _BLOCK and not start.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")

    def head(self) -> str:
        """The ASCII characters among the first few thousand, which tell a format in any encoding."""
        return self._start(4096).replace(b"\0", b"").decode("ascii", "ignore")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends, for a file too large to hold whole."""
        number = 1
        for block in self._blocks():
            lines = LINE_BREAK.split(self._decode(block))
            if not lines[-1]:
                lines.pop()
            yield from enumerate((line.removeprefix("\ufeff") for line in lines), number)
            number += len(lines)

    def _blocks(self) -> Iterator[bytes]:
        """Runs of whole lines. UTF-16 cannot be cut at a newline's byte, so it comes whole."""
        if self._start(2) in _WIDE_MARKS:
            yield self.read(COLLECTION_BYTES)
            return
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                rest = stream.readline(LINE_BYTES)
                if len(rest) == LINE_BYTES:
                    raise InputError(self.label, None, f"a line is over the limit of {LINE_BYTES // MB} MB")
                if stream.tell() > STREAM_BYTES:
                    raise self._too_large(STREAM_BYTES)
                yield block + rest

    def _decode(self, content: bytes) -> str:
        try:
            return decode(content)
        except UnicodeError:
            raise InputError(self.label, None, "is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8") from None
