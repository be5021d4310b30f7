"""The gene inside a word such as "pAKT", "siSTAT3", "Ptenfl" or "KRASG12C"."""

import re
from functools import lru_cache
from typing import NamedTuple

from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import Category
from eventmine.entities.words import name_key

_AMINO_ACID = "[ACDEFGHIKLMNPQRSTVWY]"
SUBSTITUTION = rf"{_AMINO_ACID}[1-9]\d{{1,3}}(?:{_AMINO_ACID}|X|fs)"
_PREFIX = re.compile(r"(?:p|si|sh|sg|oe|dn|ca|wt|anti|phospho|Ad|Lv|LV|GST|GFP|Delta)(?=[A-Z]|m[A-Z]|p\d)")
_SUFFIX = re.compile(
    rf"(?:(?P<variant>{SUBSTITUTION})|[ci]?KO|KD|WT|wt|OE|Tg|flox|fl|f|lox|loxP|null|mut|high|hi|low|lo|Cre|i|Delta\w*)$"
)
_OWN_NAMES = ("prb", "pvhl")  # their "p" is for "protein"
_WELL_KNOWN = 35  # the strength of a gene with about 30 papers


class Core(NamedTuple):
    """Where the gene's name is in a word, and whether all that follows it is a variant."""

    start: int
    end: int
    has_variant: bool = False


@lru_cache(maxsize=50_000)
def gene_within(word: str) -> Core | None:
    """The part of a word that is a gene's name, if that is not all of it.

    >>> gene_within("pERK"), gene_within("PERK")
    (Core(start=1, end=4, has_variant=False), None)
    """
    if not 3 < len(word) < 30 or name_key(word) in _OWN_NAMES or (word.isalpha() and word.islower()):
        return None
    prefix = _PREFIX.match(word)
    start = prefix.end() if prefix else 0
    if start and _is_gene(word[start:], _WELL_KNOWN) and (word[0].islower() or not _is_gene(word)):
        return Core(start, len(word))
    if _is_gene(word):
        return None
    suffix = _SUFFIX.search(word, start + 2)
    if not suffix or not word[suffix.start() - 1].isalnum():
        return None
    gene, variant = word[start : suffix.start()], suffix["variant"] or ""
    is_gene = _is_gene(gene, _WELL_KNOWN) or (len(variant) > 4 and _is_gene(gene.removeprefix("h")))
    return Core(start, suffix.start(), bool(variant)) if is_gene else None


def _is_gene(name: str, strength: int = 0) -> bool:
    return any(
        sense.category == Category.GENE and sense.source < Origin.DERIVED and sense.strength >= strength
        for sense in bundled_tables().senses(name_key(name))
    )
