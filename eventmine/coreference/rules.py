"""Rules that go past the paper's: one ordered list for each kind of anaphor. Nothing here is learned."""

from eventmine.coreference.anaphors import Anaphor, Kind
from eventmine.coreference.candidates import Candidate, Choice
from eventmine.coreference.categories import noun_categories
from eventmine.coreference.phrases import RELATIVE_TAGS, Extent
from eventmine.coreference.ranking import Rule, rank

_ENTITY = Rule("stands for an entity", lambda each: bool(each.antecedent.names))
_PHRASE = Rule("a whole phrase", lambda each: each.place.extent is not Extent.MODIFIER)
_NEAREST = Rule("the nearest phrase", lambda each: each.place.head)
_LARGEST = Rule("the largest phrase", lambda each: len(each.place.tokens))

RELATIVE = (
    Rule("shared with the clause before", lambda each: each.parse.tree.tags[each.place.head] in RELATIVE_TAGS),
    Rule("next to the relative clause", lambda each: each.is_adjacent or each.is_apposed or each.is_modified),
    _PHRASE,
    Rule("agrees in number with the verb", lambda each: each.agrees_in_number),
    _NEAREST,
    _LARGEST,
)
PRONOUN = (
    Rule('paired with the pronoun, as in "X and its"', lambda each: each.is_paired),
    Rule("not named again right after the pronoun", lambda each: not each.is_named_after),
    Rule("in the nearest sentence", lambda each: -each.sentences_apart),
    Rule("the subject of the pronoun's clause", lambda each: each.is_controller and bool(each.antecedent.names)),
    _PHRASE,
    Rule("an entity or a subject", lambda each: bool(each.antecedent.names) or each.role == "subject"),
    Rule("modifies the same noun as the pronoun", lambda each: each.is_parallel),
    Rule("a subject", lambda each: each.role == "subject"),
    Rule("the entity named most often", lambda each: min(each.mentions, 3)),
    _NEAREST,
    _LARGEST,
)
NOUN_PHRASE = (
    _PHRASE,
    Rule("several entities for a plural", lambda each: bool(each.anaphor.plural) and len(each.antecedent.entities) > 1),
    Rule("described by the same noun", lambda each: each.shares_head or each.was_so_called),
    _ENTITY,
    _NEAREST,
    _LARGEST,
)


def _fits_noun(candidate: Candidate) -> bool:
    """A phrase must have been called a protein to be "the protein"; any such entity can be "this protein"."""
    anaphor = candidate.anaphor
    described = candidate.shares_head or candidate.was_so_called
    if candidate.sentences_apart > 1 or not candidate.agrees_in_type:
        return False
    if not noun_categories(candidate.parse.tree.lemmas[anaphor.head]):
        return described and not candidate.antecedent.entities
    if anaphor.kind is Kind.DEFINITE:
        return described and len(anaphor.tokens) == 2
    return described or bool(candidate.antecedent.names)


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
            candidates = [each for each in candidates if _fits_noun(each)]
        candidates = [each for each in candidates if not each.governs]
    if not candidates:
        return None
    best, reasons = rank(candidates, rules)
    return Choice(best.antecedent, confidence, reasons)
