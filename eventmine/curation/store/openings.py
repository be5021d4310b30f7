"""Which documents somebody has seen, so that their suggestions do not change under a curator's eyes."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime

from sqlalchemy import Connection, exists, select

from eventmine.curation.store.curators import known_name
from eventmine.curation.store.database import Database
from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import documents, now, openings, reviews
from eventmine.errors import EventMineError

# A condition on `documents`. A review counts too, since one can be made without the review page.
UNOPENED = ~exists().where(openings.c.document_id == documents.c.id) & ~exists().where(
    reviews.c.document_id == documents.c.id
)

_log = logging.getLogger(__name__)
_writer = ThreadPoolExecutor(1, "openings")


def mark_opened(database: Database, name: str, curator: str) -> Future[None]:
    """Returns at once. A thread does the writing, since that may have to wait for an import or a refresh."""
    return _writer.submit(_record, database, name, curator, now())


def _record(database: Database, name: str, curator: str, time: datetime) -> None:
    try:
        with database.reading() as connection:
            curator = known_name(connection, curator)
            if _first_opening(connection, name, curator) is None:
                return
        with database.writing() as connection:
            if (id := _first_opening(connection, name, curator)) is not None:
                connection.execute(openings.insert().values(document_id=id, curator=curator, time=time))
    except EventMineError as error:
        _log.warning("Could not record that %s was opened: %s", name, error)


def _first_opening(connection: Connection, name: str, curator: str) -> int | None:
    """The document's id, unless this curator has opened it before."""
    opened = exists().where(openings.c.document_id == documents.c.id, openings.c.curator == curator)
    return connection.scalar(select(documents.c.id).where(documents.c.name == storable(name), ~opened))
