"""JATS, the XML in which PMC and the publishers keep whole papers."""

import html.entities
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from lxml import etree

from eventmine.document import Citation, Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.limits import MB
from eventmine.formats.files.markup import elements, root_tag
from eventmine.formats.papers.identifiers import cite, name_of
from eventmine.formats.papers.inline import content, local_name, marked_up, raised, tidy
from eventmine.formats.papers.outline import Outline, role_of

MOST_BYTES = 100 * MB  # of one article

_TAGS = ("article", "error")
_NAMED_CHARACTER = re.compile(rb"&([A-Za-z][A-Za-z0-9]{1,31};)")
_FLOATS = ("fig", "fig-group", "table-wrap", "table-wrap-group")
_NOT_PROSE = {
    *_FLOATS,
    *("table", "array", "graphic", "inline-graphic", "media", "alt-text"),
    *("supplementary-material", "ref-list", "fn", "fn-group", "object-id", "sec-meta", "kwd-group", "permissions"),
    *("disp-formula", "disp-formula-group", "tex-math", "glossary", "code", "label"),
}
_BLOCKS = {"p", "title", "sec", "list", "list-item", "def-item", "boxed-text", "disp-quote", "statement", "caption"}
_PARAGRAPH_END = "\x00"  # which XML cannot hold
_SECTION_TYPES = {"intro": "introduction", "materials": "methods", "conclusions": "discussion"} | {
    kind: kind for kind in ("methods", "results", "discussion")
}
# Some publishers leave the raising of citation numbers to their style sheet. Each is put between \x01 and \x02.
_CITED_NUMBERS = re.compile(r"(?:\x01[^\x02]*\x02[,;–−-]? ?)*\x01[^\x02]*\x02")


def read(file: File, name: str) -> Iterator[Document | InputError]:
    """A lone article is named as its file, and those of a set by their ids."""
    if root_tag(file) == "article":
        file = File(file.label.removesuffix(".gz"), _NAMED_CHARACTER.sub(_numbered, file.read(MOST_BYTES)))
    results = (_result(file, element, f"{name}-{number}") for number, element in enumerate(elements(file, _TAGS), 1))
    first = next(results, None)
    if first is None:
        raise InputError(file.label, None, "holds no articles")
    try:
        second = next(results, None)
    except InputError:
        yield first
        raise
    if second is None:
        yield replace(first, name=name) if isinstance(first, Document) else first
    else:
        yield from chain([first, second], results)


def _numbered(entity: re.Match[bytes]) -> bytes:
    """Publishers write `&alpha;`, which their DTD defines as HTML does. The DTD itself is never fetched."""
    characters = html.entities.html5.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]


def _result(file: File, element: etree._Element, otherwise: str) -> Document | InputError:
    if local_name(element) == "error":
        return InputError(file.label, element.sourceline, f"has an error in place of a paper: {_text(element)}")
    document = from_element(element, otherwise)
    return document if document.text else InputError(file.label, element.sourceline, "an article has no text")


def from_element(article: etree._Element, otherwise: str) -> Document:
    """The title, abstracts, body, appendices and captions, named by an id where the article has one."""
    if article.tag != "article":  # some services put JATS in a namespace
        for element in article.iter():
            element.tag = local_name(element)
    citation = _citation(article)
    outline = Outline(citation.title)
    for abstract in article.iterfind("front/article-meta/abstract"):
        heading = _text(abstract.find("title"))
        outline.open(heading or "Abstract", "abstract", printed=False)
        _add(outline, abstract, heading)

    in_section = True
    for part in article.xpath("body/* | back/sec | back/app-group/app | floats-group/boxed-text"):
        heading = _text(part.find("title"))
        if part.find("ref-list") is not None and role_of(heading) == "references":
            continue
        if part.tag in ("sec", "app") or part.getparent().tag != "body":
            numbered = tidy(f"{_text(part.find('label'))} {heading}")
            outline.open(numbered or "Text", role_of(heading) or _declared_kind(part), printed=bool(numbered))
            in_section = True
        elif in_section and part.tag not in _NOT_PROSE:
            outline.open("Text", "other", printed=False)
            in_section = False
        _add(outline, part, heading)

    for figure in article.iter(*_FLOATS):
        if not figure.xpath("ancestor::sub-article | ancestor::response"):
            _add_caption(outline, figure)
    return outline.document(citation.pmcid or name_of(citation) or otherwise, citation)


def _citation(article: etree._Element) -> Citation:
    ids = {id.get("pub-id-type"): id.text or "" for id in article.iterfind("front/article-meta/article-id")}
    years = [year.text or "" for year in article.iterfind("front/article-meta/pub-date/year")]
    return cite(
        pmid=ids.get("pmid", ""),
        pmcid=ids.get("pmcid") or ids.get("pmc") or ids.get("pmcaid", ""),
        doi=ids.get("doi", ""),
        title=_text(article.find("front/article-meta/title-group/article-title")),
        date=min(filter(None, years), default=""),
        journal=_text(article.find("front/journal-meta//journal-title")),
    )


def _declared_kind(section: etree._Element) -> str | None:
    return _SECTION_TYPES.get(section.get("sec-type", "").partition("|")[0])


def _add(outline: Outline, element: etree._Element, heading: str) -> None:
    lines = _lines(element)
    for line in lines[1:] if lines[:1] == [heading] else lines:
        outline.add(line)


def _add_caption(outline: Outline, figure: etree._Element) -> None:
    label = _text(figure.find("label")).rstrip(".:| ")
    if caption := _text(figure.find("caption")):
        outline.add_caption(f"{label}. {caption}" if label else caption, label or "Caption")


def _text(element: etree._Element | None) -> str:
    return "" if element is None else " ".join(_split(content(element, _render)))


def _lines(element: etree._Element) -> list[str]:
    return _split(_render(element))


def _split(text: str) -> list[str]:
    lines = (tidy(_CITED_NUMBERS.sub(_citation_mark, line)) for line in text.split(_PARAGRAPH_END))
    return [line for line in lines if line]


def _citation_mark(numbers: re.Match[str]) -> str:
    """Numbers that touch the word or the full stop before them were printed raised."""
    before = numbers.string[numbers.start() - 1 : numbers.start()]
    return raised(re.sub(r"[\x01\x02]", "", numbers[0])) if re.match(r"[\w.,;:)]", before) else numbers[0]


def _render(element: etree._Element) -> str:
    tag = local_name(element)
    if tag in _NOT_PROSE:
        return " " if tag.startswith("disp-") else ""
    if tag in _BLOCKS:
        return _PARAGRAPH_END + content(element, _render) + _PARAGRAPH_END
    if tag == "alternatives":
        return next(filter(None, map(_render, element)), "")
    if tag == "term":
        return content(element, _render) + " "

    text = marked_up(element, _render)
    if tag == "xref" and element.get("ref-type") == "bibr" and re.fullmatch(r"[0-9]{1,3}(?:[,–-][0-9]{1,3})*", text):
        return f"\x01{text}\x02"
    return text
