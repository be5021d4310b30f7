"""Copies of abstracts with other genes and chemicals in them, so that the tagger learns names from their context.

The corpora are from before most of today's drugs, and have few symbols that read as words, such as STING or Itch.
"""

import random
import re
from collections.abc import Iterable, Iterator

from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import CHEMICAL, PROTEIN, Category
from eventmine.entities.words import Case
from scripts.entity_corpora import Abstract, Mention

_SHARES = {
    "biored-train": 1.0,
    "pc13": 1.0,
    "epi11": 0.3,
    "nlm-gene": 0.3,
    "cg13": 0.3,
    "ge13": 0.3,
}  # of the abstracts
_RENAMED = 0.6  # of the symbols in a copy
_SYMBOL = re.compile(r"[A-Za-z]+-?[A-Za-z\d]*")
_KEY = re.compile(r"([a-z]{2,14})(\d{1,6}[a-z]?)?")
_WELL_KNOWN = 35  # the strength of a gene with about 30 papers
_WRITERS = {Case.UPPER: str.upper, Case.TITLE: str.capitalize, Case.LOWER: str.lower}


def renamed_copies(abstracts: Iterable[Abstract]) -> Iterator[Abstract]:
    names = _short_names()
    for abstract in abstracts:
        if random.random() < _SHARES.get(abstract.corpus, 0):
            yield _renamed(abstract, names)


def _short_names() -> dict[str, list[str]]:
    """The tables' symbols of well-known genes and one-word names of drugs, written out from their keys."""
    tables = bundled_tables()
    names: dict[str, list[str]] = {PROTEIN: [], CHEMICAL: []}
    for parts in filter(None, map(_KEY.fullmatch, tables.keys())):
        for sense in tables.senses(parts[0]) if len(parts[0]) > 2 else ():
            if sense.source >= Origin.DERIVED or sense.case not in _WRITERS:
                continue
            name = _WRITERS[sense.case](random.choice(["", "", "-"]).join(filter(None, parts.groups())))
            if sense.category == Category.GENE and sense.strength >= _WELL_KNOWN and len(parts[0]) < 8:
                names[PROTEIN] += [name] * (sense.case != Case.LOWER) * (1 if parts[2] else 2)
            elif sense.category == Category.CHEMICAL and sense.strength and len(parts[0]) > 5:
                names[CHEMICAL].append(name if parts[2] else name.lower())
    return names


def _renamed(abstract: Abstract, names: dict[str, list[str]]) -> Abstract:
    """Each name has one new name throughout. Of names that overlap, the first is kept."""
    new_names: dict[str, str] = {}
    text, copied, mentions = "", 0, []
    for mention in sorted(abstract.mentions, key=lambda mention: (mention.start, -mention.end)):
        if mention.start < copied:
            continue
        name = abstract.text[mention.start : mention.end]
        if name not in new_names:
            is_renamed = mention.type in names and _SYMBOL.fullmatch(name) and random.random() < _RENAMED
            new_names[name] = random.choice(names[mention.type]) if is_renamed else name
        text += abstract.text[copied : mention.start]
        mentions.append(Mention(len(text), len(text) + len(new_names[name]), mention.type))
        text, copied = text + new_names[name], mention.end
    return abstract._replace(text=text + abstract.text[copied:], mentions=mentions)
