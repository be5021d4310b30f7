"""The corrections that the schema allows for one annotation, as ready edits. The review page's menus list them."""

from collections.abc import Iterator
from typing import NamedTuple

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import STANDING
from eventmine.curation.editing.arguments import misfits
from eventmine.curation.editing.view import View
from eventmine.document import COREFERENCE, MENTION, Annotation, Argument, Event, Layer, Link, Span
from eventmine.phrasing import SITE, THEME, site_themes, type_name
from eventmine.schema import base_role

_ROLE, _TYPE, _TARGET = "Change the role to", "Change the type to", "Point it at"


class OfferedEdit(NamedTuple):
    """`target` is the annotation that the edit would point at, and `type` the type that it would give."""

    label: str
    edit: edits.Edit
    target: str | None = None
    type: str | None = None
    group: str = ""
    detail: str = ""


def new_types(view: View, annotation: Annotation) -> list[OfferedEdit]:
    """For an entity, an event or a trigger. Types that have no place for an argument come last."""
    events = view.events_of(annotation.id)
    if not events and (not isinstance(annotation, Span) or annotation.layer is Layer.COREFERENCE):
        return []

    schema, choices = view.schema.offered, []
    for type in sorted(schema.events) if events else (*sorted(schema.entities), *sorted(schema.secondary)):
        choice = OfferedEdit(type_name(type), edits.ChangeType(annotation.id, type), type=type)
        lost = [role for event in events for role, _ in misfits(event, type, schema, view.annotation_set.annotations)]
        if lost:
            roles = ", ".join(dict.fromkeys(map(base_role, lost)))
            choice = choice._replace(group="These lose an argument", detail=f"no {roles}")
        if type != annotation.type:
            choices.append(choice)
    return sorted(choices, key=lambda choice: bool(choice.group))


def new_links(view: View, source: Annotation) -> Iterator[OfferedEdit]:
    """Arguments, relations, Equiv and coreference links from an event or an entity, the nearest targets first."""
    for target in _targets(view, source):
        if isinstance(source, Event):
            for role in _roles(view, source, target):
                for label, theme in _role_labels(view, source, role):
                    yield OfferedEdit(label, edits.AddArgument(source.id, role, target.id, theme), target.id)

        if source.layer is not Layer.COREFERENCE:
            yield from _new_relations(view, source, target)

        if isinstance(source, Span) and isinstance(target, Span):
            if source.type == target.type != MENTION:
                yield OfferedEdit("Equiv", edits.AddEquivalent(source.id, target.id), target.id)
            if source.fragments != target.fragments:
                yield OfferedEdit("Refers to", edits.AddCoreference(source.id, target.id), target.id)


def argument_changes(view: View, event: Event, old: Argument) -> Iterator[OfferedEdit]:
    """Another role for an event's argument, another Theme for a site, or another target."""
    filler, name = view.annotation_set.annotations[old.target], base_role(old.role)
    if present := site_themes(event).get(old.role):
        for label, theme in _role_labels(view, event, SITE):
            if theme != present:
                yield OfferedEdit(label, edits.ChangeArgument(event.id, *old, new_theme=theme), group=_ROLE)

    for role in _roles(view, event, filler):
        for label, theme in _role_labels(view, event, role):
            if theme != old.target:
                yield OfferedEdit(label, edits.ChangeArgument(event.id, *old, role, new_theme=theme), group=_ROLE)

    for target in _targets(view, event):
        if name in _roles(view, event, target):
            yield OfferedEdit(
                name, edits.ChangeArgument(event.id, *old, new_target=target.id), target.id, group=_TARGET
            )


def link_changes(view: View, link: Link, far_end: Argument) -> Iterator[OfferedEdit]:
    """Another type for a link, or another target for its far end."""
    annotations = view.annotation_set.annotations
    source = next(annotations[argument.target] for argument in link.arguments if argument != far_end)
    present = annotations[far_end.target]

    for type in view.schema.offered.relations:
        if type != link.type and view.relation_ends(type, source, present):
            yield OfferedEdit(type_name(type), edits.ChangeType(link.id, type), type=type, group=_TYPE)
    if link.type not in view.schema.symmetric and view.relation_ends(link.type, present, source):
        yield OfferedEdit("Reverse it", edits.ReverseRelation(link.id), group="Change the direction")

    for target in _targets(view, source):
        fits = isinstance(target, Span) if link.type == COREFERENCE else view.relation_ends(link.type, source, target)
        if fits and target.id != present.id:
            edit = edits.ChangeArgument(link.id, *far_end, new_target=target.id)
            yield OfferedEdit(type_name(target.type), edit, target.id, group=_TARGET)


def _targets(view: View, source: Annotation) -> list[Annotation]:
    """The entities and events that `source` is no part of. Those of its own sentence come first."""
    annotation_set = view.annotation_set
    excluded = {event.trigger for event in annotation_set.having(*STANDING) if isinstance(event, Event)}
    excluded |= annotation_set.dependents([source.id]) if isinstance(source, Event) else {source.id}
    start, sentence = annotation_set.anchor(source.id).start, view.sentence_of(source.id)

    def distance(target: Annotation) -> tuple[bool, int]:
        return view.sentence_of(target.id) != sentence, abs(annotation_set.anchor(target.id).start - start)

    standing = (target for target in annotation_set.having(*STANDING) if isinstance(target, Span | Event))
    return sorted((target for target in standing if target.id not in excluded), key=distance)


def _roles(view: View, event: Event, target: Annotation) -> list[str]:
    """The roles that a target could newly fill. Those that the event must have come first."""
    roles = view.schema.offered.events.get(event.type, {})
    filled = {base_role(role) for role, id in event.arguments if id == target.id}
    free = (role for role in roles if role not in filled and view.schema.allows(event.type, role, target.type))
    return sorted(free, key=lambda role: -roles[role].least)


def _role_labels(view: View, event: Event, role: str) -> list[tuple[str, str | None]]:
    """A role's name; for a site among several Themes, a name for each Theme that it could belong to."""
    themes = [target for name, target in event.arguments if base_role(name) == THEME]
    if role != SITE or len(themes) < 2:
        return [(role, None)]
    return [(f"{SITE} of {view.paper.quote(view.annotation_set.anchor(theme))}", theme) for theme in themes]


def _new_relations(view: View, source: Annotation, target: Annotation) -> Iterator[OfferedEdit]:
    """Those from the source to the target, and then those that can only go the other way."""
    backward = []
    for type in view.schema.offered.relations:
        if arguments := view.relation_ends(type, source, target):
            yield OfferedEdit(type_name(type), edits.AddRelation(type, arguments), target.id, type)
        elif arguments := view.relation_ends(type, target, source):
            edit = edits.AddRelation(type, arguments)
            backward.append(OfferedEdit(f"{type_name(type)} (the other way)", edit, target.id, type))
    yield from backward
