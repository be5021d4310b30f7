"""Finds definitions such as "tumor necrosis factor (TNF)", by the method of Schwartz and Hearst (2003).

A short form's letters and digits must occur in order in its long form, and the first must begin a word.
Later uses of a short form are not found here.
"""

import re
from typing import NamedTuple

from eventmine.document import Range

_BRACKETS = re.compile(r"\(([^()\n]{2,80})\)")
_ASIDE = re.compile(r"[;,]\s")  # ends the definition in "(TNF; 10 ng/ml)"
_WORD = re.compile(r"\S+")
_CLAUSE_END = re.compile(r"[.;:!?]\s|\n\s*\n")
_LOOK_BACK = 150
_LONGEST_SHORT_FORM = 12


class Abbreviation(NamedTuple):
    short: Range
    long: Range


def abbreviations(text: str) -> list[Abbreviation]:
    """Each "long form (short form)" and "short form (long form)", in the order of the text."""
    found = []
    for brackets in _BRACKETS.finditer(text):
        content = _ASIDE.split(brackets[1], maxsplit=1)[0]
        inside = _words(text, brackets.start(1), brackets.start(1) + len(content))
        before = _words_before(text, brackets.start())
        if not inside or not before:
            continue
        definition = _definition(text, inside, before)
        if not definition and not text[slice(*before[-1])].islower():
            definition = _definition(text, before[-1:], inside)
        if definition:
            found.append(definition)
    return found


def _words(text: str, start: int, end: int) -> list[Range]:
    return [word.span() for word in _WORD.finditer(text, start, end)]


def _words_before(text: str, end: int) -> list[Range]:
    """The last words of the clause that ends here."""
    start = max(0, end - _LOOK_BACK)
    for clause_end in _CLAUSE_END.finditer(text, start, end - 1):
        start = clause_end.end()
    return _words(text, start, end)


def _definition(text: str, short_words: list[Range], long_words: list[Range]) -> Abbreviation | None:
    """The short form with the fewest last words that spell it out."""
    short = short_words[0][0], short_words[-1][1]
    short_form = text[slice(*short)]
    if len(short_words) > 2 or not _is_short_form(short_form):
        return None

    most_words = min(len(short_form) + 5, 2 * len(short_form))
    earliest, end = long_words[-most_words:][0][0], long_words[-1][1]
    first_letter = _first_letter(short_form, text, earliest, end)
    if first_letter is None:
        return None

    start = first_letter
    while start > earliest and (text[start - 1].isalnum() or text[start - 1] in "-,:'"):
        start -= 1
    while not text[start].isalnum():
        start += 1
    long_form = text[start:end]
    if len(long_form) <= len(short_form) or short_form in long_form.split() or not _balanced(long_form):
        return None
    return Abbreviation(short, (start, end))


def _is_short_form(form: str) -> bool:
    is_word = form[0].isalnum() and any(map(str.isalpha, form)) and "=" not in form
    return is_word and 2 <= len(form) <= _LONGEST_SHORT_FORM


def _balanced(form: str) -> bool:
    return form.count("(") == form.count(")") and form.find("(") <= form.find(")")


def _first_letter(short_form: str, text: str, start: int, end: int) -> int | None:
    """Match the short form's characters from right to left, and give the place of the first."""
    characters = [character.lower() for character in short_form if character.isalnum()]
    for place in range(end - 1, start - 1, -1):
        if text[place].lower() != characters[-1]:
            continue
        if len(characters) > 1:
            characters.pop()
        elif place == 0 or not text[place - 1].isalnum():
            return place
    return None
