"""A document in BioC's JSON shape, which `bioc_xml.py` spells as XML.

Spans are BioC annotations. Everything else is a BioC relation, and an event is one with a `Trigger` node.
"""

import json
from collections.abc import Iterator

from eventmine.document import Annotation, Attribute, Document, Equivalence, Event, Link, Normalization, Note, Span
from eventmine.formats.annotations.arcs import EQUIVALENT
from eventmine.formats.annotations.bioc import CITATION_INFONS, DRAWING
from eventmine.formats.annotations.features import features_by_id
from eventmine.formats.annotations.layers import found_nothing
from eventmine.formats.serialization import Json, json_text


def files(document: Document) -> dict[str, str]:
    return {".json": json_text(to_json(document))}


def to_json(document: Document, drawn: bool = False) -> Json:
    """A collection of one document with one passage, which is what INCEpTION imports whole.

    With `drawn`, events and links are there a second time, as the spans and arcs that INCEpTION can show.
    """
    identifiers: dict[str, list[str]] = {}
    for named in document.all(Normalization):
        identifiers.setdefault(named.target, []).append(named.identifier)
    annotations = []
    for span in document.spans:
        infons = {**_infons(span), "label": span.type}  # where INCEpTION looks
        if span.head:
            infons["head"] = f"{span.head[0]} {span.head[1]}"
        if span.id in identifiers:
            infons["identifier"] = ";".join(identifiers[span.id])  # where NCBI's tools look
        annotations.append(_annotation(document, span.id, span, infons))

    fresh = document.fresh_ids("Equiv")
    relations = [
        _relation(annotation, next(fresh) if isinstance(annotation, Equivalence) else annotation.id)
        for annotation in document.annotations
        if not isinstance(annotation, Span)
    ]
    if drawn:
        relations += _draw(document, annotations)

    passage = {"offset": 0, "infons": {}, "text": document.text, "sentences": []}
    passages = [{**passage, "annotations": annotations, "relations": relations}]
    whole = {"id": document.name, "infons": _about(document), "passages": passages, "annotations": [], "relations": []}
    return {"source": "EventMine", "date": "", "key": "", "infons": {}, "documents": [whole]}


def _about(document: Document) -> dict[str, str]:
    infons = {key: getattr(document.citation, field) for field, key in CITATION_INFONS.items()}
    infons["sections"] = json.dumps(document.sections, ensure_ascii=False) if document.sections else ""
    infons["answered"] = "true" if found_nothing(document) else ""
    return {key: value for key, value in infons.items() if value}


def _infons(annotation: Annotation) -> dict[str, str]:
    confidence = {} if annotation.confidence is None else {"confidence": str(annotation.confidence)}
    return {"type": annotation.type, "layer": str(annotation.layer), **confidence}


def _annotation(document: Document, id: str, span: Span, infons: dict[str, str]) -> Json:
    locations = [{"offset": start, "length": end - start} for start, end in span.fragments]
    return {"id": id, "infons": infons, "text": document.quote(span), "locations": locations}


def _relation(annotation: Annotation, id: str) -> Json:
    infons = {**_infons(annotation), "kind": type(annotation).__name__.lower()}
    role = "Member" if isinstance(annotation, Equivalence) else "Target"
    nodes = [(role, target) for target in annotation.references]
    match annotation:
        case Event():
            nodes = [("Trigger", annotation.trigger), *annotation.arguments]
        case Link():
            nodes = list(annotation.arguments)
            infons.update({"proteins": " ".join(annotation.proteins)} if annotation.proteins else {})
        case Attribute(value=str(value)):
            infons["value"] = value
        case Normalization():
            infons.update(identifier=annotation.identifier, name=annotation.name)
            infons.update({"alternatives": " ".join(annotation.alternatives)} if annotation.alternatives else {})
        case Note():
            infons["text"] = annotation.text
    return {"id": id, "infons": infons, "nodes": [{"refid": target, "role": role} for role, target in nodes]}


def _draw(document: Document, annotations: list[Json]) -> Iterator[Json]:
    """Arcs between `source` and `target` spans. Each further event on a trigger adds a span to `annotations`."""
    by_id = {annotation["id"]: annotation for annotation in annotations}
    features = features_by_id(document.annotations)
    spans: dict[str, str] = {}  # where each event is drawn
    for event in document.events:
        if (trigger := by_id.pop(event.trigger, None)) is None:
            infons = {"type": event.type, "label": event.type, "kind": DRAWING}
            annotations.append(trigger := _annotation(document, f"{event.id}:span", document.anchor(event.id), infons))
        spans[event.id] = trigger["id"]
        for flag in ("negated", "speculated"):
            if features.get(event.id, {}).get(flag):
                trigger["infons"][flag] = "true"

    arcs = [(role, event.id, target) for event in document.events for role, target in event.arguments]
    for link in document.links:
        first, *others = (target for _, target in link.arguments)
        arcs += ((link.type, first, other) for other in others)
    for group in document.equivalences:
        arcs += ((EQUIVALENT, group.members[0], other) for other in group.members[1:])
    for number, (label, *ends) in enumerate(arcs, 1):
        source, target = (spans.get(end) or document.anchor(end).id for end in ends)
        nodes = [{"refid": source, "role": "source"}, {"refid": target, "role": "target"}]
        yield {"id": f"arc:{number}", "infons": {"type": label, "label": label, "kind": DRAWING}, "nodes": nodes}
