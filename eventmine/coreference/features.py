"""What the learned ranker sees of a candidate. Features are phrases, since the strongest are shown as reasons."""

from collections.abc import Iterator
from functools import lru_cache

from eventmine.coreference.anaphors import Anaphor, Kind, relative_verb
from eventmine.coreference.candidates import Candidate, Choice
from eventmine.coreference.categories import noun_categories
from eventmine.coreference.phrases import conjuncts, dependents
from eventmine.syntax.parse import Parse

_FAMILIES = {
    Kind.RELATIVE: ("relative",),
    Kind.POSSESSIVE: ("pronoun", "possessive", "any"),
    Kind.PRONOUN: ("pronoun", "personal", "any"),
    Kind.DEMONSTRATIVE: ("noun", "any"),
    Kind.DEFINITE: ("noun", "any"),
}
_STEPS = (0, 1, 2, 3, 5, 8, 12, 20, 35)
_NUMBERS = {"both": 2, "two": 2, "three": 3, "four": 4}


def families(anaphor: Anaphor) -> tuple[str, ...]:
    """The groups of weights that score this kind of anaphor. Kinds share a group to share what is learned."""
    return _FAMILIES[anaphor.kind]


@lru_cache(maxsize=4096)
def _at_most(count: int, what: str) -> list[str]:
    """Every step that a count stays under, so that neighbouring counts share most of their weight."""
    return [f"at most {step} {what}" for step in _STEPS if count <= step]


def _category(parse: Parse, token: int) -> str:
    if token in parse.entities:
        return "an entity"
    return min(noun_categories(parse.tree.lemmas[token]), key=lambda each: (each != "protein", each), default="other")


def unlinked_features(parse: Parse, anaphor: Anaphor) -> list[str]:
    """Signs that an anaphor has no antecedent at all."""
    tree, head = parse.tree, anaphor.head
    following = min(head + 1, len(tree.tags) - 1)
    found = [anaphor.kind.value, f"opens with {parse.words[anaphor.tokens.start].lower()}", f"is {tree.labels[head]}"]
    if len(anaphor.tokens) == 1:
        verb = relative_verb(parse, head) if anaphor.kind is Kind.RELATIVE else tree.heads[head]
        found += [f"under {tree.lemmas[verb]}", f"after {tree.tags[head - 1]}"]
    else:
        found += [
            f"noun {tree.lemmas[head]}",
            f"{anaphor.kind} {_category(parse, head)}",
            f"{anaphor.kind} of {len(anaphor.tokens)} words",
            f"{anaphor.kind} before {tree.tags[following]}",
            f"{anaphor.kind} modified {bool(dependents(parse, head, 'relcl', 'acl', 'prep'))}",
        ]
    return [f"unlinked: {each}" for each in found]


def _shared(each: Candidate, rank: int) -> Iterator[str]:
    parse, place, antecedent = each.parse, each.place, each.antecedent
    tree = parse.tree
    holds = "stands for an entity" if antecedent.names else "holds an entity" if antecedent.entities else "no entity"
    agrees = "agrees in number" if each.agrees_in_number else "differs in number"
    yield holds
    yield agrees
    yield f"{place.extent} phrase"
    yield f"{place.extent} phrase, {agrees}"
    yield f"{place.extent} phrase, {holds}"
    yield f"{min(len(antecedent.entities), 3)} entities, plural anaphor {each.anaphor.plural}"
    yield f"head is {_category(parse, antecedent.head)}"
    yield from _at_most(each.words_apart, "words away")
    yield from _at_most(rank, "agreeing phrases between")
    yield f"role {each.role}"
    yield from _at_most(len(place.tokens), "words long")
    if each.role == "pobj":
        yield f"after {tree.lemmas[tree.heads[place.head]]}"
    if tree.labels[place.head] in {"conj", "appos"}:
        yield f"is a later {tree.labels[place.head]}, plural anaphor {each.anaphor.plural}"
    if place.head not in parse.entities:
        yield f"head word {tree.lemmas[place.head]}"
        yield f"opens with {tree.lemmas[place.tokens.start] if tree.tags[place.tokens.start] == 'DT' else 'no article'}"


