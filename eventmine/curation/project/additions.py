"""Adds types, roles and values to a project, even under a name that once meant something else."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from sqlalchemy import Connection

from eventmine.annotations import Argument, Event
from eventmine.curation.project import shaping
from eventmine.curation.project.names import TypeKind, stored_name
from eventmine.curation.project.renaming import Renaming, TermKind
from eventmine.curation.project.storage import read_project, write_project
from eventmine.curation.project.translation import Project
from eventmine.phrasing import THEME
from eventmine.schema import Role, Schema


def add_type(connection: Connection, name: str, kind: TypeKind) -> str:
    project = read_project(connection)
    theme = project.renamed(Event("", "", "", (Argument(THEME, ""),)))
    assert isinstance(theme, Event)
    return _add(
        connection, "type", name, "", lambda schema: shaping.with_type(schema, name, kind, theme.arguments[0].role)
    )


def set_role(connection: Connection, event_type: str, name: str, role: Role) -> str:
    return _add(
        connection,
        "role",
        name,
        event_type,
        lambda schema: shaping.with_role(schema, event_type, stored_name(name), role),
    )


def widen_role(connection: Connection, event_type: str, name: str, targets: frozenset[str]) -> None:
    known = read_project(connection).schema.events.get(event_type, {}).get(stored_name(name))
    role = replace(known, targets=known.targets | targets) if known else Role(targets)
    set_role(connection, event_type, name, role)


def add_value(connection: Connection, attribute: str, value: str) -> str:
    return _add(connection, "value", value, attribute, lambda schema: shaping.with_value(schema, attribute, value))


def _add(connection: Connection, kind: TermKind, name: str, within: str, change: Callable[[Schema], Schema]) -> str:
    project, name = read_project(connection), stored_name(name)
    term = Renaming(kind, name, name, within)
    is_new = not term.knows(project.schema, name)
    project = replace(project, schema=change(project.schema))
    write_project(connection, _with_stand_in(project, term) if is_new else project)
    return name


def _with_stand_in(project: Project, term: Renaming) -> Project:
    """To a model, a name that was renamed still means what it did. So its new meaning gets another name for models."""
    former = {renaming.old for renaming in project.renamings if renaming.kind == term.kind}
    if term.new not in former:
        return project

    candidates = (term.new + "_new" * times for times in count(1))
    stand_in = next(name for name in candidates if name not in former and not term.knows(project.schema, name))
    return replace(project, renamings=(*project.renamings, replace(term, old=stand_in)))
