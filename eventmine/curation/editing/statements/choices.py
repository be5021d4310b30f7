"""What a statement could be made to say, as ready edits for the review page's menus."""

import re
from collections.abc import Iterator

from eventmine.curation import edits
from eventmine.curation.editing.choices import OfferedEdit
from eventmine.curation.editing.statements.building import has_place_for_sites, site_places
from eventmine.curation.editing.statements.claims import Claim, can_be_said, is_loop
from eventmine.curation.editing.view import View
from eventmine.document import Range, Span
from eventmine.statements import Statement
from eventmine.statements.meanings import BINDS, DECREASES, INCREASES, REGULATES
from eventmine.statements.sites import sites

_NUMBERED_WORD = re.compile(r"[^\W\d_]*[- ]?\d+")


def new_statements(view: View, subject: str, object: str) -> Iterator[OfferedEdit]:
    for label, claim in _claims(view, subject, object):
        yield OfferedEdit(label, edits.AddStatement(*claim))


def other_effects(view: View, statement: Statement) -> Iterator[OfferedEdit]:
    """Those with the same sign come first, so that the first letters of an aspect pick it."""
    key = edits.statement_key(statement)
    claims = _claims(view, statement.subject.span, statement.object.span)
    for label, claim in sorted(claims, key=lambda pair: pair[1].effect != statement.effect):
        if not claim.is_made_by(statement):
            yield OfferedEdit(label, edits.ChangeStatement(key, claim.effect, claim.aspect))


def other_sites(view: View, statement: Statement) -> Iterator[OfferedEdit]:
    """The residues that the sentence names, in place of the present ones or beside them."""
    key = edits.statement_key(statement)
    if not has_place_for_sites(view, statement):
        return
    present = site_places(view, statement)
    residues = _residues(view, statement)
    for place, name in residues:
        if (name,) != statement.sites:
            yield OfferedEdit(name, edits.ChangeStatement(key, sites=(place,)), group="Only at")
    for place, name in residues if present else ():
        if name not in statement.sites:
            yield OfferedEdit(f"Also {name}", edits.ChangeStatement(key, sites=(*present, place)), group="Add a site")
    if present:
        yield OfferedEdit("No site", edits.ChangeStatement(key, sites=()))


def _claims(view: View, subject: str, object: str) -> Iterator[tuple[str, Claim]]:
    aspects = (meaning.aspect for type, meaning in view.meanings.items() if type in view.schema.offered.events)
    claims = []
    for aspect in dict.fromkeys(("activity", "amount", *filter(None, aspects))):
        claims += [Claim(subject, effect, object, aspect) for effect in (INCREASES, DECREASES, REGULATES)]
    claims.insert(6, Claim(subject, BINDS, object, "binding"))

    for claim in claims:
        if can_be_said(view, claim) and not is_loop(view, claim):
            yield (BINDS if claim.effect == BINDS else f"{claim.effect} {claim.aspect}"), claim


def _residues(view: View, statement: Statement) -> list[tuple[Range, str]]:
    found: dict[str, Range] = {}
    text = view.paper.text
    for word in _NUMBERED_WORD.finditer(text, *statement.sentence):
        for start in (word.end() - len(word[0].split()[-1]), word.start()):
            names = sites(text, Span("", "", ((start, word.end()),)))
            if names and any(name.endswith(re.sub(r"\D", "", word[0])) for name in names):
                is_named = sites(word[0], Span("", "", ((0, len(word[0])),)))
                found.setdefault(", ".join(names), (word.start() if is_named else start, word.end()))
    return [(place, name) for name, place in found.items()]
