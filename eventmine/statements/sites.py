"""Reads residues however they are written: "Ser-473", "S473", "serine 473", "serines 32 and 36"."""

import re

from eventmine.document import Span
from eventmine.syntax.typography import normal_view

_RESIDUES = {
    "Ser": ("S", "serine"),
    "Thr": ("T", "threonine"),
    "Tyr": ("Y", "tyrosine"),
    "Lys": ("K", "lysine"),
    "Arg": ("R", "arginine"),
    "Asn": ("N", "asparagine"),
    "Asp": ("D", "aspartate"),
    "Pro": ("P", "proline"),
    "Cys": ("C", "cysteine"),
    "His": ("H", "histidine"),
    "Glu": ("E", "glutamate"),
}
_STANDARD = {spelling.lower(): code for code, others in _RESIDUES.items() for spelling in (code, *others)}
_WORDS = "|".join(sorted((spelling for spelling in _STANDARD if len(spelling) > 1), key=len, reverse=True))
_LETTERS = "".join(letter for letter, _ in _RESIDUES.values())
_NAME = rf"(?:(?P<word>(?i:{_WORDS}))s?(?: residues?)?|(?P<letter>[{_LETTERS}]))"
_NUMBER = r"\d{1,5}(?!\d|\.\d| ?(?:h|min|(?:[mnu]|mu|micro)M|%)\b)"
# A residue's name holds for the bare numbers that follow it.
_SITES = re.compile(
    rf"(?<![A-Za-oq-z]){_NAME}[-\s(]{{0,2}}"
    rf"(?P<numbers>{_NUMBER}\)?(?:(?:/|, ?(?:and )?| and | or )-?{_NUMBER})*)"
)
_REACH = 40  # characters on each side of a site's span, for the rest of its name or list


def sites(text: str, span: Span) -> list[str]:
    """The numbered residues that a site's span is part of; none for "tyrosine" or "the tail"."""
    left = max(span.start - _REACH, 0)
    view = normal_view(text[left : span.end + _REACH])
    start, end = view.normal(span.start - left, span.end - left)

    found, reached = [], end
    for match in _SITES.finditer(view.text):
        joined = view.text[reached : match.start()] == "/"  # as in "Thr202/Tyr204"
        if start < match.end() and (match.start() < end or joined):
            residue = _STANDARD[(match["word"] or match["letter"]).lower()]
            found += [f"{residue}{number}" for number in re.findall(r"\d+", match["numbers"])]
            reached = match.end()
    return found
