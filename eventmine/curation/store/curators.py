"""Curators' names. Case and spacing do not make a second curator."""

import unicodedata
from collections.abc import Iterable

from sqlalchemy import Connection, select

from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import assignments, reviews
from eventmine.errors import EventMineError

LONGEST_NAME = 100


def signature(curator: str) -> str:
    if not (name := storable(curator).strip()):
        raise EventMineError("Give the curator's name first: each edit carries it.")
    return name


def known_name(connection: Connection, curator: str) -> str:
    """The name as the curator's earlier reviews or assignments spell it."""
    name = signature(curator)
    if connection.scalar(select(reviews.c.curator).where(reviews.c.curator == name).limit(1)):
        return name
    return known_names(connection, [name])[0]


def known_names(connection: Connection, curators: Iterable[str]) -> list[str]:
    """Each name as the workspace spells it, or else as it first stands here."""
    spellings = {}
    for table in (assignments, reviews):
        for known in connection.scalars(select(table.c.curator).distinct()):
            spellings[_key(known)] = known
    return [spellings.setdefault(_key(name), name) for name in map(signature, curators)]


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
