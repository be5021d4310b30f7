"""The antecedent detector: noun phrases read off a dependency tree, and the entities that each stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from eventmine.coreference.categories import noun_categories
from eventmine.syntax.parse import Parse

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
RELATIVE_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
_NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS"})
_MODIFIERS = frozenset({"compound", "nmod", "amod", "npadvmod"})
_OPENERS = _MODIFIERS | {"det", "predet", "nummod", "poss", "quantmod"}
_DANGLING = frozenset({"IN", "TO", "CC", "DT", ",", ".", ":", "HYPH", "-LRB-"})
_NAMING = frozenset({"call", "term", "name", "designate"})
# An entity's tag is its placeholder's, and taggers miss plurals, so spelling counts too: "cells", but not "Fas".
_PLURAL = re.compile(r"(?:[a-z]{3}[b-hk-np-rtvwy]|[A-Z]{2})s$|\bmice$")


class Extent(StrEnum):
    """How much of "the IL-2 gene in T cells and its promoter" a phrase takes."""

    MODIFIER = "modifier"  # IL-2
    CORE = "core"  # the IL-2 gene; only where the whole phrase holds more entities
    WHOLE = "whole"  # the IL-2 gene in T cells
    LIST = "list"  # all of it


@dataclass(frozen=True, slots=True)
class Phrase:
    """`entities` are the entity tokens inside it. `names` are those that it stands for, which may lie outside it."""

    head: int
    tokens: range
    extent: Extent
    plural: bool
    entities: tuple[int, ...]
    names: tuple[int, ...]
    closing: int | None = None  # the bracket that ends the aside which it is in

    def visible_from(self, token: int) -> bool:
        """What is in brackets is reached through the phrase before them, once they have closed."""
        return self.tokens.stop <= token and (self.closing is None or token < self.closing)


def is_noun(parse: Parse, token: int) -> bool:
    return parse.tree.tags[token] in _NOUN_TAGS or token in parse.entities


def is_plural(parse: Parse, token: int) -> bool:
    tagged = parse.tree.tags[token] in {"NNS", "NNPS"} and token not in parse.entities
    return tagged or bool(_PLURAL.search(parse.words[token]))


def dependents(parse: Parse, token: int, *labels: str) -> list[int]:
    tree = parse.tree
    return [child for child in tree.children[token] if tree.labels[child] in labels]


def conjuncts(parse: Parse, token: int) -> list[int]:
    """A token and everything that is coordinated with it further on."""
    found = [token]
    for each in found:
        found += dependents(parse, each, "conj")
    return sorted(found)


def aliases(parse: Parse, head: int) -> list[int]:
    """Nouns that the sentence equates with this one, by apposition, "is a" or "called"."""
    tree = parse.tree
    label, parent = tree.labels[head], tree.heads[head]
    found = dependents(parse, head, "appos")
    for verb in dependents(parse, head, "acl"):
        if tree.lemmas[verb] in _NAMING:
            found += dependents(parse, verb, "oprd", "dobj")
    if label == "appos":
        found.append(parent)
    elif label == "attr":
        found += dependents(parse, parent, *SUBJECTS)
    return found


def _own_names(parse: Parse, head: int) -> list[int]:
    """The head itself, or the entities in "the IL-2 and IL-4 genes"."""
    if head in parse.entities:
        return [head]
    if not noun_categories(parse.tree.lemmas[head]):
        return []
    modifiers = dependents(parse, head, "compound", "nmod")
    modifiers += [inner for each in modifiers for inner in dependents(parse, each, "compound", "appos")]
    return [token for each in modifiers for token in conjuncts(parse, each) if token in parse.entities]


def _names(parse: Parse, head: int) -> list[int]:
    return _own_names(parse, head) or [
        name for alias in aliases(parse, head) for each in conjuncts(parse, alias) for name in _own_names(parse, each)
    ]


def _edge(parse: Parse, token: int, side: int) -> int:
    """The first (side 0) or last (side -1) token under this one."""
    children = parse.tree.children
    while children[token] and (children[token][side] < token) == (side == 0):
        token = children[token][side]
    return token


def _start(parse: Parse, head: int, sentence: range) -> int:
    openers = dependents(parse, head, *_OPENERS)
    start = _edge(parse, openers[0], 0) if openers and openers[0] < head else head
    # Parsers often break up a long run of modifiers, so whatever is glued to the phrase or piled before it joins it.
    tags = parse.tree.tags
    while start > sentence.start and tags[start] != "DT":
        glued = parse.glued[start] and parse.words[start - 1] != "("
        if parse.words[start - 1] == ")" and "(" in (before := parse.words[sentence.start : start][::-1]):
            start -= before.index("(") + 1
        elif glued or is_noun(parse, start - 1) or tags[start - 1] in {"JJ", "DT"}:
            start -= 1
        else:
            break
    return start


def _core_stop(parse: Parse, head: int, sentence: range) -> int:
    """Past the head come numbers, names with no comma before them, and brackets."""
    tree, words = parse.tree, parse.words
    stop = head + 1
    while stop < sentence.stop:
        if words[stop] == "(" and ")" in (rest := words[stop : sentence.stop]):
            stop += rest.index(")") + 1
        elif tree.heads[stop] == head and tree.labels[stop] in {"nummod", "appos"}:
            stop += 1
        elif words[stop] in {"-", "/"} and stop + 1 < sentence.stop and is_noun(parse, stop + 1):
            stop += 2
        else:
            break
    return stop


def _whole_stop(parse: Parse, head: int, core_stop: int) -> int:
    """Prepositional and participial modifiers belong to a phrase, up to the first relative clause."""
    tree = parse.tree
    stop = core_stop
    for child in tree.children[head]:
        if child < core_stop or tree.labels[child] == "punct":
            continue
        if tree.labels[child] not in {"prep", "acl", "amod", "appos"} or parse.words[_edge(parse, child, 0) - 1] == ",":
            break
        stop = max(stop, _edge(parse, child, -1) + 1)
    stop = next((token for token in range(core_stop, stop) if tree.tags[token] in RELATIVE_TAGS), stop)
    while stop > core_stop and tree.tags[stop - 1] in _DANGLING:
        stop -= 1
    return stop


def _list_stop(parse: Parse, core_stop: int, sentence: range) -> int | None:
    """Where "A, B and C" ends, read from the words, since parsers often misjudge long lists of names."""
    tags = parse.tree.tags
    token, closed = core_stop, False
    while token < sentence.stop and not closed and tags[token] in {",", "CC"}:
        while token < sentence.stop and tags[token] in {",", "CC"}:
            closed = tags[token] == "CC"
            token += 1
        last = None
        while token < sentence.stop and (is_noun(parse, token) or tags[token] in {"DT", "JJ", "CD"}):
            last = token if is_noun(parse, token) else last
            token = _core_stop(parse, token, sentence)
        if last is None:
            return None
    return token if closed else None


def phrase(parse: Parse, head: int, tokens: range, extent: Extent = Extent.WHOLE, closing: int | None = None) -> Phrase:
    members = [each for each in conjuncts(parse, head) if each in tokens]
    entities = tuple(token for token in tokens if token in parse.entities)
    names = {name for member in members for name in _names(parse, member)}
    if head in parse.entities or extent is Extent.LIST:
        names.update(_listed(parse, range(head, tokens.stop)))
    plural = extent is Extent.LIST or len(members) > 1 or is_plural(parse, head)
    return Phrase(head, tokens, extent, plural, entities, tuple(sorted(names)), closing)


def _listed(parse: Parse, tokens: range) -> Iterator[int]:
    """The entities of a list or in brackets after a name, up to the first preposition or verb."""
    for token in tokens:
        if parse.tree.tags[token].startswith(("IN", "VB")):
            return
        if token in parse.entities and parse.tree.labels[token] not in {"compound", "npadvmod"}:
            yield token


def _closings(parse: Parse, sentence: range) -> dict[int, int]:
    """For each token in brackets, the bracket that closes them."""
    closings: dict[int, int] = {}
    opened = []
    for token in sentence:
        if parse.words[token] == "(":
            opened.append(token)
        elif parse.words[token] == ")" and opened:
            closings = dict.fromkeys(range(opened.pop(), token), token) | closings
    return closings


def phrases(parse: Parse, sentence: range) -> Iterator[Phrase]:
    """Every noun phrase of a sentence, in the order of their heads."""
    labels = parse.tree.labels
    closings = _closings(parse, sentence)
    listed = sentence.start
    for head in sentence:
        is_modifier = labels[head] in _MODIFIERS
        if not is_noun(parse, head) or (is_modifier and head not in parse.entities):
            continue
        core_stop = _core_stop(parse, head, sentence)
        if is_modifier:
            start, stops = head, {core_stop: Extent.MODIFIER}
        else:
            start, stop = _start(parse, head, sentence), _whole_stop(parse, head, core_stop)
            stops = {stop: Extent.WHOLE}
            if any(token in parse.entities for token in range(core_stop, stop)):
                stops[core_stop] = Extent.CORE
            last = conjuncts(parse, head)[-1]
            if last >= stop and labels[head] != "conj":
                stops[_whole_stop(parse, last, _core_stop(parse, last, sentence))] = Extent.LIST
        list_stop = _list_stop(parse, core_stop, sentence) if head >= listed else None
        if list_stop and sum(token in parse.entities for token in range(start, list_stop)) > 1:
            listed = list_stop
            stops.setdefault(list_stop, Extent.LIST)
        for stop, extent in stops.items():
            yield phrase(parse, head, range(start, stop), extent, closings.get(head))
