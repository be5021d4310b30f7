"""What a statement is to say, and the event types with which the schema can say it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.statements.triggers import find_trigger
from eventmine.curation.editing.view import View
from eventmine.document import Normalization, Range, Span
from eventmine.entities.types import CHEMICAL, DISEASE, PROCESS, standard_type
from eventmine.errors import EventMineError
from eventmine.phrasing import THEME
from eventmine.statements import Statement
from eventmine.statements.meanings import BINDS, IS_PROCESS, MODIFICATIONS, SIGNS, TypeMeaning
from eventmine.statements.standard_entities import with_standard_entities

# What a regulation of a bare entity changes, by its type. For any other, the wording chooses between the two.
_BARE_ASPECTS = {DISEASE: ("activity",), PROCESS: ("activity",), CHEMICAL: ("amount",)}


class Claim(NamedTuple):
    """What a statement is to say. `subject` and `object` are the ids of entities."""

    subject: str
    effect: str
    object: str
    aspect: str

    @classmethod
    def of(cls, statement: Statement) -> "Claim":
        return cls(statement.subject.span, statement.effect, statement.object.span, statement.aspect)

    def is_made_by(self, statement: Statement) -> bool:
        ends = (statement.subject.span, statement.object.span)
        if self.effect == BINDS:
            return statement.effect == BINDS and set(ends) == {self.subject, self.object}
        return (*ends, statement.effect, statement.aspect) == (self.subject, self.object, self.effect, self.aspect)


class Layout(NamedTuple):
    """An event with the subject, and perhaps one inside it with the object. Each is a type and a trigger."""

    outer: tuple[str, Range]
    inner: tuple[str, Range] | None


def can_be_said(view: View, claim: Claim) -> bool:
    """Whether the schema has types for it. Whether they come to that in this sentence shows only on trying."""
    ends = [view.annotation_set.anchor(id) for id in (claim.subject, claim.object)]
    [standard] = with_standard_entities(view.paper.with_annotations(ends[1:]), view.meanings).spans
    bare_aspects = _BARE_ASPECTS.get(standard_type(standard.type) or "", ("activity", "amount"))

    for outer, inner in _type_pairs(view, claim):
        is_specific = inner or view.meanings[outer].aspect or claim.aspect in bare_aspects
        if is_specific and _allows(view, claim, outer, inner):
            return True
    return False


def is_loop(view: View, claim: Claim) -> bool:
    """Whether both ends name one thing, which can be said to modify itself but to do nothing else to itself."""

    def names(id: str) -> set[str]:
        marks = (view.annotation_set.annotations[user] for user in view.annotation_set.users.get(id, ()))
        known = [mark for mark in (*marks, *view.looked_up) if isinstance(mark, Normalization) and mark.target == id]
        return {mark.identifier for mark in known} or {view.paper.quote(view.annotation_set.anchor(id))}

    return claim.aspect not in MODIFICATIONS and names(claim.subject) == names(claim.object)


def _allows(view: View, claim: Claim, outer: str, inner: str | None) -> bool:
    subject, object = (view.annotation_set.annotations[id].type for id in (claim.subject, claim.object))
    fillers = [(outer, subject_role(view, claim, outer), subject), (outer, object_role(view, outer), inner or object)]
    if inner:
        fillers.append((inner, object_role(view, inner), object))
    return all(view.schema.offered.allows(*filler) for filler in fillers)


def subject_role(view: View, claim: Claim, type: str) -> str:
    return object_role(view, type) if claim.effect == BINDS else view.meanings[type].subject or "Cause"


def object_role(view: View, type: str) -> str:
    return view.meanings[type].object or THEME


def event_types(view: View) -> list[str]:
    """The event types on offer that say something of an object, in the order of the table of meanings."""
    usable = (type for type, meaning in view.meanings.items() if meaning.effect in SIGNS.keys() - {IS_PROCESS})
    return [type for type in usable if type in view.schema.offered.events]


def layouts(view: View, claim: Claim, preferred: Iterable[Range]) -> list[Layout]:
    """The ways to say it, first those whose events all have a fitting word in the sentence."""
    draft, preferred = Draft(view.annotation_set), list(preferred)
    ends = draft.get(claim.subject, Span), draft.get(claim.object, Span)
    if claim.effect not in SIGNS or claim.effect == IS_PROCESS:
        raise EventMineError("A statement's effect is increases, decreases, regulates or binds.")

    def meaning_of(type: str) -> TypeMeaning:
        """A localization is a secretion if its word says so."""
        meaning = view.meanings[type]
        return meaning._replace(aspect=claim.aspect) if meaning.aspect == "localization" else meaning

    ranked: list[tuple[int, int, int, Layout]] = []
    for outer, inner in _type_pairs(view, claim):
        if not _allows(view, claim, outer, inner):
            continue
        inside = inner and find_trigger(view, inner, meaning_of(inner), ends, preferred, None)
        outside = find_trigger(view, outer, meaning_of(outer), ends, preferred, inside.place if inside else None)
        triggers = [outside, *([inside] if inside else [])]
        fitting = sum(trigger.fits for trigger in triggers)
        layout = Layout((outer, outside.place), (inner, inside.place) if inner and inside else None)
        ranked.append((len(triggers) - 2 * fitting, len(triggers), len(ranked), layout))
    return [layout for *_, layout in sorted(ranked)]


def _type_pairs(view: View, claim: Claim) -> Iterator[tuple[str, str | None]]:
    """The outer and inner types whose signs multiply to the claim's, and which could give its aspect."""
    types, meanings = event_types(view), view.meanings
    for outer in types:
        meaning = meanings[outer]
        if BINDS in (claim.effect, meaning.effect):
            if claim.effect == meaning.effect:
                yield outer, None
            continue
        if subject_role(view, claim, outer) not in view.schema.events[outer]:
            continue
        if meaning.effect == claim.effect and meaning.aspect in (claim.aspect, ""):
            yield outer, None
        for inner in () if meaning.aspect else types:
            sign = SIGNS[meaning.effect] * SIGNS[meanings[inner].effect]
            aspects = (meanings[inner].aspect, "secretion" if meanings[inner].aspect == "localization" else None)
            if claim.aspect in aspects and sign == SIGNS[claim.effect]:
                yield outer, inner
