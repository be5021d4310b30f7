"""A workspace: one folder with the database and the retrained models, and the settings that its curators share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from sqlalchemy import Connection, select

from eventmine.curation.store.database import Database
from eventmine.curation.store.location import DATABASE_FILE, DEFAULT_MODEL, database_url, has_database, workspace_folder
from eventmine.curation.store.migration import bring_up_to_date, stored_format
from eventmine.curation.store.tables import settings
from eventmine.errors import EventMineError
from eventmine.schema import Role, Schema, base_role

ACTIVE_MODEL, _SCHEMA = "active model", "schema"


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
        """What curators may annotate. It only grows: with the models used, the files imported and their own types."""
        with self.reading() as connection:
            return read_schema(connection)

    def add_type(self, name: str, kind: Literal["entity", "event", "attribute"] = "entity") -> None:
        """A new entity or event type may go wherever all the others of its kind may. An event starts with a Theme."""
        name = _checked(name)
        with self.writing() as connection:
            schema = read_schema(connection)
            if name in {*schema.entities, *schema.secondary, *schema.events, *schema.attributes, *schema.relations}:
                raise EventMineError(f"The schema already has {name}.")
            if kind == "entity":
                schema = replace(_admitting(schema, name, schema.entities), entities=schema.entities | {name})
            elif kind == "event":
                events = {**schema.events, name: {"Theme": Role(schema.entities)}}
                schema = _admitting(replace(schema, events=events), name, schema.events)
            else:
                schema |= Schema(attributes={name: frozenset(schema.events)})
            write_setting(connection, _SCHEMA, schema.to_json())

    def add_role(self, event_type: str, role: str, targets: Iterable[str]) -> None:
        """Add an optional role to an event type, or let one that it has take more types."""
        role, targets = _checked(role), frozenset(targets)
        if role != base_role(role):
            raise EventMineError("A role's name cannot end in a digit, which only numbers its repeats.")
        with self.writing() as connection:
            schema = read_schema(connection)
            if event_type not in schema.events:
                raise EventMineError(f"{event_type} is not an event type.")
            if not targets or not targets <= {*schema.entities, *schema.secondary, *schema.events}:
                raise EventMineError(f"Choose the types that may be a {role} from the schema's entity and event types.")
            roles = dict(schema.events[event_type])
            roles[role] = Role(targets, roles[role].least if role in roles else 0)
            widen_schema(connection, Schema(events={event_type: roles}))


def open_database(folder: Path, url: str | None) -> Database:
    return Database.postgresql(url) if url else Database.sqlite(folder / DATABASE_FILE)


def read_setting(connection: Connection, name: str, default: Any = None) -> Any:
    value = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return default if value is None else value


def write_setting(connection: Connection, name: str, value: Any) -> None:
    connection.execute(settings.delete().where(settings.c.name == name))
    connection.execute(settings.insert().values(name=name, value=value))


def read_schema(connection: Connection) -> Schema:
    stored = read_setting(connection, _SCHEMA)
    return Schema.from_json(stored) if stored else Schema()


def widen_schema(connection: Connection, schema: Schema) -> None:
    known = read_schema(connection)
    if (wider := known | schema) != known:
        write_setting(connection, _SCHEMA, wider.to_json())


def _record_default_model(connection: Connection) -> None:
    """So that a later release with another default leaves this workspace's model as it is."""
    write_setting(connection, ACTIVE_MODEL, DEFAULT_MODEL)


def _checked(name: str) -> str:
    name = "_".join(name.split())
    if not re.fullmatch(r"[^\W\d][\w-]{0,59}", name):
        raise EventMineError(
            "A name starts with a letter, and has at most 60 letters, digits, hyphens and underscores."
        )
    return name


def _admitting(schema: Schema, type: str, peers: Iterable[str]) -> Schema:
    """The schema with `type` allowed wherever all of `peers` are."""
    peers = frozenset(peers)

    def wider(types: frozenset[str]) -> frozenset[str]:
        return types | {type} if peers and peers <= types else types

    def roles(known: Mapping[str, Role]) -> dict[str, Role]:
        return {name: replace(role, targets=wider(role.targets)) for name, role in known.items()}

    return replace(
        schema,
        events={name: roles(known) for name, known in schema.events.items()},
        attributes={name: wider(types) for name, types in schema.attributes.items()},
    )
