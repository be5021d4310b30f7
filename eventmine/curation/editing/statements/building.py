"""Makes events say what a curator has stated, in whatever way the schema has for it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import State, reach
from eventmine.curation.editing.arguments import misfits
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.rules import edited
from eventmine.curation.editing.statements.claims import Claim, Layout, event_types, layouts, object_role, subject_role
from eventmine.curation.editing.statements.deciding import accepted_with, after, outermost
from eventmine.curation.editing.view import View
from eventmine.document import NEGATION, SPECULATION, Argument, Attribute, Event, Range
from eventmine.errors import EventMineError
from eventmine.phrasing import SITE
from eventmine.schema import base_role
from eventmine.statements import Statement
from eventmine.statements.meanings import BINDS


class Details(NamedTuple):
    """What a statement says beyond its claim. Unless `exact_sites`, its sites are added where there is a place."""

    negated: bool = False
    speculated: bool = False
    sites: tuple[Range, ...] = ()
    exact_sites: bool = False

    @classmethod
    def of(cls, view: View, statement: Statement) -> "Details":
        return cls(statement.negated, statement.speculated, site_places(view, statement))


# A way gives the view in which events make a claim, and the ids of the outermost of those events.
Way = Callable[[], tuple[View, list[str]]]
Made = tuple[View, Statement]


def in_place(view: View, old: Statement, claim: Claim) -> Iterator[Way]:
    """The ways that keep a statement's events, and so what the text has, such as the "loss of" before a subject."""
    roots = outermost(view, old)
    if claim.is_made_by(old):
        yield lambda: (view, roots)
    elif len(roots) == 1 and claim.object == old.object.span:
        for edit in _retypings(view, old, claim):
            yield partial(lambda edit: (after(view, edit), roots), edit)


def anew(view: View, claim: Claim, details: Details | None, triggers: Iterable[Range] = ()) -> Iterator[Way]:
    """The ways that add events, on these triggers if they fit. With `details`, none is shared that has others."""
    for layout in layouts(view, claim, triggers):
        yield partial(_build, view, claim, details, layout)


def attempts(claim: Claim, details: Details | None, ways: Iterable[Way]) -> Iterator[Made]:
    """What comes of each way that says the claim, accepted. If none does, it raises."""
    failure, has_succeeded = None, False
    for way in ways:
        try:
            made = _completed(*way(), claim, details)
        except EventMineError as error:
            failure = failure or error
            continue
        has_succeeded = True
        yield made
    if not has_succeeded:
        raise failure or _no_way(claim)


def accepted(view: View, statement: Statement) -> Made:
    draft = Draft(view.annotation_set)
    draft.accept(accepted_with(view, statement))
    return replace(view, annotation_set=draft.annotation_set), statement


def triggers_of(view: View, statement: Statement) -> list[Range]:
    return [view.annotation_set.anchor(id).fragments[0] for id in statement.annotations]


def site_places(view: View, statement: Statement) -> tuple[Range, ...]:
    return tuple(_sites(view, _on_object(view, statement)))


def has_place_for_sites(view: View, statement: Statement) -> bool:
    events = _on_object(view, statement)
    return statement.effect != BINDS and any(SITE in view.schema.events.get(event.type, {}) for event in events)


def _no_way(claim: Claim) -> EventMineError:
    saying = claim.effect if claim.effect == BINDS else f"{claim.effect} {claim.aspect}"
    advice = "Add an event type for it in the event view, such as Activation."
    return EventMineError(f"The schema has no way to say “{saying}” of these words. {advice}")


def _completed(view: View, roots: list[str], claim: Claim, details: Details | None) -> Made:
    statement = _made(view, roots, claim)
    if details:
        own = view.annotation_set.dependencies(roots).intersection(statement.annotations)
        view = _marked(view, roots, own, NEGATION, details.negated)
        view = _marked(view, roots, own, SPECULATION, details.speculated)
        statement = _made(view, roots, claim)

        if details.exact_sites:
            view = _with_sites(view, statement, details.sites)
        else:
            with suppress(EventMineError):  # an amount has no site
                view = _with_sites(view, statement, tuple({*site_places(view, statement), *details.sites}))
        statement = _made(view, list(statement.annotations), claim)
    return accepted(view, statement)


def _made(view: View, ids: list[str], claim: Claim) -> Statement:
    """The statement by which one of these events makes the claim."""
    statements = [statement for id in ids for statement in view.statements_on.get(id, ())]
    found = next(filter(claim.is_made_by, statements), None) or _made_by_namesakes(view, claim, statements)
    if found is None or view.faults.keys() & set(found.annotations):
        raise _no_way(claim)
    return found


def _made_by_namesakes(view: View, claim: Claim, statements: list[Statement]) -> Statement | None:
    """A sentence's equal statements are one, which names only the first mention of each end."""
    for statement in statements:
        parts = view.annotation_set.dependencies(statement.annotations)
        as_claimed = claim._replace(subject=statement.subject.span, object=statement.object.span)
        is_repeated = len(outermost(view, statement)) > 1
        if is_repeated and {claim.subject, claim.object} <= parts and as_claimed.is_made_by(statement):
            return statement
    return None


