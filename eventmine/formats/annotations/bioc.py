"""Reading BioC from its JSON shape: our own, the NCBI's and INCEpTION's."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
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
    Span,
)
from eventmine.formats.annotations import bioc_text, ncbi
from eventmine.formats.annotations.adoption import adopt, model_fields, ncbi_type, number_roles, without_orphans, word
from eventmine.formats.annotations.arcs import arc, from_arcs
from eventmine.formats.annotations.bioc_text import TextPart
from eventmine.formats.annotations.features import interpret, is_scaffolding
from eventmine.formats.annotations.layers import UNTYPED
from eventmine.formats.files.notices import LeaveOut
from eventmine.formats.serialization import offset, paper_from_json, string

# The names are those of PMC's BioC.
CITATION_INFONS = {
    "pmid": "article-id_pmid",
    "pmcid": "article-id_pmc",
    "doi": "article-id_doi",
    "title": "title",
    "year": "year",
    "journal": "journal",
}
DRAWING = "drawing"  # the `kind` of what only repeats an event or a link for INCEpTION
_IDENTIFIER_KEYS = ("identifier", "Identifier", "NCBI Gene", "MESH")
_TAXON_KEYS = ("NCBI Taxonomy", "FocusSpecies")
_LAYER_NAME = re.compile(r"(?:[a-z]\w*\.)+[A-Z]\w*")  # as in webanno.custom.Span

Item = Mapping[str, Any]


def own_name(data: Item, otherwise: str) -> str:
    name = str(data.get("id") or "").strip().removesuffix(".txt")
    return otherwise if name.lower() in ("", "unknown") else name


def from_json(name: str, data: Item, leave_out: LeaveOut) -> Document:
    from_inception = any(map(_layer_of, _all_annotations(data)))
    text, parts = bioc_text.lay_out(data, from_inception)
    annotations: list[Annotation] = []
    dropped: set[str] = set()
    unanchored = 0
    for part in parts:
        for item in _wanted(part, "annotations"):
            id = str(item.get("id") or f"annotation {len(annotations)}")
            if not item.get("locations"):  # it describes the whole document
                unanchored += 1
            elif found := list(_span(id, item, text, part, leave_out)):
                annotations += found
            else:
                dropped.add(id)
    for part in parts:
        for item in _wanted(part, "relations"):
            if item.get("nodes") and "role1" not in _infons(item):
                annotations += _related(item, len(annotations))
            else:  # between concepts, as PubTator makes them
                unanchored += 1

    annotations = without_orphans(annotations, dropped, leave_out)
    layered = any(annotation.layer is Layer.ENTITIES for annotation in annotations)
    document = adopt(
        own_name(data, name), text, from_arcs(annotations) if from_inception else annotations, None, layered
    )
    if _infons(data).get("answered") == "true":
        document = replace(document, entities_given=True, answers_given=True)
    return replace(document, unanchored=unanchored, **_paper(parts))


def _infons(item: Item) -> Item:
    return item.get("infons") or {}


def _all_annotations(data: Item) -> Iterator[Item]:
    for passage in data["passages"]:
        for part in (passage, *(passage.get("sentences") or ())):
            yield from part.get("annotations") or ()


def _layer_of(item: Item) -> str:
    """INCEpTION writes its layer's name where other tools write the type."""
    type = str(_infons(item).get("type", ""))
    return type if _LAYER_NAME.fullmatch(type) and not model_fields(_infons(item)) else ""


def _features(item: Item) -> dict[str, str]:
    return {key: str(value) for key, value in _infons(item).items() if key != "type"}


def _wanted(part: TextPart, key: str) -> Iterator[Item]:
    for item in part.data.get(key) or ():
        if _infons(item).get("kind") != DRAWING and not is_scaffolding(_layer_of(item)):
            yield item


