"""What accepting or rejecting a statement does to the events that it rests on."""

from dataclasses import replace
from typing import NamedTuple

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import State
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.rules import edited
from eventmine.curation.editing.view import View
from eventmine.document import Argument, Event, Link, Normalization
from eventmine.schema import base_role
from eventmine.statements import Statement


class Rejection(NamedTuple):
    """The events to remove, and the Causes to take from those that other statements still need."""

    removed: set[str]
    cut: list[tuple[str, Argument]]


def after(view: View, *steps: edits.Edit) -> View:
    for step in steps:
        view = replace(view, annotation_set=edited(view, step).annotation_set)
    return view


def accepted_with(view: View, statement: Statement) -> list[str]:
    """Its events, and the identifiers by which it names its ends."""
    annotation_set = view.annotation_set
    users = (user for end in (statement.subject, statement.object) for user in annotation_set.users.get(end.span, ()))
    return [*statement.annotations, *(id for id in users if isinstance(annotation_set.annotations[id], Normalization))]


def outermost(view: View, statement: Statement) -> list[str]:
    """Its events that are inside no other of them. A statement that a sentence makes twice has two."""
    annotations = view.annotation_set.annotations
    inner = {reference for id in statement.annotations for reference in annotations[id].references}
    return [id for id in statement.annotations if id not in inner]


def namesakes(view: View, statement: Statement) -> list[Statement]:
    """It and what the same events say under the other names of its mentions, such as those of "Smad2/3"."""

    def saying(other: Statement) -> tuple[object, ...]:
        return other.subject.span, other.effect, other.object.span, other.aspect, other.negated, other.speculated

    return [other for other in view.statements_on[statement.annotations[0]] if saying(other) == saying(statement)]


def rejection(view: View, statement: Statement) -> Rejection:
    """An inner event goes too, unless something else rests on it or a curator has kept it by itself."""
    annotation_set, own = view.annotation_set, set(statement.annotations)
    alike = namesakes(view, statement)
    needed = {id for id in own if any(other not in alike for other in view.statements_on[id])}

    def outer_users(id: str) -> set[str]:
        users = annotation_set.users.get(id, ())
        return {user for user in users if isinstance(annotation_set.annotations[user], Event | Link)} - own

    roots, removed, cut = outermost(view, statement), set(), []
    for id in roots:
        root = annotation_set.annotations[id]
        role = view.meanings[root.type].subject or "Cause"
        causes = [cause for cause in root.arguments if base_role(cause.role) == role] if isinstance(root, Event) else []
        if causes and outer_users(id):
            cut += [(id, cause) for cause in causes]
        else:
            removed.add(id)

    was_kept_whole = all(view.states[id] is not State.SUGGESTED for id in roots)
    staying = {id for id, _ in cut} | {id for id in own - removed if id in needed or outer_users(id)}
    staying |= {id for id in own if view.states[id] is not State.SUGGESTED and not was_kept_whole}
    return Rejection(removed | (own - annotation_set.dependencies(staying - removed)), cut)


def reject(view: View, statement: Statement) -> View:
    removed, cut = rejection(view, statement)
    draft = Draft(view.annotation_set)
    draft.remove(removed)
    view = replace(view, annotation_set=draft.annotation_set)
    return after(view, *(edits.RemoveArgument(id, *cause) for id, cause in cut if id in view.document))
