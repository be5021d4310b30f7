"""Splits text into tokens, and reduces a name to the key under which the tables hold it.

Keys are part of the format of the name tables and of the tagger: rebuild both after changing them.
"""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

TOKEN = re.compile(r"\\n|[^\W_]+|\S")  # exported text often has a line break written as two characters
GREEK = {
    **{"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta", "η": "eta", "θ": "theta"},
    **{"ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "σ": "sigma", "τ": "tau", "ω": "omega"},
}
BETWEEN_NUMBERS = "."  # keeps "IL-1/2" apart from "IL-12"

_LOOKALIKES = {"ß": "beta", "ĸ": "kappa", "к": "kappa", "ɛ": "epsilon", "ɣ": "gamma", "ɑ": "alpha", "∆": "Delta"}
_CAPITALS = {letter.upper(): name.title() for letter, name in GREEK.items() if letter in "γδθλσω"}
_PLAIN = str.maketrans(GREEK | _LOOKALIKES | _CAPITALS | dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’′", "'"))
_GREEK_NAME = re.compile("alpha|beta|gamma|delta|epsilon|kappa|zeta|theta")
_WORD = re.compile(r"[^\W_]+")


class Case(IntEnum):
    LOWER = 0  # p53, insulin
    TITLE = 1  # Pten
    UPPER = 2  # PTEN, TNF-alpha
    MIXED = 3  # mTOR


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def plain(text: str) -> str:
    """With Greek letters spelled out, and with no accents, ligatures or typeset dashes."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(_PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    """What is left of a name without its case, spaces and punctuation.

    >>> name_key("NF-κB"), name_key("ERK1/2")
    ('nfkappab', 'erk1.2')
    """
    key = ""
    for word in _WORD.findall(plain(name).lower()):
        if key[-1:].isdigit() and word[0].isdigit():
            key += BETWEEN_NUMBERS
        key += word
    return key


@lru_cache(maxsize=100_000)
def case_of(name: str) -> Case:
    letters = "".join(filter(str.isalpha, _GREEK_NAME.sub("", plain(name))))
    if not letters or letters.islower():
        return Case.LOWER
    if letters.isupper():
        return Case.UPPER
    return Case.TITLE if letters[1:].islower() else Case.MIXED