def _paper(parts: Sequence[TextPart]) -> dict[str, Any]:
    """Our files describe the paper in the document's infons, and PMC's in those of its first passage."""
    own = _infons(parts[0].data)
    front = _infons(parts[1].data) if parts[1:] else {}
    infons = front if any(key.startswith("article-id") for key in front) else own
    citation = {field: str(infons[key]) for field, key in CITATION_INFONS.items() if infons.get(key)}
    if citation.get("pmcid", "").isdecimal():
        citation["pmcid"] = f"PMC{citation['pmcid']}"
    if infons is front and front.get("type") == "front":
        citation["title"] = string(parts[1].data.get("text") or "")
    is_listed = str(own.get("sections")).startswith("[[")
    sections = json.loads(own["sections"]) if is_listed else bioc_text.sections(parts)
    return paper_from_json({"sections": sections, "citation": citation})


def _span(id: str, item: Item, text: str, part: TextPart, leave_out: LeaveOut) -> Iterator[Annotation]:
    infons, layer = _infons(item), _layer_of(item)
    written = [(offset(at["offset"]), offset(at["offset"]) + offset(at["length"])) for at in item["locations"]]
    fragments = bioc_text.locate(written, item.get("text"), text, part, bool(layer))
    type = word(infons.get("type") or UNTYPED)
    if fragments is None and any(start >= end for start, end in written):
        leave_out(f"annotation {id}, which covers no text")
    elif fragments is None:
        shift = part.start - (0 if layer else part.claimed)
        found = " ".join(text[start + shift : end + shift] for start, end in written)
        leave_out(f"annotation {id}, which quotes {item.get('text')!r:.60} where the text has {found[:60]!r}")
    elif layer:
        type, descriptions = interpret(id, layer, _features(item))
        yield from (Span(id, type, fragments), *descriptions)
    elif fields := model_fields(infons):
        first, _, last = infons.get("head", "").partition(" ")
        yield Span(id, type, fragments, (offset(first), offset(last)) if last else None, **fields)
    else:
        yield (span := Span(id, ncbi_type(type), fragments))
        yield from ncbi.identifiers(span, next((str(infons[key]) for key in _IDENTIFIER_KEYS if infons.get(key)), ""))
        for key in _TAXON_KEYS:
            yield from ncbi.identifiers(replace(span, type="Species"), str(infons.get(key, "")))
        if infons.get("note"):
            yield Note("", "AnnotatorNotes", id, string(infons["note"]))


def _related(item: Item, number: int) -> Iterator[Annotation]:
    infons = _infons(item)
    id, fields, kind = str(item.get("id") or f"relation {number}"), model_fields(infons), infons.get("kind")
    type = word(infons.get("event type") or infons.get("relation type") or infons.get("type") or "Relation")
    nodes = [Argument(word(node.get("role") or ""), str(node["refid"])) for node in item["nodes"]]
    trigger = next((node for node in nodes if node.role.lower() == "trigger"), None)
    if layer := _layer_of(item):
        type, descriptions = interpret(id, layer, _features(item))
        yield from (arc(id, type, dict(nodes)["source"], dict(nodes)["target"]), *descriptions)
    elif kind == "attribute":
        yield Attribute(id, type, nodes[0].target, " ".join(string(infons.get("value", "")).split()) or None, **fields)
    elif kind == "normalization":
        name, others = string(infons.get("name", "")), tuple(string(infons.get("alternatives", "")).split())
        yield Normalization(id, type, nodes[0].target, word(infons["identifier"]), name, alternatives=others, **fields)
    elif kind == "note":
        yield Note(id, type, nodes[0].target, string(infons["text"]), **fields)
    elif kind == "equivalence" or (not kind and type == "Equiv"):
        yield Equivalence("*", type, tuple(node.target for node in nodes), **fields)
    elif trigger and kind != "link":
        nodes.remove(trigger)
        yield Event(id, type, trigger.target, tuple(nodes) if kind else number_roles(nodes), **fields)
        for key, value in infons.items():
            if key.lower() in ("negation", "speculation") and str(value).lower() == "true":
                yield Attribute("", key.capitalize(), id)
    else:
        arguments = tuple(Argument(role or f"Arg{place}", target) for place, (role, target) in enumerate(nodes, 1))
        yield Link(id, type, arguments, tuple(string(infons.get("proteins", "")).split()) if kind else (), **fields)
