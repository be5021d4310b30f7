"""What the tagger's network is told about each token. All of this is part of the format of its weights."""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from eventmine.entities.affixes import gene_within
from eventmine.entities.matching import SplitText
from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import CHEMICAL, DISEASE, PROTEIN, VARIANT, Category
from eventmine.entities.words import Case, case_of, plain

TAGGED = (PROTEIN, CHEMICAL, DISEASE, VARIANT)
BEGIN, INSIDE, END, WHOLE = range(4)
LABELS = 1 + 4 * len(TAGGED)  # the first is for a token outside every name
BUCKETS = 1 << 15
_LONGEST_WORD = 40

# For each kind of name in the tables: the token's four places in it, and four traits of the name.
_FAMILIES, _KINDS, _PER_KIND = len(Category), len(Category) + 1, 8
TABLE_WIDTH = _KINDS * _PER_KIND
_GLUED_LEFT, _GLUED_RIGHT, _HOLDS_GENE, _SHORT_FORM, _LONG_FORM, _LONG_FORM_KINDS = range(TABLE_WIDTH, TABLE_WIDTH + 6)
WIDTH = _LONG_FORM_KINDS + _KINDS
_RUN = re.compile(r"(.)\1\1+")


class Features(NamedTuple):
    """`heads` has, for an abbreviation, the token that ends its long form, and -1 for any other token."""

    flags: np.ndarray
    heads: np.ndarray


def label(type: str, place: int) -> int:
    return 1 + 4 * TAGGED.index(type) + place


def word_form(word: str) -> str:
    return plain(word[:_LONGEST_WORD]) or word


def spelling_buckets(form: str) -> list[int]:
    """Hashes of a word, its shape and its runs of letters."""
    shape = "".join("A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else c for c in form)
    shape = _RUN.sub(r"\1\1\1", shape)
    marked = "<" + re.sub(r"\d", "0", form.lower()) + ">"
    runs = [marked[start : start + size] for size in (3, 5) for start in range(len(marked) - size + 1)]
    names = [f"word {form}", f"shape {shape}", f"shape {shape} {min(len(form), 8)}", f"end {marked[-4:]}", *runs]
    return [zlib.crc32(name.encode(errors="replace")) % BUCKETS for name in names]


def features(tokens: SplitText) -> Features:
    flags = np.zeros((len(tokens), WIDTH), np.float32)
    glued = np.equal(tokens.starts[1:], tokens.ends[:-1])
    flags[1:, _GLUED_LEFT], flags[:-1, _GLUED_RIGHT] = glued, glued
    flags[:, _HOLDS_GENE] = [gene_within(word) is not None for word in tokens.words]
    _mark_known_names(tokens, flags)
    return Features(flags, _mark_abbreviations(tokens, flags))


@lru_cache(maxsize=50_000)
def _traits(key: str, case: Case) -> dict[int, tuple[float, ...]]:
    """What the corpora say is left out, or the network would learn to trust the names that it trains on."""
    tables = bundled_tables()
    traits: dict[int, tuple[float, ...]] = {}
    for sense in tables.senses(key):
        if sense.source != Origin.CORPUS:
            is_family = sense.category == Category.GENE and not tables.concept(sense.concept).species
            kind = _FAMILIES if is_family else int(sense.category)
            own = sense.strength / 60, sense.case == case, sense.source <= Origin.CURATED, sense.source < Origin.DERIVED
            traits[kind] = tuple(map(max, own, traits.get(kind, own)))
    return traits


def _mark_known_names(tokens: SplitText, flags: np.ndarray) -> None:
    """Marks each name that is not inside a longer one of its kind."""
    covered = [0] * _KINDS
    for first, stop, key in sorted(tokens.matches, key=lambda match: (match.first, -match.stop)):
        for kind, traits in _traits(key, case_of(tokens.quote(first, stop))).items():
            if stop <= covered[kind]:
                continue
            covered[kind], column = stop, kind * _PER_KIND
            flags[first:stop, column + 4 : column + 8] = traits
            if stop == first + 1:
                flags[first, column + WHOLE] = 1
            else:
                flags[first, column + BEGIN] = flags[stop - 1, column + END] = 1
                flags[first + 1 : stop - 1, column + INSIDE] = 1


def _mark_abbreviations(tokens: SplitText, flags: np.ndarray) -> np.ndarray:
    """Tells every use of a short form what its long form ends in."""
    heads = np.full(len(tokens), -1)
    for short, long in tokens.definitions:
        flags[long.start : long.stop, _LONG_FORM] = 1
        head = next((token for token in reversed(long) if len(tokens.words[token]) > 3), long[-1])
        places = flags[long[-1], :TABLE_WIDTH].reshape(_KINDS, _PER_KIND)
        kinds = np.maximum(places[:, END], places[:, WHOLE])
        for use in tokens.repeats(short):
            heads[use.start : use.stop] = head
            flags[use.start : use.stop, _SHORT_FORM] = 1
            flags[use.start : use.stop, _LONG_FORM_KINDS:] = kinds
    return heads
