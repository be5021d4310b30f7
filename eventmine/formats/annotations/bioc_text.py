"""A BioC document's text from its passages and sentences, and where in it an annotation lies.

BioC counts offsets from the document's start, but tools count characters, bytes or UTF-16 units, and INCEpTION counts
from the start of the sentence. An annotation's quote tells which.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from eventmine.document import Range, Section
from eventmine.formats.annotations.standoff import alike, respelled
from eventmine.formats.annotations.utf16 import Utf16Offsets
from eventmine.formats.files import limits
from eventmine.formats.serialization import offset, string

# By the `section_type` that PMC's BioC gives each passage.
_SECTION_KINDS = {
    "TITLE": "title",
    "ABSTRACT": "abstract",
    "INTRO": "introduction",
    "METHODS": "methods",
    "RESULTS": "results",
    "DISCUSS": "discussion",
    "CONCL": "discussion",
    "FIG": "caption",
    "TABLE": "caption",
}


class TextPart(NamedTuple):
    """The document, a passage or a sentence, with the offset that it claims and where it starts in the text."""

    data: Mapping[str, Any]
    claimed: int
    start: int


def lay_out(data: Mapping[str, Any], from_inception: bool) -> tuple[str, list[TextPart]]:
    pieces: list[str] = []
    parts = [TextPart(data, 0, 0)]
    length = 0
    for passage in data["passages"]:
        # Some tools start every passage at 0.
        claimed = _claimed(passage)
        start = claimed if claimed >= length else length + 1
        piece = string(passage.get("text") or "")
        pieces.append("\n" * (start - length) + piece)
        length = start + len(piece)
        parts.append(TextPart(passage, claimed, start))

        shift = start - claimed
        for sentence in passage.get("sentences") or ():
            words = string(sentence.get("text") or "")
            if piece:  # its sentences only repeat the passage's text
                parts.append(TextPart(sentence, claimed, start))
                continue
            at = max(_claimed(sentence) + shift, length)
            pieces.append(" " * (at - length) + words)
            length = at + len(words)
            parts.append(TextPart(sentence, _claimed(sentence), at))
            if from_inception:
                shift -= Utf16Offsets(words).to_units(len(words)) - len(words)
    return "".join(pieces), parts


def _claimed(part: Mapping[str, Any]) -> int:
    if (claimed := offset(part["offset"])) > limits.TEXT_CHARACTERS:
        raise ValueError(f"a passage starts past the limit of {limits.TEXT_CHARACTERS:,} characters")
    return claimed


def sections(parts: Sequence[TextPart]) -> tuple[Section, ...]:
    """Runs of passages of one `section_type`."""
    found: list[Section] = []
    for data, _, start in parts:
        infons, text = data.get("infons") or {}, data.get("text") or ""
        if "section_type" not in infons or not text:
            continue
        kind = _SECTION_KINDS.get(str(infons["section_type"]).upper(), "other")
        is_heading = infons.get("type") == "title_1"
        if found and found[-1].kind == kind and not is_heading:
            found[-1] = found[-1]._replace(end=start + len(text))
        else:
            found.append(Section(text if is_heading else "", kind, start, start + len(text)))
    return tuple(found)


def locate(
    written: Sequence[Range], quote: str | None, text: str, part: TextPart, from_inception: bool
) -> tuple[Range, ...] | None:
    """The fragments of the text that an annotation in this part quotes; None if no way of counting finds them."""
    for agrees in (alike, respelled):
        for fragments in _countings(written, text, part, from_inception):
            pieces = [text[start:end] for start, end in fragments]
            if any(not 0 <= start < end <= len(text) for start, end in fragments):
                continue
            if not quote or agrees(quote, " ".join(pieces)):
                return fragments
            if len(pieces) > 1 and all(piece in quote for piece in pieces):
                return fragments
    return None


def _countings(written: Sequence[Range], text: str, part: TextPart, relative: bool) -> Iterator[tuple[Range, ...]]:
    from_document, from_part = (part.claimed, part.start), (0, part.start)
    # INCEpTION counts a passage's own annotations from the document's start, though it claims 0 for the passage.
    origins = [from_part, (0, 0)] if relative else [from_document, from_part]
    for zero, start in origins:
        ranges = [(first - zero, last - zero) for first, last in written]
        counters: list[Callable[[int], int]] = [
            int,
            partial(_from_bytes, text, start),
            partial(_from_units, text, start),
        ]
        for to_points in counters[::-2] if relative else counters:
            yield tuple((start + to_points(first), start + to_points(last)) for first, last in ranges)


def _from_bytes(text: str, start: int, count: int) -> int:
    return len(text[start : start + count].encode()[:count].decode(errors="ignore"))


def _from_units(text: str, start: int, count: int) -> int:
    return Utf16Offsets(text[start : start + count]).to_points(count)
