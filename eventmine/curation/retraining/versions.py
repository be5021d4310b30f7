"""The models that retraining has made, and which of them is active."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, select

from eventmine.curation.project import offer_model_types
from eventmine.curation.retraining.comparison import Comparison
from eventmine.curation.retraining.jobs import AUTOMATIC, withdraw_messages
from eventmine.curation.retraining.version_files import empty_bin, set_aside
from eventmine.curation.store import tables
from eventmine.curation.store.location import resolve_model, version_folder
from eventmine.curation.store.records import storable
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace, read_setting, write_setting
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import BUNDLED, read_manifest

# Two settings: the model that a rollback returns to, and those that further rollbacks do, oldest first.
_PREVIOUS_MODEL, _EARLIER_MODELS = "previous model", "earlier models"
KEPT_VERSIONS = 5


@dataclass(frozen=True)
class Version:
    """`learned` gives each document that it was trained on, by name, with its text's fingerprint.

    `comparison` is None where there was too little data for one. `activated` is what its run decided.
    `verdict` says that in its first line, and in any others what could not be learned.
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
        score = f"It scored {self.comparison.summary}." if self.comparison else ""
        reason = self.verdict.partition("\n")[0].partition(" active. ")[2]
        return f"{score} {reason}".strip()

    @property
    def notes(self) -> list[str]:
        return self.verdict.splitlines()[1:]


def versions(workspace: Workspace) -> list[Version]:
    """Oldest first."""
    columns = (column for column in tables.versions.c if column.name != "id")
    with workspace.reading() as connection:
        rows = connection.execute(select(*columns).order_by(tables.versions.c.id)).mappings().all()
    return [
        Version(**{**row, "comparison": row["comparison"] and Comparison.from_json(row["comparison"])}) for row in rows
    ]


def base_of(workspace: Workspace, name: str) -> str:
    """The model that a version started from. Any other model is its own base."""
    with workspace.reading() as connection:
        return connection.scalar(select(tables.versions.c.base).where(tables.versions.c.name == name)) or name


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
        offer_model_types(connection, read_manifest(resolve_model(workspace.folder, name)).schema)
        _store(connection, name, history)
        withdraw_messages(connection)


def activate(workspace: Workspace, name: str) -> None:
    """Use a bundled model, a version or a model's folder for suggestions from now on."""
    with workspace.writing() as connection:
        is_version = connection.scalar(select(tables.versions.c.id).where(tables.versions.c.name == storable(name)))
        if is_version and not has_files(workspace, name):
            raise EventMineError(f"The files of {name} have been removed. Choose a newer version, or retrain.")

        source = resolve_model(workspace.folder, name)
        offer_model_types(connection, read_manifest(source).schema)
        if name not in BUNDLED and source != str(version_folder(workspace.folder, name)):
            name = str(Path(name).resolve())
        if _switch(connection, name):
            withdraw_messages(connection)


def add_version(connection: Connection, version: Version) -> None:
    row = vars(version) | {"comparison": version.comparison and version.comparison.to_json()}
    connection.execute(tables.versions.insert(), row)
    if version.activated:
        _switch(connection, version.name)


def overtaken(version: Version, active: str) -> Version:
    """The version of a run during which someone chose another model than the one that it was judged against."""
    verdict = f"{version.name} is kept, and {active} stays active. {active} was chosen while it was trained."
    return replace(version, verdict="\n".join([verdict, *version.notes]), activated=False)


def has_files(workspace: Workspace, name: str) -> bool:
    return version_folder(workspace.folder, name).is_dir()


def remove_old_versions(workspace: Workspace) -> None:
    """Free the disk of automatic versions that are neither among the newest nor a few rollbacks away.

    Their scores stay on record.
    """
    automatic = select(tables.versions.c.name).where(tables.versions.c.curator == AUTOMATIC)
    with workspace.writing() as connection:
        active, history = read_setting(connection, ACTIVE_MODEL), _history(connection)
        names = connection.scalars(automatic.order_by(tables.versions.c.id)).all()
        old = set(names[:-KEPT_VERSIONS]) - {active, *history[-KEPT_VERSIONS:]}
        _store(connection, active, [name for name in history if name not in old])
        for name in old:  # here, so that nobody activates one meanwhile
            set_aside(workspace.folder, name)
    empty_bin(workspace.folder)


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
