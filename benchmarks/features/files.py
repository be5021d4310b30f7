"""Reading and writing each format, as many documents and as one long one."""

import csv
import json
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from html import escape
from pathlib import Path

import docx
import openpyxl
import pypdfium2
from lxml import etree

from benchmarks import workloads
from benchmarks.features import Feature, Work
from eventmine import Document, evaluate, read, write
from eventmine.formats import FORMATS

PAPERS = workloads.CORPORA.parent / "papers"
_READ_AS_STANDOFF = ("standoff", "brat")


def reading(path: Path) -> Work:
    return lambda: [len(document.text) for document in read(path)]


def _written(format: str, documents: Callable[[int], list[Document]], size: int, folder: Path) -> Work:
    return partial(write, documents(size), folder, format)


def _read_back(format: str, documents: Callable[[int], list[Document]], size: int, folder: Path) -> Work:
    write(documents(size), folder, format)
    return reading(folder)


def _both_ways() -> Iterator[Feature]:
    shapes = (
        ("many", 30, "abstracts", workloads.with_sentences),
        ("long", 20, "abstracts in one", lambda size: [workloads.joined(workloads.with_sentences(size))]),
    )
    for name, format in FORMATS.items():
        for shape, size, unit, documents in shapes:
            yield Feature(f"write {name}, {shape}", size, unit, partial(_written, name, documents))
            if format.reader or name in _READ_AS_STANDOFF:
                yield Feature(f"read {name}, {shape}", size, unit, partial(_read_back, name, documents))


def _records(size: int) -> list[tuple[str, str, str]]:
    """Each abstract's PMID, title and text."""
    parts = (document.text.partition("\n") for document in workloads.abstracts(size))
    return [(str(pmid), title.strip(), " ".join(text.split())) for pmid, (title, _, text) in enumerate(parts, 1)]


def pdf(size: int, folder: Path) -> Work:
    papers, book = sorted((PAPERS / "pdf").glob("*.pdf")), pypdfium2.PdfDocument.new()
    while len(book) < size:
        paper = pypdfium2.PdfDocument(papers[len(book) % len(papers)])
        book.import_pages(paper, list(range(min(len(paper), size - len(book)))))
    book.save(folder / "book.pdf")
    return reading(folder)


def jats(size: int, folder: Path) -> Work:
    article = etree.parse(PAPERS / "jats" / "PMC7936489.xml")
    body = article.find(".//body")
    body.extend([deepcopy(section) for _ in range(size - 1) for section in body])
    article.write(folder / "article.xml")
    return reading(folder)


def word(size: int, folder: Path) -> Work:
    manuscript = docx.Document()
    for _, title, text in _records(size):
        manuscript.add_heading(title, 2)
        manuscript.add_paragraph(text)
    manuscript.save(folder / "manuscript.docx")
    return reading(folder)


def web_page(size: int, folder: Path) -> Work:
    sections = (
        f"<section><h2>{escape(title)}</h2><p>{escape(text)}</p></section>" for _, title, text in _records(size)
    )
    (folder / "page.html").write_text(f"<html><body><article>{''.join(sections)}</article></body></html>", "utf-8")
    return reading(folder)


def tagged(name: str, template: str, size: int, folder: Path) -> Work:
    (folder / name).write_text("\n".join(template.format(*record) for record in _records(size)), "utf-8")
    return reading(folder)


def delimited(size: int, folder: Path) -> Work:
    with (folder / "list.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("PMID", "Title", "Abstract"), *_records(size)])
    return reading(folder)


def excel(size: int, folder: Path) -> Work:
    book = openpyxl.Workbook()
    for row in (("PMID", "Title", "Abstract"), *_records(size)):
        book.active.append(row)
    book.save(folder / "list.xlsx")
    return reading(folder)


def pubmed(size: int, folder: Path) -> Work:
    workloads.write_baseline(workloads.abstracts(size), folder / "pubmed.xml.gz")
    return reading(folder)


def doccano(size: int, folder: Path) -> Work:
    with (folder / "all.jsonl").open("w", encoding="utf-8") as file:
        for number, document in enumerate(workloads.abstracts(size)):
            labels = [(span.start, span.end, span.type) for span in document.entities]
            print(json.dumps({"id": number, "text": document.text, "label": labels}), file=file)
    return reading(folder)


def scoring(size: int, folder: Path) -> Work:
    documents = list(workloads.abstracts(size))
    return partial(evaluate, documents, documents, "full")


FEATURES = (
    *_both_ways(),
    Feature("read pdf", 15, "pages", pdf),
    Feature("read jats", 1, "paper", jats),
    Feature("read word", 50, "paragraphs", word),
    Feature("read web-page", 50, "paragraphs", web_page),
    Feature("read medline", 300, "records", partial(tagged, "list.nbib", "PMID- {}\nTI  - {}\nAB  - {}\n")),
    Feature(
        "read ris", 300, "records", partial(tagged, "list.ris", "TY  - JOUR\nAN  - {}\nTI  - {}\nAB  - {}\nER  - \n")
    ),
    Feature("read delimited", 300, "records", delimited),
    Feature("read excel", 300, "records", excel),
    Feature("read pubmed", 300, "records", pubmed),
    Feature("read doccano", 300, "records", doccano),
    Feature("score events", 100, "abstracts", scoring),
)