def _retypings(view: View, old: Statement, claim: Claim) -> Iterator[edits.ChangeType]:
    for id in old.annotations:
        event = view.annotation_set.annotations[id]
        is_own = id == old.annotations[0] or view.statements_on[id] == [old]
        if not isinstance(event, Event) or not is_own or old.object.span not in view.annotation_set.dependencies([id]):
            continue
        present = view.meanings[event.type]
        # A word that only gives a sign keeps doing so, and one that names a change goes on naming one.
        aspect = claim.aspect if present.aspect else ""
        for type in event_types(view):
            meaning = view.meanings[type]
            fits = type != event.type and meaning.aspect == aspect and meaning.effect != BINDS
            if fits and not misfits(event, type, view.schema, view.annotation_set.annotations):
                yield edits.ChangeType(id, type)


def _build(view: View, claim: Claim, details: Details | None, layout: Layout) -> tuple[View, list[str]]:
    target = claim.object
    if layout.inner:
        type, trigger = layout.inner
        view, target = _with_event(view, type, trigger, (Argument(object_role(view, type), target),), details)

    type, trigger = layout.outer
    arguments = Argument(subject_role(view, claim, type), claim.subject), Argument(object_role(view, type), target)
    view, root = _with_event(view, type, trigger, arguments, details)
    return view, [root]


def _with_event(
    view: View, type: str, trigger: Range, arguments: tuple[Argument, ...], details: Details | None
) -> tuple[View, str]:
    """An event that the document has already, or else a new one."""
    for event in view.document.events:
        if event.type != type or view.annotation_set.anchor(event.id).fragments != (trigger,):
            continue
        core = {argument for argument in event.arguments if base_role(argument.role) != SITE}
        is_free = details is None or not view.statements_on.get(event.id)
        if core == set(arguments) and (is_free or (details and _sites(view, [event]).keys() == set(details.sites))):
            return view, event.id

    result = edited(view, edits.AddEvent(type, (trigger,), arguments))
    return replace(view, annotation_set=result.annotation_set), result.ids[0]


def _marked(view: View, roots: list[str], own: set[str], type: str, wanted: bool) -> View:
    """`own` are the statement's events in and under `roots`. A mark on any of them holds for the whole."""
    marked = {mark.target for mark in view.document.all(Attribute) if mark.type == type and mark.target in own}
    unmarked_roots = [root for root in roots if marked.isdisjoint(view.annotation_set.dependencies([root]))]
    targets = unmarked_roots if wanted else sorted(marked)
    return after(view, *(edits.ToggleAttribute(id, type, on=wanted) for id in targets))


def _sites(view: View, events: list[Event]) -> dict[Range, tuple[str, Argument]]:
    """For the place of each Site of these events, its event's id and the argument."""
    found = {}
    for event in events:
        for argument in event.arguments:
            if base_role(argument.role) == SITE:
                found[view.annotation_set.anchor(argument.target).fragments[0]] = event.id, argument
    return found


def _on_object(view: View, statement: Statement) -> list[Event]:
    """The events that change the object itself. One behind the subject may be about the same entity."""

    def objects(id: str) -> list[str]:
        event = view.annotation_set.annotations[id]
        if id not in statement.annotations or not isinstance(event, Event):
            return []
        return [target for role, target in event.arguments if base_role(role) == object_role(view, event.type)]

    changing = reach(outermost(view, statement), objects)
    events = (view.annotation_set.annotations[id] for id in statement.annotations if id in changing)
    return [event for event in events if isinstance(event, Event) and statement.object.span in objects(event.id)]


def _with_sites(view: View, statement: Statement, sites: tuple[Range, ...]) -> View:
    """An event has one Site, so the sites of one statement are on copies of its events."""
    if set(site_places(view, statement)) == set(sites):
        return view
    if not has_place_for_sites(view, statement):
        raise EventMineError("Only a modification has a site. Change what is affected first.")

    # One event is kept, without a site, as the pattern for all.
    first, *others = (event for event in _on_object(view, statement) if SITE in view.schema.events[event.type])
    role = view.schema.events[first.type][SITE]
    view = after(view, *(edits.Remove(event.id) for event in others))
    view = after(view, *(edits.RemoveArgument(id, *argument) for id, argument in _sites(view, [first]).values()))
    for number, site in enumerate(sorted(sites)):
        result = edited(view, edits.AddSpan(min(role.targets & view.schema.secondary or role.targets), (site,)))
        view = replace(view, annotation_set=result.annotation_set)
        view, id = _copied(view, statement, first.id) if number else (view, first.id)
        view = after(view, edits.AddArgument(id, SITE, result.ids[0]))
    return view


def _copied(view: View, statement: Statement, id: str) -> tuple[View, str]:
    """A copy of an event without its Site, inside copies of the statement's events around it."""
    draft, annotation_set = Draft(view.annotation_set), view.annotation_set
    around = annotation_set.dependents([id]).intersection(statement.annotations)
    copies: dict[str, str] = {}
    for original in sorted(around, key=lambda other: len(annotation_set.dependencies([other]))):
        event = draft.get(original, Event)
        arguments = (Argument(role, copies.get(target, target)) for role, target in event.arguments)
        kept = tuple(argument for argument in arguments if original != id or base_role(argument.role) != SITE)
        copies[original] = draft.add(Event("E", event.type, event.trigger, kept), State.ADDED).id
        for mark in annotation_set.modifications.get(original, ()):
            if mark.id in annotation_set.users[original]:
                draft.add(Attribute(mark.id, mark.type, copies[original], mark.value))
    draft.accept(reference for copy in copies.values() for reference in draft.get(copy, Event).references)
    return replace(view, annotation_set=draft.annotation_set), copies[id]
