"""Makes events say what a curator has stated, in whatever way the schema has for it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, State
from eventmine.curation.editing.arguments import misfits
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.rules import edited
from eventmine.curation.editing.statements.deciding import accepted_with, after, outermost, reject, siblings
from eventmine.curation.editing.statements.triggers import find_trigger
from eventmine.curation.editing.view import View
from eventmine.document import NEGATION, SPECULATION, Argument, Attribute, Event, Range, Span
from eventmine.errors import EventMineError
from eventmine.phrasing import SITE, THEME
from eventmine.schema import base_role
from eventmine.statements import Statement
from eventmine.statements.meanings import BINDS, IS_PROCESS, SIGNS


class Claim(NamedTuple):
    """What a statement is to say. `subject` and `object` are the ids of entities."""

    subject: str
    effect: str
    object: str
    aspect: str

    def is_made_by(self, statement: Statement) -> bool:
        ends = (statement.subject.span, statement.object.span)
        if self.effect == BINDS:
            return statement.effect == BINDS and set(ends) == {self.subject, self.object}
        return (*ends, statement.effect, statement.aspect) == (self.subject, self.object, self.effect, self.aspect)


class Layout(NamedTuple):
    """An event with the subject, and perhaps one inside it with the object. Each is a type and a trigger."""

    outer: tuple[str, Range]
    inner: tuple[str, Range] | None


Made = tuple[View, Statement]


def add_statement(view: View, edit: edits.AddStatement) -> Made:
    claim = Claim(edit.subject, edit.effect, edit.object, edit.aspect)
    for statement in view.statements:
        if claim.is_made_by(statement):
            return _accepted(view, statement)
    ways = (partial(_build, view, claim, layout) for layout in _layouts(view, claim, ()))
    return _first_that_says(claim, ways)


def change_statement(view: View, old: Statement, edit: edits.ChangeStatement) -> Made:
    ends = (old.object.span, old.subject.span) if edit.swap else (old.subject.span, old.object.span)
    claim = Claim(ends[0], edit.effect or old.effect, ends[1], edit.aspect or old.aspect)
    statement = old
    if not claim.is_made_by(old):
        retyped = () if edit.swap or siblings(view, old) else _retypings(view, old, claim)
        rest, layouts = reject_alone(view, old), _layouts(view, claim, _triggers(view, old))
        rebuilt = (partial(_restate, view, rest, old, claim, layout) for layout in layouts)
        view, statement = _first_that_says(claim, (*retyped, *rebuilt), instead_of=old)

    for type, wanted in ((NEGATION, edit.negated), (SPECULATION, edit.speculated)):
        if wanted is not None:
            view, statement = _first_that_says(claim, [partial(_marked, view, statement, type, wanted)])
    if edit.sites is not None:
        view, statement = _first_that_says(claim, [partial(_with_sites, view, statement, edit.sites)])
    return _accepted(view, statement)


def reject_alone(view: View, statement: Statement) -> View:
    """Reject a statement, and give events of their own to the others that its outer event made."""
    rest = reject(view, statement)
    for sibling in siblings(view, statement):
        claim = Claim(sibling.subject.span, sibling.effect, sibling.object.span, sibling.aspect)
        if any(map(claim.is_made_by, rest.statements)):
            continue
        layouts = _layouts(rest, claim, _triggers(view, sibling))
        ways = (partial(_restate, view, rest, sibling, claim, layout) for layout in layouts)
        with suppress(EventMineError):  # the schema may have no direct way to say it
            restated, _ = _first_that_says(claim, ways)
            rest = _unjudged(rest, restated) if view.is_pending(sibling) else restated
    return rest


def _unjudged(before: View, after: View) -> View:
    """What became kept between two views is a suggestion instead."""
    draft = Draft(after.annotation_set)
    for id, entry in after.annotation_set.entries.items():
        if entry.state in KEPT and before.states.get(id) not in KEPT:
            draft.put(entry.annotation, State.SUGGESTED, entry.source or IMPORTED)
    return replace(after, annotation_set=draft.annotation_set)


def _triggers(view: View, statement: Statement) -> list[Range]:
    return [view.annotation_set.anchor(id).fragments[0] for id in statement.annotations]


def can_be_said(view: View, claim: Claim) -> bool:
    """Whether the schema has types for it. Whether they come to that in this sentence shows only on trying."""
    subject, object = (view.annotation_set.annotations[id].type for id in (claim.subject, claim.object))
    for outer, inner in _type_pairs(view, claim):
        is_specific = inner or view.meanings[outer].aspect or claim.aspect in ("activity", "amount")
        fits = view.schema.allows(outer, _subject_role(view, claim, outer), subject)
        if is_specific and fits and view.schema.allows(inner or outer, _object_role(view, inner or outer), object):
            return True
    return False


def _subject_role(view: View, claim: Claim, type: str) -> str:
    return _object_role(view, type) if claim.effect == BINDS else view.meanings[type].subject or "Cause"


def _object_role(view: View, type: str) -> str:
    return view.meanings[type].object or THEME


def _first_that_says(claim: Claim, ways: Iterable[Callable[[], View]], instead_of: Statement | None = None) -> Made:
    failure = None
    for way in ways:
        try:
            view = way()
        except EventMineError as error:
            failure = failure or error
            continue
        nearby = view.statements
        found = next(filter(claim.is_made_by, nearby), None) or _made_by_namesakes(view, claim, nearby)
        if found and instead_of not in nearby and not view.faults.keys() & set(found.annotations):
            return _accepted(view, found)
    saying = claim.effect if claim.effect == BINDS else f"{claim.effect} {claim.aspect}"
    advice = "Add an event type for it in the event view, such as Activation."
    raise failure or EventMineError(f"The schema has no way to say “{saying}” of these words. {advice}")


def _made_by_namesakes(view: View, claim: Claim, statements: list[Statement]) -> Statement | None:
    """A sentence's equal statements are one, which names only the first mention of each end."""
    for statement in statements:
        parts = view.annotation_set.dependencies(statement.annotations)
        as_claimed = claim._replace(subject=statement.subject.span, object=statement.object.span)
        is_repeated = len(outermost(view, statement)) > 1
        if is_repeated and {claim.subject, claim.object} <= parts and as_claimed.is_made_by(statement):
            return statement
    return None


