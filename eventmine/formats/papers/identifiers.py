"""A paper's PMID, PMC id and DOI, each in one spelling, so that two copies of a paper can be matched."""

import re
from dataclasses import replace
from urllib.parse import unquote

from eventmine.document import Citation
from eventmine.formats.papers.inline import tidy

_PMID = re.compile(
    r"(?:PMID[:-]?\s*|\S*pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)?0*([1-9][0-9]{0,9})(?:\.0)?/?(?:[?#]\S*)?\.?", re.I
)
_PMCID = re.compile(r"(?:PMCID:?\s*|\S*/)?PMC0*([1-9][0-9]{0,9})(?:\.[0-9]+)?(?:[/?#]\S*)?\.?", re.I)
_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"]+")
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")


def pmid_of(text: str) -> str:
    """`123` from that, from `PMID: 123` or from a link to PubMed. Like the others here, it gives "" for no id."""
    found = _PMID.fullmatch(text.strip()[:500])
    return found[1] if found else ""


def pmcid_of(text: str) -> str:
    found = _PMCID.fullmatch(text.strip()[:500])
    return f"PMC{found[1]}" if found else ""


def doi_in(text: str) -> str:
    """The first DOI in a text, in lower case since DOIs ignore case, and without the punctuation that follows it."""
    found = _DOI.search(unquote(text))
    doi = found[0].lower().rstrip(".,;:") if found else ""
    for opening, closing in ("()", "[]", "<>", "{}"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;:")
    return doi


def cite(
    pmid: str = "", pmcid: str = "", doi: str = "", title: str = "", date: str = "", journal: str = ""
) -> Citation:
    """A citation from fields as files spell them."""
    year = _YEAR.search(date)
    return Citation(
        pmid=pmid_of(pmid),
        pmcid=pmcid_of(pmcid) or pmcid_of(f"PMC{pmcid.strip()}"),
        doi=doi_in(doi),
        title=tidy(title),
        year=year[0] if year else "",
        journal=tidy(journal),
    )


def with_id_from_name(citation: Citation, name: str) -> Citation:
    """Corpora and downloads say which paper a text is from only by its name."""
    found = re.match(r"(PMID|PMC)-?([0-9]+)", name.rpartition("/")[2])
    if not found:
        return citation
    if found[1] == "PMC":
        return replace(citation, pmcid=citation.pmcid or f"PMC{found[2]}")
    return replace(citation, pmid=citation.pmid or found[2])


def name_of(citation: Citation) -> str:
    """What a paper is called where it has no file of its own."""
    return f"PMID-{citation.pmid}" if citation.pmid else citation.pmcid
