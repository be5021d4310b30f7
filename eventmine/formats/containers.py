"""Files that hold their own texts, often many: JSON, JSON Lines, XML and PubTator.

The extension gives the syntax and the content gives the format. A bad document does not stop the rest of its file.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from lxml import etree

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.annotations import bioc, bioc_xml, pubannotation, pubtator
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.papers import pubmed
from eventmine.formats.serialization import MALFORMED, document_from_json, explain
from eventmine.formats.validity import validate

# A document's line, its name if that is known before it is built, and the function that builds it.
_Record = tuple[int | None, str | None, Callable[[], Document]]
_XML_ROOTS = ("collection", "PubmedArticleSet")


class UnknownFormat(InputError):
    """Well-formed JSON or XML of some other kind."""


def read_collection(stem: str, suffix: str, file: File) -> Iterator[Document | InputError]:
    """Documents are named within the file's folder by their own ids, or by the file where they have none."""
    folder = stem[: stem.rfind("/") + 1]
    records = _SYNTAXES[suffix.removesuffix(".gz")](stem.removeprefix(folder), file)
    empty = True
    for line, name, build in records:
        empty = False
        try:
            document = validate(build(), file.label, line)
        except InputError as error:
            yield error
        except MALFORMED as error:
            yield InputError(file.label, line, (f"document {name!r}: " if name else "") + explain(error))
        else:
            # Our own files hold a nested document's whole name, and lie at that path.
            yield replace(document, name=stem if f"/{stem}".endswith(f"/{document.name}") else folder + document.name)
    if empty and not suffix.startswith(".xml"):  # PubMed's XML may rightly hold only deletions
        raise UnknownFormat(file.label, None, "holds no documents")


def _json(stem: str, file: File) -> Iterator[_Record]:
    yield from _records(stem, file, None, _parse(file, None, file.text(limits.COLLECTION_BYTES)))


def _json_lines(stem: str, file: File) -> Iterator[_Record]:
    known = False
    for number, line in file.lines():
        try:
            for record in _records(
                f"{stem}-{number}", file, number, [_parse(file, number, line)] if line.strip() else []
            ):
                known = True
                yield record
        except InputError as error:
            if isinstance(error, UnknownFormat) and not known:
                raise
            yield number, None, partial(_fail, error)


def _fail(error: InputError) -> Document:
    raise error


def _parse(file: File, line: int | None, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(file.label, line or error.lineno, f"is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(file.label, line, "has JSON nested too deeply, or a number too long, to be read") from None


def _records(stem: str, file: File, line: int | None, data: Any) -> Iterator[_Record]:
    values = data if isinstance(data, list) else [data]
    # A BioC collection, or what PubTator's service returns, wraps its documents.
    items = [
        item
        for value in values
        for inner in [isinstance(value, dict) and value.get("documents", value.get("PubTator3"))]
        for item in (inner if isinstance(inner, list) else [value])
    ]
    known = [isinstance(item, dict) and ("passages" in item or "text" in item) for item in items]
    if not any(known) and (items or line is None):
        raise UnknownFormat(file.label, line, "holds no PubAnnotation, BioC or EventMine document")
    for index, item in enumerate(items):
        name = stem if len(items) == 1 else f"{stem}-{index + 1}"
        if not known[index]:
            yield line, name, partial(_fail, InputError(file.label, line, f"item {index + 1} has no text"))
        elif "passages" in item:
            name = _bioc_name(item.get("id"), name)
            yield line, name, partial(bioc.from_json, name, item)
        elif "name" in item and "annotations" in item:
            yield line, str(item["name"]), partial(_own, item)
        else:
            name = (isinstance(data, list) and pubannotation.source_name(item)) or name
            yield line, name, partial(pubannotation.from_json, name, item)


def _own(data: Any) -> Document:
    document = document_from_json(data)
    if document.near_misses:
        validate(document.with_annotations((*document.annotations, *document.near_misses)))
    return document


def _bioc_name(id: object, otherwise: str) -> str:
    name = str(id or "").strip().removesuffix(".txt")
    return otherwise if name.lower() in ("", "unknown") else name


def _xml(stem: str, file: File) -> Iterator[_Record]:
    for number, element in enumerate(_elements(file), 1):
        if element.tag == "document":
            name = _bioc_name(element.findtext("id"), stem if number == 1 else f"{stem}-{number}")
            yield element.sourceline, name, partial(bioc.from_json, name, bioc_xml.to_json(element))
        else:
            yield element.sourceline, None, partial(pubmed.from_element, element)


def _elements(file: File) -> Iterator[etree._Element]:
    """Each document's element, which is dropped once the next is wanted. No DTD or other file is ever fetched."""
    tags = ("document", *pubmed.ARTICLES)
    parser = etree.XMLPullParser(tag=tags, resolve_entities="internal", remove_comments=True, remove_pis=True)

    def finished(broken: bool = False) -> Iterator[etree._Element]:
        for _, element in parser.read_events():
            # At a fault the parser closes what is open, so only an element with another after it is known to be whole.
            whole = not broken or element.getnext() is not None
            if whole and (parent := element.getparent()) is not None and parent.tag in _XML_ROOTS:
                yield element
                element.clear()
                del parent[: parent.index(element)]

    try:
        for chunk in file.chunks(limits.STREAM_BYTES):
            parser.feed(chunk)
            yield from finished()
        root = parser.close()
    except etree.XMLSyntaxError as error:
        yield from finished(broken=True)
        raise InputError(file.label, error.lineno or None, f"is not well-formed XML: {error.msg}") from None
    yield from finished()
    if root.tag not in _XML_ROOTS:
        raise UnknownFormat(file.label, None, f"is neither BioC nor PubMed XML: its root is <{root.tag}>")


def _pubtator(stem: str, file: File) -> Iterator[_Record]:
    for record in pubtator.records(file.lines()):
        yield record[0][0], None, partial(pubtator.from_lines, file.label, record)


_SYNTAXES = {".json": _json, ".jsonl": _json_lines, ".xml": _xml, ".pubtator": _pubtator, ".txt": _pubtator}
