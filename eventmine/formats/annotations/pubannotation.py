"""PubAnnotation JSON, which TextAE edits: writing it. `pubannotation_reading.py` has the way back.

As in PubAnnotation's own description, an event is a denotation on its trigger and its arguments are `themeOf` and
like relations. TextAE saves only the documented keys. So what changes an annotation's meaning and cannot be inferred
is an attribute whose name starts with `_`, and the rest, such as confidences, rides in extra keys.
"""

import re
from itertools import pairwise
from typing import Any

from eventmine.document import Annotation, Attribute, Document, Equivalence, Event, Link, Normalization, Note, Span
from eventmine.formats.annotations.arcs import default_roles
from eventmine.formats.annotations.layers import found_nothing, unexpected_layers
from eventmine.formats.annotations.pubannotation_reading import (
    ANNOTATION_KEYS,
    CHAINED,
    EQUIVALENT_TO,
    FRAGMENT,
    IS_EVENT,
    LAYER,
    ROLE,
    UTF16,
    from_json,
)
from eventmine.formats.annotations.utf16 import Utf16Offsets
from eventmine.formats.serialization import Json, json_text, paper_to_json
from eventmine.schema import base_role

__all__ = ["ANNOTATION_KEYS", "files", "from_json", "to_json"]


def files(document: Document) -> dict[str, str]:
    return {".json": json_text(to_json(document, utf16=True))}


def to_json(document: Document, utf16: bool = False) -> Json:
    """Offsets count code points, as PubAnnotation's server does; or with `utf16` the units that TextAE counts."""
    units = Utf16Offsets(document.text if utf16 else "")
    track = _TrackBuilder(document, units)
    implied = _implied_triggers(document)
    for annotation in document.annotations:
        if annotation.id not in implied:
            track.add(annotation)
    for annotation in unexpected_layers(document.annotations):
        if isinstance(annotation, Span | Event | Link) and annotation.id not in implied:
            track.hint(annotation.id, LAYER, str(annotation.layer))

    pubmed = re.fullmatch(r"PMID-([0-9]+)", document.name.rpartition("/")[2])
    return {
        **({"sourcedb": "PubMed", "sourceid": pubmed[1]} if pubmed else {}),
        "text": document.text,
        "denotations": track.denotations,
        "relations": track.relations,
        "attributes": track.attributes,
        **({"offsets": UTF16} if units else {}),
        **({"answered": True} if found_nothing(document) else {}),
        **paper_to_json(document),
    }


class _TrackBuilder:
    def __init__(self, document: Document, units: Utf16Offsets) -> None:
        self.denotations: list[Json] = []
        self.relations: list[Json] = []
        self.attributes: list[Json] = []
        self._document, self._units = document, units
        self._fresh = {prefix: document.fresh_ids(prefix) for prefix in "TRA"}

    def add(self, annotation: Annotation) -> None:
        match annotation:
            case Span():
                head = {"head": list(map(self._units.to_units, annotation.head))} if annotation.head else {}
                self._denote(annotation, annotation, **head)
            case Event():
                self._add_event(annotation)
            case Link():
                self._add_link(annotation)
            case Equivalence():
                first, *others = annotation.members
                for member in others:
                    self._relate(member, EQUIVALENT_TO, first, type=annotation.type, **_extras(annotation))
            case Attribute():
                self._mark(annotation, annotation.type, True if annotation.value is None else annotation.value)
            case Normalization():
                others_possible = {"alternatives": list(annotation.alternatives)} if annotation.alternatives else {}
                named = {"type": annotation.type, "name": annotation.name, **others_possible}
                self._mark(annotation, "identifier", annotation.identifier, **named)
            case Note():
                self._mark(annotation, "note", annotation.text, type=annotation.type)

    def hint(self, subject: str, predicate: str, value: str | bool) -> None:
        self.attributes.append({"id": next(self._fresh["A"]), "subj": subject, "pred": predicate, "obj": value})

    def _add_event(self, event: Event) -> None:
        self._denote(event, self._document.anchor(event.id), trigger=event.trigger)
        if not event.arguments:
            self.hint(event.id, IS_EVENT, True)
        for role, target in event.arguments:
            name = base_role(role)
            id = self._relate(target, f"{name[0].lower()}{name[1:]}Of", event.id, role=role)
            if role != name:  # the number says which Theme a Site is on
                self.hint(id, ROLE, role)

    def _add_link(self, link: Link) -> None:
        (role, subject), *others = link.arguments
        extra = {**_extras(link), **({"proteins": list(link.proteins)} if link.proteins else {})}
        for index, (other, target) in enumerate(others):
            own = {"part_of": link.id} if index else {"id": link.id}
            id = self._relate(subject, link.type, target, roles=[role, other], **own, **extra)
            if (role, other) != default_roles(link.type):
                self.hint(id, ROLE, f"{role} {other}")

    def _relate(self, subject: str, predicate: str, target: str, **extra: Any) -> str:
        self.relations.append(
            {"id": next(self._fresh["R"]), "subj": subject, "pred": predicate, "obj": target, **extra}
        )
        return str(self.relations[-1]["id"])

    def _denote(self, annotation: Annotation, span: Span, **extra: Any) -> None:
        ids = [*(next(self._fresh["T"]) for _ in span.fragments[1:]), annotation.id]
        for id, fragment in zip(ids, span.fragments, strict=True):
            begin, end = map(self._units.to_units, fragment)
            self.denotations.append({"id": id, "span": {"begin": begin, "end": end}, "obj": FRAGMENT})
        self.denotations[-1].update(obj=annotation.type, **extra, **_extras(annotation))
        for earlier, later in pairwise(ids):
            self._relate(later, CHAINED, earlier)

    def _mark(self, annotation: Attribute | Normalization | Note, predicate: str, value: Any, **extra: Any) -> None:
        id = next(self._fresh["A"]) if isinstance(annotation, Note) else annotation.id
        described = {"id": id, "subj": annotation.target, "pred": predicate, "obj": value}
        self.attributes.append({**described, **extra, **_extras(annotation)})


def _extras(annotation: Annotation) -> Json:
    confidence = {} if annotation.confidence is None else {"confidence": annotation.confidence}
    return {"layer": str(annotation.layer), **confidence}


def _implied_triggers(document: Document) -> set[str]:
    """The triggers that their events stand for in full, so that they need no denotation of their own."""
    needed = set()
    for annotation in document.annotations:
        if isinstance(annotation, Event):
            trigger = document.anchor(annotation.id)
            if (trigger.type, trigger.layer, trigger.head) != (annotation.type, annotation.layer, None):
                needed.add(trigger.id)
        needed.update(annotation.references[isinstance(annotation, Event) :])
    return {event.trigger for event in document.events} - needed
