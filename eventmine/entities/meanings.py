"""What a name may stand for, and how likely each meaning is before its document is considered."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from eventmine.entities.spellings import gene_spellings, term_spellings
from eventmine.entities.tables import Concept, Sense, Source, bundled_tables
from eventmine.entities.types import Category
from eventmine.entities.words import case_of, name_key

LONGEST_NAME = 200  # characters

# Scores are log-odds among the meanings of one name.
_SOURCE = {Source.STANDARD: 3.0, Source.CURATED: 5.0, Source.SYNONYM: 2.0, Source.ALIAS: 0.5, Source.DERIVED: -2.0}
_FAME = 0.1  # for each unit of a concept's strength
_SAME_CASE = 0.7
_USED, _USED_OFTEN = 1.0, 0.15  # in the corpora, and for each unit of that strength
_UNLISTED_FAME = 50  # stands in for the strength of a meaning that only the corpora give


class Meaning(NamedTuple):
    concept: Concept
    score: float
    listed: bool  # whether a vocabulary gives it, and not the corpora alone


def ranked(senses: Iterable[Sense], name: str) -> list[Meaning]:
    """The likeliest first."""
    listed, used = {}, {}
    for sense in senses:
        if sense.source == Source.CORPUS:
            used[sense.concept] = _USED + _USED_OFTEN * sense.strength
        else:
            listed[sense.concept] = _SOURCE[sense.source] + _FAME * sense.strength
            listed[sense.concept] += _SAME_CASE * (sense.case == case_of(name))

    meanings = []
    for number in listed | used:
        unlisted = _SOURCE[Source.DERIVED] + _FAME * _UNLISTED_FAME
        score = listed.get(number, unlisted) + used.get(number, 0.0)
        meanings.append(Meaning(bundled_tables().concept(number), score, number in listed))
    return sorted(meanings, key=lambda meaning: -meaning.score)


def exact_meanings(name: str, category: Category) -> list[Meaning]:
    return ranked((sense for sense in bundled_tables().senses(name_key(name)) if sense.category == category), name)


@lru_cache(maxsize=20_000)
def meanings_of(name: str, category: Category) -> tuple[tuple[Meaning, ...], bool]:
    """The meanings of the first spelling that the tables have, and whether that is the name as written."""
    if len(name) <= LONGEST_NAME:
        spellings = gene_spellings(name) if category == Category.GENE else term_spellings(name)
        for number, spelling in enumerate(spellings):
            if meanings := exact_meanings(spelling, category):
                return tuple(meanings), number == 0
    return (), False
