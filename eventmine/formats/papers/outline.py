"""Puts a paper's title, headings, paragraphs and captions together as one document with sections."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from eventmine.document import Citation, Document, Section

# Each pattern is a whole heading, so "Results of the screen" is not one.
_STANDARD_HEADINGS = {
    "abstract": r"(?:structured )?abstract|summary|author summary|significance(?: statement)?",
    "introduction": r"introduction|background|main(?: text)?|(?:background|introduction) and \w+",
    "methods": (
        r"(?:\w+,? (?:\w+,? )?and |online |star ?|experimental |supplement\w+ |extended |research )?"
        r"(?:materials?|methods?|methodology)(?: (?:and \w+|details|summary))?"
        r"|experimental(?: procedures?| section| design| details)?"
    ),
    "results": r"(?:experimental )?results?(?: and (?:discussions?|analysis))?|findings",
    "discussion": r"(?:general )?discussions?(?: and \w+)?|conclusions?(?: and [\w ]+)?|concluding remarks",
    "references": (
        r"(?:\w+ )?references?(?: list| cited| and notes| and recommended reading)?|notes and references"
        r"|bibliography|(?:literature|works) cited|cited literature"
    ),
    "notes": (
        r"acknowledge?ments?|funding(?: information| sources?| statement)?|abbreviations|footnotes|orcid(?: ids?)?"
        r"|(?:authors?s? |credit authorship )(?:contributions?|information|details)(?: statement)?"
        r"|(?:declarations? of )?(?:conflicts? of|competing(?: financial)?) interests?(?: statement)?"
        r"|declarations?(?: of interests?)?|disclosures?(?: statement)?|publishers? note|additional information"
        r"|(?:data|code) availability(?: statement)?|availability of data and materials?"
        r"|(?:supplementary|supplemental|supporting) (?:information|materials?|data)|figure (?:legends|captions)"
    ),
}
_ROLES = {role: re.compile(pattern.replace(" ", "")) for role, pattern in _STANDARD_HEADINGS.items()}
_NUMBER = re.compile(r"^\W*(?:\d+|[IVX]+\b|[A-Z](?=\.))[.)]?\s*")
CAPTION_LABEL = re.compile(
    r"((?i:(?:supplement\w+ |extended data |appendix )?(?:fig(?:ure)?s?|table|scheme|chart|box))\.? ?"
    r"[A-Z]{0,2}(?:\d+|[IVX]+\b)(?:\.\d+)?|S\d+ (?:Fig|Table))\s*(?:[.:|–—]|$|(?=\s[A-Z(]))"
)


def role_of(heading: str) -> str | None:
    """What a standard heading announces: a kind of section, `references`, or the `notes` at a paper's end."""
    # Spaces are ignored, since headings are often printed with their letters apart.
    letters = re.sub(r"[^a-z,]", "", _NUMBER.sub("", heading[:100]).lower().replace("&", "and"))
    if letters.endswith("preferences"):
        return None
    return next((role for role in reversed(_ROLES) if _ROLES[role].fullmatch(letters)), None)


@dataclass
class _Part:
    heading: str
    kind: str
    lines: list[str] = field(default_factory=list)


class Outline:
    """A paper's parts in reading order. Each heading or paragraph becomes a line, and the captions come last."""

    def __init__(self, title: str = "") -> None:
        self._title = _Part("Title", "title", [title])
        self._parts: list[_Part] = []
        self._captions: list[_Part] = []

    def open(self, heading: str, kind: str | None = None, printed: bool = True) -> None:
        """Start a section. Its kind follows from its heading unless it is given."""
        kind = kind or role_of(heading) or "other"
        kind = "other" if kind in ("references", "notes") else kind
        self._parts.append(_Part(heading, kind, [heading] if printed else []))

    def add(self, line: str) -> None:
        if not self._parts:
            self.open("Text", "other", printed=False)
        self._parts[-1].lines.append(line)

    def add_caption(self, text: str, label: str = "") -> None:
        """One with no label, such as a table's notes, goes with the caption before it."""
        found = CAPTION_LABEL.match(text)
        label = label or (found[1] if found else "")
        if label or not self._captions:
            self._captions.append(_Part(label or "Caption", "caption"))
        self._captions[-1].lines.append(text)

    def document(self, name: str, citation: Citation) -> Document:
        texts, sections, start = [], [], 0
        for part in (self._title, *self._parts, *self._captions):
            text = "".join(f"{line}\n" for line in part.lines if line)
            if text:
                texts.append(text)
                sections.append(Section(part.heading, part.kind, start, start + len(text)))
                start += len(text)
        return Document(name, "".join(texts), sections=tuple(sections), citation=citation)


def abstract_document(name: str, citation: Citation, paragraphs: Iterable[str]) -> Document:
    """The title on the first line, then each paragraph of the abstract on its own."""
    outline = Outline(citation.title)
    outline.open("Abstract", "abstract", printed=False)
    for paragraph in paragraphs:
        outline.add(paragraph)
    return outline.document(name, citation)


class Passage(NamedTuple):
    """A `paragraph`, a `caption`, or a `heading`, whose `level` is 1 at the top and None where it is not known.

    A heading that is not `printed` starts a section, but is no part of the text.
    """

    text: str
    type: str = "paragraph"
    level: int | None = None
    printed: bool = True


def from_passages(name: str, citation: Citation, passages: Sequence[Passage]) -> Document:
    """A document from a format that has headings but no sections. The bibliography must be out already."""
    outline = Outline(citation.title)
    top_level = _top_level(passages)
    in_abstract = False
    for index, passage in enumerate(passages):
        role = role_of(passage.text) if passage.type == "heading" else None
        if passage.type == "caption":
            outline.add_caption(passage.text)
        elif passage.type == "paragraph" and (note := _note_heading(passage.text)):
            outline.open(note, printed=False)
            outline.add(passage.text)
        elif passage.type != "heading" or (in_abstract and _labels_abstract(passages, index)):
            outline.add(passage.text)
        elif _opens_section(passage, role, top_level):
            outline.open(passage.text, printed=passage.printed)
            in_abstract = role == "abstract"
        else:
            outline.add(passage.text)
    return outline.document(name, citation)


def _note_heading(paragraph: str) -> str:
    """The heading that runs into a note at the paper's end, as in "Funding: None."."""
    heading, colon, _ = paragraph[:60].partition(":")
    return heading if colon and role_of(heading) == "notes" and not heading.startswith("Abbr") else ""


def _top_level(passages: Sequence[Passage]) -> int | None:
    """The level of the standard headings or, without any, the highest."""
    headings = [passage for passage in passages if passage.type == "heading" and passage.level]
    standard = [heading for heading in headings if role_of(heading.text) not in (None, "abstract", "notes")]
    return min((heading.level or 0 for heading in standard or headings), default=None)


def _opens_section(heading: Passage, role: str | None, top_level: int | None) -> bool:
    if heading.level is None or top_level is None:
        return role is not None
    return heading.level <= top_level or role in ("abstract", "notes")


def _labels_abstract(passages: Sequence[Passage], index: int) -> bool:
    """Whether a heading is a label inside a structured abstract: then the paper's own beginning is still to come."""
    roles = [role_of(passage.text) for passage in passages[index : index + 40] if passage.type == "heading"]
    return "introduction" in roles[1:6]
