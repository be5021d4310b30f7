"""One rename or merge, as a value: what it does to annotations and to a schema, and how it is taken back."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Literal

from eventmine.annotations import Annotation, Argument, Attribute, Event, Layer, Link, Span, base_role
from eventmine.schema import Role, Schema, part_name

TermKind = Literal["type", "role", "value"]


@dataclass(frozen=True)
class Renaming:
    """`within` is the type whose role or value it is. A role with none is that of every event type.

    A merge leaves its `number` on each annotation that it changes, and that mark follows the annotation through later
    edits. `ends` pairs the roles of two relation types that are merged.
    """

    kind: TermKind
    old: str
    new: str
    within: str = ""
    merges: bool = False
    number: int = 0
    ends: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Renaming":
        return cls(**{**data, "ends": tuple(map(tuple, data["ends"]))})

    def __str__(self) -> str:
        what = self.old if self.kind == "type" else f"the {self.kind} {self.old}"
        if self.within:
            what += f" of {self.within}"
        return f"Merged {what} into {self.new}" if self.merges else f"Renamed {what} to {self.new}"

    @property
    def inverse(self) -> "Renaming":
        """Gives the old name to all that has the new one."""
        ends = tuple((new, old) for old, new in self.ends)
        return Renaming(self.kind, self.new, self.old, self.within, ends=ends)

    def __call__(self, annotation: Annotation) -> Annotation:
        """The annotation under the new name; the same object if it does not have the old one."""
        if annotation.layer is Layer.COREFERENCE or self.within not in ("", annotation.type):
            return annotation

        match self.kind, annotation:
            case "type", Span() | Event() | Attribute() | Link() if annotation.type == self.old:
                return self._marked(self._retyped(annotation), True)
            case "value", Attribute() if annotation.value == self.old:
                return self._marked(replace(annotation, value=self.new), True)
            case "role", Event():
                return self._with_new_role(annotation)
            case "role", Link() if self.within and self.old in dict(annotation.arguments):
                return replace(annotation, arguments=_with_roles(annotation.arguments, {self.old: self.new}))
        return annotation

    def has_marked(self, annotation: Annotation) -> bool:
        return annotation.merged is not None and str(self.number) in _marks(annotation)

    def taken_back(self, annotation: Annotation) -> Annotation:
        """The annotation as it would be without this. What was given the name of a merge since then keeps it."""
        if not self.merges:
            return self.inverse(annotation)
        if not self.has_marked(annotation):
            return annotation

        marks = _marks(annotation)
        mark = marks.pop(str(self.number))
        annotation = replace(annotation, merged=json.dumps(marks) if marks else None)
        if self.kind == "role" and isinstance(annotation, Event):
            return self._with_former_roles(annotation, mark)
        return self.inverse(annotation)

    def _marked(self, annotation: Annotation, mark: Any) -> Annotation:
        if not self.merges:
            return annotation
        return replace(annotation, merged=json.dumps(_marks(annotation) | {str(self.number): mark}))

    def _retyped(self, annotation: Annotation) -> Annotation:
        if isinstance(annotation, Link):
            return replace(annotation, type=self.new, arguments=_with_roles(annotation.arguments, dict(self.ends)))
        return replace(annotation, type=self.new)

    def _with_new_role(self, event: Event) -> Annotation:
        """`Old2` becomes `New2`, or takes the next free number. The mark lists each as (old, new, target)."""
        taken = {role for role, _ in event.arguments}
        changes = []
        for role, target in event.arguments:
            if base_role(role) == self.old:
                new = self.new + role.removeprefix(self.old)
                if new in taken:
                    new = next(name for number in count(2) if (name := f"{self.new}{number}") not in taken)
                taken.add(new)
                changes.append((role, new, target))

        if not changes:
            return event
        arguments = _with_roles(event.arguments, {old: new for old, new, _ in changes})
        return self._marked(replace(event, arguments=arguments), changes)

    def _with_former_roles(self, event: Event, changes: list[list[str]]) -> Event:
        """An edit may since have renumbered an argument, or pointed it at something else."""
        if self.within not in ("", event.type):
            return event

        free = {role: target for role, target in event.arguments if base_role(role) == self.new}
        former = {}
        for old, new, target in changes:
            same_target = [role for role in free if free[role] == target]
            role = new if new in same_target or not same_target else same_target[0]
            if free.pop(role, None):
                former[role] = old
        return replace(event, arguments=_with_roles(event.arguments, former))

    def knows(self, schema: Schema, name: str) -> bool:
        """Whether a schema has a name in the place that this is about."""
        if self.kind == "type":
            return name in schema.types
        if self.kind == "value":
            return name in schema.values.get(self.within, ())
        if self.within:
            return name in schema.events.get(self.within, {}) or name in schema.relations.get(self.within, {})
        return any(name in roles for roles in schema.events.values())

    def in_schema(self, schema: Schema) -> Schema:
        """Where the schema has both names, the new one allows what either did."""
        if not self.knows(schema, self.old):
            return schema
        if self.kind == "type":
            return self._with_new_type(schema)

        if self.kind == "value":
            owners = [self.within]
            schema = replace(schema, values={**schema.values, self.within: self._among(schema.values[self.within])})
        else:
            owners = [self.within] if self.within else list(schema.events)
            schema = replace(
                schema, events=self._in_roles(schema.events, owners), relations=self._in_roles(schema.relations, owners)
            )

        retired = schema.retired
        for owner in owners:
            old, new = part_name(owner, self.old), part_name(owner, self.new)
            if old in retired:
                retired = (retired - {old}).union([] if self.merges else [new])
        return replace(schema, retired=retired)

    def _among(self, names: frozenset[str]) -> frozenset[str]:
        return names - {self.old} | {self.new} if self.old in names else names

    def _in_roles(self, types: Mapping[str, Mapping[str, Role]], owners: list[str]) -> dict[str, Mapping[str, Role]]:
        renamed = dict(types)
        for type in types.keys() & owners:
            roles: dict[str, Role] = {}
            for name, role in types[type].items():
                name = self.new if name == self.old else name
                roles[name] = roles[name] + role if name in roles else role
            renamed[type] = roles
        return renamed

    def _with_new_type(self, schema: Schema) -> Schema:
        def retargeted(roles: Mapping[str, Role]) -> dict[str, Role]:
            return {name: replace(role, targets=self._among(role.targets)) for name, role in roles.items()}

        schema = replace(
            schema,
            entities=self._among(schema.entities),
            secondary=self._among(schema.secondary),
            events={type: retargeted(roles) for type, roles in schema.events.items()},
            relations={type: retargeted(roles) for type, roles in schema.relations.items()},
            attributes={type: self._among(marked) for type, marked in schema.attributes.items()},
        )

        def moved(table: Mapping[str, Any]) -> dict[str, Any]:
            return {self.new: table[self.old]} if self.old in table else {}

        ends = dict(self.ends)
        relations = {}
        for type, roles in moved(schema.relations).items():
            relations[type] = {ends.get(name, name): role for name, role in roles.items()}
        own_part = Schema(
            events=moved(schema.events),
            relations=relations,
            attributes=moved(schema.attributes),
            values=moved(schema.values),
        )

        if not self.merges:  # a type that is merged into keeps its own colour, direction and standing
            retired = (name.partition(" ") for name in schema.retired)
            own_part = replace(
                own_part,
                symmetric=self._among(schema.symmetric),
                colours=moved(schema.colours),
                retired=frozenset(self.new + space + part for type, space, part in retired if type == self.old),
            )
        return schema.without([self.old]) | own_part


def taken_back_together(
    renaming: Renaming, annotations: Iterable[Annotation], around: Iterable[Annotation] = ()
) -> list[Annotation]:
    """Take back a merge so that a trigger and its events keep one type, though some of them were made after it.

    `around` has the rest of the document, where `annotations` are only a part of it.
    """
    annotations = list(annotations)
    if not renaming.merges or renaming.kind != "type":
        return list(map(renaming.taken_back, annotations))

    def trigger(annotation: Annotation) -> str:
        return annotation.trigger if isinstance(annotation, Event) else annotation.id

    everything = {annotation.id: annotation for annotation in (*around, *annotations)}.values()
    named = (annotation for annotation in everything if annotation.type == renaming.new)
    marked = {trigger(annotation) for annotation in named if renaming.has_marked(annotation)}

    restored = []
    for annotation in annotations:
        follows = isinstance(annotation, Span | Event) and trigger(annotation) in marked
        restored.append(renaming.taken_back(annotation))
        if follows:
            restored[-1] = renaming.inverse(restored[-1])
    return restored


def _marks(annotation: Annotation) -> dict[str, Any]:
    return json.loads(annotation.merged) if annotation.merged else {}


def _with_roles(arguments: Iterable[Argument], roles: Mapping[str, str]) -> tuple[Argument, ...]:
    return tuple(Argument(roles.get(role, role), target) for role, target in arguments)
