"""The types and roles that annotations may have, learned from a corpus or read from `annotation.conf`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from eventmine.annotations import Event, Layer, Link, base_role
from eventmine.document import Document


@dataclass(frozen=True)
class Role:
    """The types that may fill a role, and how often one event has it. `most` is None for no limit."""

    targets: frozenset[str]
    least: int = 0
    most: int | None = 1

    def __or__(self, other: "Role") -> "Role":
        most = None if self.most is None or other.most is None else max(self.most, other.most)
        return Role(self.targets | other.targets, min(self.least, other.least), most)

    def __add__(self, other: "Role") -> "Role":
        """One role that does the work of both in the same event."""
        most = None if self.most is None or other.most is None else self.most + other.most
        return Role(self.targets | other.targets, self.least + other.least, most)


@dataclass(frozen=True)
class Schema:
    """`entities` are given with the text; `secondary` spans, such as sites, are found with the events.

    `events` and `relations` map each type to its roles. A relation goes from its first role, such as `Arg1`, to its
    second, unless it is `symmetric`. `attributes` maps each type to what it may mark, and `values` to its values where
    it has any. A project may give its types `colours`, as `#rrggbb`. What it has `retired` is valid, but not `offered`.

    >>> schema = eventmine.load("ge").schema
    >>> sorted(schema.events["Phosphorylation"])
    ['Site', 'Theme']
    >>> schema.allows("Binding", "Theme", "Protein")
    True
    """

    entities: frozenset[str] = frozenset()
    secondary: frozenset[str] = frozenset()
    events: Mapping[str, Mapping[str, Role]] = field(default_factory=dict)
    attributes: Mapping[str, frozenset[str]] = field(default_factory=dict)
    relations: Mapping[str, Mapping[str, Role]] = field(default_factory=dict)
    values: Mapping[str, frozenset[str]] = field(default_factory=dict)
    symmetric: frozenset[str] = frozenset()
    colours: Mapping[str, str] = field(default_factory=dict)
    retired: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, documents: Iterable[Document]) -> "Schema":
        """The narrowest schema that allows these documents, but for nesting and attributes.

        A role that takes one event type takes them all, and so does an attribute.
        """
        narrowest = cls().allowing(documents)
        event_types = frozenset(narrowest.events)

        def nested(types: frozenset[str]) -> frozenset[str]:
            return types | event_types if types & event_types else types

        def general(role: Role) -> Role:
            return Role(nested(role.targets), role.least, 1 if role.most == 1 else None)

        events = {}
        for type, roles in narrowest.events.items():
            events[type] = {name: general(role) for name, role in roles.items()}
        attributes = {type: nested(types) for type, types in narrowest.attributes.items()}
        return replace(narrowest, events=events, attributes=attributes)

    def allowing(self, documents: Iterable[Document]) -> "Schema":
        """This schema, widened by just what the documents need."""
        entities: set[str] = set()
        secondary: set[str] = set()
        events: dict[str, dict[str, Role]] = {}
        relations: dict[str, dict[str, Role]] = {}
        marked: defaultdict[str, set[str]] = defaultdict(set)
        values: defaultdict[str, set[str]] = defaultdict(set)

        for document in documents:
            triggers = {event.trigger for event in document.events}
            for span in document.spans:
                if span.id not in triggers and span.layer is not Layer.COREFERENCE:
                    (entities if span.layer is Layer.ENTITIES else secondary).add(span.type)

            _learn_roles(events, document, document.events)
            _learn_roles(relations, document, (link for link in document.links if self.relation_faults(document, link)))

            for attribute in document.attributes:
                marked[attribute.type].add(document[attribute.target].type)
                if attribute.value is not None:
                    values[attribute.type].add(attribute.value)

        return self | Schema(
            frozenset(entities),
            frozenset(secondary),
            events,
            {type: frozenset(types) for type, types in marked.items()},
            {type: _directed(ends) for type, ends in relations.items()},
            {type: frozenset(seen) for type, seen in values.items()},
        )

    def __or__(self, other: "Schema") -> "Schema":
        """A schema that allows whatever either allows."""
        entities = self.entities | other.entities
        return Schema(
            entities,
            # A trigger that no event uses is still a trigger.
            (self.secondary | other.secondary) - entities - {*self.events, *other.events},
            _merge_roles(self.events, other.events),
            _merge_sets(self.attributes, other.attributes),
            _merge_roles(self.relations, other.relations),
            _merge_sets(self.values, other.values),
            self.symmetric | other.symmetric,
            {**other.colours, **self.colours},
            self.retired | other.retired,
        )

    @property
    def types(self) -> frozenset[str]:
        """Those of every kind."""
        return self.entities.union(self.secondary, self.events, self.relations, self.attributes)

    @cached_property
    def offered(self) -> "Schema":
        """What new annotations may be: the schema less what is retired."""
        return self.without(self.retired) if self.retired else self

    def without(self, names: Collection[str]) -> "Schema":
        """The schema less these types, and these roles and values, which are named as `part_name` does."""
        gone = frozenset(names)

        def structures(types: Mapping[str, Mapping[str, Role]]) -> dict[str, dict[str, Role]]:
            left: dict[str, dict[str, Role]] = {type: {} for type in types if type not in gone}
            for type, roles in left.items():
                for name, role in types[type].items():
                    if part_name(type, name) not in gone:
                        roles[name] = replace(role, targets=role.targets - gone)
            return left

        values = {}
        for type in self.values.keys() - gone:
            if left := frozenset(value for value in self.values[type] if part_name(type, value) not in gone):
                values[type] = left

        return Schema(
            self.entities - gone,
            self.secondary - gone,
            structures(self.events),
            {type: marked - gone for type, marked in self.attributes.items() if type not in gone},
            structures(self.relations),
            values,
            self.symmetric - gone,
            {type: colour for type, colour in self.colours.items() if type not in gone},
            frozenset(name for name in self.retired - gone if name.partition(" ")[0] not in gone),
        )

    def allows(self, event_type: str, role: str, target_type: str) -> bool:
        found = self.events.get(event_type, {}).get(base_role(role))
        return found is not None and target_type in found.targets

    def unused_note(self, entity_types: Iterable[str]) -> str | None:
        """Words that tell the user which of their entity types are unknown here; None if there are none."""
        taken: set[str] = set()
        for roles in (*self.events.values(), *self.relations.values()):
            for role in roles.values():
                taken |= role.targets

        unused = set(entity_types) - taken - self.entities
        if not unused:
            return None
        return (
            f"No events were sought for entities of type {_few(unused)}: the model takes only "
            f"{_few(taken & self.entities)}. Rename the types, or use a model that has learned them."
        )

    def faults(self, document: Document, event: Event) -> list[str]:
        """Why the schema forbids this event; empty if it does not."""
        if event.type not in self.events:
            return [f"{event.type} is not an event type"]
        faults = [
            f"{event.type} takes no {document[target].type} as {base_role(role)}"
            for role, target in event.arguments
            if not self.allows(event.type, role, document[target].type)
        ]
        counts = Counter(base_role(role) for role, _ in event.arguments)
        for name, role in self.events[event.type].items():
            if counts[name] < role.least:
                faults.append(f"{event.type} needs a {name}")
            elif role.most is not None and counts[name] > role.most:
                faults.append(f"{event.type} takes at most {role.most} {name}")
        return faults

    def relation_faults(self, document: Document, link: Link) -> list[str]:
        """Why the schema forbids this relation, such as for its direction; empty if it does not."""
        if link.layer is Layer.COREFERENCE:
            return []
        if link.type not in self.relations:
            return [f"{link.type} is not a relation type"]
        roles = self.relations[link.type]
        names = [name for name, _ in link.arguments]
        types = [document[target].type for _, target in link.arguments]

        def faults(types: Iterable[str]) -> list[str]:
            ends = zip(names, types, strict=True)
            wrong = ((name, type) for name, type in ends if name not in roles or type not in roles[name].targets)
            return [f"{link.type} takes no {type} as {name}" for name, type in wrong]

        return [] if link.type in self.symmetric and not faults(reversed(types)) else faults(types)

    def to_json(self) -> dict[str, Any]:
        def listed(roles: Iterable[tuple[str, Role]]) -> dict[str, Any]:
            return {name: [sorted(role.targets), role.least, role.most] for name, role in roles}

        rare = {
            "symmetric": sorted(self.symmetric),
            "colours": dict(sorted(self.colours.items())),
            "retired": sorted(self.retired),
        }
        return {
            "entities": sorted(self.entities),
            "secondary": sorted(self.secondary),
            "events": {type: listed(sorted(roles.items())) for type, roles in sorted(self.events.items())},
            "attributes": {type: sorted(types) for type, types in sorted(self.attributes.items())},
            "relations": {type: listed(ends.items()) for type, ends in sorted(self.relations.items())},
            "values": {type: sorted(values) for type, values in sorted(self.values.items())},
            **{name: value for name, value in rare.items() if value},
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Schema":
        def structures(types: Mapping[str, Any]) -> dict[str, dict[str, Role]]:
            return {
                type: {name: Role(frozenset(targets), least, most) for name, (targets, least, most) in roles.items()}
                for type, roles in types.items()
            }

        return cls(
            frozenset(data["entities"]),
            frozenset(data["secondary"]),
            structures(data["events"]),
            {type: frozenset(types) for type, types in data["attributes"].items()},
            {type: _directed(roles) for type, roles in structures(data["relations"]).items()},
            {type: frozenset(values) for type, values in data["values"].items()},
            frozenset(data.get("symmetric", ())),
            dict(data.get("colours", {})),
            frozenset(data.get("retired", ())),
        )


def part_name(type: str, part: str) -> str:
    """One name for an event type's role or an attribute's value. No type has a space in its name."""
    return f"{type} {part}"


def _directed(roles: dict[str, Role]) -> dict[str, Role]:
    """A relation's ends in order: `Arg1` comes before `Arg2`, however a file wrote them."""
    if list(roles) == ["Arg"]:  # workspaces and models of version 0.2 hold the two as one role that is filled twice
        return dict.fromkeys(("Arg1", "Arg2"), Role(roles["Arg"].targets, 1, 1))
    return dict(sorted(roles.items())) if len(set(map(base_role, roles))) == 1 else roles


