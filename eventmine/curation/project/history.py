"""Renames and merges: each is made in one transaction, and the latest can be undone."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from eventmine.curation.project import names, shaping, validity
from eventmine.curation.project.guidelines import Guidelines, read_guidelines, write_guidelines
from eventmine.curation.project.renaming import Renaming, taken_back_together
from eventmine.curation.project.rewriting import rename_in, take_back_in
from eventmine.curation.project.storage import read_project, write_project
from eventmine.curation.project.three_way import reverted
from eventmine.curation.project.translation import Project
from eventmine.curation.project.usage import documents_using
from eventmine.curation.store.settings import read_setting, write_setting
from eventmine.curation.store.tables import documents, now, steps
from eventmine.errors import EventMineError
from eventmine.phrasing import counted
from eventmine.schema import Schema, part_name

_LOG, _COUNT = "renamings", "renamings made"


class PastRenaming(NamedTuple):
    renaming: Renaming
    curator: str
    time: datetime
    documents: int

    def __str__(self) -> str:
        return f"{self.renaming}, in {counted(self.documents, 'document')}."


def past_renamings(connection: Connection) -> list[PastRenaming]:
    """Those that stand, newest first."""
    log, found = read_setting(connection, _LOG, {}), []
    for renaming in reversed(read_project(connection).renamings):
        if entry := log.get(str(renaming.number)):
            time = datetime.fromisoformat(entry["time"])
            found.append(PastRenaming(renaming, entry["curator"], time, entry["documents"]))
    return found


def planned(schema: Schema, old: str, new: str, within: str | None, merges: bool) -> Renaming:
    """Check a rename or a merge. `within` is None for a type, and empty for a role of every event type."""
    if within is None:
        return _of_type(schema, old, new, merges)

    if within:
        shaping.kind_of(schema, within)
    renaming = Renaming("value" if within in schema.attributes else "role", old, new, within, merges)
    place = within or "The schema"
    for name in (old, new) if merges else (old,):
        if not renaming.knows(schema, name):
            raise EventMineError(f"{place} has no {renaming.kind} {name}.")
    names.require_renamable(renaming.kind, old)

    if merges:
        if old == new or within in schema.relations:
            raise EventMineError(f"{old} cannot be merged into {new}.")
        return renaming
    if renaming.kind == "value":
        return replace(renaming, new=names.value_name(new, schema.values[within]))

    owners = [schema.events.get(within) or schema.relations[within]] if within else schema.events.values()
    others = {role for roles in owners for role in roles} - ({old} if new != old else set())
    return replace(renaming, new=names.role_name(new, others, of_relation=within in schema.relations))


def _of_type(schema: Schema, old: str, new: str, merges: bool) -> Renaming:
    kind = shaping.kind_of(schema, old)
    names.require_renamable("type", old)
    if not merges:
        new = names.type_name(new, kind, schema.types - ({old} if new != old else set()))
        if new in names.MODIFICATIONS and old in schema.values:
            raise EventMineError(f"{new} is on or off, and {old} has values.")
        return Renaming("type", old, new)

    if new not in merge_choices(schema, old):
        shaping.kind_of(schema, new)
        raise EventMineError(f"{old} cannot be merged into {new}: the two must be different types of one kind.")
    ends = zip(schema.relations.get(old, ()), schema.relations.get(new, ()), strict=True)
    return Renaming("type", old, new, merges=True, ends=tuple(ends))


def merge_choices(schema: Schema, type: str) -> list[str]:
    """The types that one can be merged into. An attribute with values is another kind than one without."""

    def shape(name: str) -> tuple[list[names.TypeKind], bool, int]:
        kinds = [kind for kind, types in shaping.types_by_kind(schema).items() if name in types]
        return kinds, name in schema.values, len(schema.relations.get(name, ()))

    return sorted(other for other in schema.types - {type} if shape(other) == shape(type))


def make(connection: Connection, renaming: Renaming, curator: str) -> PastRenaming:
    project, guidelines = read_project(connection), read_guidelines(connection)
    renaming = replace(renaming, number=read_setting(connection, _COUNT, 0) + 1)
    schema = renaming.in_schema(project.schema)
    new_guidelines = _followed(guidelines, renaming)

    changed = rename_in(connection, _users(connection, project.schema, renaming), renaming)
    write_project(connection, replace(project, schema=schema, renamings=(*project.renamings, renaming)))
    write_guidelines(connection, new_guidelines)

    time, last_step = now(), connection.scalar(select(func.coalesce(func.max(steps.c.id), 0)))
    entry: dict[str, Any] = {"curator": curator, "time": time.isoformat(), "documents": changed, "last step": last_step}
    if renaming.merges:  # which loses what set the two apart
        entry["schemas"] = [project.schema.to_json(), schema.to_json()]
        entry["guidelines"] = [asdict(guidelines), asdict(new_guidelines)]
    write_setting(connection, _LOG, read_setting(connection, _LOG, {}) | {str(renaming.number): entry})
    write_setting(connection, _COUNT, renaming.number)
    return PastRenaming(renaming, curator, time, changed)


def undo_latest(connection: Connection, number: int | None) -> str:
    """With a `number`, only if the latest is that one. Returns words on what was done."""
    past = past_renamings(connection)
    if not past or number not in (None, past[0].renaming.number):
        raise EventMineError(
            "That is no longer the latest rename or merge." if past else "There is no rename or merge to undo."
        )

    renaming, log = past[0].renaming, read_setting(connection, _LOG)
    entry = log.pop(str(renaming.number))
    project, remarks = _making_room(connection, read_project(connection), renaming)
    guidelines = read_guidelines(connection)
    ids = _users(connection, project.schema, renaming.inverse)

    if renaming.merges:
        before, after = map(Schema.from_json, entry["schemas"])
        schema = shaping.without_unknown_targets(reverted(before, after, project.schema))
        schema = _allowing_later_work(connection, ids, past[0], project.schema, schema)
        written_before, written_after = (Guidelines(**stored) for stored in entry["guidelines"])
        guidelines = reverted(written_before, written_after, guidelines)
        project = replace(project, schema=schema)
    else:
        guidelines = _followed(guidelines, renaming.inverse)
        withdrawn = (*project.withdrawn, renaming.inverse)
        project = replace(project, schema=renaming.inverse.in_schema(project.schema), withdrawn=withdrawn)

    take_back_in(connection, ids, renaming, entry["last step"])
    write_project(connection, project)
    write_guidelines(connection, guidelines)
    write_setting(connection, _LOG, log)
    return " ".join([f"Undid: {renaming}.", *remarks])


def _making_room(connection: Connection, project: Project, renaming: Renaming) -> tuple[Project, list[str]]:
    """The project without this renaming. If its old name has been given to something else, that takes its stand-in."""
    place = project.renamings.index(renaming)
    schema, left, remarks = project.schema, list(project.renamings[:place]), []
    for stand_in in project.renamings[place + 1 :]:
        same_place = not renaming.within or stand_in.within == renaming.within
        if (stand_in.kind, stand_in.new) == (renaming.kind, renaming.old) and same_place:
            if stand_in.knows(schema, stand_in.new):
                away = stand_in.inverse
                rename_in(connection, _users(connection, schema, away), away)
                write_guidelines(connection, _followed(read_guidelines(connection), away))
                schema = away.in_schema(schema)
                remarks.append(f"The {away.old} that was added since is now {away.new}.")
        elif renaming.kind == "type" and stand_in.within == renaming.new and not renaming.merges:
            left.append(replace(stand_in, within=renaming.old))
        else:
            left.append(stand_in)

    if renaming.knows(schema, renaming.old):
        raise EventMineError(f"That cannot be undone, as the schema has {renaming.old} again.")
    return replace(project, schema=schema, renamings=tuple(left)), remarks


def _allowing_later_work(
    connection: Connection, ids: list[int], merge: PastRenaming, merged: Schema, parted: Schema
) -> Schema:
    """What was annotated while two names were one may rest on that. It stays valid when they part."""
    later = set(connection.scalars(select(documents.c.id).where(documents.c.updated >= merge.time)))
    needs = []
    for _, annotation_set in validity.stored_sets(connection, [id for id in ids if id in later]):
        before = validity.standing(annotation_set)
        after = before.with_annotations(taken_back_together(merge.renaming, before.annotations))
        if newly_invalid := validity.invalid_ids(parted, after) - validity.invalid_ids(merged, before):
            needs.append(validity.only(after, newly_invalid))
    return parted.allowing(needs) if needs else parted


def _users(connection: Connection, schema: Schema, renaming: Renaming) -> list[int]:
    """The documents that have its old name."""
    if renaming.kind == "type":
        return documents_using(connection, [renaming.old])
    owners = [renaming.within] if renaming.within else schema.events
    return documents_using(connection, (part_name(owner, renaming.old) for owner in owners))


def _followed(guidelines: Guidelines, renaming: Renaming) -> Guidelines:
    return guidelines.renamed(renaming.old, renaming.new) if renaming.kind == "type" else guidelines
