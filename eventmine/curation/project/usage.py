"""Which documents have a name anywhere: in their suggestions, in a review or in a review's history.

The table `used_names` lists each document's names as of one revision. An import writes it, and the documents that
have changed since are read again when it is next needed. So a rename reads only the documents that it changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy import Connection, select

from eventmine.annotations import Annotation, Attribute, Event, Link, base_role
from eventmine.curation.store.codec import load_annotation_set
from eventmine.curation.store.database import Database
from eventmine.curation.store.records import batches
from eventmine.curation.store.tables import contents, documents, reviews, steps, used_names
from eventmine.schema import part_name

_BEHIND = (
    select(documents.c.id)
    .outerjoin(used_names)
    .where(used_names.c.revision.is_(None) | (used_names.c.revision != documents.c.revision))
)


def names_in(annotations: Iterable[Annotation]) -> set[str]:
    """Their types, and their roles and values as `part_name` writes them."""
    found = set()
    for annotation in annotations:
        type = annotation.type
        found.add(type)
        if isinstance(annotation, Event):
            found.update(part_name(type, base_role(role)) for role, _ in annotation.arguments)
        elif isinstance(annotation, Link):
            found.update(part_name(type, role) for role, _ in annotation.arguments)
        elif isinstance(annotation, Attribute) and annotation.value is not None:
            found.add(part_name(type, annotation.value))
    return found


def record_names(connection: Connection, names: Mapping[int, Iterable[str]]) -> None:
    """Store all the names of each of these documents, as it is now."""
    revisions = connection.execute(select(documents.c.id, documents.c.revision).where(documents.c.id.in_(names)))
    rows = [{"document_id": id, "revision": revision, "names": _listed(names[id])} for id, revision in revisions]
    connection.execute(used_names.delete().where(used_names.c.document_id.in_(names)))
    if rows:
        connection.execute(used_names.insert(), rows)


def catch_up(database: Database) -> None:
    """Read the changed documents in short transactions, so that a long one need not."""
    with database.reading() as connection:
        behind = connection.scalars(_BEHIND).all()
    for ids in batches(behind):
        with database.writing() as connection:
            _read_again(connection, ids)


def documents_using(connection: Connection, names: Iterable[str]) -> list[int]:
    """The ids of those that have any of these names, the deleted ones too. It needs a writing transaction."""
    for ids in batches(connection.scalars(_BEHIND).all()):
        _read_again(connection, ids)
    return last_known_users(connection, names)


def last_known_users(connection: Connection, names: Iterable[str]) -> list[int]:
    """As `documents_using`, as of the last `catch_up`."""
    wanted = set(names)
    rows = connection.execute(select(used_names.c.document_id, used_names.c.names).order_by(used_names.c.document_id))
    return [id for id, listed in rows if not wanted.isdisjoint(listed.split("\n"))]


def _read_again(connection: Connection, ids: Sequence[int]) -> None:
    names: defaultdict[int, set[str]] = defaultdict(set)
    for id, stored in _stored_sets(connection, ids):
        names[id] |= names_in(load_annotation_set(stored).annotations.values())
    record_names(connection, names)


def _stored_sets(connection: Connection, ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    reviewed = reviews.c.document_id.in_(ids)
    queries = (
        select(contents.c.document_id, contents.c.suggestions).where(contents.c.document_id.in_(ids)),
        select(reviews.c.document_id, reviews.c.sheet).where(reviewed),
        select(reviews.c.document_id, steps.c.before).join(steps).where(reviewed),
        select(reviews.c.document_id, steps.c.after).join(steps).where(reviewed),
    )
    for query in queries:
        yield from connection.execute(query).all()


def _listed(names: Iterable[str]) -> str:
    return "\n".join(sorted(names))
