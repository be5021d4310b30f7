"""A version on disk: a whole model that can be copied anywhere, and beside it the corrections that it learned from."""

import filecmp
import os
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from eventmine.curation.store.location import version_folder
from eventmine.document import Document
from eventmine.formats import write

if TYPE_CHECKING:
    from eventmine.extraction.model import Model

_CORRECTIONS, _BIN = "-corrections", ".removed"


def save_version(workspace: Path, model: "Model", corrections: Sequence[Document], taken: Collection[str]) -> str:
    """Write the model under the first free name, and return that. Its folder appears only once it is complete."""
    names = (f"v{number}" for number in count(1))
    name = next(name for name in names if name not in taken and not version_folder(workspace, name).exists())

    # The texts stay out of the model's folder, so that passing a model on does not pass them on.
    texts = version_folder(workspace, name + _CORRECTIONS)
    unfinished = version_folder(workspace, ".unfinished")
    for leftover in (texts, unfinished):
        shutil.rmtree(leftover, ignore_errors=True)

    model.save(unfinished)
    write(corrections, texts, "documents")
    for folder in (texts, unfinished):
        _flush(folder)
    link_duplicates(unfinished)
    unfinished.rename(version_folder(workspace, name))
    return name


def set_aside(workspace: Path, name: str) -> None:
    """Take a version away at a stroke, so that nothing ever reads half of one. `empty_bin` then frees the disk."""
    removed = version_folder(workspace, _BIN)
    for folder in (version_folder(workspace, name), version_folder(workspace, name + _CORRECTIONS)):
        if folder.is_dir():
            removed.mkdir(exist_ok=True)
            folder.rename(removed / f"{folder.name}-{uuid4().hex}")


def empty_bin(workspace: Path) -> None:
    shutil.rmtree(version_folder(workspace, _BIN), ignore_errors=True)


def copy_version(source: Path, copy: Path) -> None:
    """Copy a folder of `models` to another workspace, unless it is removed as an old version meanwhile."""
    try:
        shutil.copytree(source, copy, dirs_exist_ok=True)
    except OSError:
        if source.exists():
            raise
    if source.exists():
        link_duplicates(copy)
    else:
        shutil.rmtree(copy, ignore_errors=True)


def link_duplicates(version: Path) -> None:
    """Let a version share the files of its base model, encoder included, with the versions beside it.

    A file that another version has too becomes a hard link to it. So each folder stays a whole model, and none
    depends on the bundled weights, which a later release may change.
    """
    others = [folder for folder in sorted(version.parent.glob("v*")) if folder != version]
    for path in _files(version / "base"):
        twins = (other / path.relative_to(version) for other in others)
        if twin := next((twin for twin in twins if twin.is_file() and filecmp.cmp(path, twin, shallow=False)), None):
            _replace_by_link(path, twin)


def _replace_by_link(path: Path, twin: Path) -> None:
    if path.samefile(twin):
        return
    link = path.with_name(f".{path.name}.link")
    with suppress(OSError):  # a disk without hard links keeps the copy
        link.hardlink_to(twin)
        link.replace(path)


def _flush(folder: Path) -> None:
    """Put the files on the disk before the database says that they are there."""
    for path in _files(folder):
        with path.open("rb+") as stream:
            os.fsync(stream.fileno())


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
