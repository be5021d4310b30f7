"""The files in a folder, and the paths that uploads and archives may give them."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import OnError, PassedOver, stop

__all__ = ["NOT_A_FILE", "Input", "OnError", "member_path", "normal", "stop", "walk"]

Upload = tuple[str, bytes]
Input = str | os.PathLike[str] | Upload

# What systems and programs leave in folders. `~$` starts the lock of an open Word or Excel file.
_LITTER = re.compile(r"\._.*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r", re.I)
_TEMPORARY = (".part", ".swp", "#")
NOT_A_FILE = "passed over, as it is a link, a pipe or a device"


def _is_hidden(parts: list[str], label: str, on_error: OnError, is_file: bool = True) -> bool:
    """Whether a path is litter or hidden. A hidden file with an extension may be a document, and is named."""
    *folders, name = parts
    if any(map(_LITTER.fullmatch, parts)) or any(folder.startswith(".") for folder in folders):
        return True
    if name.startswith(".") and is_file and "." in name[1:] and not name.endswith(_TEMPORARY):
        on_error(PassedOver(label, None, "passed over, as it is hidden; take the dot off its name to have it read"))
    return name.startswith(".")


def normal(path: str) -> str:
    """macOS stores an accented letter as two code points."""
    return unicodedata.normalize("NFC", path)


def walk(top: Path, on_error: OnError, skipped: Collection[Path]) -> Iterator[tuple[str, File]]:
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
                    on_error(PassedOver(entry.path, None, NOT_A_FILE))
            elif (real := Path(entry.path).resolve()) not in seen:
                seen.add(real)
                pending.append((f"{prefix}{entry.name}/", Path(entry.path)))


def member_path(name: str, label: str, on_error: OnError) -> str | None:
    """A member's or upload's relative path, or None if it is hidden."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts or name.startswith(("/", "\\")):
        raise InputError(label, None, "has a path that leads outside its folder, so it is not read")
    return None if not parts or _is_hidden(parts, label, on_error) else normal("/".join(parts))
