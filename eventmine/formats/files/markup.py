"""What the readers and writers of XML share. No DTD, entity file or address is ever fetched."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from eventmine.errors import InputError
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.files.output import NOT_XML


def _parser(**options: Any) -> etree.XMLPullParser:
    return etree.XMLPullParser(resolve_entities="internal", remove_comments=True, remove_pis=True, **options)


def _malformed(file: File, error: etree.XMLSyntaxError) -> InputError:
    return InputError(file.label, error.lineno or None, f"is not well-formed XML: {error.msg}")


def root_tag(file: File) -> str:
    """The root element's name, without its namespace."""
    parser = _parser(events=("start",))
    try:
        for chunk in file.chunks(limits.STREAM_BYTES):
            parser.feed(chunk)
            for _, root in parser.read_events():
                return _local_name(root)
        return _local_name(parser.close())
    except etree.XMLSyntaxError as error:
        for _, root in parser.read_events():  # the fault lies further on, and is for the format's reader to report
            return _local_name(root)
        raise _malformed(file, error) from None


def _local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def elements(file: File, tags: Iterable[str]) -> Iterator[etree._Element]:
    """The root's children with these tags, or the root if it has one. Each is dropped once the next is wanted."""
    parser = _parser(tag=[f"{{*}}{tag}" for tag in tags])

    def finished(broken: bool = False) -> Iterator[etree._Element]:
        for _, element in parser.read_events():
            # At a fault the parser closes what is open, so only an element with another after it is known to be whole.
            if broken and element.getnext() is None:
                continue
            parent = element.getparent()
            if parent is None:
                yield element
            elif parent.getparent() is None:
                yield element
                element.clear()
                del parent[: parent.index(element)]

    try:
        for chunk in file.chunks(limits.STREAM_BYTES):
            parser.feed(chunk)
            yield from finished()
        parser.close()
    except etree.XMLSyntaxError as error:
        yield from finished(broken=True)
        raise _malformed(file, error) from None
    yield from finished()


def add(parent: etree._Element, tag: str, text: object = None, **attributes: object) -> etree._Element:
    """Append an element. A forbidden character becomes a space, which keeps offsets true."""
    values = {name: NOT_XML.sub(" ", str(value)) for name, value in attributes.items()}
    element = etree.SubElement(parent, tag, values)
    if text is not None:
        element.text = NOT_XML.sub(" ", str(text))
    return element


def dumps(root: etree._Element, doctype: str | None = None) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True, doctype=doctype)
