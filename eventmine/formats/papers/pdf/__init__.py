"""PDF. PDFium runs in a process of its own, so that no file can crash or hang the program that reads it."""

import base64
import html
import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.limits import MB, TEXT_CHARACTERS
from eventmine.formats.files.notices import Notice
from eventmine.formats.papers.pdf.structure import to_document
from eventmine.phrasing import counted

MOST_BYTES = 300 * MB
MOST_PAGES = 1_000
MOST_SECONDS = 60
MOST_MEMORY = 2_000 * MB

_ENGINE = Path(__file__).with_name("engine.py")
_FAULTS = {
    "encrypted": "is encrypted and needs a password; open it, and save or print a copy without one",
    "damaged": "is a damaged PDF, or one that was cut short; download it again",
    "pages": f"is over the limit of {MOST_PAGES:,} pages; split it",
    "characters": f"is over the limit of {TEXT_CHARACTERS:,} characters; split it",
}
_RECOGNISE = "run text recognition (OCR) on it first"
_XMP_FIELDS = {"doi": b"doi", "journal": b"publicationName"}


class PagePicture(NamedTuple):
    """A page as PNG. `page` counts from 1. `top` is how far down the mark begins, from 0 to 1, or None for no mark."""

    image: bytes
    page: int
    pages: int
    top: float | None


def read(file: File, name: str) -> Iterator[Document | InputError]:
    """The paper's prose in reading order, with its captions last."""
    content = file.read(MOST_BYTES)
    answer = _ask(file.label, content, {"most_characters": TEXT_CHARACTERS})
    pages = answer["pages"]
    _check_legible(file.label, pages)
    document = to_document(name, pages, answer["metadata"] | _xmp_fields(content))
    if not document.text:
        raise InputError(file.label, None, "has no prose, only figures, tables or references")
    yield document

    # A page or two without text are figures.
    scanned = sum(page["scanned"] for page in pages)
    if scanned > len(pages) / 2:
        yield Notice(file.label, None, f"left out {counted(scanned, 'page')} of pictures; if scanned, {_RECOGNISE}")


def page_picture(pdf: bytes, text: str, start: int, end: int, page: int | None = None) -> PagePicture:
    """A page with the sentence `text[start:end]` marked: the one asked for, or else the one with most of the sentence.

    `text` is that of the document which was read from this PDF.
    """
    sentence = _letters(text[start:end])[:3000]
    earlier = _letters(text[:start]).count(sentence)
    answer = _ask("The PDF", pdf, {"letters": sentence, "earlier": earlier, "page": page})
    return PagePicture(base64.b64decode(answer["image"]), answer["page"], answer["pages"], answer["top"])


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", text).lower())


def _ask(label: str, content: bytes, request: dict[str, Any]) -> dict[str, Any]:
    if b"%PDF" not in content[:1024]:
        is_page = b"<html" in content[:2048].lower()
        raise InputError(label, None, "is a web page, not a PDF; download it again" if is_page else "is not a PDF")
    request = request | {"most_pages": MOST_PAGES, "seconds": MOST_SECONDS, "memory": MOST_MEMORY}
    try:
        engine = subprocess.run(
            [sys.executable, "-P", str(_ENGINE)],
            input=json.dumps(request).encode() + b"\n" + content,
            capture_output=True,
            timeout=MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(label, None, f"was not read within {MOST_SECONDS} s, so it is probably damaged") from None
    if engine.returncode:
        detail = engine.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {engine.returncode}"
        raise InputError(label, None, f"crashed the PDF library ({detail[:200]}), so it is probably damaged")

    answer = json.loads(engine.stdout)
    if "fault" in answer:
        raise InputError(label, None, _FAULTS[answer["fault"]])
    return answer


def _check_legible(label: str, pages: list[dict[str, Any]]) -> None:
    # A library's stamp may be the only text on each page of a scan.
    if all(page["scanned"] or not page["runs"] for page in pages):
        if any(page["scanned"] for page in pages):
            raise InputError(label, None, f"is scanned: its pages are pictures with no text; {_RECOGNISE}")
        raise InputError(label, None, f"has no text; if its letters are drawn as shapes, {_RECOGNISE}")
    text = "".join(run[0] for page in pages for run in page["runs"])
    if sum(map(str.isalnum, text)) < 0.5 * len(text):
        raise InputError(label, None, f"has fonts that do not say which letters they draw; {_RECOGNISE}")


def _xmp_fields(content: bytes) -> dict[str, str]:
    """The DOI and the journal from the XMP packet, which is stored uncompressed so that it can be found so."""
    fields = {}
    for field, tag in _XMP_FIELDS.items():
        if found := re.search(rb"prism:" + tag + rb"(?:>|=\")([^<\"]{1,200})", content):
            fields[field] = html.unescape(found[1].decode(errors="replace"))
    return fields
