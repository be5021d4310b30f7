"""BioC's XML, to and from its JSON shape."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from lxml import etree

from eventmine.document import Document
from eventmine.formats.annotations import bioc, bioc_writing
from eventmine.formats.files import markup
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import Unbuilt
from eventmine.formats.serialization import Json

# Each element's attributes, and its children in the order that BioC.dtd demands. A plural is a list in JSON.
_ELEMENTS = {
    "collection": ((), ("source", "date", "key", "infons", "documents")),
    "document": ((), ("id", "infons", "passages", "annotations", "relations")),
    "passage": ((), ("infons", "offset", "text", "sentences", "annotations", "relations")),
    "sentence": ((), ("infons", "offset", "text", "annotations", "relations")),
    "annotation": (("id",), ("infons", "locations", "text")),
    "relation": (("id",), ("infons", "nodes")),
    "location": (("offset", "length"), ()),
    "node": (("refid", "role"), ()),
}


def read(file: File, stem: str) -> Iterator[Unbuilt]:
    for number, element in enumerate(markup.elements(file, ["document"]), 1):
        data = to_json(element)
        name = bioc.own_name(data, stem if number == 1 else f"{stem}-{number}")
        yield Unbuilt(element.sourceline, name, partial(bioc.from_json, name, data))


def files(document: Document) -> dict[str, bytes]:
    return {".xml": dumps(bioc_writing.to_json(document, drawn=True))}


def dumps(collection: Mapping[str, Any]) -> bytes:
    root = etree.Element("collection")
    _fill(root, collection)
    return markup.dumps(root, '<!DOCTYPE collection SYSTEM "BioC.dtd">')


def _fill(element: etree._Element, data: Mapping[str, Any]) -> None:
    for key in _ELEMENTS[element.tag][1]:
        if key == "infons":
            for name, value in data[key].items():
                markup.add(element, "infon", value, key=name)
        elif (tag := key.removesuffix("s")) in _ELEMENTS:
            for each in data[key]:
                _fill(markup.add(element, tag, **{name: each[name] for name in _ELEMENTS[tag][0]}), each)
        else:
            markup.add(element, key, data[key])


def to_json(element: etree._Element) -> Json:
    data: Json = {**element.attrib, "infons": {}, **({"passages": []} if element.tag == "document" else {})}
    for child in element:
        if child.tag == "infon":
            # INCEpTION repeats the key of a feature that has several values.
            key, value = child.get("key", ""), child.text or ""
            known = data["infons"].get(key, value)
            data["infons"][key] = value if known == value or key == "type" else f"{known} {value}"
        elif f"{child.tag}s" in _ELEMENTS[element.tag][1] and child.tag in _ELEMENTS:
            data.setdefault(f"{child.tag}s", []).append(to_json(child))
        elif child.tag in ("id", "offset", "text"):
            data[child.tag] = "".join(child.itertext())
    return data
