"""Inputs of a chosen size for the benchmarks, made from the public corpora."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from eventmine.document import Document, Span, repointed
from eventmine.formats import read
from eventmine.formats.reports import evidence

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"


def mixed(count: int) -> list[Document]:
    """GE11's development set, of abstracts and sections of papers, and then its training set."""
    return [*read(CORPORA / "ge11" / "devel"), *read(CORPORA / "ge11" / "train")][:count]


@cache
def _genia() -> list[Document]:
    return [*read(CORPORA / "ge09" / "devel"), *read(CORPORA / "ge09" / "train")]


def abstracts(count: int) -> Iterator[Document]:
    """Annotated abstracts. After GE's 950 they repeat, under new names."""
    for number, document in enumerate(islice(cycle(_genia()), count)):
        yield replace(document, name=f"{number + 1:08}")


@cache
def with_sentences(count: int) -> list[Document]:
    """Annotated abstracts as a model or a workspace gives them."""
    return [evidence.with_sentences(document) for document in abstracts(count)]


def modern(count: int) -> Document:
    """Recent abstracts as one document, with their genes and no identifiers."""
    documents = islice(read(CORPORA.parent / "entities" / "nlm-gene.pubtator", on_error=lambda error: None), count)
    return joined(document.with_annotations(document.entities) for document in documents)


def gene_symbols(count: int) -> list[str]:
    return (CORPORA.parent / "statements" / "symbols.tsv").read_text("utf-8").split()[3::2][:count]


def joined(documents: Iterable[Document]) -> Document:
    """One document with the text and the annotations of all of these."""
    text, annotations, sentences = "", [], []
    for number, document in enumerate(documents):
        ids = {each.id: f"{each.id}{number:03}" for each in document.annotations if each.id != "*"}
        for each in document.annotations:
            if isinstance(each, Span):
                each = replace(each, fragments=tuple((a + len(text), b + len(text)) for a, b in each.fragments))
            annotations.append(replace(repointed(each, ids), id=ids.get(each.id, "*")))
        sentences += [(start + len(text), end + len(text)) for start, end in document.sentences]
        text += document.text + "\n"
    return Document("joined", text, tuple(annotations), entities_given=True, sentences=tuple(sentences))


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
