"""Which species a document's genes belong to, from the words that name organisms and their cell lines."""

import math
import re
from collections import Counter

from eventmine.entities.tables import Concept, Origin, bundled_tables
from eventmine.entities.types import Category
from eventmine.entities.words import name_key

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
_PREFIX = re.compile(
    r"(?:(?P<human>r?h|hu|hsa-)|(?P<mouse>rm|mu|mmu-|m(?=IL|IFN|TNF))|(?P<rat>rno-))(?=[A-Z]{2}|mi[Rr]|let)"
)
_BEFORE = 12  # characters in which a species word qualifies a name
_TITLE_CASE, _UPPER_CASE = re.compile(r"\b[A-Z][a-z]{2,}\d\w*"), re.compile(r"\b[A-Z]{3,}\d\w*")
_ENGINEERED = re.compile(r"-/-|knock-?out|transgenic|\bKO\b|flox|\bCre\b")
_GRAFTED = re.compile(r"[Xx]enograft|\b[Nn]ude\b|\bSCID\b|(?:cancer|carcinoma|tumou?r|oma) cell|cell lines")
_FEWEST_SYMBOLS = 6  # to tell a mouse by its symbols alone, since papers on human cells write Smad2 and Akt1 too

# The log-odds of mouse and of rat against human, from a logistic regression on BioRED's training set and NLM-Gene.
_BIAS = (-1.2, -2.4)
_WORDS_COUNTED = {HUMAN: (-1.4, -1.5), MOUSE: (1.0, 0.0), RAT: (0.0, 1.6)}  # times log(1 + count)
_NAMED = {HUMAN: (0.1, -0.3), MOUSE: (1.9, 0.3), RAT: (0.6, 2.8)}
_IN_TITLE = {HUMAN: (-1.0, -1.0), MOUSE: (0.7, 0.0), RAT: (-0.2, 0.3)}
_RODENT_SYMBOLS, _HUMAN_SYMBOLS = (1.1, 0.9), (-0.5, -0.2)
_ENGINEERED_ANIMALS, _HUMAN_GRAFTS = (0.7, 0.1), (-1.2, -0.9)


def main_species(text: str) -> str:
    """`human` unless the text speaks for a rodent. `distant` is an organism whose genes the tables cannot stand for."""
    named = list(_SPECIES.finditer(text))
    counts = Counter(found.lastgroup for found in named)
    if counts[DISTANT] > 1 and counts[DISTANT] == counts.total():
        return DISTANT
    rodent_symbols = _count_symbols(_TITLE_CASE, text)
    if not counts[MOUSE] and not counts[RAT] and rodent_symbols < _FEWEST_SYMBOLS:
        return HUMAN

    title_end = text.find("\n")
    in_title = {found.lastgroup for found in named if found.start() < title_end}
    evidence = [
        (_BIAS, 1.0),
        (_RODENT_SYMBOLS, math.log1p(rodent_symbols)),
        (_HUMAN_SYMBOLS, math.log1p(_count_symbols(_UPPER_CASE, text))),
        (_ENGINEERED_ANIMALS, math.log1p(len(_ENGINEERED.findall(text)))),
        (_HUMAN_GRAFTS, math.log1p(len(_GRAFTED.findall(text)))),
    ]
    for species in (HUMAN, MOUSE, RAT):
        evidence.append((_WORDS_COUNTED[species], math.log1p(counts[species])))
        evidence.append((_NAMED[species], counts[species] > 0))
        evidence.append((_IN_TITLE[species], species in in_title))
    mouse, rat = (sum(weights[column] * value for weights, value in evidence) for column in (0, 1))
    return max((0.0, HUMAN), (mouse, MOUSE), (rat, RAT))[1]


def _count_symbols(shape: re.Pattern[str], text: str) -> int:
    count = 0
    for word in set(shape.findall(text)):
        senses = bundled_tables().senses(name_key(word))
        count += any(sense.category == Category.GENE and sense.source == Origin.STANDARD for sense in senses)
    return count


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
