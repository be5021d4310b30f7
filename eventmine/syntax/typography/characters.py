"""Single characters as the training corpora write them: "alpha" for α, "fi" for ﬁ, "-" for every dash."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from eventmine.syntax.typography.view import Replacement

RAISED_DIGITS, RAISED_SIGNS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "⁺⁻"
SOFT_HYPHEN = "\xad"
LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029\x0c\x85]")

_SPELLED = {
    "-": "−˗⁃➖",
    "'": "‘’‚‛′ʹʼ´",
    '"': "“”„‟«»",
    "/": "⁄∕",
    "~": "∼",
    "+/-": "±",
    "": "®™\x02\ufffe",  # the last two are how PDFium writes a hyphen at a line's end
    # Letters that are typed for the Greek ones that they resemble.
    "alpha": "ɑ⍺",
    "beta": "ꞵ",
    "gamma": "ɣ",
    "Delta": "∆△",
    "epsilon": "ɛ",
    "kappa": "ĸ",
}
_LOOKALIKES = {character: plain for plain, characters in _SPELLED.items() for character in characters}
_LOOKALIKES |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX", strict=True))
# Word's Symbol font keeps its Greek letters in the private use area, in the order of the Latin ones.
_SYMBOL_FONT = {chr(0xF061 + place): letter for place, letter in enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ")}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")

_UNUSUAL = re.compile(r"[^\0\x01\x03-\x7f]")
_RAISED = re.compile(f"[{RAISED_DIGITS}{RAISED_SIGNS}]")
_AT_LINE_END = re.compile(rf"[ \t]*(?:{LINE_BREAK.pattern})")
_SHARP_S_IN_WORD = re.compile(r"(?<=[a-zäöü]{2})ß")


@lru_cache(maxsize=10_000)
def _plain(character: str) -> str:
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    category = unicodedata.category(character)
    if category in ("Cf", "Mn"):  # invisible, or an accent
        return ""
    if category in ("Pd", "Zs"):
        return "-" if category == "Pd" else " "
    parts = unicodedata.normalize("NFKD", _SYMBOL_FONT.get(character, character))
    if parts != character:
        return "".join(map(_plain, parts))
    if greek := _GREEK.fullmatch(unicodedata.name(character, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        return name if greek[1] == "SMALL" else name.title()
    return character


def plain_letters(text: str) -> Iterator[Replacement]:
    """Raised digits and soft hyphens at a line's end are left for the steps that need to see them."""
    for found in _UNUSUAL.finditer(text):
        character, start = found[0], found.start()
        if character in RAISED_DIGITS or character in RAISED_SIGNS:
            continue
        if character in (SOFT_HYPHEN, "\x02", "\ufffe") and _AT_LINE_END.match(text, start + 1):
            plain = SOFT_HYPHEN
        elif character == "ß":
            plain = "ss" if _SHARP_S_IN_WORD.match(text, start) else "beta"
        else:
            plain = _plain(character)
        if plain != character:
            yield Replacement(start, start + 1, plain)


def lowered(text: str) -> Iterator[Replacement]:
    """What is raised but is no citation, as in Ca²⁺ and 10⁶, comes down to the line."""
    for found in _RAISED.finditer(text):
        yield Replacement(*found.span(), _plain(found[0]))
