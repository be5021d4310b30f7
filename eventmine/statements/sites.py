"""Reads residues however they are written: "Ser-473", "S473", "serine 473", "serines 32 and 36"."""

import re

from eventmine.document import Span
from eventmine.entities.residues import RESIDUE_LETTERS, RESIDUE_WORDS, SYMBOL_OF
from eventmine.syntax.typography import normal_view

_NAME = rf"(?:(?P<word>(?i:{RESIDUE_WORDS}))s?(?: residues?)?|(?P<letter>[{RESIDUE_LETTERS}]))"
_UNIT = r" ?(?:h|min|(?:[mnu]|mu|micro)M|%)"
_REGION = r"[- ](?:domain|loop|region|box|motif|helix|promoter|subunit)s?"  # "the V3 loop" has no valine in its name
_NUMBER = rf"\d{{1,5}}(?!\d|\.\d|(?:{_UNIT}|{_REGION})\b)"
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
            residue = SYMBOL_OF[(match["word"] or match["letter"]).lower()]
            found += [f"{residue}{number}" for number in re.findall(r"\d+", match["numbers"])]
            reached = match.end()
    return found
