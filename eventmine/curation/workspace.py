"""A workspace: one folder with the database and the retrained models, and the settings that its curators share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection

from eventmine.curation.project import Guidelines, Project, additions, read_guidelines, read_project
from eventmine.curation.project.names import TypeKind
from eventmine.curation.store.database import Database
from eventmine.curation.store.location import DATABASE_FILE, DEFAULT_MODEL, database_url, has_database, workspace_folder
from eventmine.curation.store.migration import bring_up_to_date, stored_format
from eventmine.curation.store.settings import read_setting, write_setting
from eventmine.errors import EventMineError
from eventmine.schema import Schema

__all__ = ["ACTIVE_MODEL", "Workspace", "open_database", "read_schema", "read_setting", "write_setting"]

ACTIVE_MODEL = "active model"


class Workspace:
    """A folder of documents, curators' edits and retrained models. Opening creates or migrates it.

    Threads may share one. `Workspace.existing` opens one without creating it.

    Parameters
    ----------
    folder
        Default: `$EVENTMINE_WORKSPACE`, else the user data folder.
    url
        A PostgreSQL database to use in place of the folder's SQLite file. Default: `$EVENTMINE_DATABASE_URL`.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from eventmine.curation.exporting import settled_document
    >>> from eventmine.curation.importing import import_files
    >>> with TemporaryDirectory() as folder, Workspace(folder) as workspace:
    ...     print(import_files(workspace, [("note.txt", b"TRAF2 binds to CD40.")], curator="Ana"))
    ...     print([event.type for event in settled_document(workspace, "note").events])
    Imported 1 new document; 1 extracted.
    ['Binding']
    """

    def __init__(self, folder: Path | str | None = None, url: str | None = None) -> None:
        self.folder, self.url = workspace_folder(folder), url or database_url()
        self.database = open_database(self.folder, self.url)
        self.reading, self.writing = self.database.reading, self.database.writing
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            bring_up_to_date(self.database, self.folder, _record_default_model)
        except OSError as error:
            raise EventMineError(
                f"Cannot use {self.folder} as the workspace: {error.strerror}. Give another folder with --workspace."
            ) from error

    @classmethod
    def existing(cls, folder: Path | str | None = None) -> Self:
        """Open a workspace without creating it, so that a mistyped path does not pass for an empty one."""
        folder = workspace_folder(folder)
        if not has_database(folder):
            raise EventMineError(f"There is no workspace at {folder}. `eventmine import` or the app makes one.")
        if url := database_url():
            database = Database.postgresql(url)
            found = stored_format(database)
            database.engine.dispose()
            if not found:
                raise EventMineError(f"There is no workspace in {database.place}: it has no tables.")
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.database.engine.dispose()

    @property
    def place(self) -> str:
        return f"{self.folder}, with its database at {self.database.place}" if self.url else str(self.folder)

    @property
    def active_model(self) -> str:
        return self.setting(ACTIVE_MODEL)

    def setting(self, name: str, default: Any = None) -> Any:
        with self.reading() as connection:
            return read_setting(connection, name, default)

    def set_setting(self, name: str, value: Any) -> None:
        with self.writing() as connection:
            write_setting(connection, name, value)

    def schema(self) -> Schema:
        """What annotations may be. `eventmine.curation.schema_changes` changes it."""
        return self.project().schema

    def project(self) -> Project:
        with self.reading() as connection:
            return read_project(connection)

    def guidelines(self) -> Guidelines:
        with self.reading() as connection:
            return read_guidelines(connection)

    def add_type(self, name: str, kind: TypeKind = "entity") -> str:
        """Add a type, and return its name as it is stored: with underscores for spaces.

        It may go wherever all the others of its kind may, and an entity may be a Theme wherever another may.
        An event starts with a Theme, and a relation goes from any entity to any other.
        """
        with self.writing() as connection:
            return additions.add_type(connection, name, kind)

    def add_role(self, event_type: str, role: str, targets: Iterable[str]) -> None:
        """Add an optional role to an event type, or let one that it has take more types."""
        with self.writing() as connection:
            additions.widen_role(connection, event_type, role, frozenset(targets))


def open_database(folder: Path, url: str | None) -> Database:
    return Database.postgresql(url) if url else Database.sqlite(folder / DATABASE_FILE)


def read_schema(connection: Connection) -> Schema:
    return read_project(connection).schema


def _record_default_model(connection: Connection) -> None:
    """So that a later release with another default leaves this workspace's model as it is."""
    write_setting(connection, ACTIVE_MODEL, DEFAULT_MODEL)
