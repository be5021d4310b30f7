"""What the user's own database has already, against which each statement is known, new or contradicting."""

from sqlalchemy import Connection, func, select

from eventmine.curation.queries.statement_index import indexed_key, renew_novelty
from eventmine.curation.store.records import batches, storable
from eventmine.curation.store.tables import known
from eventmine.curation.workspace import Workspace
from eventmine.formats.files.listing import Input, OnError
from eventmine.formats.reports.known import read_known


def load_known(workspace: Workspace, given: Input, on_error: OnError | None = None) -> int:
    """Add a SIGNOR download, a SIF file or a statements table, in place of any of its name. Returns its size."""
    source = storable(given[0] if isinstance(given, tuple) else str(given))
    keys = {indexed_key(key) for key in read_known(given, on_error)}
    with workspace.writing() as connection:
        _remove(connection, source)
        for batch in batches(list(keys), 5000):
            connection.execute(known.insert(), [{"source": source, **key._asdict()} for key in batch])
        renew_novelty(connection)
    return len(keys)


def forget_known(workspace: Workspace, source: str) -> None:
    with workspace.writing() as connection:
        _remove(connection, source)
        renew_novelty(connection)


def known_sources(workspace: Workspace) -> dict[str, int]:
    """The files that are loaded, each with its number of statements."""
    query = select(known.c.source, func.count()).group_by(known.c.source).order_by(known.c.source)
    with workspace.reading() as connection:
        return dict(connection.execute(query).all())


def has_known(workspace: Workspace) -> bool:
    with workspace.reading() as connection:
        return connection.scalar(select(known.c.source).limit(1)) is not None


def _remove(connection: Connection, source: str) -> None:
    connection.execute(known.delete().where(known.c.source == source))
