"""What Word files and web pages share: they are a row of headings and paragraphs, with no parts marked."""

import re
from collections.abc import Sequence

from eventmine.document import Citation, Document
from eventmine.formats.papers.bibliography import Stretch, in_bibliography
from eventmine.formats.papers.outline import CAPTION_LABEL, Passage, from_passages, role_of

RUN_IN_ABSTRACT = re.compile(r"(Abstract|ABSTRACT|Summary|SUMMARY)\s*[.:|—–]?\s*(?=[A-Z])")
IMPRINT = re.compile(
    r"©|^\W{0,3}(?:copyright|correspond(?:ence|ing author)|e-?mail|(?:received|accepted|published)\b.{0,30}\d{4}"
    r"|citation:|cite this|key ?words|edit(?:ed by|or:))"
    r"|creative ?commons|open[ -]access article|all rights reserved|\w@\w+\.\w|contributed equally",
    re.I,
)
_MOST_FRONT_LINES = 60


def reads_as_prose(text: str) -> bool:
    """Whether it is mostly plain words, unlike a list of authors, an address, a formula or a row of numbers."""
    words = text.split()
    plain = sum(word[0].islower() and len(word) > 1 for word in words)
    return len(words) >= 8 and plain >= 0.4 * len(words)


def to_document(name: str, citation: Citation, passages: Sequence[Passage]) -> Document:
    """The document without its authors and its bibliography."""
    passages = [typed for passage in passages for typed in _typed(passage)]
    cited = in_bibliography([Stretch(passage.text, passage.type == "heading") for passage in passages])
    kept = [passage for passage, is_cited in zip(passages, cited, strict=True) if not is_cited]

    roles = [role_of(passage.text) if passage.type == "heading" else None for passage in kept[:_MOST_FRONT_LINES]]
    start = next((index for index, role in enumerate(roles) if role in ("abstract", "introduction")), 0)
    front = [passage for passage in kept[:start] if is_more_than_front_matter(passage.text)]
    return from_passages(name, citation, front + kept[start:])


def is_more_than_front_matter(text: str) -> bool:
    """Whether a paragraph at a paper's start says something, unlike its authors, addresses and dates."""
    is_sentence = text.endswith(".") and text.count(",") <= len(text) / 60
    return (is_sentence or reads_as_prose(text)) and not IMPRINT.search(text[:150])


def _typed(passage: Passage) -> list[Passage]:
    """Authors often type headings and captions as plain paragraphs."""
    if CAPTION_LABEL.match(passage.text):
        return [Passage(passage.text, "caption")]
    if passage.type == "paragraph":
        if role_of(passage.text) and not passage.text.endswith("."):
            return [Passage(passage.text, "heading")]
        if found := RUN_IN_ABSTRACT.match(passage.text):
            return [Passage(found[1], "heading"), Passage(passage.text[found.end() :])]
    return [passage]
