"""PubAnnotation JSON, which TextAE edits.

As in PubAnnotation's own description, an event is a denotation on its trigger and its arguments are `themeOf` and
like relations. What the format has no place for rides in extra keys, which other programs may drop without harm.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from eventmine.document import (
    ANAPHOR,
    ANTECEDENT,
    COREFERENCE,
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
from eventmine.formats.annotations.adoption import adopt, model_fields, number_roles, word
from eventmine.formats.records import LeaveOut
from eventmine.formats.serialization import Json, json_text, offset, string
from eventmine.schema import base_role

ANNOTATION_KEYS = ("denotations", "relations", "attributes", "modifications", "tracks")
_FRAGMENT, _CHAINED, _EQUIVALENT = "_FRAGMENT", "_lexicallyChainedTo", "equivalentTo"
_ROLES = {
    f"{role.lower()}of": role
    for role in ("Theme", "Cause", "Site", "CSite", "AtLoc", "ToLoc", "FromLoc", "Participant", "Instrument")
}


def files(document: Document) -> dict[str, str]:
    return {".json": json_text(to_json(document))}


def to_json(document: Document) -> Json:
    denotations: list[Json] = []
    relations: list[Json] = []
    attributes: list[Json] = []
    fresh = {prefix: document.fresh_ids(prefix) for prefix in "TRA"}

    def relate(subject: str, predicate: str, target: str, **extra: Any) -> None:
        relations.append({"id": next(fresh["R"]), "subj": subject, "pred": predicate, "obj": target, **extra})

    def denote(each: Annotation, span: Span, **extra: Any) -> None:
        ids = [*(next(fresh["T"]) for _ in span.fragments[1:]), each.id]
        for id, (start, end) in zip(ids, span.fragments, strict=True):
            denotations.append({"id": id, "span": {"begin": start, "end": end}, "obj": _FRAGMENT})
        denotations[-1].update(obj=each.type, **extra, **_extras(each))
        for earlier, later in pairwise(ids):
            relate(later, _CHAINED, earlier)

    def mark(each: Attribute | Normalization | Note, predicate: str, value: Any, **extra: Any) -> None:
        id = next(fresh["A"]) if isinstance(each, Note) else each.id
        attributes.append({"id": id, "subj": each.target, "pred": predicate, "obj": value, **extra, **_extras(each)})

    implied = _implied_triggers(document)
    for each in document.annotations:
        if isinstance(each, Span) and each.id not in implied:
            denote(each, each, **({"head": list(each.head)} if each.head else {}))
        elif isinstance(each, Event):
            denote(each, document.anchor(each.id), trigger=each.trigger)
            for role, target in each.arguments:
                name = base_role(role)
                relate(target, f"{name[0].lower()}{name[1:]}Of", each.id, role=role)
        elif isinstance(each, Link):
            (role, subject), *others = each.arguments
            extra = {**_extras(each), **({"proteins": list(each.proteins)} if each.proteins else {})}
            for index, (other, target) in enumerate(others):
                own = {"part_of": each.id} if index else {"id": each.id}
                relate(subject, each.type, target, roles=[role, other], **own, **extra)
        elif isinstance(each, Equivalence):
            for member in each.members[1:]:
                relate(member, _EQUIVALENT, each.members[0], type=each.type, **_extras(each))
        elif isinstance(each, Attribute):
            mark(each, each.type, True if each.value is None else each.value)
        elif isinstance(each, Normalization):
            mark(each, "identifier", each.identifier, type=each.type, name=each.name)
        elif isinstance(each, Note):
            mark(each, "note", each.text, type=each.type)

    pubmed = re.fullmatch(r"PMID-([0-9]+)", document.name.rpartition("/")[2])
    source = {"sourcedb": "PubMed", "sourceid": pubmed[1]} if pubmed else {}
    return {
        **source,
        "text": document.text,
        "denotations": denotations,
        "relations": relations,
        "attributes": attributes,
    }


def _extras(each: Annotation) -> Json:
    return {"layer": str(each.layer), **({} if each.confidence is None else {"confidence": each.confidence})}


def _implied_triggers(document: Document) -> set[str]:
    """The triggers that their events stand for in full, so that they need no denotation of their own."""
    needed = set()
    for each in document.annotations:
        if isinstance(each, Event):
            trigger = document.anchor(each.id)
            if (trigger.type, trigger.layer, trigger.head) != (each.type, each.layer, None):
                needed.add(trigger.id)
        needed.update(each.references[isinstance(each, Event) :])
    return {event.trigger for event in document.events} - needed


def from_json(name: str, data: Mapping[str, Any], leave_out: LeaveOut = lambda what: None) -> Document:
    tracks = [data, *(data.get("tracks") or ())]
    # Ids are unique only within a track.
    annotations = [each for number, track in enumerate(tracks) for each in _Track(track, number).annotations()]
    layered = any(each.get("layer") == Layer.ENTITIES for each in data.get("denotations") or ())
    return adopt(name, string(data["text"]), annotations, layered)


class _Track:
    def __init__(self, data: Mapping[str, Any], number: int) -> None:
        self._prefix = f"{number}/" if number else ""
        self._denotations, self._relations, self._attributes, self._modifications = (
            data.get(key) or [] for key in ANNOTATION_KEYS[:4]
        )
        self._ranges = {self._id(each): _ranges(each["span"]) for each in self._denotations}
        self._earlier = {self._id(each, "subj"): self._id(each, "obj") for each in self._with(_CHAINED)}
        self._arguments: defaultdict[str, list[Argument]] = defaultdict(list)
        for each in self._relations:
            if role := _role(each):
                self._arguments[self._id(each, "obj")].append(Argument(role, self._id(each, "subj")))
        if undefined := {*self._arguments, *self._earlier, *self._earlier.values()} - self._ranges.keys():
            raise ValueError(f"a relation refers to {min(undefined)}, which is not defined")

    def _id(self, item: Mapping[str, Any], key: str = "id") -> str:
        return self._prefix + str(item.get(key, "") if key == "id" else item[key])

    def _with(self, predicate: str) -> list[Json]:
        return [each for each in self._relations if each["pred"] == predicate]

    def annotations(self) -> Iterator[Annotation]:
        yield from self._spans_and_events()
        yield from self._links()
        groups: dict[tuple[str, str], list[Json]] = {}
        for each in self._with(_EQUIVALENT):
            groups.setdefault((word(each.get("type", "Equiv")), self._id(each, "obj")), []).append(each)
        for (type, first), group in groups.items():
            yield Equivalence("*", type, (first, *(self._id(each, "subj") for each in group)), **model_fields(group[0]))
        for each in self._modifications:
            yield Attribute(self._id(each), word(each["pred"]), self._id(each, "obj"))
        yield from (self._attribute(each) for each in self._attributes if each["obj"] is not False)

    def _spans_and_events(self) -> Iterator[Annotation]:
        triggers: dict[object, str] = {}
        for each in self._denotations:
            if each["obj"] == _FRAGMENT:
                continue
            id, type, fields = self._id(each), word(each["obj"]), model_fields(each)
            fragments = (*self._chain(id), *_ranges(each["span"]))
            if "trigger" in each or id in self._arguments or (self._arguments and _is_event_id(each.get("id"))):
                trigger = self._id(each, "trigger") if "trigger" in each else f"trigger of {id}"
                if trigger not in self._ranges:
                    key = (each.get("trigger"), type, fragments)
                    if key not in triggers:
                        triggers[key] = trigger
                        yield Span(trigger, type, fragments, layer=fields.get("layer", Layer.ANSWERS))
                    trigger = triggers[key]
                arguments = tuple(self._arguments.get(id, ()))
                yield Event(id, type, trigger, arguments if "trigger" in each else number_roles(arguments), **fields)
            else:
                head = (offset(each["head"][0]), offset(each["head"][1])) if fields and "head" in each else None
                yield Span(id, type, fragments, head, **fields)

    def _chain(self, id: str) -> list[Range]:
        """The fragments that come before a denotation's own."""
        ids: dict[str, None] = {}
        while (id := self._earlier.get(id, "")) and id not in ids:
            ids[id] = None
        return [each for id in reversed(ids) for each in self._ranges[id]]

    def _links(self) -> list[Link]:
        links: list[Link] = []
        for each in self._relations:
            if each["pred"] in (_CHAINED, _EQUIVALENT) or _role(each):
                continue
            type = word(each["pred"])
            roles = each.get("roles") or ((ANAPHOR, ANTECEDENT) if type == COREFERENCE else ("Arg1", "Arg2"))
            ends = Argument(word(roles[0]), self._id(each, "subj")), Argument(word(roles[1]), self._id(each, "obj"))
            if links and "part_of" in each and self._id(each, "part_of") == links[-1].id:
                links[-1] = replace(links[-1], arguments=(*links[-1].arguments, ends[1]))
            else:
                proteins = tuple(self._prefix + id for id in each.get("proteins", ()))
                links.append(Link(self._id(each), type, ends, proteins, **model_fields(each)))
        return links

    def _attribute(self, item: Mapping[str, Any]) -> Annotation:
        id, target, value, fields = self._id(item), self._id(item, "subj"), item["obj"], model_fields(item)
        text = string(str(value))
        if item["pred"] == "identifier" and text.strip():
            type, name = word(item.get("type", "Reference")), string(item.get("name", ""))
            return Normalization(id, type, target, word(text), name, **fields)
        if item["pred"] == "note":
            return Note(id, word(item.get("type", "AnnotatorNotes")), target, text, **fields)
        return Attribute(
            id, word(item["pred"]), target, None if value is True else " ".join(text.split()) or None, **fields
        )


def _ranges(span: Any) -> list[Range]:
    return [(offset(each["begin"]), offset(each["end"])) for each in (span if isinstance(span, list) else [span])]


def _is_event_id(id: object) -> bool:
    return bool(re.fullmatch(r"E[0-9]+", str(id)))


def _role(relation: Mapping[str, Any]) -> str | None:
    """The role that a relation gives its subject in an event, if it is that kind of relation."""
    predicate = word(relation["pred"])
    if "roles" in relation:
        return None
    if "role" in relation:
        return word(relation["role"])
    if role := _ROLES.get(re.sub(r"[0-9]", "", predicate.lower())):
        return role
    if re.fullmatch(r".+Of", predicate) and predicate != "coreferenceOf" and _is_event_id(relation["obj"]):
        return predicate[0].upper() + predicate[1:-2]
    return None
