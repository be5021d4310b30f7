"""The models that retraining has made, which of them is active, and how curators took their suggestions."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from eventmine.curation.queries.index import current
from eventmine.curation.retraining.comparison import Comparison
from eventmine.curation.store import tables
from eventmine.curation.store.location import DEFAULT_MODEL, resolve_model, version_folder
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace, read_setting, widen_schema, write_setting
from eventmine.extraction.manifest import BUNDLED, read_manifest

_PREVIOUS_MODEL = "previous model"


@dataclass(frozen=True)
class Version:
    """`learned` gives each document that it was trained on, by name, with its text's fingerprint.

    `comparison` is None where there was too little data for one. `activated` is what its run decided.
    """

    name: str
    base: str
    base_corpus: str | None
    curator: str
    created: datetime
    learned: dict[str, str]
    comparison: Comparison | None
    verdict: str
    activated: bool

    @property
    def documents(self) -> int:
        return len(self.learned)


class Acceptance(NamedTuple):
    """A model's events that curators kept as they were, and those that they rejected or changed."""

    accepted: int
    rejected: int

    @property
    def rate(self) -> float:
        return self.accepted / (self.accepted + self.rejected)


def versions(workspace: Workspace) -> list[Version]:
    """Oldest first."""
    columns = (column for column in tables.versions.c if column.name != "id")
    with workspace.reading() as connection:
        rows = connection.execute(select(*columns).order_by(tables.versions.c.id)).mappings().all()
    return [
        Version(**{**row, "comparison": row["comparison"] and Comparison.from_json(row["comparison"])}) for row in rows
    ]


def previous(workspace: Workspace) -> str | None:
    """The model that was active before this one. Activating it is a rollback."""
    return workspace.setting(_PREVIOUS_MODEL)


def activate(workspace: Workspace, name: str) -> None:
    """Use a bundled model, a version or a model's folder for suggestions from now on."""
    source = resolve_model(workspace.folder, name)
    schema = read_manifest(source).schema
    if name not in BUNDLED and source != str(version_folder(workspace.folder, name)):
        name = str(Path(name).resolve())
    with workspace.writing() as connection:
        widen_schema(connection, schema)
        _switch(connection, name)


def add_version(connection: Connection, version: Version) -> None:
    row = vars(version) | {"comparison": version.comparison and version.comparison.to_json()}
    connection.execute(tables.versions.insert(), row)
    if version.activated:
        _switch(connection, version.name)


def acceptance(workspace: Workspace) -> dict[str, Acceptance]:
    """By the model that made the suggestions, for those of which any were judged."""
    tallies = tables.tallies
    sums = func.sum(tallies.c.accepted), func.sum(tallies.c.rejected)
    query = select(tallies.c.model, *sums).group_by(tallies.c.model)
    with current(workspace) as connection:
        return {model: Acceptance(*counts) for model, *counts in connection.execute(query) if any(counts)}


def _switch(connection: Connection, name: str) -> None:
    if (old := read_setting(connection, ACTIVE_MODEL, DEFAULT_MODEL)) != name:
        write_setting(connection, _PREVIOUS_MODEL, old)
        write_setting(connection, ACTIVE_MODEL, name)
