"""What the XML writers share."""

from lxml import etree

from eventmine.formats.validity import NOT_XML


def add(parent: etree._Element, tag: str, text: object = None, **attributes: object) -> etree._Element:
    """Append an element. A forbidden character becomes a space, which keeps offsets true."""
    values = {name: NOT_XML.sub(" ", str(value)) for name, value in attributes.items()}
    element = etree.SubElement(parent, tag, values)
    if text is not None:
        element.text = NOT_XML.sub(" ", str(text))
    return element


def dumps(root: etree._Element, doctype: str | None = None) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True, doctype=doctype)
