"""Word's `.docx`, as it reads with every tracked change accepted."""

import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.papers import manuscript
from eventmine.formats.papers.identifiers import cite, doi_in
from eventmine.formats.papers.inline import SYMBOL_FONT, local_name, lowered, raised, tidy
from eventmine.formats.papers.office import office_file
from eventmine.formats.papers.outline import CAPTION_LABEL, Passage, role_of

# A text box is stored twice, the second time as a `Fallback` for old programs.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SHIFTS = {"superscript": raised, "subscript": lowered}
_OFF = ("0", "false", "off")


class _TextRun(NamedTuple):
    text: str
    position: str | None
    is_bold: bool


class _Styles:
    """Looks a property up in an element's own formatting, then in its style and those that the style is based on."""

    def __init__(self, root: etree._Element | None) -> None:
        styles = () if root is None else root.iterfind("{*}style")
        self._by_id = {_attribute(style, "styleId"): style for style in styles}

    def find(self, properties: etree._Element | None, group: str, name: str) -> etree._Element | None:
        if properties is None:
            return None
        found = properties.find(f"{{*}}{name}")
        style = self._style(properties)
        for _ in range(10):  # styles may be based on each other
            if found is not None or style is None:
                break
            found = style.find(f"{{*}}{group}/{{*}}{name}")
            style = self._by_id.get(_attribute(style.find("{*}basedOn")) or "")
        return found

    def is_on(self, properties: etree._Element | None, name: str) -> bool:
        found = self.find(properties, "rPr", name)
        return found is not None and _attribute(found) not in _OFF

    def name(self, properties: etree._Element | None) -> str:
        """Built-in styles have their English names in every language's Word."""
        style = None if properties is None else self._style(properties)
        return "" if style is None else (_attribute(style.find("{*}name")) or "").lower()

    def _style(self, properties: etree._Element) -> etree._Element | None:
        reference = next(properties.iterchildren("{*}pStyle", "{*}rStyle"), None)
        return self._by_id.get(_attribute(reference) or "")


def read(file: File, name: str) -> Iterator[Document]:
    with office_file(file, "Word") as (archive, _):
        targets = [link.get("Target", "") for link in _part(archive, "_rels/.rels") if _is_main(link)]
        body = _part(archive, targets[0].lstrip("/")).find("{*}body")
        if body is None:
            raise ValueError("it has no body")
        styles = _Styles(_part(archive, "word/styles.xml") if "word/styles.xml" in archive.namelist() else None)

    passages = list(_passages(body, styles))
    title = _title(passages)
    imprint = (passage.text for passage in passages[:15] if re.match(r"doi\b|https?://(dx\.)?doi", passage.text, re.I))
    citation = cite(title=title.text if title else "", doi=doi_in(next(imprint, "")))
    rest = [
        passage._replace(type="paragraph") if passage.type == "title" else passage
        for passage in passages
        if passage is not title
    ]
    document = manuscript.to_document(name, citation, rest)
    if not document.text:
        raise InputError(file.label, None, "has no text outside tables, pictures and references")
    yield document


def _part(archive: zipfile.ZipFile, path: str) -> etree._Element:
    return etree.fromstring(archive.read(path), etree.XMLParser(resolve_entities=False, remove_comments=True))


def _is_main(link: etree._Element) -> bool:
    return link.get("Type", "").endswith("/officeDocument")


def _attribute(element: etree._Element | None, name: str = "val") -> str | None:
    """Whatever its namespace, since Word's strict format has another than its usual one."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith(f"}}{name}")), None)


def _title(passages: list[Passage]) -> Passage | None:
    styled = next((passage for passage in passages if passage.type == "title"), None)
    if styled or len(passages) < 2:
        return styled
    first = passages[0]
    is_title = len(first.text) < 300 and (first.type == "heading" or not first.text.endswith("."))
    return first if is_title and not role_of(first.text) and not CAPTION_LABEL.match(first.text) else None


def _paragraphs(parent: etree._Element) -> Iterator[etree._Element]:
    """Each paragraph, then those of its text boxes. Of tables, only those of one column, which are frames."""
    for child in parent:
        tag = local_name(child)
        is_grid = tag == "tbl" and any(len(row.findall("{*}tc")) > 1 for row in child.iterfind("{*}tr"))
        if tag == "p":
            yield child
        if tag not in _UNSEEN and not is_grid:
            yield from _paragraphs(child)


def _passages(body: etree._Element, styles: _Styles) -> Iterator[Passage]:
    runs: list[_TextRun] = []
    for paragraph in _paragraphs(body):
        properties = paragraph.find("{*}pPr")
        runs += _runs(paragraph, styles)
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            continue  # its end was deleted, so it runs into the next
        style = styles.name(properties)
        if (text := _text(runs)) and "bibliography" not in style and not style.startswith("toc "):
            is_bold = styles.is_on(properties, "b") or all(run.is_bold for run in runs if run.text.strip())
            yield _passage(text, style, _attribute(styles.find(properties, "pPr", "outlineLvl")), is_bold)
        runs = []
    if text := _text(runs):
        yield Passage(text)


def _passage(text: str, style: str, outline_level: str | None, is_bold: bool) -> Passage:
    if style in ("title", "caption"):
        return Passage(text, style)
    if heading := re.fullmatch(r"heading ([1-9])", style):
        return Passage(text, "heading", int(heading[1]))
    if outline_level in list("012345678") and len(text) < 300:
        return Passage(text, "heading", int(outline_level or 0) + 1)
    return Passage(text, "heading" if is_bold and len(text) < 200 else "paragraph")


def _runs(parent: etree._Element, styles: _Styles) -> Iterator[_TextRun]:
    for child in parent:
        tag = local_name(child)
        properties = child.find("{*}rPr") if tag == "r" else None
        if tag == "r" and not styles.is_on(properties, "vanish"):
            text = "".join(map(_characters, child))
            if _attribute(styles.find(properties, "rPr", "rFonts"), "ascii") == "Symbol":
                text = "".join(SYMBOL_FONT.get(0xF000 + ord(character), character) for character in text)
            position = _attribute(styles.find(properties, "rPr", "vertAlign"))
            yield _TextRun(text.translate(SYMBOL_FONT), position, styles.is_on(properties, "b"))
        elif tag in ("sup", "sub"):  # in an equation
            yield from (
                run._replace(position=f"{'super' if tag == 'sup' else tag}script") for run in _runs(child, styles)
            )
        elif tag != "r" and tag not in _UNSEEN:
            yield from _runs(child, styles)


def _characters(element: etree._Element) -> str:
    """What a part of a run shows. The instructions of a field, such as a citation manager's, show nothing."""
    tag = local_name(element)
    if tag == "sym" and re.fullmatch(r"[0-9A-Fa-f]{2,4}", code := _attribute(element, "char") or ""):
        return SYMBOL_FONT.get(int(code, 16) | 0xF000, "\ufffd")
    return (element.text or "") if tag == "t" else _CHARACTERS.get(tag, "")


def _text(runs: list[_TextRun]) -> str:
    pieces = []
    for position, group in groupby((run for run in runs if run.text), lambda run: run.position):
        pieces.append(_SHIFTS.get(position or "", str)("".join(run.text for run in group)))
    return tidy("".join(pieces))
