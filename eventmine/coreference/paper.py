"""The paper's filters and ordered rules (section 4.1), read from dependency trees where it had Enju's."""

from eventmine.coreference.anaphors import Anaphor, Kind
from eventmine.coreference.candidates import Candidate, Choice, ancestors
from eventmine.coreference.phrases import SUBJECTS, Extent, dependents
from eventmine.coreference.ranking import Rule, rank
from eventmine.syntax.parse import Parse

_ARTICLES = frozenset({"the", "this", "that", "these", "those"})
_HEADS = frozenset({"protein", "gene", "factor"})


def _passes_filter(parse: Parse, anaphor: Anaphor) -> bool:
    """A noun phrase may hold only an article, quantifiers and one of three head words."""
    if len(anaphor.tokens) == 1:
        return parse.words[anaphor.head].lower() not in {"them", "itself", "themselves"}
    article, *between, head = anaphor.tokens
    return (
        parse.words[article].lower() in _ARTICLES
        and parse.tree.lemmas[head] in _HEADS
        and all(parse.tree.tags[token] == "CD" for token in between)
    )


def _is_antecedent(candidate: Candidate) -> bool:
    """No phrase with an article like a mention's, and none that shares its head with a larger one."""
    parse, place = candidate.parse, candidate.place
    is_bare_mention = len(place.tokens) <= 2 and parse.words[place.tokens.start].lower() in _ARTICLES
    return (
        place is candidate.antecedent
        and place.extent in {Extent.WHOLE, Extent.LIST}
        and not (is_bare_mention and not place.entities)
    )


def _clause(parse: Parse, token: int) -> int:
    """The nearest word above a token that has a subject, or else the root."""
    above = list(ancestors(parse, token))
    return next((each for each in above if dependents(parse, each, *SUBJECTS)), above[-1])


def _clause_distance(candidate: Candidate) -> int:
    return abs(_clause(candidate.parse, candidate.anaphor.head) - _clause(candidate.parse, candidate.place.head))


# The paper's first rule, that the antecedent precedes the mention, holds for every candidate.
RULES = (
    Rule("the closest clause", lambda each: -_clause_distance(each)),
    Rule("the same number", lambda each: each.agrees_in_number),
    Rule("not i-within-i", lambda each: not each.governs),
    Rule("the same head word", lambda each: each.shares_head),
    Rule("the closest in the mention's clause", lambda each: 0 if _clause_distance(each) else -each.words_apart),
    Rule("the closest in another clause", lambda each: -each.words_apart),
    Rule("the larger phrase", lambda each: len(each.place.tokens)),
)


def choose(anaphor: Anaphor, candidates: list[Candidate]) -> Choice | None:
    if anaphor.kind is Kind.RELATIVE:
        modified = [each.place for each in candidates if each.is_modified]
        if not modified:
            return None
        largest = max(modified, key=lambda place: len(place.tokens))
        return Choice(largest, 0.8, ("Coreference rule: the parser attached the relative clause to it",))
    candidates = list(filter(_is_antecedent, candidates))
    if not candidates or not _passes_filter(candidates[0].parse, anaphor):
        return None
    best, reasons = rank(candidates, RULES)
    return Choice(best.antecedent, 0.5, reasons)
