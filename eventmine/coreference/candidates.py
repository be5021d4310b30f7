"""Pairs each anaphor with the phrases before it, and says what the rules and the ranker may ask about a pair."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from eventmine.coreference.anaphors import Anaphor, Kind, anaphors, relative_verb
from eventmine.coreference.categories import noun_categories, type_categories
from eventmine.coreference.phrases import SUBJECTS, Extent, Phrase, aliases, dependents, phrases
from eventmine.syntax.parse import Parse

# How many sentences back an antecedent may lie, and how many of the nearest phrases are weighed.
_REACH = {Kind.RELATIVE: 0, Kind.POSSESSIVE: 1, Kind.PRONOUN: 1, Kind.DEMONSTRATIVE: 3, Kind.DEFINITE: 3}
_MOST = {Kind.RELATIVE: 12, Kind.POSSESSIVE: 30, Kind.PRONOUN: 30, Kind.DEMONSTRATIVE: 50, Kind.DEFINITE: 50}
_FILLERS = frozenset({",", "IN", "TO", "-LRB-", "-RRB-"})
_WORD = re.compile(r"[a-z]{3,}")


class Discourse:
    """What the text has said so far about each entity name: how often it came up, and what it was called."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.counts: Counter[str] = Counter()
        self.nouns: defaultdict[str, set[str]] = defaultdict(set)
        self.opening: set[str] = set()

    def name(self, token: int) -> str:
        return self.parse.words[token].lower()

    def read(self, sentence: range) -> None:
        parse, tree = self.parse, self.parse.tree
        for token in filter(parse.entities.__contains__, sentence):
            name, head = self.name(token), tree.heads[token]
            self.counts[name] += 1
            if sentence.start == 0:
                self.opening.add(name)
            described = [token, *aliases(parse, token)]
            if tree.labels[token] in SUBJECTS:
                described += dependents(parse, head, "attr")
            elif tree.labels[token] == "compound":
                described.append(head)
            # An abbreviation in brackets takes the words of its long form.
            if parse.words[token - 1] == "(":
                described += range(max(sentence.start, token - 3), token - 1)
            for each in described:
                self.nouns[name].update(
                    _WORD.findall(self.name(each)) if each in parse.entities else [tree.lemmas[each]]
                )


@dataclass(slots=True)
class Candidate:
    """An anaphor and a phrase before it. If that `place` is itself an anaphor, `antecedent` is what it refers to."""

    discourse: Discourse
    anaphor: Anaphor
    place: Phrase
    antecedent: Phrase

    @property
    def parse(self) -> Parse:
        return self.discourse.parse

    @property
    def sentences_apart(self) -> int:
        return self.parse.sentence_of[self.anaphor.head] - self.parse.sentence_of[self.place.head]

    @property
    def words_apart(self) -> int:
        return self.anaphor.tokens.start - self.place.tokens.stop

    @property
    def role(self) -> str:
        """The phrase's grammatical role; a conjunct or an apposition has that of its head."""
        tree, token = self.parse.tree, self.place.head
        while tree.labels[token] in {"conj", "appos"} and tree.heads[token] != token:
            token = tree.heads[token]
        return "subject" if tree.labels[token] in SUBJECTS else tree.labels[token]

    @property
    def agrees_in_number(self) -> bool:
        return self.anaphor.plural in (None, self.place.plural)

    @property
    def agrees_in_type(self) -> bool:
        """False where "this protein" would be linked to an entity such as an organism."""
        wanted = noun_categories(self.parse.tree.lemmas[self.anaphor.head])
        entities = (entity for name in self.antecedent.names for entity in self.parse.entities[name])
        found = [type_categories(entity.type) for entity in entities]
        return not wanted or not found or any(not each or each & wanted for each in found)

    @property
    def shares_head(self) -> bool:
        lemmas = self.parse.tree.lemmas
        return lemmas[self.anaphor.head] == lemmas[self.place.head]

    @property
    def was_so_called(self) -> bool:
        """The text has described one of the phrase's entities with the anaphor's noun."""
        noun, discourse = self.parse.tree.lemmas[self.anaphor.head], self.discourse
        return any(noun in discourse.nouns[discourse.name(name)] for name in self.antecedent.names)

    @property
    def mentions(self) -> int:
        """How often the text has named the phrase's entity."""
        return max((self.discourse.counts[self.discourse.name(name)] for name in self.antecedent.names), default=0)

    @property
    def governs(self) -> bool:
        """The anaphor is part of the phrase's modifiers: i-within-i."""
        tree = self.parse.tree
        for token in ancestors(self.parse, self.anaphor.head):
            if tree.heads[token] == self.place.head != token:
                return tree.labels[token] not in {"conj", "appos", "relcl"}
        return False

    @property
    def commands(self) -> bool:
        """The anaphor lies under the word that the phrase depends on."""
        return self.parse.tree.heads[self.place.head] in ancestors(self.parse, self.anaphor.head)

    @property
    def path(self) -> tuple[int, int]:
        """Steps up the tree from the phrase and down to the anaphor, counted up to three and five."""
        above = list(ancestors(self.parse, self.anaphor.head))
        for up, token in enumerate(ancestors(self.parse, self.place.head)):
            if token in above:
                return min(up, 3), min(above.index(token), 5)
        return 3, 5

    @property
    def is_controller(self) -> bool:
        """The phrase is the nearest subject above the anaphor, as in "X acts through its receptor"."""
        above = list(ancestors(self.parse, self.anaphor.head))
        subjects = (each for token in above for each in dependents(self.parse, token, *SUBJECTS) if each not in above)
        return next(subjects, None) == self.place.head

    @property
    def is_in_subject(self) -> bool:
        """As in "expression of X rose"."""
        labels = self.parse.tree.labels
        return any(labels[token] in SUBJECTS for token in islice(ancestors(self.parse, self.place.head), 4))

    @property
    def is_parallel(self) -> bool:
        """As in "expression of X rose, but its expression in B cells fell"."""
        tree = self.parse.tree
        owner = tree.heads[self.place.head]
        if tree.lemmas[owner] == "of":
            owner = tree.heads[owner]
        return self.anaphor.kind is Kind.POSSESSIVE and tree.lemmas[owner] == tree.lemmas[tree.heads[self.anaphor.head]]

    @property
    def is_named_after(self) -> bool:
        """In "its binding to X", "its" is not X."""
        parse, head = self.parse, self.anaphor.head
        rest = range(head + 1, min(head + 10, parse.sentences[parse.sentence_of[head]].stop))
        later = {self.discourse.name(token) for token in rest if token in parse.entities}
        return any(self.discourse.name(name) in later for name in self.antecedent.names)

    @property
    def is_co_argument(self) -> bool:
        """In "X binds it", "it" is not X."""
        heads = self.parse.tree.heads
        reflexive = self.parse.words[self.anaphor.head].endswith(("self", "selves"))
        return not reflexive and heads[self.anaphor.head] == heads[self.place.head]

    @property
    def is_paired(self) -> bool:
        """As in "X and its receptor" and "binding of X to its receptor"."""
        if self.words_apart > 3:
            return False
        between = " ".join(self.parse.words[self.place.tokens.stop : self.anaphor.tokens.start])
        return between in {"and", "or", "nor", "as well as"} or (between in {"to", "with"} and self.role == "pobj")

    @property
    def is_modified(self) -> bool:
        """The parser attached the relative clause to this phrase."""
        return self.parse.tree.heads[relative_verb(self.parse, self.anaphor.head)] == self.place.head

    @property
    def is_adjacent(self) -> bool:
        """Only punctuation or a preposition lies between the two."""
        between = self.parse.tree.tags[self.place.tokens.stop : self.anaphor.tokens.start]
        return between[-2:] in (["DT", "IN"], ["CD", "IN"]) if len(between) == 3 else set(between) <= _FILLERS

    @property
    def is_apposed(self) -> bool:
        """Only an apposition lies between the two, as in "X, a kinase, which"."""
        between = self.parse.tree.tags[self.place.tokens.stop : self.anaphor.tokens.start]
        return between[:1] == between[-1:] == [","] and between.count(",") == 2 and "CC" not in between


