"""Rules that go past the paper's: one ordered list for each kind of anaphor. Nothing here is learned."""

from eventmine.coreference.anaphors import Anaphor, Kind
from eventmine.coreference.candidates import Candidate, Choice
from eventmine.coreference.categories import noun_categories
from eventmine.coreference.phrases import Extent
from eventmine.coreference.ranking import Rule, rank

_NUMBER = Rule("agrees in number", lambda each: each.agrees_in_number)
_SENTENCE = Rule("in the nearest sentence", lambda each: -each.sentences_apart)
_ENTITY = Rule("stands for an entity", lambda each: bool(each.antecedent.names))
_SUBJECT = Rule("a subject", lambda each: each.role == "subject")
_PHRASE = Rule("a whole phrase", lambda each: each.place.extent is not Extent.MODIFIER)
_NEAREST = Rule("the nearest phrase", lambda each: each.place.head)
_LARGEST = Rule("the largest phrase", lambda each: len(each.place.tokens))

RELATIVE = (
    Rule("next to the relative pronoun", lambda each: each.is_adjacent or each.is_modified),
    _PHRASE,
    _NUMBER,
    Rule("the parser attached the relative clause to it", lambda each: each.is_modified),
    _NEAREST,
    _LARGEST,
)
PRONOUN = (
    Rule('coordinated with the pronoun, as in "X and its"', lambda each: each.is_coordinated),
    _SENTENCE,
    _ENTITY,
    _SUBJECT,
    _PHRASE,
    _NEAREST,
    _LARGEST,
)
NOUN_PHRASE = (
    _SENTENCE,
    Rule("described by the same noun", lambda each: each.shares_head or each.was_so_called),
    _ENTITY,
    _SUBJECT,
    _NEAREST,
    _LARGEST,
)


def _fits_noun(candidate: Candidate) -> bool:
    """ "The protein" needs a phrase that was called one; "this protein" takes any entity of its category."""
    anaphor = candidate.anaphor
    if candidate.shares_head or candidate.was_so_called:
        return anaphor.kind is Kind.DEMONSTRATIVE or len(anaphor.tokens) == 2
    has_category = noun_categories(candidate.parse.tree.lemmas[anaphor.head])
    return anaphor.kind is Kind.DEMONSTRATIVE and bool(has_category and candidate.antecedent.names)


def choose(anaphor: Anaphor, candidates: list[Candidate]) -> Choice | None:
    rules: tuple[Rule, ...]
    if anaphor.kind is Kind.RELATIVE:
        rules, confidence = RELATIVE, 0.8
    else:
        candidates = [each for each in candidates if each.agrees_in_number and not each.is_co_argument]
        if len(anaphor.tokens) == 1:
            rules, confidence = PRONOUN, 0.6
        else:
            rules, confidence = NOUN_PHRASE, 0.5
            candidates = [each for each in candidates if _fits_noun(each) and each.agrees_in_type]
        candidates = [each for each in candidates if not each.governs]
    if not candidates:
        return None
    best, reasons = rank(candidates, rules)
    return Choice(best.antecedent, confidence, reasons)
