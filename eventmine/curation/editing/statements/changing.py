"""Adds, changes or rejects statements, and leaves the others as they were.

Statements share events, so an edit of one can change another. A way that does not is taken if there is one.
Otherwise the other statements get events of their own.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import IMPORTED, KEPT, State
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.statements.building import (
    Details,
    Made,
    Way,
    accepted,
    anew,
    attempts,
    in_place,
    triggers_of,
)
from eventmine.curation.editing.statements.claims import Claim, can_be_said
from eventmine.curation.editing.statements.deciding import namesakes, reject
from eventmine.curation.editing.view import View
from eventmine.errors import EventMineError
from eventmine.statements import Statement
from eventmine.statements.meanings import BINDS

_MOST_ATTEMPTS = 6  # each derives the statements again
_MOST_ROUNDS = 3  # mending one statement can disturb another


def add_statement(view: View, edit: edits.AddStatement) -> Made:
    claim = Claim(edit.subject, edit.effect, edit.object, edit.aspect)
    for statement in view.statements:
        if claim.is_made_by(statement):
            return accepted(view, statement)
    return _least_disturbing(view, view.statements, attempts(claim, Details(), anew(view, claim, None)))


def change_statement(view: View, old: Statement, edit: edits.ChangeStatement) -> Made:
    claim, details = _changed_claim(view, old, edit), _changed_details(view, old, edit)

    def ways() -> Iterator[Way]:
        yield from in_place(view, old, claim)
        yield from anew(reject_statements(view, [old]), claim, details, triggers_of(view, old))

    return _least_disturbing(view, other_statements(view, [old]), attempts(claim, details, ways()))


def reject_statements(view: View, statements: list[Statement]) -> View:
    rest = view
    for statement in statements:
        rest = _without(rest, statement)
    return _restored(view, rest, other_statements(view, statements))


def other_statements(view: View, statements: list[Statement]) -> list[Statement]:
    own = {gist(namesake) for statement in statements for namesake in namesakes(view, statement)}
    return [other for other in view.statements if gist(other) not in own]


def gist(statement: Statement) -> Hashable:
    """What a sentence can say only once. Such statements with different sites are one."""
    ends = statement.subject, statement.object
    claim = frozenset(ends) if statement.effect == BINDS else ends, statement.effect, statement.aspect
    return statement.sentence, claim, statement.negated, statement.speculated


def _changed_claim(view: View, old: Statement, edit: edits.ChangeStatement) -> Claim:
    ends = (old.object.span, old.subject.span) if edit.swap else (old.subject.span, old.object.span)
    claim = Claim(ends[0], edit.effect or old.effect, ends[1], edit.aspect or old.aspect)
    if not edit.swap or edit.aspect:
        return claim

    # The new object may be of a kind that lacks the aspect: a disease has no amount.
    options = (claim._replace(aspect=aspect) for aspect in (claim.aspect, "activity", "amount"))
    return next((option for option in options if can_be_said(view, option)), claim)


def _changed_details(view: View, old: Statement, edit: edits.ChangeStatement) -> Details:
    details = Details.of(view, old)
    if edit.negated is not None:
        details = details._replace(negated=edit.negated)
    if edit.speculated is not None:
        details = details._replace(speculated=edit.speculated)
    if edit.sites is not None:
        return details._replace(sites=edit.sites, exact_sites=True)
    return details._replace(sites=()) if edit.swap else details


def _least_disturbing(before: View, others: list[Statement], results: Iterable[Made]) -> Made:
    def is_harmless(view: View, statement: Statement) -> bool:
        return not _unasked(view, others, statement) and not _disturbed(view, _but_for(view, others, statement))

    view, statement = _first(results, is_harmless)
    if is_harmless(view, statement):
        return view, statement

    others = _but_for(view, others, statement)
    view = reject_statements(view, _unasked(view, others, statement))
    view = _restored(before, view, others)
    if found := _find(view, statement):
        return view, found
    raise EventMineError("That cannot be said beside this sentence's other statements. Change it in the event view.")


def _first(results: Iterable[Made], is_good: Callable[[View, Statement], bool]) -> Made:
    """The first that is good, or else the first of all."""
    tried = []
    for made in islice(results, _MOST_ATTEMPTS):
        if is_good(*made):
            return made
        tried.append(made)
    return tried[0]


def _but_for(view: View, others: list[Statement], statement: Statement) -> list[Statement]:
    """A statement may have been changed into one that was there already."""
    own = set(map(gist, namesakes(view, statement)))
    return [other for other in others if gist(other) not in own]


def _unasked(view: View, others: list[Statement], statement: Statement) -> list[Statement]:
    known = set(map(gist, others))
    return [found for found in other_statements(view, [statement]) if gist(found) not in known]


def _disturbed(view: View, others: list[Statement]) -> list[Statement]:
    """Those that are gone, or have other sites."""
    sites = {gist(statement): set(statement.sites) for statement in view.statements}
    return [other for other in others if sites.get(gist(other)) != set(other.sites)]


def _restored(before: View, view: View, others: list[Statement]) -> View:
    """Say again those of an earlier view's statements that have been disturbed, each as decided as it was."""
    for _ in range(_MOST_ROUNDS):
        for other in _disturbed(view, others):
            if _disturbed(view, [other]):  # else it came back with a namesake
                with suppress(EventMineError):  # the schema may have no direct way to say it
                    view = _restated(before, view, other)
    return view


def _restated(before: View, view: View, old: Statement) -> View:
    view = _without(view, old)
    standing = view.statements

    def is_faithful(result: View, new: Statement) -> bool:
        return not _unasked(result, standing, new) and new.mechanism == old.mechanism

    claim, details = Claim.of(old), Details.of(before, old)
    restated, _ = _first(attempts(claim, details, anew(view, claim, details, triggers_of(before, old))), is_faithful)
    return _unjudged(view, restated) if before.is_pending(old) else restated


def _without(view: View, statement: Statement) -> View:
    """An inner event that stays for another's sake may say the same by itself, and then loses its subject too."""
    while remnant := _find(view, statement):
        view = _unjudged(view, reject(view, remnant))
    return view


def _find(view: View, statement: Statement) -> Statement | None:
    wanted = gist(statement)
    return next((found for found in view.statements if gist(found) == wanted), None)


def _unjudged(before: View, after: View) -> View:
    """What became kept between two views is a suggestion instead."""
    newly_kept = [id for id, state in after.states.items() if state in KEPT and before.states.get(id) not in KEPT]
    if not newly_kept:
        return after
    draft = Draft(after.annotation_set)
    for id in newly_kept:
        entry = draft.entries[id]
        draft.put(entry.annotation, State.SUGGESTED, entry.source or IMPORTED)
    return replace(after, annotation_set=draft.annotation_set)
