"""How names and text are folded, so that a search finds them however they are spelled."""

import re
import unicodedata
from functools import lru_cache

_GREEK = str.maketrans({chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)})
_GREEK[ord("λ")] = "lambda"  # Unicode spells it "lamda"


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """The same for "NF-κB" and "NF-kappa B"."""
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_GREEK)
    return (re.sub(r"[\W_]+", "", folded) or folded.strip())[:200]


def identifier_key(identifier: str) -> str:
    """No name has such a key, since a name loses its punctuation."""
    return f"id:{identifier.casefold()}"[:200]


def fold(text: str) -> str:
    return " ".join(text.lower().split())
