"""How biomedical papers spell: the table that decides where a text alone leaves doubt."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).parents[2] / "models" / "lexicon" / "usage.json.gz"

_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"\b([^\W_]+)(?=(-[^\W_]+))")
_OPENER = re.compile(r"(?<=[a-z]{3}\. )[A-Z][a-z]*\b(?=,? )")
_DOTTED_NAME = re.compile(r"\b([A-Za-z]\w*)\.\d+(?=[,;)]? [a-z]+\b[ ,.]|[)/]|-[a-z]|\.\s)")


class Usage(NamedTuple):
    """Counts of lower-case words and of pairs such as "up-regulation", and three sets of words."""

    spellings: Mapping[str, int]
    openers: frozenset[str]  # capitalised only where they open a sentence: "The", "However"
    second_halves: frozenset[str]  # follow a hyphen after many words: "induced"
    dotted: frozenset[str]  # the start of a name with a dot, such as PU.1


def spellings(text: str) -> Counter[str]:
    text = text.lower()
    counts = Counter(word[0] for word in _WORD.finditer(text))
    counts.update(pair[1] + pair[2] for pair in _COMPOUND.finditer(text))
    return counts


def dotted_names(text: str) -> set[str]:
    """The "PU" of each "PU.1" that is plainly not at a sentence's end. An ordinary word is no such name."""
    stems = (name[1] for name in _DOTTED_NAME.finditer(text))
    return {stem for stem in stems if not (stem.isalpha() and stem[1:].islower())}


@cache
def usage() -> Usage:
    counts, *sets = json.loads(gzip.decompress(TABLE.read_bytes()))
    return Usage(counts, *map(frozenset, sets))


def is_word(letters: str) -> bool:
    return len(letters) > 1 and usage().spellings.get(letters.lower(), 0) > 2


def cuts_a_word(left: str, right: str) -> bool:
    """Whether a hyphen between these is plainly the typesetter's."""
    return right.islower() and is_word(left + right) and not (is_word(left) and is_word(right))


def is_one_word(left: str, right: str, own: Mapping[str, int], breaks_words: bool) -> bool:
    """Whether the halves are as "phospho-" and "rylation", and not as "dose-" and "dependent".

    The text's `own` spellings decide first. They alone do, unless it `breaks_words` at its lines' ends.
    """
    joined, hyphenated = f"{left}{right}".lower(), f"{left}-{right}".lower()
    for counts in (own, usage().spellings) if breaks_words else (own,):
        if joined in counts or hyphenated in counts:
            return counts.get(joined, 0) > counts.get(hyphenated, 0)
    if not (breaks_words and left[-1:].islower() and right[:1].islower()):
        return False
    two_words = is_word(left) and len(right) > 3 and (is_word(right) or min(len(left), len(right)) > 6)
    return not (two_words or right in usage().second_halves)


def write_table(texts: Iterable[str]) -> None:
    """Count in how many of these plain texts each spelling occurs."""
    counts: Counter[str] = Counter()
    cased: Counter[str] = Counter()
    opening: Counter[str] = Counter()
    dotted: set[str] = set()
    for text in texts:
        counts.update(spellings(text).keys())
        cased.update(_WORD.findall(text))
        opening.update(_OPENER.findall(text))
        dotted |= dotted_names(text)

    # A word that breaks at a hyphen has two small letters in a row.
    kept = {word: count for word, count in sorted(counts.items()) if re.search("[a-z]{2}", word)}
    kept = {word: count for word, count in kept.items() if count > 1 or word.isalpha()}
    openers = [word for word, count in opening.items() if count > 1 and count + cased[word.lower()] > cased[word]]
    halves = Counter(word.partition("-")[2] for word in counts if "-" in word)
    second_halves = [word for word, count in halves.items() if count >= 8 and len(word) > 3]
    table = [kept, sorted(openers), sorted(second_halves), sorted(dotted)]
    TABLE.write_bytes(gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))
