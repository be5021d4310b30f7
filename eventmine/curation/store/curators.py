"""Curators' names. Case and spacing do not make a second curator."""

import unicodedata

from sqlalchemy import Connection, select

from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import reviews
from eventmine.errors import EventMineError


def signature(curator: str) -> str:
    if not (name := storable(curator).strip()):
        raise EventMineError("Give the curator's name first: each edit carries it.")
    return name


def known_name(connection: Connection, curator: str) -> str:
    """The name as the curator's earlier reviews spell it."""
    name = signature(curator)
    if connection.scalar(select(reviews.c.curator).where(reviews.c.curator == name).limit(1)):
        return name
    known = connection.scalars(select(reviews.c.curator).distinct())
    return {_key(other): other for other in known}.get(_key(name), name)


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
