"""Which species a document's genes belong to, from the words that name organisms and their cell lines."""

import re
from collections import Counter

from eventmine.entities.tables import Concept, bundled_tables

HUMAN, MOUSE, RAT, DISTANT = "human", "mouse", "rat", "distant"
_WORDS = {
    HUMAN: r"""[Hh]umans? [Pp]atients? [Ww]om[ae]n [Mm]en [Cc]hildren [Vv]olunteers [Pp]robands?
        HeLa HEK-?293T? 293T MCF-?7 A549 HepG2 Jurkat HUVECs? HCT-?116 U2OS K562 THP-1 MDA-MB-\d+ LNCaP SH-SY5Y""",
    MOUSE: r"[Mm]ouse [Mm]ice [Mm]urine MEFs? NIH-?3T3 3T3-L1 RAW\s?264 C2C12 C57BL BALB BMDMs? MC3T3 BV-?2",
    RAT: r"[Rr]ats? Wistar Sprague PC-?12 H9[cC]2 INS-1",
    DISTANT: r"""[Yy]east cerevisiae pombe Arabidopsis [Rr]ice [Mm]aize Drosophila elegans Dictyostelium Plasmodium
        Candida Aspergillus""",
}
_SPECIES = re.compile(
    r"\b(?:" + "|".join(f"(?P<{species}>{'|'.join(words.split())})" for species, words in _WORDS.items()) + r")\b"
)
_PREFIX = re.compile(r"(?:(?P<human>r?h|hu|hsa-)|(?P<mouse>rm|mu|mmu-)|(?P<rat>rno-))(?=[A-Z]{2}|mi[Rr]|let)")
_RODENT_WEIGHT = 2  # papers on rodents mention patients more often than the reverse
_BEFORE = 12  # characters in which a species word qualifies a name


def main_species(text: str) -> str:
    """`human` unless another is named more. `distant` is an organism whose genes the tables cannot stand for."""
    counts = Counter(found.lastgroup for found in _SPECIES.finditer(text))
    if counts[DISTANT] > 1 and counts[DISTANT] == counts.total():
        return DISTANT
    rodent = RAT if counts[RAT] > counts[MOUSE] else MOUSE
    return rodent if _RODENT_WEIGHT * counts[rodent] > counts[HUMAN] else HUMAN


def own_species(text: str, start: int) -> str | None:
    """The species of the name that starts here, where it is written as "mouse Trp53" or "hTERT"."""
    if found := _PREFIX.match(text, start) or _SPECIES.match(text, start):
        return found.lastgroup if found.lastgroup != DISTANT else None
    for found in _SPECIES.finditer(text, max(0, start - _BEFORE), start):
        if found.end() == start - 1 and found[0].lower() in ("human", "mouse", "murine", "rat"):
            return found.lastgroup
    return None


def in_species(gene: Concept, species: str) -> Concept:
    """The gene's orthologue in a species. Where it has none, the human gene, or else the gene itself."""
    if gene.species == species:
        return gene
    tables = bundled_tables()
    human = tables.get(gene.human) if gene.human else None
    human = human or gene
    orthologue = human.mouse if species == MOUSE else human.rat if species == RAT else ""
    return (tables.get(orthologue) if orthologue else None) or human
