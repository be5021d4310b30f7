"""Brings a database up to today's format, and copies one whole, whatever its format."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, LargeBinary, MetaData, Text, func, inspect, select, text

from eventmine.curation.store.database import Database
from eventmine.curation.store.location import DATABASE_FILE
from eventmine.curation.store.tables import now
from eventmine.errors import EventMineError
from eventmine.resources import resource

# The last migration in db/versions. Knowing it here spares every ordinary start the import of Alembic.
FORMAT = "0003"

_log = logging.getLogger(__name__)


def stored_format(database: Database) -> str | None:
    """None for an empty database. One from a newer EventMine, or from another program, is refused."""
    with database.reading() as connection:
        if not database.is_sqlite and connection.scalar(text("SHOW server_encoding")) != "UTF8":
            raise EventMineError(f"{database.place} cannot hold all characters. Create it with ENCODING 'UTF8'.")
        tables = inspect(connection).get_table_names()
        found = (
            connection.scalar(text("SELECT version_num FROM alembic_version")) if "alembic_version" in tables else None
        )
    if tables and not (found and found.isdecimal()):
        raise EventMineError(f"{database.place} holds another program's data. Choose another workspace.")
    if found and found > FORMAT:
        raise EventMineError(f"{database.place} was written by a newer EventMine. Upgrade EventMine to open it.")
    return found


def bring_up_to_date(database: Database, folder: Path, prepare_new: Callable[[Connection], None]) -> None:
    """Create the tables and call `prepare_new`, or back the tables up and migrate them. Either is one transaction."""
    if _is_blank_file(database):
        raise EventMineError(
            f"{database.place} is empty, perhaps after a failed copy. "
            "Restore a backup with `eventmine restore`, or delete the file to start afresh."
        )
    if database.exists and stored_format(database) == FORMAT and _is_shared(database):
        return

    with FileLock(folder / "migration.lock"):
        found = stored_format(database) if database.exists else None
        if found is None:
            with creating(database) as new, new.writing() as connection:
                migrate(connection, FORMAT)
                prepare_new(connection)
        elif found != FORMAT:
            backup = folder / "backups" / f"format-{found}-{now():%Y%m%d-%H%M%S.%f}"
            backup.mkdir(parents=True)
            _log.warning("Upgrading the workspace, after a backup to %s. A large one takes a minute.", backup)
            snapshot(database, backup / DATABASE_FILE)
            with database.writing() as connection:
                migrate(connection, FORMAT)
        if database.is_sqlite:
            with database.connection() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")


@contextmanager
def creating(database: Database) -> Iterator[Database]:
    """The database to fill. A SQLite file gets its name only once it is complete, so an empty one is never ours."""
    if database.file is None:
        yield database
        return

    partial = database.file.with_name(f".{database.file.name}.part")
    partial.unlink(missing_ok=True)
    new = Database.sqlite(partial)
    new.place = database.place
    try:
        yield new
        new.engine.dispose()
        database.engine.dispose()
        for suffix in ("-wal", "-shm"):  # of a database that was deleted
            Path(f"{database.file}{suffix}").unlink(missing_ok=True)
        partial.replace(database.file)
    finally:
        new.engine.dispose()
        partial.unlink(missing_ok=True)


def _is_blank_file(database: Database) -> bool:
    if database.file is None or not database.exists:
        return False
    # SQLite would delete the log beside a file of no size, and the log may be all that is left.
    return database.file.stat().st_size == 0 or stored_format(database) is None


def _is_shared(database: Database) -> bool:
    """Whether readers and a writer can work at once. A new SQLite file or a backup is not yet set up for that."""
    with database.connection() as connection:
        return not database.is_sqlite or connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def migrate(connection: Connection, format: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resource("db")).replace("%", "%%"))
    command.upgrade(config, format)


def snapshot(database: Database, file: Path) -> None:
    """Write a consistent copy to a new SQLite file, while others go on working."""
    if database.is_sqlite:
        with database.connection() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(file),))
    else:
        target = Database.sqlite(file)
        transfer(database, target)
        target.engine.dispose()


def transfer(source: Database, target: Database) -> None:
    """Fill an empty database from another, of either kind, in one transaction."""
    format, tables = stored_format(source), MetaData()
    if format is None:
        raise EventMineError(f"{source.place} is empty.")
    with source.reading() as old, target.writing() as new:
        migrate(new, format)
        tables.reflect(new)
        for table in tables.sorted_tables:
            if table.name != "alembic_version":
                for column in table.columns:
                    if isinstance(column.type, Text):  # without the collation, which only one database knows
                        column.type = Text()
                    elif isinstance(column.type, LargeBinary):
                        column.type = LargeBinary()
                new.execute(table.delete())  # what the migrations put there
                has_files = any(isinstance(column.type, LargeBinary) for column in table.columns)
                stored = old.execute(select(table), execution_options={"yield_per": 1 if has_files else 500})
                for rows in stored.mappings().partitions():
                    new.execute(table.insert(), [dict(row) for row in rows])
                if "id" in table.c and not target.is_sqlite:
                    sequence = func.pg_get_serial_sequence(table.name, "id")
                    new.execute(select(func.setval(sequence, func.max(table.c.id))))
