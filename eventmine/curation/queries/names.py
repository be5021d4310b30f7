"""How names and text are folded, so that a search finds them however they are spelled."""

import re
import unicodedata
from functools import lru_cache

from eventmine.document import Range
from eventmine.entities.concepts import look_up, standard_identifier
from eventmine.statements import Agent
from eventmine.statements.merging import agent_key

IDENTIFIED = "id:"  # before an identifier among the synonyms, where no name has punctuation
_GREEK = str.maketrans({chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)})
_GREEK[ord("λ")] = "lambda"  # Unicode spells it "lamda"


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """The same for "NF-κB" and "NF-kappa B"."""
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_GREEK)
    return (re.sub(r"[\W_]+", "", folded) or folded.strip())[:200]


@lru_cache(maxsize=50_000)
def identifier_key(identifier: str) -> str:
    """The same for a gene's ids in all databases, and for its orthologues."""
    concept = look_up(identifier)
    standard = concept.identifier if concept else standard_identifier(identifier)
    return agent_key(Agent("", standard))[:200]


def definitions_key(short: str) -> str:
    """What the long forms of an abbreviation's key are listed under."""
    return f"short:{short}"


def fold(text: str) -> str:
    """The same for "Über  NF‑κB" and "uber nf-kappaB"."""
    letters = text.lower() if text.isascii() else "".join(map(_fold_letter, text))
    return " ".join(letters.split())


def find_folded(text: str, wanted: str) -> list[Range]:
    """The ranges of `text` that fold to `wanted`."""
    letters = [_fold_letter(letter) for letter in text]
    offsets = [offset for offset, folded in enumerate(letters) for _ in folded]
    pattern = r"\s+".join(map(re.escape, wanted.split()))
    return [(offsets[found.start()], offsets[found.end() - 1] + 1) for found in re.finditer(pattern, "".join(letters))]


@lru_cache(maxsize=10_000)
def _fold_letter(letter: str) -> str:
    if unicodedata.category(letter) == "Pd" or letter == "\N{MINUS SIGN}":
        return "-"
    parts = unicodedata.normalize("NFKD", letter).casefold()
    # Without accents, and without marks that do not show, such as a soft hyphen.
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf")).translate(_GREEK)
