"""What a name may stand for, and how likely each meaning is before its document is considered."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from eventmine.entities.spellings import broader_names, gene_spellings, term_spellings
from eventmine.entities.tables import Concept, Origin, Sense, bundled_tables
from eventmine.entities.types import Category
from eventmine.entities.words import case_of, name_key

LONGEST_NAME = 200  # characters

# Scores are log-odds among the meanings of one name.
_SOURCE = {Origin.STANDARD: 2.5, Origin.CURATED: 2.5, Origin.SYNONYM: 1.0, Origin.ALIAS: 0.0, Origin.DERIVED: -2.5}
_FAME = 0.05  # for each unit of a concept's strength
_SAME_CASE = 1.2
_RODENT_NAME = -1.2  # it is not also a name of the human gene
_FAMILY = 1.3  # a name for both a family and one member is safer as the family
_USE = 0.16  # for each unit of the strength of its use in the corpora
_UNLISTED = 0.0  # for a meaning that the corpora alone give
_SHORTEST_RARE_NAME = 4  # a shorter one is a local abbreviation, unless it is listed or several abstracts use it
_SEVERAL = 14


class Meaning(NamedTuple):
    concept: Concept
    score: float
    listed: bool  # whether a vocabulary gives it, and not the corpora alone


def ranked(senses: Iterable[Sense], name: str) -> list[Meaning]:
    """The likeliest first."""
    listed, used = {}, {}
    for sense in senses:
        if sense.source != Origin.CORPUS:
            same_case = sense.case == case_of(name)
            listed[sense.concept] = _SOURCE[sense.source] + _FAME * sense.strength + _SAME_CASE * same_case
        else:
            used[sense.concept] = sense.strength

    meanings = []
    for number in listed | used:
        if number in listed or used[number] >= _SEVERAL or len(name_key(name)) >= _SHORTEST_RARE_NAME:
            concept = bundled_tables().concept(number)
            score = listed.get(number, _UNLISTED) + _USE * used.get(number, 0)
            score += _RODENT_NAME * (concept.species in ("mouse", "rat")) + _FAMILY * bool(concept.members)
            meanings.append(Meaning(concept, score, number in listed))
    return sorted(meanings, key=lambda meaning: -meaning.score)


def exact_meanings(name: str, category: Category) -> list[Meaning]:
    return ranked((sense for sense in bundled_tables().senses(name_key(name)) if sense.category == category), name)


@lru_cache(maxsize=20_000)
def meanings_of(name: str, category: Category) -> tuple[tuple[Meaning, ...], bool]:
    """The meanings of the first spelling that the tables have, and whether that is the name as written."""
    if 1 < len(name) <= LONGEST_NAME:
        spellings = gene_spellings(name) if category == Category.GENE else term_spellings(name)
        if category == Category.DISEASE:
            spellings = chain(spellings, *map(term_spellings, broader_names(name)))
        for spelling in spellings:
            if meanings := exact_meanings(spelling, category):
                return tuple(meanings), name_key(spelling) == name_key(name)
    return (), False
