"""Genes that the network tends to miss, since the corpora's abstracts have few like them.

One kind has an affix, as "shPTEN" does. The other reads as a word or as another thing, as Itch and BLM do, and is
known by what is said of it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from eventmine.entities.affixes import gene_within
from eventmine.entities.decoding import FoundName
from eventmine.entities.matching import SplitText
from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import PROTEIN, Category

CONFIDENCE = 0.7
_MODIFY = r"(?:de|poly|mono|auto)?(?:phosphoryl|ubiquitin|ubiquityl|acetyl|methyl|sumoyl|SUMOyl)at"
_ACTS = re.compile(
    rf"""[ ](?:(?:is|was|can|could|also|\w+ly)[ ])*{_MODIFY}(?:es?|ed)\b
    |[ ]?\(?[-+]/-|[ -](?:deficient|null|knock-?out|knock-?down|s[ih]RNA|KO)\b""",
    re.VERBOSE,
)
_IS_MODIFIED = re.compile(rf" (?:{_MODIFY}ion|mRNA|overexpression|promoter)\b")
_LEADS_UP = re.compile(
    rf"""(?:\b{_MODIFY}e[sd](?:[ ]by)?|\b(?:{_MODIFY}ion|[Kk]nock-?down|[Oo]verexpression|[Ss]ilencing)[ ]of
    |\b{_MODIFY}ion[ ]of[ ]\S+[ ]by|[ ](?:kinase|ligase|phosphatase))[ ]$""",
    re.VERBOSE,
)
_ALLELES = ("fl", "flox", "KO", "null")
_LOOK_BACK = 50
_LONGEST = 3  # tokens
_KNOWN = 20  # the strength of a gene with a handful of papers


def affixed_genes(tokens: SplitText) -> Iterator[FoundName]:
    for word, start, end in zip(tokens.words, tokens.starts, tokens.ends, strict=True):
        core = gene_within(word)
        if core and core.end - core.start > 2 and (word[0].islower() or core.has_variant or word.endswith(_ALLELES)):
            yield FoundName(start, end, PROTEIN, CONFIDENCE)


def cued_genes(tokens: SplitText) -> Iterator[FoundName]:
    """Every use of a listed symbol that somewhere modifies, is modified or is knocked out. The longest come first."""
    cued = {}
    for first, stop, key in tokens.matches:
        if stop - first <= _LONGEST and _may_be_symbol(key):
            name = tokens.quote(first, stop)
            if name not in cued and not name.islower() and _is_cued(tokens, first, stop):
                cued[name] = range(first, stop)
    for run in sorted(cued.values(), key=len, reverse=True):
        for use in tokens.repeats(run):
            yield FoundName(tokens.starts[use.start], tokens.ends[use.stop - 1], PROTEIN, CONFIDENCE)


@lru_cache(maxsize=50_000)
def _may_be_symbol(key: str) -> bool:
    senses = [sense for sense in bundled_tables().senses(key) if sense.source < Origin.DERIVED]
    is_gene = any(sense.category == Category.GENE and sense.strength >= _KNOWN for sense in senses)
    is_chemical = any(sense.category == Category.CHEMICAL and sense.source <= Origin.CURATED for sense in senses)
    return len(key) > 2 and is_gene and not is_chemical and key not in ("the", "this", "dna", "rna", "its", "both")


def _is_cued(tokens: SplitText, first: int, stop: int) -> bool:
    text, start, end = tokens.text, tokens.starts[first], tokens.ends[stop - 1]
    if _ACTS.match(text, end) or _LEADS_UP.search(text, max(0, start - _LOOK_BACK), start):
        return True
    return not text[start + 1 : end].islower() and bool(_IS_MODIFIED.match(text, end))
