"""BioC, mapped to and from its JSON shape; bioc_xml.py spells that shape as XML.

Spans are BioC annotations. Everything else is a BioC relation, and an event is one with a `Trigger` node.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eventmine.document import (
    Annotation,
    Argument,
    Attribute,
    Document,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Range,
    Span,
)
from eventmine.formats.annotations.adoption import adopt, model_fields, ncbi_identifiers, ncbi_type, number_roles, word
from eventmine.formats.annotations.standoff import alike
from eventmine.formats.files import limits
from eventmine.formats.records import LeaveOut
from eventmine.formats.serialization import Json, json_text, offset, string

_IDENTIFIER_KEYS = ("identifier", "Identifier", "NCBI Gene", "MESH")


def files(document: Document) -> dict[str, str]:
    return {".json": json_text(to_json(document))}


def to_json(document: Document) -> Json:
    """A collection of one document with one passage, which is what INCEpTION imports whole."""
    identifiers: dict[str, list[str]] = {}
    for each in document.all(Normalization):
        identifiers.setdefault(each.target, []).append(each.identifier)
    annotations = []
    for span in document.spans:
        infons = _infons(span)
        if span.head:
            infons["head"] = f"{span.head[0]} {span.head[1]}"
        if span.id in identifiers:
            infons["identifier"] = ";".join(identifiers[span.id])  # where NCBI's tools look
        locations = [{"offset": start, "length": end - start} for start, end in span.fragments]
        annotations.append({"id": span.id, "infons": infons, "text": document.quote(span), "locations": locations})
    fresh = document.fresh_ids("Equiv")
    relations = [
        _relation(each, next(fresh) if isinstance(each, Equivalence) else each.id)
        for each in document.annotations
        if not isinstance(each, Span)
    ]
    passage = {"offset": 0, "infons": {}, "text": document.text, "sentences": []}
    passages = [{**passage, "annotations": annotations, "relations": relations}]
    documents = [{"id": document.name, "infons": {}, "passages": passages, "annotations": [], "relations": []}]
    return {"source": "EventMine", "date": "", "key": "", "infons": {}, "documents": documents}


def _infons(each: Annotation) -> dict[str, str]:
    confidence = {} if each.confidence is None else {"confidence": str(each.confidence)}
    return {"type": each.type, "layer": str(each.layer), **confidence}


def _relation(each: Annotation, id: str) -> Json:
    infons = {**_infons(each), "kind": type(each).__name__.lower()}
    nodes = [("Member" if isinstance(each, Equivalence) else "Target", target) for target in each.references]
    if isinstance(each, Event):
        nodes = [("Trigger", each.trigger), *each.arguments]
    elif isinstance(each, Link):
        nodes = list(each.arguments)
        infons.update({"proteins": " ".join(each.proteins)} if each.proteins else {})
    elif isinstance(each, Attribute) and each.value is not None:
        infons["value"] = each.value
    elif isinstance(each, Normalization):
        infons.update(identifier=each.identifier, name=each.name)
    elif isinstance(each, Note):
        infons["text"] = each.text
    return {"id": id, "infons": infons, "nodes": [{"refid": target, "role": role} for role, target in nodes]}


def own_name(data: Mapping[str, Any], otherwise: str) -> str:
    name = str(data.get("id") or "").strip().removesuffix(".txt")
    return otherwise if name.lower() in ("", "unknown") else name


def from_json(name: str, data: Mapping[str, Any], leave_out: LeaveOut) -> Document:
    name = own_name(data, name)
    text, parts = _lay_out(data)
    annotations: list[Annotation] = []
    unanchored = 0
    for part, claimed, start in parts:
        for each in part.get("annotations") or ():
            if each.get("locations"):
                annotations += _span(each, text, claimed, start, len(annotations))
            else:  # it describes the whole document
                unanchored += 1
    for part, _, _ in parts:
        for each in part.get("relations") or ():
            if each.get("nodes") and "role1" not in (each.get("infons") or {}):
                annotations += _related(each)
            else:  # between concepts, as PubTator makes them
                unanchored += 1
    return adopt(name, text, annotations, any(each.layer is Layer.ENTITIES for each in annotations), unanchored)


def _lay_out(data: Mapping[str, Any]) -> tuple[str, list[tuple[Mapping[str, Any], int, int]]]:
    """The text, and each part with the offset that it claims and where it starts in the text."""
    pieces: list[str] = []
    parts = [(data, 0, 0)]
    length = 0
    for passage in data["passages"]:
        home = len(parts)
        for part in (passage, *(passage.get("sentences") or ())):
            if part is not passage and passage.get("text"):  # its sentences only repeat the passage's text
                parts.append((part, *parts[home][1:]))
                continue
            claimed, piece = offset(part["offset"]), string(part.get("text") or "")
            if claimed > limits.TEXT_CHARACTERS:
                raise ValueError(f"a passage starts past the limit of {limits.TEXT_CHARACTERS:,} characters")
            start = claimed if claimed >= length else length + (part is passage)  # some tools start every passage at 0
            pieces.append(("\n" if part is passage else " ") * (start - length) + piece)
            length = start + len(piece)
            parts.append((part, claimed, start))
    return "".join(pieces), parts


def _span(item: Mapping[str, Any], text: str, claimed: int, start: int, number: int) -> Iterator[Annotation]:
    infons = item.get("infons") or {}
    id, fields = str(item.get("id") or f"annotation {number}"), model_fields(infons)
    written = [(offset(each["offset"]), offset(each["offset"]) + offset(each["length"])) for each in item["locations"]]
    fragments = _locate([(first - claimed, last - claimed) for first, last in written], item.get("text"), text, start)
    if fragments is None:
        found = " ".join(text[start + first - claimed : start + last - claimed] for first, last in written)
        raise ValueError(f"annotation {id} quotes {item['text'][:60]!r}, but the text at its offset is {found[:60]!r}")
    type = word(infons.get("type") or "Entity")
    if fields:
        first, _, last = infons.get("head", "").partition(" ")
        yield Span(id, type, fragments, (offset(first), offset(last)) if last else None, **fields)
        return
    yield (span := Span(id, ncbi_type(type), fragments))
    yield from ncbi_identifiers(span, next((str(infons[key]) for key in _IDENTIFIER_KEYS if infons.get(key)), ""))
    if infons.get("note"):
        yield Note("", "AnnotatorNotes", id, string(infons["note"]))


def _locate(ranges: Sequence[Range], quote: str | None, text: str, start: int) -> tuple[Range, ...] | None:
    """Offsets from a passage's `start` as offsets in the text. Tools count characters or bytes; the quote tells."""

    def quoted(fragments: Sequence[Range]) -> bool:
        pieces = [text[first:last] for first, last in fragments]
        return (
            not quote or alike(quote, " ".join(pieces)) or (len(pieces) > 1 and all(each in quote for each in pieces))
        )

    fragments = tuple((start + first, start + last) for first, last in ranges)
    if not quoted(fragments):
        encoded = text[start : max(last for _, last in fragments)].encode()
        ends = [start + len(encoded[:at].decode(errors="ignore")) for each in ranges for at in each]
        fragments = tuple(zip(ends[::2], ends[1::2], strict=True))
    return fragments if quoted(fragments) else None


