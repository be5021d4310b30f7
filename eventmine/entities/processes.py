"""Finds biological processes, by their names in the tables.

A molecular event, such as a phosphorylation or the synthesis of a chemical, is an event and not a process.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from eventmine.entities.matching import Match, SplitText
from eventmine.entities.meanings import exact_meanings
from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import Category
from eventmine.entities.words import word_set

_EVENT = re.compile(
    r"""(?:expression|transcription|translation|ylation|[iy]nation|degradation|proteolysis|cleavage|processing|binding
    |secretion|release|production|synthesis|generation|activation|inhibition|locali[sz]ation|translocation|transport
    |import|export|uptake|signal?ling|transduction|pathway|cascade|regulation|stabili[sz]ation|meri[sz]ation|activity
    |modification|catabolism|breakdown|recruitment|accumulation|silencing|interference|turnover|retention|targeting
    |esterification|interaction|oxidation|reduction|hydrolysis|mutagenesis|conjugation|transactivation)s?$""",
    re.VERBOSE,
)
_OF_CELLS = re.compile(r"(?:cell|cyte|phil|phage|platelet|glia|blast|clast)s?[ -]activation$|(?:neurode|re)generation$")
_NOT_EVENTS = re.compile(r"(?:myelin|determin|recombin|elimin|termin|germin|fatty.acid.*oxid)ation$")
_CAUSED = re.compile(r"\b(?:induced|dependent|by)\b")  # "stress-induced apoptosis" names two things
_SYMBOL = re.compile(r"\b\w+[A-Z\d][\w-]*")
_REGULATION = re.compile(r"(?:regulation|inhibition|activation|stimulation|induction|suppression|control) of ")
# Single words that are names in GO or MeSH, and far more often mean something else.
_EVERYDAY = word_set("""
    growth development behavior behaviour death reproduction digestion excretion homeostasis metabolism transport
    respiration response segmentation maturation regeneration feeding mating hatching vision taste smell hearing
    perception attention awareness comprehension judgment intention imagination thinking reading orientation
    recognition discrimination association conditioning practice volition insight dream flight walking swimming
    kinesis taxis tropism sensitization habituation adaptation fusion fission budding transposition transformation
    immunity immunization vaccination transfection quiescence drinking eating pregnancy lactation sleep birth cue
    diffusion osmosis absorption breathing circulation fermentation pigmentation selection speech touch
""")
_OF = re.compile(r" of (?:the |human |mouse |murine |primary |cultured )*([A-Za-z\d -]{1,40}?)s\b")
_MEASURE = re.compile(r" (?:cells?|events?|activity|effects?|responses?|rates?|index|potential|capacity|defects?)\b")
_OF_SOME_CELLS = re.compile(r" of (?:\S+ ){0,4}(?:cells?|\w+(?:cyte|blast)s)\b")
_IMPLIED = {
    "apoptotic": ("apoptosis", _MEASURE),
    "proliferative": ("proliferation", _MEASURE),
    "proliferating": ("proliferation", re.compile(r" cells\b")),
    "mitogenic": ("proliferation", _MEASURE),
    "angiogenic": ("angiogenesis", _MEASURE),
    "chemotactic": ("chemotaxis", _MEASURE),
    "migratory": ("migration", _MEASURE),
    "senescent": ("senescence", _MEASURE),
    "growth": ("cell growth", _OF_SOME_CELLS),
    "survival": ("cell survival", _OF_SOME_CELLS),
    "death": ("cell death", _OF_SOME_CELLS),
}


def process_matches(tokens: SplitText) -> Iterator[tuple[Match, bool]]:
    """Each name of a process, and whether it is among the everyday names that are surely one."""
    for match in tokens.matches:
        sources = _process_sources(match.key)
        if sources:
            name = tokens.quote(match.first, match.stop)
            curated = Origin.CURATED in sources
            if _is_process(name, match.key, curated) and not _is_own_modifier(tokens, match):
                yield match, curated
    for token, word in enumerate(tokens.words):
        if word.lower() in _IMPLIED and _implied_name(tokens.text, tokens.starts[token], tokens.ends[token]):
            yield Match(token, token + 1, word.lower()), False


@lru_cache(maxsize=50_000)
def _process_sources(key: str) -> frozenset[Origin]:
    return frozenset(sense.source for sense in bundled_tables().senses(key) if sense.category == Category.PROCESS)


def _is_gene_symbol(word: str) -> bool:
    return len(word) > 2 and word not in ("DNA", "RNA") and bool(exact_meanings(word, Category.GENE))


def _is_process(name: str, key: str, curated: bool) -> bool:
    lower = " ".join(name.lower().split())
    if len(key) < 5:
        return curated and name.isupper()
    if (
        not _EVERYDAY.isdisjoint((lower, lower.removesuffix("s")))
        or _REGULATION.match(lower)
        or lower.count("(") != lower.count(")")
    ):
        return False
    if not curated and (_CAUSED.search(lower) or any(map(_is_gene_symbol, _SYMBOL.findall(name)))):
        return False
    if lower.startswith("response") or (curated and " " in lower and not lower.startswith(("gene", "protein"))):
        return True
    if _OF_CELLS.search(lower) or _NOT_EVENTS.search(lower):
        return True
    return not _EVENT.search(lower.partition(" of ")[0])


_MODIFIED = word_set("""
    molecule molecules marker markers assay assays kinase inducible factor factors protein proteins gene genes medium
    media signal inhibitory T B
""")


def _is_own_modifier(tokens: SplitText, match: Match) -> bool:
    """In "adhesion molecule" and "memory T cells" the process only says what kind of thing is meant."""
    following = [word for word in tokens.words[match.stop : match.stop + 2] if word != "-"]
    return bool(following) and following[0] in _MODIFIED


def _implied_name(text: str, start: int, end: int) -> str | None:
    """The process that a word names only beside certain others, as in "apoptotic events" and "growth of the cells"."""
    process, following = _IMPLIED.get(text[start:end].lower(), ("", None))
    is_negated = text.endswith(("anti-", "non-"), 0, start)
    return process if following and following.match(text, end) and not is_negated else None


def narrower_name(text: str, start: int, end: int) -> str | None:
    """The name that the words after it give to a process, as in "differentiation of adipocytes"."""
    if whose := _OF.match(text, end):
        narrower = f"{whose[1]} {text[start:end]}"
        if exact_meanings(narrower, Category.PROCESS):
            return narrower
    return _implied_name(text, start, end)