class Choice(NamedTuple):
    antecedent: Phrase
    confidence: float | None
    reasons: tuple[str, ...]


Chooser = Callable[[Anaphor, list[Candidate]], Choice | None]


def ancestors(parse: Parse, token: int) -> Iterator[int]:
    """A token, its head, and so on up to the root."""
    heads = parse.tree.heads
    yield token
    while heads[token] != token:
        yield (token := heads[token])


def _may_follow(parse: Parse, anaphor: Anaphor, other: Anaphor) -> bool:
    """May an anaphor take over what an earlier one refers to? Relative pronouns do in "that ... and that"."""
    if other.kind is Kind.RELATIVE:
        return anaphor.kind is Kind.RELATIVE and parse.tree.tags[anaphor.head - 1] == "CC"
    return anaphor.kind is not Kind.RELATIVE or len(other.tokens) > 1


def _as_place(anaphor: Anaphor, antecedent: Phrase) -> Phrase:
    plural = antecedent.plural if anaphor.plural is None else anaphor.plural
    return Phrase(anaphor.head, anaphor.tokens, Extent.WHOLE, plural, entities=(), names=())


def link(parse: Parse, choose: Chooser) -> Iterator[tuple[Anaphor, Choice]]:
    """Read a document from left to right, and let `choose` pick among each anaphor's candidates, nearest first."""
    discourse = Discourse(parse)
    # A sentence's phrases are found only once an anaphor is in reach of them.
    found: dict[int, list[Phrase]] = {}
    resolved: deque[tuple[Anaphor, Phrase]] = deque(maxlen=10)
    for number, sentence in enumerate(parse.sentences):
        discourse.read(sentence)
        for anaphor in anaphors(parse, sentence):
            reach = range(max(0, number - _REACH[anaphor.kind]), number + 1)
            for each in reach:
                if each not in found:
                    found[each] = list(phrases(parse, parse.sentences[each]))
            pairs = [(place, place) for each in reach for place in found[each]]
            earlier = {
                other.head: (_as_place(other, antecedent), antecedent)
                for other, antecedent in resolved
                if parse.sentence_of[other.head] in reach and _may_follow(parse, anaphor, other)
            }
            pairs = [pair for pair in pairs if pair[0].head not in earlier] + list(earlier.values())
            pairs = [pair for pair in pairs if pair[0].visible_from(anaphor.tokens.start)]
            pairs.sort(key=lambda pair: -pair[0].head)
            candidates = [Candidate(discourse, anaphor, *pair) for pair in pairs[: _MOST[anaphor.kind]]]
            if candidates and (choice := choose(anaphor, candidates)):
                yield anaphor, choice
                resolved.append((anaphor, choice.antecedent))
