"""PubMed's XML, as in its baseline and update files and as EFetch returns it."""

from lxml import etree

from eventmine.document import Document
from eventmine.formats.papers.identifiers import cite
from eventmine.formats.papers.inline import marked_up, tidy
from eventmine.formats.papers.outline import abstract_document

ARTICLES = ("PubmedArticle", "PubmedBookArticle")


def from_element(article: etree._Element) -> Document:
    """`PMID-123`: the title on its first line, then each section of the abstract on its own, under its label."""
    record = article.find("MedlineCitation" if article.tag == ARTICLES[0] else "BookDocument")
    pmid = None if record is None else record.find("PMID")
    if pmid is None or not (pmid.text or "").strip():
        raise ValueError("an article has no PMID")
    body = record.find("Article") if article.tag == ARTICLES[0] else record
    if body is None:
        raise ValueError(f"PMID {pmid.text} has no Article")

    # The lists of ids that lie deeper are those of the papers that this one cites.
    ids = {id.get("IdType"): id.text or "" for id in article.iterfind("*/ArticleIdList/ArticleId")}
    citation = cite(
        pmid=pmid.text,
        pmcid=ids.get("pmc", ""),
        doi=ids.get("doi") or _first(body, "ELocationID[@EIdType='doi']"),
        title=_first(body, "ArticleTitle", "Book/BookTitle", "VernacularTitle"),
        date=_first(body, "Journal/JournalIssue/PubDate/*", "Book/PubDate/*"),
        journal=_first(body, "Journal/Title"),
    )
    return abstract_document(_name(pmid), citation, map(_labelled, body.iterfind("Abstract/AbstractText")))


def _name(pmid: etree._Element) -> str:
    version = pmid.get("Version", "1")
    return f"PMID-{pmid.text.strip()}" + ("" if version == "1" else f".{version}")


def _first(parent: etree._Element, *paths: str) -> str:
    for path in paths:
        element = parent.find(path)
        if element is not None and (text := tidy(marked_up(element))):
            return text
    return ""


def _labelled(section: etree._Element) -> str:
    label, text = section.get("Label", "").strip(" :"), tidy(marked_up(section))
    return f"{label}: {text}" if text and label.upper() not in ("", "UNLABELLED") else text
