"""A backup is a folder that is itself a workspace, on SQLite whatever the original is on."""

import hashlib
import shutil
import tempfile
from filecmp import dircmp
from pathlib import Path

from eventmine.curation.own_tables import copy_own_tables
from eventmine.curation.retraining.version_files import copy_version
from eventmine.curation.store.database import Database
from eventmine.curation.store.location import (
    DATABASE_FILE,
    MODELS_FOLDER,
    database_url,
    version_folder,
    workspace_folder,
)
from eventmine.curation.store.migration import creating, snapshot, stored_format, transfer
from eventmine.curation.store.tables import now
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace, open_database, read_setting, write_setting
from eventmine.errors import EventMineError
from eventmine.formats.files.output import writing_to

_TAKEN_IN = "folder"


def backup(workspace: Workspace, out: Path | None = None) -> Path:
    """Copy the database as it is at one moment, the models and the tables. The folder appears once it is complete."""
    out = (out or workspace.folder / "backups" / f"{now():%Y%m%d-%H%M%S.%f}").absolute()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise EventMineError(f"{out} is there already. A backup needs a new or empty folder.")
    with writing_to(out):
        out.parent.mkdir(parents=True, exist_ok=True)
    with writing_to(out), tempfile.TemporaryDirectory(prefix=".backup-", dir=out.parent) as temporary:
        folder = Path(temporary) / "workspace"
        folder.mkdir()
        # The database goes first: a version's files are complete before it is recorded, and never change.
        try:
            snapshot(workspace.database, folder / DATABASE_FILE)
        except EventMineError as error:  # SQLite does not say which of the two disks failed
            raise EventMineError(f"No backup was written to {out}. {error}") from error
        _copy_models(workspace.folder, folder)
        _take_in_active_model(folder)
        copy_own_tables(workspace.folder, folder)
        folder.replace(out)
    return out


def restore(source: Path, folder: Path | None = None, url: str | None = None) -> Workspace:
    """Fill a new workspace from a backup. This is also how a workspace moves to PostgreSQL and back."""
    if not (source / DATABASE_FILE).is_file():
        raise EventMineError(f"{source} is not a backup: it has no {DATABASE_FILE}.")
    folder, url = workspace_folder(folder), url or database_url()
    old, new = Database.sqlite(source / DATABASE_FILE), open_database(folder, url)
    try:
        if not stored_format(old):  # first, so that a backup that is refused leaves no empty workspace
            raise EventMineError(f"{source} is not a backup: its {DATABASE_FILE} is empty.")
        folder.mkdir(parents=True, exist_ok=True)
        if new.exists and stored_format(new):
            raise EventMineError(f"{new.place} is in use, and is never overwritten. Restore into a new --workspace.")
        with writing_to(folder):
            _copy_models(source, folder)
            copy_own_tables(source, folder)
        with creating(new) as target:
            transfer(old, target)
    finally:
        old.engine.dispose()
        new.engine.dispose()
    return Workspace(folder, url)


def _take_in_active_model(folder: Path) -> None:
    """A model that was activated from a folder elsewhere becomes one of the backup's own."""
    database = Database.sqlite(folder / DATABASE_FILE)
    with database.writing() as connection:
        active = Path(read_setting(connection, ACTIVE_MODEL))
        if active.is_absolute() and active.is_dir():
            name = _TAKEN_IN + hashlib.blake2b(bytes(active), digest_size=3).hexdigest()
            shutil.copytree(active, version_folder(folder, name), dirs_exist_ok=True)
            write_setting(connection, ACTIVE_MODEL, name)
    database.engine.dispose()


def _copy_models(source: Path, target: Path) -> None:
    models = source / MODELS_FOLDER
    for model in (*models.glob("v*"), *models.glob(f"{_TAKEN_IN}*")):
        copy = target / MODELS_FOLDER / model.name
        if copy.exists() and dircmp(model, copy).diff_files:
            raise EventMineError(f"{copy} is another model of the same name. Restore into a new --workspace.")
        if not source.samefile(target):
            copy_version(model, copy)
