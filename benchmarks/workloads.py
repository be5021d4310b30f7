"""Inputs of a chosen size for the benchmarks, made from the public corpora."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from eventmine.document import Document
from eventmine.formats import read

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"


def mixed(count: int) -> list[Document]:
    """GE11's development set, of abstracts and sections of papers, and then its training set."""
    return [*read(CORPORA / "ge11" / "devel"), *read(CORPORA / "ge11" / "train")][:count]


def abstracts(count: int) -> Iterator[Document]:
    """Annotated abstracts. After GE's 950 they repeat, under new names."""
    distinct = [*read(CORPORA / "ge09" / "devel"), *read(CORPORA / "ge09" / "train")]
    for number, document in enumerate(islice(cycle(distinct), count)):
        yield replace(document, name=f"{number + 1:08}")


def joined(documents: Iterable[Document]) -> Document:
    """One document with the text and the entities of all of these."""
    text, entities = "", []
    for document in documents:
        for entity in document.entities:
            fragments = tuple((start + len(text), end + len(text)) for start, end in entity.fragments)
            entities.append(replace(entity, id=f"T{len(entities) + 1}", fragments=fragments))
        text += document.text + "\n"
    return Document("joined", text, tuple(entities), entities_given=True)


def paper() -> Document:
    return joined(each for each in read(CORPORA / "ge11" / "devel") if each.name.startswith("PMC-1134658"))


def write_baseline(documents: Iterable[Document], path: Path) -> None:
    """Write texts in the form of PubMed's bulk files."""
    with gzip.open(path, "wt", encoding="utf-8") as file:
        file.write("<PubmedArticleSet>")
        for number, document in enumerate(documents, 1):
            title, _, abstract = escape(document.text).partition("\n")
            file.write(
                f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
                f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article></MedlineCitation>"
                "</PubmedArticle>"
            )
        file.write("</PubmedArticleSet>")
