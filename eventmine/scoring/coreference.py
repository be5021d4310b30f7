"""The COREF task's protein mode: a link counts once for each protein that its chain leads to."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from eventmine.document import ANAPHOR, ANTECEDENT, COREFERENCE, Document, Link, Span
from eventmine.formats.annotations.shared_task import spans_inside
from eventmine.schema import base_role
from eventmine.scoring.events import entity_key

# The COREF task spells its roles in two ways, and GE 2013 in a third.
_ROLES = {
    COREFERENCE: ((ANAPHOR, "Ana"), (ANTECEDENT, "Ant")),
    "Coreference": (("Subject", ANAPHOR), ("Object", ANTECEDENT)),
}


class ProteinLink(NamedTuple):
    link: str
    anaphor: Span
    protein: Hashable


def _ends(document: Document, link: Link) -> tuple[Span, Span] | None:
    """A coreference link's anaphor and first antecedent, if the antecedent comes first in the text."""
    anaphors, antecedents = (
        [document.anchor(target) for role, target in link.arguments if base_role(role) in names]
        for names in _ROLES.get(link.type, ((), ()))
    )
    if anaphors and antecedents and antecedents[0].start < anaphors[0].start:
        return anaphors[0], antecedents[0]
    return None


def protein_links(document: Document, proteins: list[Span], first_only: bool) -> Iterator[ProteinLink]:
    """`proteins` are sorted by their start. Mentions are told apart by their offsets."""

    links = [(link.id, *ends) for link in document.links if (ends := _ends(document, link))]
    # In text order, so that the rest of a chain is settled before the link that leads into it.
    richest: dict[Hashable, list[Span]] = {}
    for id, anaphor, antecedent in sorted(links, key=lambda link: link[1].start):
        if not (first_only and anaphor.fragments in richest):
            farther = richest.get(antecedent.fragments) or spans_inside(antecedent, proteins)
            found = max(farther, spans_inside(anaphor, proteins), key=len)
            richest.setdefault(anaphor.fragments, found)
            yield from (ProteinLink(id, anaphor, entity_key(protein)) for protein in found)


def match_links(
    gold: Sequence[ProteinLink], answers: Sequence[ProteinLink], strict: bool
) -> list[tuple[ProteinLink, ProteinLink]]:
    """Pair each gold link with at most one answer."""
    waiting = defaultdict(list)
    for link in gold:
        waiting[link.protein].append(link)
    pairs = []
    for answer in answers:
        candidates = waiting[answer.protein]
        if found := next((each for each in candidates if _covers(each.anaphor, answer.anaphor, strict)), None):
            candidates.remove(found)
            pairs.append((found, answer))
    return pairs


def _covers(gold: Span, answer: Span, strict: bool) -> bool:
    start, end = gold.head if gold.head and not strict else (gold.start, gold.end)
    return gold.start <= answer.start <= start and end <= answer.end <= gold.end
