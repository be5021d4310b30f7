"""Gather the files in what a user gave, by the folder or archive that they came in."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from eventmine.errors import InputError
from eventmine.formats.files.archives import ARCHIVES, Unpacker
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import Input, member_path, normal, walk
from eventmine.formats.files.notices import OnError
from eventmine.formats.table import COMPANIONS, STANDOFF, SUFFIXES

_KNOWN = (*SUFFIXES, *ARCHIVES, *(f"{suffix}.gz" for suffix in SUFFIXES))
# "Changes" and "Notice" may well be a paper's name, unless they are in capitals.
_PAPERWORK = re.compile(r"((?i:readme([._-].*)?|licen[cs]e|copying|changelog)|COPYRIGHT|NOTICE|CHANGES)(\.\w+)?")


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


def _is_document(path: str) -> bool:
    return bool(split_suffix(path)[1]) and not is_paperwork(path)


def _members(archive: File, on_error: OnError) -> list[tuple[str, File]]:
    return Unpacker(on_error, lambda path: bool(split_suffix(path)[1]) or path.endswith(".conf"), _is_document).members(
        archive
    )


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
                _add(root, walk(path, on_error, skipped), on_error)
            elif on_disk and not path.exists():
                raise InputError(file.label, None, "there is no such file or folder")
            elif (parts := split_suffix(path.name))[1] in ARCHIVES:
                root = Root((*(path.resolve().parent.parts[1:] if on_disk else ()), parts[0]))
                _add(root, _members(file, on_error), on_error)
                found[path.resolve() if on_disk else file] = root
            elif on_disk:
                folder = path.parent.resolve()
                root = found.setdefault(folder, Root(folder.parts[1:]))
                if parts[1] in STANDOFF and folder not in folders:
                    folders[folder] = _standoff_by_stem(path.parent)
                beside = folders.get(folder, {})
                companions = {**beside.get("", {}), **beside.get(parts[0], {})} if parts[1] in STANDOFF else {}
                if parts[1] in COMPANIONS and (needed := path.with_name(COMPANIONS[parts[1]])).is_file():
                    companions[needed.name] = File(str(needed))
                _add(root, {**companions, path.name: file}.items(), on_error)
                root.named.add(normal(path.name))
            elif (name := member_path(file.label, file.label, on_error)) is not None:
                root = found.setdefault(None, Root(("uploads",)))
                if root.files.get(name, file) != file:
                    raise InputError(file.label, None, "was given twice with different contents; zip their folders")
                root.files[name] = file
                root.named.add(name)
        except InputError as error:
            on_error(error)
    return list(found.values())


def _add(root: Root, files: Iterable[tuple[str, File]], on_error: OnError) -> None:
    for path, file in files:
        stem, suffix = split_suffix(path)
        if suffix in ARCHIVES:
            try:
                _add(root, ((f"{stem}/{name}", each) for name, each in _members(file, on_error)), on_error)
            except InputError as error:
                on_error(error)
        else:
            root.files.setdefault(normal(path), file)


def _standoff_by_stem(folder: Path) -> dict[str, dict[str, File]]:
    """A folder's standoff files by document, and under the empty name those that describe them all."""
    stems: dict[str, dict[str, File]] = {}
    for path in folder.iterdir():
        stem, suffix = split_suffix(path.name)
        if suffix in STANDOFF or path.name in ("manifest.json", "annotation.conf"):
            stems.setdefault(stem if suffix in STANDOFF else "", {})[path.name] = File(str(path))
    return stems
