"""Documents' names, which are unique among the deleted documents too."""

from collections.abc import Container
from itertools import count

from sqlalchemy import Connection, select

from eventmine.curation.store.tables import documents


def is_taken(connection: Connection, name: str) -> bool:
    return connection.scalar(select(documents.c.id).where(documents.c.name == name)) is not None


def free_name(connection: Connection, name: str, reserved: Container[str] = ()) -> str:
    """The name itself, or else the first free one of "name (2)", "name (3)" and so on."""
    if not is_taken(connection, name):
        return name
    numbered = (f"{name} ({number})" for number in count(2))
    return next(other for other in numbered if other not in reserved and not is_taken(connection, other))


def set_aside(connection: Connection, id: int, name: str) -> str:
    """Delete a document, and free its name for another. Returns the name that it is kept under."""
    aside = free_name(connection, name + _mark(id))
    connection.execute(documents.update().where(documents.c.id == id).values(name=aside, deleted=True, stale=True))
    return aside


def bring_back(connection: Connection, id: int, name: str, reserved: Container[str] = ()) -> str:
    """Restore a deleted document. One that was set aside gets its old name, numbered if that is in use."""
    if name.endswith(_mark(id)):
        name = free_name(connection, name.removesuffix(_mark(id)), reserved)
    connection.execute(documents.update().where(documents.c.id == id).values(name=name, deleted=False, stale=True))
    return name


def _mark(id: int) -> str:
    return f" (deleted, no. {id})"