def _related(item: Mapping[str, Any]) -> Iterator[Annotation]:
    infons = item.get("infons") or {}
    id, fields, kind = str(item.get("id") or ""), model_fields(infons), infons.get("kind")
    type = word(infons.get("event type") or infons.get("relation type") or infons.get("type") or "Relation")
    nodes = [Argument(word(each.get("role") or ""), str(each["refid"])) for each in item["nodes"]]
    trigger = next((each for each in nodes if each.role.lower() == "trigger"), None)
    if kind == "attribute":
        yield Attribute(id, type, nodes[0].target, " ".join(string(infons.get("value", "")).split()) or None, **fields)
    elif kind == "normalization":
        name = string(infons.get("name", ""))
        yield Normalization(id, type, nodes[0].target, word(infons["identifier"]), name, **fields)
    elif kind == "note":
        yield Note(id, type, nodes[0].target, string(infons["text"]), **fields)
    elif kind == "equivalence" or (not kind and type == "Equiv"):
        yield Equivalence("*", type, tuple(each.target for each in nodes), **fields)
    elif trigger and kind != "link":
        nodes.remove(trigger)
        yield Event(id, type, trigger.target, tuple(nodes) if kind else number_roles(nodes), **fields)
        for key, value in infons.items():
            if key.lower() in ("negation", "speculation") and str(value).lower() == "true":
                yield Attribute("", key.capitalize(), id)
    else:
        arguments = tuple(Argument(role or f"Arg{number}", target) for number, (role, target) in enumerate(nodes, 1))
        yield Link(id, type, arguments, tuple(string(infons.get("proteins", "")).split()) if kind else (), **fields)