def _accepted(view: View, statement: Statement) -> Made:
    draft = Draft(view.annotation_set)
    draft.accept(accepted_with(view, statement))
    return replace(view, annotation_set=draft.annotation_set), statement


def _retypings(view: View, old: Statement, claim: Claim) -> Iterator[Callable[[], View]]:
    """Giving one event another type keeps the rest as the text has it, such as the "loss of" before a subject."""
    if len(outermost(view, old)) > 1:
        return
    for id in old.annotations:
        event = view.annotation_set.annotations[id]
        is_own = id == old.annotations[0] or view.statements_on[id] == [old]
        if not isinstance(event, Event) or not is_own or old.object.span not in view.annotation_set.dependencies([id]):
            continue
        present = view.meanings[event.type]
        # A word that only gives a sign keeps doing so, and one that names a change goes on naming one.
        aspect = claim.aspect if present.aspect else ""
        for type in _types(view):
            meaning = view.meanings[type]
            fits = type != event.type and meaning.aspect == aspect and meaning.effect != BINDS
            if fits and not misfits(event, type, view.schema, view.annotation_set.annotations):
                yield partial(after, view, edits.ChangeType(id, type))


def _types(view: View) -> list[str]:
    """The event types on offer that say something of an object, in the order of the table of meanings."""
    usable = (type for type, meaning in view.meanings.items() if meaning.effect in SIGNS.keys() - {IS_PROCESS})
    return [type for type in usable if type in view.schema.offered.events]


def _layouts(view: View, claim: Claim, preferred: Iterable[Range]) -> list[Layout]:
    """The ways to say it, first those whose events all have a fitting word in the sentence."""
    draft, meanings, preferred = Draft(view.annotation_set), view.meanings, list(preferred)
    ends = draft.get(claim.subject, Span), draft.get(claim.object, Span)
    if claim.effect not in SIGNS or claim.effect == IS_PROCESS:
        raise EventMineError("A statement's effect is increases, decreases, regulates or binds.")

    ranked: list[tuple[int, int, int, Layout]] = []
    for outer, inner in _type_pairs(view, claim):
        inside = inner and find_trigger(view, inner, meanings[inner], ends, preferred, None)
        outside = find_trigger(view, outer, meanings[outer], ends, preferred, inside.place if inside else None)
        triggers = [outside, *([inside] if inside else [])]
        fitting = sum(trigger.fits for trigger in triggers)
        layout = Layout((outer, outside.place), (inner, inside.place) if inner and inside else None)
        ranked.append((len(triggers) - 2 * fitting, len(triggers), len(ranked), layout))
    return [layout for *_, layout in sorted(ranked)]


