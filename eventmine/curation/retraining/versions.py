"""The models that retraining has made, which of them is active, and how curators took their suggestions."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from eventmine.curation.queries.index import current
from eventmine.curation.retraining.comparison import Comparison
from eventmine.curation.retraining.jobs import withdraw_messages
from eventmine.curation.store import tables
from eventmine.curation.store.location import resolve_model, version_folder
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace, read_setting, widen_schema, write_setting
from eventmine.extraction.manifest import BUNDLED, read_manifest

# Two settings: the model that a rollback returns to, and those that further rollbacks do, oldest first.
_PREVIOUS_MODEL, _EARLIER_MODELS = "previous model", "earlier models"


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

    @property
    def findings(self) -> str:
        """What its run found. The verdict's first sentence, which says what was then active, is left out."""
        if self.comparison and (self.activated or self.comparison.worse):
            return f"It scored {self.comparison.summary}."
        return self.verdict.partition(" active. ")[2]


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
    """The model that was active before this one, to which a rollback returns."""
    return workspace.setting(_PREVIOUS_MODEL) or None


def roll_back(workspace: Workspace, active: str) -> None:
    """Take back the activation of the model `active`. Each rollback goes one further back.

    It does nothing if another model is active by now, so a request that arrives twice counts once.
    """
    with workspace.writing() as connection:
        history = _history(connection)
        if not history or read_setting(connection, ACTIVE_MODEL) != active:
            return
        name = history.pop()
        read_manifest(resolve_model(workspace.folder, name))  # refuses a model that is gone
        _store(connection, name, history)
        withdraw_messages(connection)


def activate(workspace: Workspace, name: str) -> None:
    """Use a bundled model, a version or a model's folder for suggestions from now on."""
    source = resolve_model(workspace.folder, name)
    schema = read_manifest(source).schema
    if name not in BUNDLED and source != str(version_folder(workspace.folder, name)):
        name = str(Path(name).resolve())
    with workspace.writing() as connection:
        widen_schema(connection, schema)
        if _switch(connection, name):
            withdraw_messages(connection)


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


def _switch(connection: Connection, name: str) -> bool:
    """Make a model active, unless it is already."""
    old = read_setting(connection, ACTIVE_MODEL)
    if old != name:
        _store(connection, name, [*_history(connection), old])
    return old != name


def _history(connection: Connection) -> list[str]:
    """The models that were active before, oldest first."""
    last = read_setting(connection, _PREVIOUS_MODEL)
    return [*read_setting(connection, _EARLIER_MODELS, []), last] if last else []


def _store(connection: Connection, active: str, history: list[str]) -> None:
    write_setting(connection, ACTIVE_MODEL, active)
    write_setting(connection, _PREVIOUS_MODEL, history[-1] if history else "")
    write_setting(connection, _EARLIER_MODELS, history[:-1])
