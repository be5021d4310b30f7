"""Cuts the corpora's kind of name down to what an event takes as its argument.

The corpora make one name of "MEK inhibitor" or "PTEN deficiency", and a chemical of the "lysine" in "lysine 382".
Here the gene stands alone, since the rest is a trigger, a site or a tag.
"""

import re
from collections.abc import Iterator

from eventmine.entities.affixes import SUBSTITUTION, gene_within
from eventmine.entities.decoding import FoundName
from eventmine.entities.meanings import exact_meanings, meanings_of
from eventmine.entities.spellings import LIST_TAIL, list_members
from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import CHEMICAL, DISEASE, PROTEIN, VARIANT, Category
from eventmine.entities.words import name_key, word_set

_TAG = r"GST|[EY]?GFP|YFP|FLAG|Flag|HA|His6?|V5|Myc(?=-[A-Z]{2})"
_BEFORE_GENE = re.compile(rf"(?:(?:p|[Pp]hospho|[Aa]nti|si|sh|sg|siRNA|shRNA|Ad|LV|Lv|DN|dn|WT|wt|{_TAG})-|[Aa]nti )+")
_GENOTYPE = r"\(?(?:[-+]|fl|flox|f)/(?:[-+]|fl|flox|f)\)?"
_PERTURBATION = r"""inhibitors?|antagonists?|agonists?|blockers?|activators?|mimics?|s[ihg]RNAs?|RNAi|KO|null|mutants?
    |knock-?(?:out|down)s?|deficien(?:t|cy)|antibod(?:y|ies)|overexpression|haploinsufficiency|depletion"""
_AFTER_GENE = re.compile(rf"(?:[ ]?{_GENOTYPE}|[ -](?:{_PERTURBATION})|-(?:{_TAG}|Cre))+$", re.VERBOSE)
_VARIANT_AFTER_GENE = re.compile(rf"[ (-]{{1,2}}({SUBSTITUTION})\)?$")
_SUBSTITUTION_NEXT = re.compile(rf"[ (-]{{1,2}}({SUBSTITUTION})\b")
_RESIDUE = r"(?i:phospho-?)?(?i:ser(?:ine)?|thr(?:eonine)?|tyr(?:osine)?|lys(?:ine)?|arg(?:inine)?|cys(?:teine)?)s?"
_SITE = re.compile(rf"p?-?(?:{_RESIDUE}|[STYKR])[ (-]?\d+\)?")
_RESIDUE_AS_SITE = re.compile(rf"{_RESIDUE}(?=[ (-]?\d|[ /-](?:residue|site|(?:de|auto)?phosphoryl|{_RESIDUE}\b))")
_NUCLEOTIDES = re.compile("[ACGT]{5,}")
_AMINO_ACID = re.compile("Ala|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Phe|Pro|Ser|Thr|Trp|Val")
_BEFORE_SITE = re.compile(r"\b(?:at|on|residues?|sites?|position) $")
_ENDS_IN_SITE = re.compile(rf"\w\w+ (?:{_RESIDUE}[ -]?\d+|[STYK]\d{{2,}})$")
_CLASS_WORDS = word_set("""
    protein peptide polypeptide gene enzyme kinase phosphatase ligase protease transferase ubiquitin e1 e2 e3 tyrosine
    serine threonine ser thr receptor ligand growth transcription factor cytokine chemokine pro inflammatory
    proinflammatory inhibitor antagonist agonist activator deubiquitinase deubiquitinating adaptor oncogene oncoprotein
    mirna microrna lncrna gtpase atpase mef huvec pbmc bmdm mdsc treg
""")
_NAMES_ALONE = word_set("ubiquitin tyrosine serine threonine e2")
_QUALIFIER = re.compile(
    r"""(?:[Tt]umou?r|[Cc]ancer)(?=[ -](?:cells?|suppressors?)\b)|(?:[Pp]ro-?)?[Ii]nflammatory\b
    |[Uu]biquitin(?=[ /-](?:ligase|dependent|mediated|chain|proteasom|conjugat|activating|specific|binding|like))""",
    re.VERBOSE,
)
_LONGEST_LIST = 40  # characters after the first member


def trimmed(text: str, name: FoundName) -> Iterator[FoundName]:
    """The names that an event can take, from one that the network found."""
    words = text[name.start : name.end]
    if _is_site(text, name) or _names_nothing(text, name):
        return
    after = _AFTER_GENE.search(words) if name.type in (CHEMICAL, DISEASE) else None
    if after and _is_gene(words[: after.start()], exactly=name.type == DISEASE):
        name = name._replace(type=PROTEIN, end=name.start + after.start())
    elif name.type != PROTEIN and _is_only_a_gene(words):
        name = name._replace(type=PROTEIN)
    if name.type != PROTEIN:
        yield name
    elif re.fullmatch(SUBSTITUTION, words) and not _is_gene(words, exactly=True):
        yield name._replace(type=VARIANT)
    elif _is_everyday_chemical(words):
        yield name._replace(type=CHEMICAL)
    else:
        yield from (gene for gene in _genes(text, name) if not _names_nothing(text, gene))