def _relative(each: Candidate) -> Iterator[str]:
    parse, place = each.parse, each.place
    tree, pronoun = parse.tree, each.anaphor.head
    opening = f"{', ' * (tree.tags[pronoun - 1] == ',')}{tree.lemmas[pronoun]}"
    start = place.tokens.start
    yield f"{opening} after {tree.lemmas[start] if tree.tags[start] == 'DT' else _category(parse, place.head)}"
    yield f"{opening} after {place.extent} phrase"
    yield f"next to the pronoun {each.is_adjacent}, the parser's choice {each.is_modified}"
    yield f"the clause's verb is {tree.lemmas[relative_verb(parse, pronoun)]}, {_category(parse, place.head)}"
    if place is not each.antecedent:
        yield f"shares the antecedent of an earlier {tree.tags[place.head]}"
    if each.is_apposed:
        yield "an apposition lies between"
    if each.is_modified:
        yield "the parser attached the relative clause to it"
    if each.is_adjacent:
        yield "next to the relative pronoun"


def _salience(each: Candidate, entity_rank: int) -> Iterator[str]:
    parse, place, antecedent, discourse = each.parse, each.place, each.antecedent, each.discourse
    tree, head = parse.tree, each.anaphor.head
    where = ("in the same sentence", "in the sentence before", "further back")[min(each.sentences_apart, 2)]
    opens = head - parse.sentences[parse.sentence_of[head]].start < 6
    yield where
    yield f"{where}, anaphor opens its sentence {opens}"
    yield f"{where}, role {each.role}"
    yield f"role {each.role}, anaphor's role {tree.labels[tree.heads[head] if tree.labels[head] == 'poss' else head]}"
    if antecedent.names:
        yield from _at_most(each.mentions, "mentions so far")
        yield from _at_most(entity_rank, "entities between")
        yield f"an entity {where}"
        yield f"an entity under {tree.lemmas[tree.heads[head]]}"
        if any(discourse.name(name) in discourse.opening for name in antecedent.names):
            yield "named in the first sentence"
        if each.is_named_after:
            yield "named again right after the anaphor"
    if place is not antecedent:
        yield "an earlier anaphor refers to it"
        yield f"an earlier anaphor refers to it, the same word {each.shares_head}"
    if not each.sentences_apart:
        yield f"{each.path[0]} steps up and {each.path[1]} down the tree"
        for name in ("governs", "commands", "is_co_argument", "is_paired", "is_controller"):
            if getattr(each, name):
                yield name.replace("_", " ")
        if each.commands:
            yield f"commands as {each.role}"
    if each.role == "pobj":
        owner = tree.heads[tree.heads[place.head]]
        yield f"{tree.lemmas[tree.heads[place.head]]} phrase in a {tree.labels[owner]}"
    before = tree.tags[place.tokens.start - 1] if place.tokens.start else "."
    yield f"follows {before}"
    yield f"precedes {tree.tags[place.tokens.stop][:2]}"
    if each.words_apart <= 1:
        yield f"only {' '.join(tree.lemmas[place.tokens.stop : each.anaphor.tokens.start + 1])} follows"
    if each.is_in_subject:
        yield f"part of a subject, entity {bool(antecedent.names)}"
    if each.is_parallel:
        yield "modifies the same noun as the pronoun"


def _description(each: Candidate) -> Iterator[str]:
    parse, anaphor = each.parse, each.anaphor
    category = _category(parse, anaphor.head)
    if each.shares_head:
        yield "the same head word"
        yield f"the same head word, {anaphor.kind}, entity {bool(each.antecedent.entities)}"
    if each.was_so_called:
        yield "described earlier by the same noun"
    yield f"anaphor is {category}, head is {_category(parse, each.antecedent.head)}"
    if each.antecedent.names:
        yield f"an entity for {parse.tree.lemmas[anaphor.head]}"
        yield f"an entity for {anaphor.kind} {category}"
    for token in anaphor.tokens:
        if count := _NUMBERS.get(parse.words[token].lower()):
            members = len(conjuncts(parse, each.antecedent.head))
            yield f"as many as the anaphor counts {count in (members, len(each.antecedent.entities))}"


def features(anaphor: Anaphor, candidates: list[Candidate], by_rules: Choice | None) -> Iterator[list[str]]:
    """The features of each candidate, which come nearest first."""
    agreeing: set[int] = set()
    named: set[int] = set()
    for each in candidates:
        found = list(_shared(each, len(agreeing - {each.place.head})))
        if anaphor.kind is Kind.RELATIVE:
            found += _relative(each)
        else:
            found += _salience(each, len(named - set(each.antecedent.names)))
        if len(anaphor.tokens) > 1:
            found += _description(each)
        if by_rules and by_rules.antecedent is each.antecedent:
            found.append("the rules' choice")
        yield found
        if each.agrees_in_number:
            agreeing.add(each.place.head)
            named.update(each.antecedent.names)
