"""Finds definitions such as "tumor necrosis factor (TNF)" with scispaCy's detector (Schwartz and Hearst, 2003).

It does not find later uses of a short form. scispaCy's own component does, in quadratic time.
"""

import re
from typing import NamedTuple

from scispacy.abbreviation import filter_matches, find_abbreviation
from spacy.tokens import Doc
from spacy.vocab import Vocab

from eventmine.document import Range

_BRACKETS = re.compile(r"\([^()\n]{2,80}\)")
_WORD = re.compile(r"[()]|[^\s()]+")
_LOOK_BACK = 150


class Abbreviation(NamedTuple):
    short: Range
    long: Range


def abbreviations(text: str) -> list[Abbreviation]:
    found = []
    vocab = Vocab()
    for brackets in _BRACKETS.finditer(text):
        words = list(_WORD.finditer(text, max(0, brackets.start() - _LOOK_BACK), brackets.end()))
        opening = next(index for index, word in enumerate(words) if word.start() == brackets.start())
        if opening + 2 == len(words):
            continue
        doc = Doc(vocab, words=[word[0] for word in words])
        for candidates in filter_matches([(0, opening + 1, len(words) - 1)], doc):
            short, long = find_abbreviation(*candidates)
            if long:
                offsets = ((words[form.start].start(), words[form.end - 1].end()) for form in (short, long))
                found.append(Abbreviation(*offsets))
    return found
