"""A workspace's own tables, as files in its folder: names with their identifiers, and what its types mean."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

from eventmine.curation.store.tables import now
from eventmine.entities.own_names import NameList, parse_names, read_names
from eventmine.errors import EventMineError
from eventmine.formats.files.output import atomic, writing_to
from eventmine.statements import Meanings, read_meanings

TableKind = Literal["names", "meanings"]


def own_table(folder: Path, kind: TableKind) -> Path | None:
    found = list(_files(folder, kind))
    if len(found) > 1:
        raise EventMineError(f"{folder} has both {kind}.csv and {kind}.tsv. Keep one.")
    return found[0] if found else None


def own_names(folder: Path) -> NameList:
    table = own_table(folder, "names")
    return read_names(table) if table else NameList()


def own_meanings(folder: Path) -> Meanings | None:
    table = own_table(folder, "meanings")
    return read_meanings(table) if table else None


def save_names(folder: Path, label: str, content: bytes) -> NameList:
    """Make an uploaded file the list of names, unless it has a fault."""
    names = parse_names(content, label)
    put_names_away(folder)
    with atomic(folder / ("names.tsv" if label.lower().endswith(".tsv") else "names.csv")) as stream:
        stream.write(content)
    return names


def put_names_away(folder: Path) -> None:
    """Stop using the list of names. It is kept among the backups."""
    for table in _files(folder, "names"):
        kept = folder / "backups" / f"names-{now():%Y%m%d-%H%M%S.%f}{table.suffix}"
        with writing_to(kept):
            kept.parent.mkdir(exist_ok=True)
            table.replace(kept)


def copy_own_tables(source: Path, target: Path) -> None:
    for kind in get_args(TableKind):
        for table in _files(source, kind):
            copy = target / table.name
            if not copy.exists():
                shutil.copyfile(table, copy)
            elif copy.read_bytes() != table.read_bytes():
                raise EventMineError(f"{copy} is another table of the same name. Restore into a new --workspace.")


def _files(folder: Path, kind: TableKind) -> Iterator[Path]:
    return filter(Path.exists, (folder / f"{kind}.csv", folder / f"{kind}.tsv"))
