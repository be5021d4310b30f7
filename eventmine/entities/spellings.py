"""Other ways to write a name, for when the tables do not have it as it stands, and the members of a list."""

import re
from collections.abc import Iterator

from eventmine.entities.words import plain, word_set

_LATIN = {"alpha": "a", "beta": "b", "gamma": "g", "delta": "d", "epsilon": "e", "kappa": "k", "zeta": "z"}
_LATIN |= {"theta": "q", "iota": "i", "lambda": "l"}
_GREEK = re.compile("|".join(_LATIN))
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5", "VI": "6", "VII": "7", "VIII": "8", "IX": "9"}
_PART = re.compile(r"[A-Za-z]+|\d+")
_FILLERS = word_set("of the type subunit protein member family chain isoform class s")
_SORTED = "sorted "  # keeps these keys apart from those of names as they are written


def with_latin_letters(name: str) -> str:
    """Gene symbols have a Latin letter for each Greek one: GSK3β is GSK3B."""
    return _GREEK.sub(lambda letter: _LATIN[letter[0]], plain(name))


def in_any_order(name: str) -> str:
    """The same for "type II collagen alpha 1" and "collagen, alpha-1(II)"."""
    words = {_ROMAN.get(word, word).lower() for word in _PART.findall(plain(name))} - _FILLERS
    return _SORTED + " ".join(sorted(word.removesuffix("s") if len(word) > 4 else word for word in words))


def _rule(pattern: str, replacement: str = "") -> tuple[re.Pattern[str], str]:
    return re.compile(pattern), replacement


# What is written around a gene's name and is no part of it. Each is taken off in turn.
_GENE_TRIMMINGS = (
    _rule(r"(?i)^(?:(?:human|mouse|murine|rat|bovine|porcine|mammalian|recombinant|soluble|wild-type)\s+)+"),
    _rule(r"oestrogen", "estrogen"),
    _rule(r"tumour", "tumor"),
    _rule(r"haeme?\b", "heme"),
    _rule(r"(?i)^(?:hsa|mmu|rno)-|-[35]p$"),
    _rule(r"(?i)^(?:micro[ -]?RNA|miRNA)s?[ -]?", "miR-"),
    _rule(r"(?i)[ -](?:genes?|proteins?|mRNAs?|cDNA|promoter|subunits?|isoforms?|family|complex(?:es)?|enzymes?)$"),
    _rule(r"(?<=[A-Za-z\d])s$"),
    _rule(r"(?i)^(?:phospho|anti|pro|pre)-?|^(?:p|t|c|v|si|sh)-"),
    _rule(r"^(?:r?[hmr]|hu|mu|[psc]|si|sh|sg|dn|ca|wt)(?=[A-Z][A-Za-z\d])"),
    _rule(r"[ -](?:[Kk]inases?|MAPKs?|MAP kinases?|phosphatases?|GTPases?|transcription factors?|antigen|channels?)$"),
)
_GREEK_RESPELLINGS = (
    _rule(r"(?<![A-Za-z])a(?![A-Za-z])|(?<=[A-Z\d])a(?![a-z])", "alpha"),
    _rule(r"(?<![A-Za-z])b(?![A-Za-z])|(?<=[A-Z\d])b(?![a-z])", "beta"),
    _rule(r"(?<![A-Za-z])g(?![A-Za-z])|(?<=[A-Z\d])g(?![a-z])", "gamma"),
)
_GENE_RESPELLINGS = (
    _rule(r"(?i)[ -]receptors?[ -]?(?:type )?", "R"),
    _rule(r"(?i)[ -]ligand[ -]?", "L"),
    *_GREEK_RESPELLINGS,
    _rule(r"(?i)^interleukin", "IL"),
    _rule(r"(?i)^interferon", "IFN"),
    _rule(r"(?i)^protein kinase (?=[A-D])", "PK"),
    _rule(r"(?i)^phospholipase (?=[A-D])", "PL"),
    _rule(r"(?i)^cytochrome P-?450 ", "CYP"),
    _rule(r"^PKC", "PRKC"),
)
_TERM_TRIMMINGS = (
    _rule(r"tumour", "tumor"),
    _rule(r"(?<=[a-z])[ao]e(?=[a-z])|^oe", "e"),
    _rule(r"isation$", "ization"),
    _rule(r"ies$", "y"),
    _rule(r"(?<=\w\w)s$"),
    _rule(r"(?i)[ -](?:hydrochloride|HCl|sulfate|mesylate|maleate|tartrate|citrate|sodium|peptide|ion)$"),
)
_BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)(.*)")
_ROMAN_NUMBER = re.compile(rf"(?<![A-Z])(?:{'|'.join(_ROMAN)})(?![A-Za-z])")
_DESCRIBED = re.compile(r"(?:\S+ )*(?:\w+ase|protein|factor|subunit|endothelial|epithelial|neuronal) (\w*[A-Z]\w\w\S*)")
_SPECIES_LETTER = re.compile(r"(?:r?[hm]|r)(?=IL-?\d|IFN|TNF)")
_LINKS = word_set("of in with to due")
_TOO_BROAD = word_set("""
    disease disorder syndrome injury injurie abnormalitie abnormality deficiency deficiencie defect damage lesion
    dysfunction toxicity failure resistance impairment death symptom reaction formation loss growth
""")
_TWO_NAMES = re.compile(r"(?:p\d{2,3}|gp\d{2,3})[ -]?(?=[A-Za-z]{3})")


