"""Named JSON values that a workspace's curators share."""

from typing import Any

from sqlalchemy import Connection, select

from eventmine.curation.store.tables import settings


def read_setting(connection: Connection, name: str, default: Any = None) -> Any:
    value = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return default if value is None else value


def write_setting(connection: Connection, name: str, value: Any) -> None:
    connection.execute(settings.delete().where(settings.c.name == name))
    connection.execute(settings.insert().values(name=name, value=value))
