"""Opens the zip that a Word or Excel file is, within limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.limits import MB

MOST_BYTES = 300 * MB
MOST_XML_BYTES = 200 * MB  # unpacked, without the pictures

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of encrypted files, and of those from before 2007


@contextmanager
def office_file(file: File, program: str) -> Iterator[tuple[zipfile.ZipFile, io.BytesIO]]:
    """The archive and its bytes. Whatever shows it to be damaged while it is open becomes an InputError."""
    content = file.read(MOST_BYTES)
    if content.startswith(_COMPOUND_FILE):
        cause = f"has a password or is in {program}'s old format; save it again in the present one, with no password"
        raise InputError(file.label, None, cause)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename) > MOST_XML_BYTES:
                raise InputError(file.label, None, f"unpacks to over the limit of {MOST_XML_BYTES // MB} MB; split it")
            yield archive, io.BytesIO(content)
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        LookupError,
        SyntaxError,
        ValueError,
        TypeError,
    ) as error:
        raise InputError(file.label, None, f"is damaged, or was not saved by {program} ({error})") from None
    except RuntimeError as error:  # a member with a password, or in an unknown compression
        raise InputError(file.label, None, f"cannot be unpacked ({error})") from None
