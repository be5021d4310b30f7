"""The mention detector: pronouns, relative pronouns and definite noun phrases that may refer to something earlier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from eventmine.coreference.categories import noun_categories
from eventmine.coreference.phrases import SUBJECTS, dependents, is_noun, is_plural
from eventmine.syntax.parse import Parse


class Kind(StrEnum):
    RELATIVE = "relative"
    POSSESSIVE = "possessive"
    PRONOUN = "pronoun"
    DEMONSTRATIVE = "demonstrative"  # "this protein", "both factors"
    DEFINITE = "definite"  # "the protein"


_PRONOUNS = {
    "its": (Kind.POSSESSIVE, False),
    "their": (Kind.POSSESSIVE, True),
    "it": (Kind.PRONOUN, False),
    "itself": (Kind.PRONOUN, False),
    "they": (Kind.PRONOUN, True),
    "them": (Kind.PRONOUN, True),
    "themselves": (Kind.PRONOUN, True),
}
_DEMONSTRATIVES = frozenset({"this", "these", "those", "both"})
_DETERMINERS = _DEMONSTRATIVES | {"the", "that"}
_VERB_IS_PLURAL = {"VBZ": False, "VBP": True, "was": False, "were": True}
_PERSONAL = frozenset({"able", "unable", "sufficient", "likely", "require", "know", "show"})  # "it is able to"
_LONGEST = 5  # words from a determiner to its noun


@dataclass(frozen=True, slots=True)
class Anaphor:
    """`plural` is None where the words do not tell."""

    head: int
    tokens: range
    kind: Kind
    plural: bool | None


def may_refer(words: Sequence[str]) -> bool:
    """Could a sentence with these words and no entity refer to an entity in another sentence?"""
    lower = [word.lower() for word in words]
    return any(
        word in _PRONOUNS or (word in _DETERMINERS and any(map(noun_categories, lower[place + 1 : place + _LONGEST])))
        for place, word in enumerate(lower)
    )


def _is_pleonastic(parse: Parse, it: int) -> bool:
    """As in "it is clear that", "it remains to be seen whether" and "makes it possible to"."""
    tree = parse.tree
    verb = tree.heads[it]
    if tree.lemmas[it - 1] == "make":
        return tree.tags[it + 1 : it + 2] == ["JJ"]
    if tree.labels[it] not in SUBJECTS:
        return False
    if tree.lemmas[verb] not in {"be", "appear", "seem", "remain", "become"} and tree.labels[it] != "nsubjpass":
        return tree.tags[verb] == "JJ"
    # What follows says nothing once the sentence ends or a relative clause opens: "it is a kinase that binds".
    near = range(verb + 1, min(verb + 6, len(tree.tags)))
    following = [tree.lemmas[token] for token in takewhile(lambda token: tree.tags[token] not in {".", "WDT"}, near)]
    if "to" in following[:-1] and tree.lemmas[verb] in {"be", "become"}:
        return tree.tags[verb + 2 + following.index("to")] == "VB" and not _PERSONAL & set(following)
    return bool({"that", "whether", "if", "how", "why"} & set(following))


def relative_verb(parse: Parse, pronoun: int) -> int:
    """The verb of the clause that a relative pronoun opens."""
    tree = parse.tree
    token = tree.heads[pronoun]
    while tree.heads[token] != token and tree.labels[token] != "relcl" and not tree.tags[token].startswith("VB"):
        token = tree.heads[token]
    return token


def _relative(parse: Parse, token: int) -> Anaphor:
    """A relative pronoun that is the subject shows its number on the verb."""
    tree = parse.tree
    verb = token + 1 + (tree.tags[token + 1] == "RB")
    plural = None
    if verb < len(tree.tags) and tree.tags[token - 1] != "IN":
        plural = _VERB_IS_PLURAL.get(parse.words[verb], _VERB_IS_PLURAL.get(tree.tags[verb]))
    return Anaphor(token, range(token, token + 1), Kind.RELATIVE, plural)


def _noun_phrase(parse: Parse, determiner: int) -> Anaphor | None:
    """A phrase that names an entity, or that a modifier after it pins down, needs no antecedent."""
    head = parse.tree.heads[determiner]
    tokens = range(determiner, head + 1)
    if not 1 < len(tokens) <= _LONGEST or not is_noun(parse, head) or any(each in parse.entities for each in tokens):
        return None
    demonstrative = parse.words[determiner].lower() in _DEMONSTRATIVES
    if not demonstrative and not noun_categories(parse.tree.lemmas[head]):
        return None
    if dependents(parse, head, "appos") or parse.words[head + 1 : head + 2] == ["of"]:
        return None
    return Anaphor(head, tokens, Kind.DEMONSTRATIVE if demonstrative else Kind.DEFINITE, is_plural(parse, head))


def anaphors(parse: Parse, sentence: range) -> Iterator[Anaphor]:
    tree = parse.tree
    for token in sentence:
        word = parse.words[token].lower()
        if token in parse.entities or not tree.tags[token]:
            continue
        if word in _PRONOUNS:
            if not parse.words[token].isupper() and (word != "it" or not _is_pleonastic(parse, token)):
                yield Anaphor(token, range(token, token + 1), *_PRONOUNS[word])
        elif word in {"which", "whose"} or (word == "that" and tree.tags[token] == "WDT"):
            if sentence.start < token < sentence.stop - 1:
                yield _relative(parse, token)
        elif word in _DETERMINERS and tree.labels[token] == "det" and (anaphor := _noun_phrase(parse, token)):
            yield anaphor