def _few(types: Iterable[str], most: int = 4, longest: int = 30) -> str:
    """The first of these names and a count of the rest, short enough for a message."""
    names = sorted(types)
    shown = ", ".join(name if len(name) <= longest else f"{name[:longest]}…" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def _learn_roles(types: dict[str, dict[str, Role]], document: Document, structures: Iterable[Event | Link]) -> None:
    for structure in structures:
        if structure.layer is Layer.COREFERENCE:
            continue
        filled: defaultdict[str, list[str]] = defaultdict(list)
        for role, target in structure.arguments:
            filled[role if isinstance(structure, Link) else base_role(role)].append(document[target].type)
        roles = {name: Role(frozenset(targets), 1, len(targets)) for name, targets in filled.items()}
        _widen(types, structure.type, roles)


def _widen(types: dict[str, dict[str, Role]], type: str, roles: Mapping[str, Role]) -> None:
    known = types.get(type, roles)
    absent = Role(frozenset(), 0, 0)
    types[type] = {name: known.get(name, absent) | roles.get(name, absent) for name in (*known, *roles)}


def _merge_roles(*both: Mapping[str, Mapping[str, Role]]) -> dict[str, dict[str, Role]]:
    merged: dict[str, dict[str, Role]] = {}
    for types in both:
        for type, roles in types.items():
            _widen(merged, type, roles)
    return merged


def _merge_sets(first: Mapping[str, frozenset[str]], second: Mapping[str, frozenset[str]]) -> dict[str, frozenset[str]]:
    return {key: first.get(key, frozenset()) | second.get(key, frozenset()) for key in (*first, *second)}
