"""Connections and transactions, alike on SQLite and PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError

from eventmine.errors import EventMineError

_PATIENCE = 1800  # seconds that a writer waits for its turn; a rename in a large workspace takes minutes


class Database:
    """Writers take turns, each for one short transaction. Readers see a snapshot and never wait."""

    def __init__(self, engine: Engine, place: str, file: Path | None = None) -> None:
        self.engine, self.place, self.file = engine, place, file
        self.is_sqlite = engine.dialect.name == "sqlite"
        # SQLite's waiting writers poll, so one could starve. Threads of one process queue here instead.
        self._turn = threading.Lock()

    @classmethod
    def sqlite(cls, file: Path) -> "Database":
        url = URL.create("sqlite", database=str(file))
        engine = create_engine(url, connect_args={"timeout": _PATIENCE}, max_overflow=-1)

        @event.listens_for(engine, "connect")
        def prepare(connection: Any, _: object) -> None:
            connection.isolation_level = None  # we say BEGIN ourselves
            connection.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA cache_size=-32000")

        return cls(engine, str(file), file)

    @classmethod
    def postgresql(cls, address: str) -> "Database":
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            url = None
        if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
            raise EventMineError("The database URL must look like postgresql://user:password@host/database.")
        try:
            driver = url.set(drivername="postgresql+psycopg")
            # A prepared statement soon gets a generic plan, which ignores how common a word or a name is.
            options = {"connect_args": {"prepare_threshold": None}, "client_encoding": "utf8"}
            engine = create_engine(driver, pool_pre_ping=True, max_overflow=40, **options)
        except ImportError:
            raise EventMineError('PostgreSQL needs its driver: pip install ".[postgres]" in the checkout.') from None

        @event.listens_for(engine, "connect")
        def prepare(connection: Any, _: object) -> None:
            connection.execute("SET jit = off")  # compiling takes longer than our queries do
            connection.commit()

        return cls(engine, url.set(query={}).render_as_string(hide_password=True))

    @property
    def exists(self) -> bool:
        """Connecting to a SQLite file that is not there would create it."""
        return self.file is None or self.file.exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.connection() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Commit on leaving, durably, unless there was an exception."""
        with self._turn, self.connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "SELECT pg_advisory_xact_lock(20110)")
            yield connection
            connection.commit()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise EventMineError(f"Cannot use {self.place}: {cause}. {_advice(error)}") from error


def _advice(error: DatabaseError) -> str:
    code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
        return "The disk is full or failing. Free some space and try again; earlier work is intact."
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return "The workspace is read-only. Make it writable, or copy it and give --workspace; earlier work is intact."
    if code.startswith("SQLITE_BUSY"):
        return "Another program has been writing to it for a long time. Try again later; earlier work is intact."
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return "The file is damaged. Restore a backup into a new workspace with `eventmine restore`."
    return "Earlier work is intact."
