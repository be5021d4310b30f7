"""A project in the workspace's settings, and the ways in which a schema that is not its own grows."""

import json
from dataclasses import asdict, replace
from functools import lru_cache

from sqlalchemy import Connection, Text, cast, select

from eventmine.curation.project.renaming import Renaming
from eventmine.curation.project.translation import Project
from eventmine.curation.store.settings import read_setting, write_setting
from eventmine.curation.store.tables import settings
from eventmine.document import Document
from eventmine.schema import Schema

_SCHEMA, _PROJECT, _MODEL_SCHEMA = "schema", "project", "active model's schema"
_SEEDED = "schema has a model's types"
_READ = select(settings.c.name, cast(settings.c.value, Text)).where(
    settings.c.name.in_([_SCHEMA, _PROJECT, _MODEL_SCHEMA])
)


def read_project(connection: Connection) -> Project:
    stored = dict(connection.execute(_READ).all())
    return _parsed(*(stored.get(name, "null") for name in (_SCHEMA, _PROJECT, _MODEL_SCHEMA)))


@lru_cache(maxsize=8)
def _parsed(*stored: str) -> Project:
    """Cached, since every edit reads it."""
    schema, details, model_schema = (json.loads(text) or {} for text in stored)
    project = Project(
        Schema.from_json(schema) if schema else Schema(),
        details.get("own", False),
        tuple(map(Renaming.from_json, details.get("renamings", ()))),
        tuple(map(Renaming.from_json, details.get("withdrawn", ()))),
        is_new=not schema,
    )
    if project.own or not model_schema:
        return project
    return replace(project, schema=project.schema | project.model_types(Schema.from_json(model_schema)))


def write_project(connection: Connection, project: Project) -> None:
    """Its schema is then the workspace's, with whatever the active model had lent to it."""
    details = {
        "own": project.own,
        "renamings": list(map(asdict, project.renamings)),
        "withdrawn": list(map(asdict, project.withdrawn)),
    }
    write_setting(connection, _SCHEMA, project.schema.to_json())
    write_setting(connection, _PROJECT, details)
    write_setting(connection, _MODEL_SCHEMA, {})


def offer_model_types(connection: Connection, schema: Schema) -> None:
    """Let curators use the active model's types, until another is active. A project's own schema stays as it is."""
    if read_setting(connection, _MODEL_SCHEMA) != schema.to_json():
        write_setting(connection, _MODEL_SCHEMA, schema.to_json())


def seed_schema(connection: Connection, model: Schema) -> None:
    """A workspace with no schema of its own keeps the types of the first model that it works with."""
    project = read_project(connection)
    if not project.own and not read_setting(connection, _SEEDED):
        widen_schema(connection, project.model_types(model))
        write_setting(connection, _SEEDED, True)


def admit_suggestions(connection: Connection, extracted: Document) -> Document:
    """A model's answer as it is to be stored. A schema that is not the project's own goes on allowing it."""
    project = read_project(connection)
    document = project.from_model(extracted)
    if not project.own:
        known = _lasting_schema(connection)
        everything = document.with_annotations((*document.annotations, *document.near_misses))
        _store_if_wider(connection, known, known.allowing([everything]))
    return document


def widen_schema(connection: Connection, schema: Schema) -> None:
    """Allow for good what this schema allows."""
    known = _lasting_schema(connection)
    _store_if_wider(connection, known, known | schema)


def _lasting_schema(connection: Connection) -> Schema:
    stored = connection.scalar(select(cast(settings.c.value, Text)).where(settings.c.name == _SCHEMA))
    return _parsed(stored or "null", "null", "null").schema


def _store_if_wider(connection: Connection, known: Schema, wider: Schema) -> None:
    if wider != known:
        write_setting(connection, _SCHEMA, wider.to_json())