def _type_pairs(view: View, claim: Claim) -> Iterator[tuple[str, str | None]]:
    """The outer and inner types whose signs multiply to the claim's, and which could give its aspect."""
    types, meanings = _types(view), view.meanings
    for outer in types:
        meaning = meanings[outer]
        if BINDS in (claim.effect, meaning.effect):
            if claim.effect == meaning.effect:
                yield outer, None
            continue
        if _subject_role(view, claim, outer) not in view.schema.events[outer]:
            continue
        if meaning.effect == claim.effect and meaning.aspect in (claim.aspect, ""):
            yield outer, None
        for inner in () if meaning.aspect else types:
            sign = SIGNS[meaning.effect] * SIGNS[meanings[inner].effect]
            aspects = (meanings[inner].aspect, "secretion" if meanings[inner].aspect == "localization" else None)
            if claim.aspect in aspects and sign == SIGNS[claim.effect]:
                yield outer, inner


def _build(view: View, claim: Claim, layout: Layout) -> View:
    target = claim.object
    if layout.inner:
        view, target = _with_event(view, *layout.inner, (Argument(_object_role(view, layout.inner[0]), target),))

    type, trigger = layout.outer
    subject = Argument(_subject_role(view, claim, type), claim.subject)
    return _with_event(view, type, trigger, (subject, Argument(_object_role(view, type), target)))[0]


def _with_event(view: View, type: str, trigger: Range, arguments: tuple[Argument, ...]) -> tuple[View, str]:
    """An event that the document has already, or else a new one."""
    for event in view.document.events:
        is_same = event.type == type and view.annotation_set.anchor(event.id).fragments == (trigger,)
        if is_same and {argument for argument in event.arguments if base_role(argument.role) != SITE} == set(arguments):
            return view, event.id
    result = edited(view, edits.AddEvent(type, (trigger,), arguments))
    return replace(view, annotation_set=result.annotation_set), result.ids[0]


def _restate(view: View, rest: View, old: Statement, claim: Claim, layout: Layout) -> View:
    """Add to `rest` new events for a statement of `view`, with its marks and, on the same object, its sites."""
    sites = [span.fragments[0] for _, _, span in site_arguments(view, old)] if claim.object == old.object.span else []
    view, new = _first_that_says(claim, [partial(_build, rest, claim, layout)])
    for type, wanted in ((NEGATION, old.negated), (SPECULATION, old.speculated)):
        if wanted:
            view = _marked(view, new, type, wanted)
    with suppress(EventMineError):  # an amount has no site
        view = _with_sites(view, new, tuple(sites))
    return view


def _marked(view: View, statement: Statement, type: str, wanted: bool) -> View:
    marked = [
        mark.target
        for mark in view.document.all(Attribute)
        if mark.type == type and mark.target in statement.annotations
    ]
    if wanted and marked:
        return view
    targets = outermost(view, statement) if wanted else marked
    return after(view, *(edits.ToggleAttribute(id, type, on=wanted) for id in targets))


def site_arguments(view: View, statement: Statement) -> Iterator[tuple[str, Argument, Span]]:
    """Each Site of the events on the statement's object: its event's id, the argument and the span."""
    for event in _on_object(view, statement):
        for argument in event.arguments:
            if base_role(argument.role) == SITE:
                yield event.id, argument, view.annotation_set.anchor(argument.target)


def _on_object(view: View, statement: Statement) -> list[Event]:
    annotations = view.annotation_set.annotations
    events = (event for id in statement.annotations if isinstance(event := annotations[id], Event))
    return [event for event in events if (_object_role(view, event.type), statement.object.span) in event.arguments]


def _with_sites(view: View, statement: Statement, sites: tuple[Range, ...]) -> View:
    """An event has one Site, so the sites of one statement are on copies of its events."""
    present = {span.fragments[0]: (id, argument) for id, argument, span in site_arguments(view, statement)}
    events = _on_object(view, statement)
    if present.keys() == set(sites):
        return view
    role = view.schema.events.get(events[0].type, {}).get(SITE) if events and statement.effect != BINDS else None
    if role is None:
        raise EventMineError("Only a modification has a site. Change what is affected first.")

    # One event is kept, without a site, as the pattern for all.
    first = events[0]
    view = after(view, *(edits.Remove(event.id) for event in events[1:]))
    view = after(view, *(edits.RemoveArgument(id, *argument) for id, argument in present.values() if id == first.id))
    for number, site in enumerate(sites):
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
