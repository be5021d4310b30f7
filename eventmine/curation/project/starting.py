"""Gives a project a schema of its own."""

from dataclasses import replace

from sqlalchemy import Connection, select

from eventmine.curation.project import shaping, validity
from eventmine.curation.project.guidelines import read_guidelines
from eventmine.curation.project.names import RESERVED
from eventmine.curation.project.storage import read_project, write_project
from eventmine.curation.store.tables import documents
from eventmine.schema import Schema, part_name


def start_from(connection: Connection, given: Schema) -> list[str]:
    """Make this the schema. What documents and guidelines have beyond it stays, retired. Returns notes for the user."""
    notes = []
    if reserved := sorted(given.types & RESERVED.keys()):
        notes.append(f"Left out, as these names are reserved and work without being listed: {', '.join(reserved)}.")
    given = given.without(reserved)
    if unknown := sorted(shaping.unknown_targets(given)):
        notes.append(f"Left out, as they are named as arguments but are no types: {', '.join(unknown)}.")
    given = shaping.without_unknown_targets(given)

    ids = connection.scalars(select(documents.c.id)).all()
    stored = (validity.standing(annotation_set) for _, annotation_set in validity.stored_sets(connection, ids))
    schema = given.allowing(validity.only(document, validity.invalid_ids(given, document)) for document in stored)

    project = read_project(connection)
    described = read_guidelines(connection).types.keys() - schema.types
    schema |= project.schema.without(project.schema.types - described)
    if extra := _beyond(schema, given):
        schema = replace(schema, retired=schema.retired | extra)
        notes.append(f"Kept as retired, since they have annotations or guidelines: {', '.join(sorted(extra))}.")

    # A rename no longer holds once its old name is in the schema again.
    renamings = tuple(renaming for renaming in project.renamings if not renaming.knows(given, renaming.old))
    write_project(connection, replace(project, schema=schema, own=True, renamings=renamings))
    return notes


def _beyond(wider: Schema, schema: Schema) -> set[str]:
    """The types that a schema lacks, and the roles and values that its types lack."""
    extra = set(wider.types - schema.types)
    for type, roles in schema.events.items():
        extra.update(part_name(type, role) for role in wider.events[type].keys() - roles)
    for type, values in schema.values.items():
        extra.update(part_name(type, value) for value in wider.values[type] - values)
    return extra