def gene_spellings(name: str) -> Iterator[str]:
    """The name, then ever freer ways to write it."""
    if letter := _SPECIES_LETTER.match(name):  # "mIL-4" is a cytokine, whatever has the symbol MIL4
        name = name[letter.end() :]
    forms = list(_trimmed(plain(name), _GENE_TRIMMINGS))
    yield from forms
    for form in forms:
        if bracketed := _BRACKETED.fullmatch(form):
            before, inside, after = bracketed.groups()
            for part in (inside + after, before + after):
                yield from _trimmed(part, _GENE_TRIMMINGS)
    for form in forms:
        yield from _respelled(form)
    for form in forms:
        yield in_any_order(form)
        yield in_any_order(list(_trimmed(form, _GREEK_RESPELLINGS))[-1])
        if weight := _TWO_NAMES.match(form):
            yield form[weight.end() :]
    for form in forms:
        if described := _DESCRIBED.fullmatch(form):
            yield described[1]


def term_spellings(name: str) -> Iterator[str]:
    """The same for a chemical, a disease or a process."""
    forms = list(_trimmed(plain(name), _TERM_TRIMMINGS))
    yield from forms
    yield forms[0] + "s"
    if bracketed := _BRACKETED.fullmatch(forms[0]):
        yield f"{bracketed[1]} {bracketed[3]}"
    yield from map(in_any_order, forms)


def broader_names(disease: str) -> Iterator[str]:
    """The name without its first words, as long as what is left says something: "epidermal hyperplasia" is one."""
    words = disease.split()
    for start in range(1, len(words)):
        if words[start] in _LINKS:
            return
        if start < len(words) - 1 or words[-1].lower().removesuffix("s") not in _TOO_BROAD:
            yield " ".join(words[start:])


def _trimmed(name: str, trimmings: tuple[tuple[re.Pattern[str], str], ...]) -> Iterator[str]:
    yield name
    for pattern, replacement in trimmings:
        shorter = pattern.sub(replacement, name)
        if shorter != name and len(shorter) > 1:
            yield shorter
            name = shorter


def _respelled(name: str) -> Iterator[str]:
    for form in _trimmed(name, _GENE_RESPELLINGS):
        numbered = _ROMAN_NUMBER.sub(lambda number: _ROMAN[number[0]], form)
        yield from (form, numbered, with_latin_letters(form), with_latin_letters(numbered))


_GREEK_ENDING = r"(?:alpha|beta|gamma|delta|epsilon|zeta|theta)"
_ENDINGS = (r"\d{1,3}[A-Za-z]?", r"[IVX]{1,4}", rf"{_GREEK_ENDING}\d?", r"[A-Za-z]\d{1,2}", r"[A-Za-z]")
_JOINER = r"(?:\s?/\s?|,? (?:and/or|and|or) |, ?)-?"
LIST_TAIL = re.compile(rf"(?:{_JOINER}(?:{'|'.join(_ENDINGS)})\b)+")
_LISTS = [re.compile(rf"(.+?)({ending}(?:{_JOINER}{ending})+)( [a-z ]+)?") for ending in _ENDINGS]
_RANGE = re.compile(r"(.*[A-Za-z][ -]?)(\d)(?:-| to -?)(\d)")


def list_members(name: str) -> list[str]:
    """The names in a list that shares a stem, and nothing for any other name.

    >>> list_members("Smad2/3"), list_members("MMP-2 and -9"), list_members("TP53")
    (['Smad2', 'Smad3'], ['MMP-2', 'MMP-9'], [])
    """
    name = plain(name)
    if (span := _RANGE.fullmatch(name)) and int(span[3]) - int(span[2]) > 1:
        return [f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1)]
    for pattern in _LISTS:
        if listed := pattern.fullmatch(name):
            stem, endings, tail = listed.groups(default="")
            return [stem + ending + tail for ending in re.split(_JOINER, endings)]
    return []


_SHARED_HEAD = re.compile(r"(\w+(?:, \w+)*),? (?:and/or|and|or) (\w+) ([\w ]+)")


def coordinated_terms(name: str) -> list[str]:
    """The names that share their last words.

    >>> coordinated_terms("breast and ovarian cancer")
    ['breast cancer', 'ovarian cancer']
    """
    listed = _SHARED_HEAD.fullmatch(name)
    return [f"{first} {listed[3]}" for first in (*listed[1].split(", "), listed[2])] if listed else []
