"""The types and roles that annotations may have, learned from a corpus or read from `annotation.conf`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Schema:
    """`entities` are given with the text; `secondary` spans, such as sites, are found with the events.

    `events` and `relations` map each type to its roles. A relation's `Arg1` and `Arg2` are two roles, since they give
    its direction. `attributes` maps each type to what it may mark, and `values` to its values where it has any.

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

    @classmethod
    def learn(cls, documents: Iterable[Document]) -> "Schema":
        """The narrowest schema that allows these documents, but for nesting and attributes.

        A role that takes one event type takes them all, and so does an attribute.
        """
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
            _learn_roles(relations, document, document.links)

            for attribute in document.attributes:
                marked[attribute.type].add(document[attribute.target].type)
                if attribute.value is not None:
                    values[attribute.type].add(attribute.value)

        event_types = frozenset(events)

        def nested(types: Iterable[str]) -> frozenset[str]:
            return frozenset(types) | (event_types if event_types.intersection(types) else frozenset())

        for roles in events.values():
            for name, role in roles.items():
                roles[name] = Role(nested(role.targets), role.least, 1 if role.most == 1 else None)

        return cls(
            frozenset(entities),
            frozenset(secondary - entities - event_types),  # a trigger that no event uses is still a trigger
            events,
            {type: nested(types) for type, types in marked.items()},
            relations,
            {type: frozenset(seen) for type, seen in values.items()},
        )

    def __or__(self, other: "Schema") -> "Schema":
        """A schema that allows whatever either allows."""
        entities = self.entities | other.entities
        return Schema(
            entities,
            (self.secondary | other.secondary) - entities - {*self.events, *other.events},
            _merge_roles(self.events, other.events),
            _merge_sets(self.attributes, other.attributes),
            _merge_roles(self.relations, other.relations),
            _merge_sets(self.values, other.values),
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
        return [
            f"{link.type} takes no {document[target].type} as {name}"
            for name, target in link.arguments
            if name not in roles or document[target].type not in roles[name].targets
        ]

    def to_json(self) -> dict[str, Any]:
        def structures(types: Mapping[str, Mapping[str, Role]]) -> dict[str, Any]:
            return {
                type: {name: [sorted(role.targets), role.least, role.most] for name, role in sorted(roles.items())}
                for type, roles in sorted(types.items())
            }

        return {
            "entities": sorted(self.entities),
            "secondary": sorted(self.secondary),
            "events": structures(self.events),
            "attributes": {type: sorted(types) for type, types in sorted(self.attributes.items())},
            "relations": structures(self.relations),
            "values": {type: sorted(values) for type, values in sorted(self.values.items())},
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
        )


def _directed(roles: dict[str, Role]) -> dict[str, Role]:
    """Workspaces and models of version 0.2 hold `Arg1` and `Arg2` as one role that is filled twice."""
    if list(roles) != ["Arg"]:
        return roles
    return dict.fromkeys(("Arg1", "Arg2"), Role(roles["Arg"].targets, 1, 1))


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