def is_plausible(words: str, type: str) -> bool:
    """Whether the network's choice can be a name at all. Where it is not, the next likeliest is taken."""
    if words.count("(") != words.count(")") or words.count("[") != words.count("]"):
        return False
    if type != VARIANT and (not any(map(str.isalpha, words)) or _NUCLEOTIDES.fullmatch(words)) and words != "14-3-3":
        return False
    if type == PROTEIN and _AMINO_ACID.fullmatch(words):
        return False
    return not _ENDS_IN_SITE.search(words) or (type == PROTEIN and _is_gene(words, exactly=True))


def _names_nothing(text: str, name: FoundName) -> bool:
    """A class of proteins or of cells, or a word that only qualifies the next, as in "tumor cells"."""
    words = re.split(r"[ /-]+", text[name.start : name.end])
    is_class = all(word.lower().removesuffix("s") in _CLASS_WORDS for word in words)
    if is_class and (len(words) > 1 or words[0].lower() not in _NAMES_ALONE):
        return True
    qualifier = _QUALIFIER.match(text, name.start)
    return qualifier is not None and qualifier.end() == name.end


def _is_everyday_chemical(words: str) -> bool:
    """The corpora count a peptide such as amyloid-beta as its gene."""
    senses = bundled_tables().senses(name_key(words)) if len(words) > 3 else ()
    is_symbol = any(sense.category == Category.GENE and sense.source == Origin.STANDARD for sense in senses)
    return not is_symbol and any(
        sense.category == Category.CHEMICAL and sense.source == Origin.CURATED for sense in senses
    )


def _is_site(text: str, name: FoundName) -> bool:
    residue = _RESIDUE_AS_SITE.match(text, name.start)
    if residue and residue.end() == name.end:
        return True
    words = text[name.start : name.end]
    if not _SITE.fullmatch(words):
        return False
    if name.type != PROTEIN:
        return not _is_listed(words)
    is_placed = _BEFORE_SITE.search(text, max(0, name.start - 12), name.start) or text.startswith(" residue", name.end)
    return bool(is_placed) or not _is_gene(words, exactly=True)


def _is_only_a_gene(words: str) -> bool:
    """A shorter name is as likely to be an abbreviation of something else."""
    is_symbol = len(words) > 4 and not re.fullmatch(SUBSTITUTION, words) and _is_gene(words, exactly=True)
    return bool(is_symbol or gene_within(words)) and not _is_listed(words)


def _is_listed(words: str) -> bool:
    return bool(exact_meanings(words, Category.CHEMICAL) or exact_meanings(words, Category.DISEASE))


def _is_gene(words: str, exactly: bool = False) -> bool:
    meanings, as_written = meanings_of(words, Category.GENE)
    return bool(meanings) and (as_written or not exactly) and not exact_meanings(words, Category.CHEMICAL)


def _genes(text: str, name: FoundName) -> Iterator[FoundName]:
    start, end, variant = name.start, name.end, None
    if (after := _AFTER_GENE.search(text, start + 2, end)) and not _is_own_name(text[start:end]):
        is_part_of_name = after[0].endswith(("activator", "inhibitor")) and not _is_gene(text[start : after.start()])
        end = end if is_part_of_name else after.start()
    if (before := _BEFORE_GENE.match(text, start, end - 2)) and _is_gene(text[before.end() : end]):
        start = before.end() if before[0] == "p-" or not _is_own_name(text[start:end]) else start
    if (written := _VARIANT_AFTER_GENE.search(text, start + 2, end)) and not _is_gene(text[start:end], exactly=True):
        end, variant = written.start(), written.span(1)
    if core := gene_within(text[start:end]):
        variant = (start + core.end, end) if core.has_variant else variant
        start, end = start + core.start, start + core.end

    for part in _parts(text, start, _end_of_list(text, start, end)):
        yield name._replace(start=part[0], end=part[1])
    if not variant and (following := _SUBSTITUTION_NEXT.match(text, end)):
        variant = following.span(1)
    if variant:
        yield FoundName(*variant, VARIANT, name.confidence)


def _is_own_name(words: str) -> bool:
    """As "plasminogen activator" and "anti-Mullerian hormone" are, whose affixes belong to them."""
    return (" " in words and bool(exact_meanings(words, Category.GENE))) or words.lower() in ("p-gp", "ha-ras")


def _end_of_list(text: str, start: int, end: int) -> int:
    """Takes in the rest of "MMP-2 and -9". A bare number after a comma or "and" is more often a quantity."""
    tail = LIST_TAIL.match(text, end, end + _LONGEST_LIST)
    if not tail or not re.search(r"[/-]|^ and \w+$", tail[0]) or re.match(r"[.,]?\d|\s?%|-\w", text[tail.end() :][:3]):
        return end
    members = list_members(text[start : tail.end()])
    return tail.end() if members and all(_is_gene(member) for member in members) else end


def _parts(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """In "PI3K/AKT" each gene is a name of its own."""
    words = text[start:end]
    if "/" not in words or list_members(words) or exact_meanings(words, Category.GENE):
        return [(start, end)]
    parts = [(start + part.start(), start + part.end()) for part in re.finditer(r"[^/]+", words)]
    are_genes = all(end - start > 2 and _is_gene(text[start:end], exactly=True) for start, end in parts)
    return parts if are_genes else [(start, end)]
