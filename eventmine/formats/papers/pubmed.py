"""PubMed's XML, as in its baseline files and as EFetch returns it."""

from lxml import etree

from eventmine.document import Document

ARTICLES = ("PubmedArticle", "PubmedBookArticle")


def from_element(article: etree._Element) -> Document:
    """`PMID-123`: the title on its first line, then each section of the abstract on its own, under its label."""
    citation = article.find("MedlineCitation" if article.tag == ARTICLES[0] else "BookDocument")
    pmid = None if citation is None else citation.find("PMID")
    if pmid is None or not (pmid.text or "").strip():
        raise ValueError("an article has no PMID")
    body = citation.find("Article") if article.tag == ARTICLES[0] else citation
    if body is None:
        raise ValueError(f"PMID {pmid.text} has no Article")
    lines = [_words(title) for title in (body.findall("ArticleTitle") or body.findall("Book/BookTitle"))]
    for section in body.iterfind("Abstract/AbstractText"):
        label, words = section.get("Label", "UNLABELLED"), _words(section)
        lines.append(words if label == "UNLABELLED" or not words else f"{label}: {words}")
    version = pmid.get("Version", "1")
    name = f"PMID-{pmid.text.strip()}" + ("" if version == "1" else f".{version}")
    return Document(name, "".join(f"{line}\n" for line in lines if line))


def _words(element: etree._Element) -> str:
    """Text with its inline markup (italics, subscripts) dropped and XML's own line breaks closed up."""
    return " ".join("".join(element.itertext()).split())
