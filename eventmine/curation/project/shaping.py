"""Changes to a schema that leave every annotation as it is. Each checks what it is given, and returns a new schema."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from eventmine.curation.project import names
from eventmine.curation.project.names import TypeKind
from eventmine.errors import EventMineError
from eventmine.phrasing import THEME
from eventmine.schema import Role, Schema, part_name

_MOST_REPEATS = 1000


def kind_of(schema: Schema, type: str) -> TypeKind:
    for kind, types in types_by_kind(schema).items():
        if type in types:
            return kind
    raise EventMineError(f"The schema has no type {type}.")


def types_by_kind(schema: Schema) -> dict[TypeKind, Collection[str]]:
    return {
        "entity": schema.entities,
        "site": schema.secondary,
        "event": schema.events,
        "relation": schema.relations,
        "attribute": schema.attributes,
    }


def with_type(schema: Schema, name: str, kind: TypeKind, theme: str = THEME) -> Schema:
    """A new type may go where its kind usually does. An event starts with a `theme`, and a relation joins entities."""
    name = names.type_name(name, kind, schema.types)
    offered = schema.offered
    if kind == "entity":
        schema = _admitting(schema, name, offered.entities, theme)
        return replace(schema, entities=schema.entities | {name})
    if kind == "site":
        return replace(_admitting(schema, name, offered.secondary), secondary=schema.secondary | {name})
    if kind == "event":
        schema = replace(schema, events={**schema.events, name: {theme: Role(offered.entities)}})
        return _admitting(schema, name, offered.events)
    if kind == "relation":
        return schema | Schema(relations={name: dict.fromkeys(("Arg1", "Arg2"), Role(offered.entities, 1, 1))})
    return schema | Schema(attributes={name: frozenset(offered.events) or offered.entities})


def with_role(schema: Schema, event_type: str, name: str, role: Role) -> Schema:
    """Add a role to an event type, or say anew what one of its roles takes."""
    if event_type not in schema.events:
        raise EventMineError(f"{event_type} is not an event type.")
    roles = schema.events[event_type]
    if name not in roles:
        name = names.role_name(name, roles)
    _require_targets(schema, role.targets, f"be a {name}")
    if not 0 <= role.least <= _MOST_REPEATS or not (
        role.most is None or max(role.least, 1) <= role.most <= _MOST_REPEATS
    ):
        raise EventMineError(f"A role is filled 0 to {_MOST_REPEATS:,} times, and its least is no more than its most.")
    return replace(schema, events={**schema.events, event_type: {**roles, name: role}})


def with_ends(schema: Schema, type: str, sources: Iterable[str], targets: Iterable[str], symmetric: bool) -> Schema:
    """Say what a relation goes from and to, and whether its direction counts."""
    if type not in schema.relations:
        raise EventMineError(f"{type} is not a relation type.")
    ends = dict(schema.relations[type])
    for name, types in zip(list(ends), map(frozenset, (sources, targets)), strict=False):
        _require_targets(schema, types, f"be an end of {type}")
        ends[name] = replace(ends[name], targets=types)
    undirected = schema.symmetric | {type} if symmetric else schema.symmetric - {type}
    return replace(schema, relations={**schema.relations, type: ends}, symmetric=undirected)


def with_marked(schema: Schema, attribute: str, types: Iterable[str]) -> Schema:
    """Say what an attribute may mark."""
    _require_attribute(schema, attribute)
    types = frozenset(types)
    _require_targets(schema, types - schema.relations.keys() or types, f"have {attribute}")
    return replace(schema, attributes={**schema.attributes, attribute: types})


def with_value(schema: Schema, attribute: str, value: str) -> Schema:
    _require_attribute(schema, attribute)
    if attribute in names.MODIFICATIONS:
        raise EventMineError(f"{attribute} is on or off, and takes no values.")
    value = names.value_name(value, schema.values.get(attribute, ()))
    return schema | Schema(values={attribute: frozenset([value])})


def with_colour(schema: Schema, type: str, colour: str | None) -> Schema:
    kind_of(schema, type)
    colours = {other: known for other, known in schema.colours.items() if other != type}
    if colour is not None:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise EventMineError("A colour is written as #rrggbb, such as #7fa2ff.")
        colours[type] = colour.lower()
    return replace(schema, colours=colours)


def with_retired(schema: Schema, name: str, within: str, retired: bool) -> Schema:
    """Retire a type, or the role or value `name` of the type `within`; or offer it again."""
    key = term_name(schema, name, within)
    schema = replace(schema, retired=schema.retired | {key} if retired else schema.retired - {key})
    if retired and within in schema.values and within in schema.offered.attributes.keys() - schema.offered.values:
        raise EventMineError(f"{name} is the last value of {within} that is offered. Retire {within} itself.")

    if retired and within in schema.events:  # what is not offered cannot be required
        roles = schema.events[within]
        schema = replace(schema, events={**schema.events, within: {**roles, name: replace(roles[name], least=0)}})
    return schema


def term_name(schema: Schema, name: str, within: str) -> str:
    """How `Schema.without` and `Schema.retired` know a type, an event type's role or an attribute's value."""
    kind_of(schema, within or name)
    if not within:
        return name
    if name not in schema.events.get(within, {}) and name not in schema.values.get(within, ()):
        raise EventMineError(f"{within} has no role or value {name} that it could do without.")
    return part_name(within, name)


def unknown_targets(schema: Schema) -> set[str]:
    """The names that roles and attributes take, though they are no types."""
    taken = {type for marked in schema.attributes.values() for type in marked}
    for roles in (*schema.events.values(), *schema.relations.values()):
        taken.update(type for role in roles.values() for type in role.targets)
    return taken - schema.types


def without_unknown_targets(schema: Schema) -> Schema:
    return schema.without(unknown_targets(schema))


def narrows(old: Schema, new: Schema, type: str) -> bool:
    """Whether an annotation of this type could be valid in the old schema and not in the new one."""
    lost_symmetry = type in old.symmetric - new.symmetric
    gained_values = type in new.values.keys() - old.values.keys()
    return lost_symmetry or gained_values or (new | old) != new


def _require_attribute(schema: Schema, attribute: str) -> None:
    if attribute not in schema.attributes:
        raise EventMineError(f"{attribute} is not an attribute.")


def _require_targets(schema: Schema, types: frozenset[str], purpose: str) -> None:
    if not types or not types <= {*schema.entities, *schema.secondary, *schema.events}:
        raise EventMineError(f"Choose the types that may {purpose} from the schema's entity and event types.")


def _admitting(schema: Schema, type: str, peers: Iterable[str], theme: str = "") -> Schema:
    """The schema with `type` allowed wherever all of its `peers` are, and as any `theme` that takes one of them.

    An entity, which alone has a `theme`, also fills the places that have nothing to take yet.
    """
    peers = frozenset(peers)

    def wider(types: frozenset[str], is_theme: bool = False) -> frozenset[str]:
        has_peers = bool(peers & types) and (is_theme or peers <= types)
        return types | {type} if has_peers or (theme and not types) else types

    def roles(known: Mapping[str, Role]) -> dict[str, Role]:
        return {name: replace(role, targets=wider(role.targets, name == theme)) for name, role in known.items()}

    return replace(
        schema,
        events={name: roles(known) for name, known in schema.events.items()},
        attributes={name: wider(types) for name, types in schema.attributes.items()},
    )
