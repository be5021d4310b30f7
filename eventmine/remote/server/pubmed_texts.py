"""A PubMed record's text as PubAnnotation stores it, to the character.

PubAnnotation may put our offsets on its own copy of the text, so this is not the tidied text that `fetch` gives.
It follows PubAnnotation's doc_sequencer_pubmed.
"""

from lxml import etree

from eventmine.formats.papers.pubmed import ARTICLES
from eventmine.progress import Progress
from eventmine.remote.entrez import efetch
from eventmine.remote.pubmed import BATCH

_BLANKS = " \t\n\v\f\r"  # what Ruby strips: a no-break space stays


def stored_texts(ids: list[str], progress: Progress) -> dict[str, str]:
    """By PubMed id. An id that PubMed lacks is left out."""
    texts = {}
    for start in range(0, len(ids), BATCH):
        progress("Fetching from PubMed", start / len(ids))
        for article in efetch("pubmed", ids[start : start + BATCH]).iterchildren(*ARTICLES):
            texts[article.findtext("*/PMID", "").strip()] = _text(article)
    return texts


def _text(article: etree._Element) -> str:
    titles = [_content(title) for title in article.xpath(".//ArticleTitle | .//VernacularTitle")]
    sections = []
    for section in article.xpath(".//Abstract/AbstractText | .//OtherAbstract[@Language='eng']/AbstractText"):
        label = section.get("Label")
        sections.append(_content(section) if label is None else f"{label}: {_content(section)}")
    return "\n".join(titles).lstrip("\n") + "\n" + "\n".join(sections).strip(_BLANKS)


def _content(element: etree._Element) -> str:
    return str(element.xpath("string()")).strip(_BLANKS)
