"""Reading PubAnnotation JSON: as we write it, as TextAE saves it, and as PubAnnotation's server gives it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from eventmine.document import (
    NEGATION,
    SPECULATION,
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
from eventmine.formats.annotations.adoption import (
    ROLES,
    adopt,
    model_fields,
    ncbi_type,
    number_roles,
    without_orphans,
    word,
)
from eventmine.formats.annotations.arcs import arc
from eventmine.formats.annotations.layers import UNTYPED
from eventmine.formats.annotations.utf16 import Utf16Offsets, offset_reader
from eventmine.formats.files.notices import LeaveOut
from eventmine.formats.serialization import Json, offset, paper_from_json, string
from eventmine.schema import base_role

ANNOTATION_KEYS = ("denotations", "relations", "attributes", "modifications", "tracks", "blocks", "offsets", "answered")
FRAGMENT, CHAINED, EQUIVALENT_TO = "_FRAGMENT", "_lexicallyChainedTo", "equivalentTo"
LAYER, ROLE, IS_EVENT = "_layer", "_role", "_event"
UTF16 = "utf-16"
_ROLES = {f"{role.lower()}of": role for role in ROLES}
# PubAnnotation stores every value as text, so a flag can come back as a letter.
_TRUE, _FALSE = ("t", "true"), ("f", "false")

Item = Mapping[str, Any]


def from_json(name: str, data: Item, leave_out: LeaveOut = lambda what: None) -> Document:
    text = string(data["text"])
    # Ids are unique only within a track.
    tracks = [_Track(track, number, leave_out) for number, track in enumerate([data, *(data.get("tracks") or ())])]
    is_ours = any("layer" in denotation for denotation in tracks[0].denotations)
    if data.get("offsets") == UTF16:
        to_points: Callable[[int], int] = Utf16Offsets(text).to_points
    else:
        ranges = (written for track in tracks for denotation in track.denotations for written in _ranges(denotation))
        to_points = int if is_ours else offset_reader(text, ranges)

    annotations = [annotation for track in tracks for annotation in track.annotations(to_points)]
    layers = {id: layer for track in tracks for id, layer in track.layers().items()}
    layered = any(denotation.get("layer") == Layer.ENTITIES for denotation in tracks[0].denotations)
    document = adopt(name, text, annotations, layers, layered)
    if data.get("answered") is True:
        document = replace(document, entities_given=True, answers_given=True)
    return replace(document, **_paper(data))


def _paper(data: Item) -> dict[str, Any]:
    """Other programs may use these two keys for something else."""
    try:
        return paper_from_json(data)
    except (AttributeError, TypeError, ValueError):
        return {}


class _Track:
    def __init__(self, data: Item, number: int, leave_out: LeaveOut) -> None:
        self._prefix, self._leave_out = f"{number}/" if number else "", leave_out
        self.denotations = [*(data.get("denotations") or ()), *(data.get("blocks") or ())]
        self._modifications = self._filled(data, "modifications")
        # TextAE saves relations in the alphabet's order, R10 before R9.
        self._relations = self._filled(data, "relations")
        if not any("role" in relation or "layer" in relation for relation in self._relations):
            self._relations.sort(key=_id_number)

        self._attributes: list[Json] = []
        self._hints: dict[tuple[str, str], Any] = {}
        for attribute in self._filled(data, "attributes"):
            if attribute["pred"] in (LAYER, ROLE, IS_EVENT):
                self._hints[self._id(attribute, "subj"), attribute["pred"]] = attribute["obj"]
            else:
                self._attributes.append(attribute)

        self._denoted = {self._id(denotation): denotation for denotation in self.denotations}
        self._earlier = {self._id(chain, "subj"): self._id(chain, "obj") for chain in self._with(CHAINED)}
        self._arguments: defaultdict[str, list[Argument]] = defaultdict(list)
        for relation in self._relations:
            if role := self._role(relation):
                self._arguments[self._id(relation, "obj")].append(Argument(role, self._id(relation, "subj")))
        if undefined := {*self._arguments, *self._earlier, *self._earlier.values()} - self._denoted.keys():
            raise ValueError(f"a relation refers to {min(undefined)}, which is not defined")

    def _filled(self, data: Item, key: str) -> list[Json]:
        items = []
        for item in data.get(key) or ():
            if item["obj"] is None:
                self._leave_out(f"{item.get('id', 'one')} of the {key}, whose obj is null")
            else:
                items.append(item)
        return items

    def _id(self, item: Item, key: str = "id") -> str:
        return self._prefix + str(item.get(key, "") if key == "id" else item[key])

    def _with(self, predicate: str) -> list[Json]:
        return [relation for relation in self._relations if relation["pred"] == predicate]

    def layers(self) -> dict[str, Layer]:
        return {id: Layer(value) for (id, hint), value in self._hints.items() if hint == LAYER and value in list(Layer)}

    def annotations(self, to_points: Callable[[int], int]) -> list[Annotation]:
        found = [*self._spans_and_events(to_points), *self._links(), *self._equivalences()]
        found += (Attribute(self._id(mark), word(mark["pred"]), self._id(mark, "obj")) for mark in self._modifications)
        found += filter(None, map(self._attribute, self._attributes))

        empty = {span.id for span in found if isinstance(span, Span) and span.fragments and span.start == span.end}
        for id in sorted(empty):
            self._leave_out(f"{id}, which covers no text")
        # The relations that became an event's arguments or a group's members are gone, and so is what described them.
        absorbed = {self._id(relation) for relation in self._relations} - {annotation.id for annotation in found}
        return without_orphans([kept for kept in found if kept.id not in empty], empty | absorbed, self._leave_out)

    def _spans_and_events(self, to_points: Callable[[int], int]) -> Iterator[Annotation]:
        spans = [self._span(item, to_points) for item in self.denotations if item.get("obj") != FRAGMENT]
        triggers: dict[object, str] = {
            (None, span.type, span.fragments): span.id for item, span in spans if not self._is_event(item)
        }
        for item, span in spans:
            if not self._is_event(item):
                yield span
                continue
            trigger = self._id(item, "trigger") if "trigger" in item else f"trigger of {span.id}"
            if trigger not in self._denoted:
                key = (item.get("trigger"), span.type, span.fragments)
                if key not in triggers:
                    triggers[key] = trigger
                    yield Span(trigger, span.type, span.fragments, layer=span.layer)
                trigger = triggers[key]
            arguments = tuple(self._arguments.get(span.id, ()))
            numbered = arguments if "trigger" in item else number_roles(arguments)
            yield Event(span.id, span.type, trigger, numbered, **model_fields(item))

    def _span(self, item: Item, to_points: Callable[[int], int]) -> tuple[Item, Span]:
        id, fields = self._id(item), model_fields(item)
        type = word(item.get("obj") or UNTYPED)
        fragments = tuple((to_points(begin), to_points(end)) for begin, end in (*self._chain(id), *_ranges(item)))
        head = None
        if fields and "head" in item:
            head = to_points(offset(item["head"][0])), to_points(offset(item["head"][1]))
        return item, Span(id, type if fields else ncbi_type(type), fragments, head, **fields)

    def _is_event(self, item: Item) -> bool:
        id = self._id(item)
        if "trigger" in item or id in self._arguments or (id, IS_EVENT) in self._hints:
            return True
        return bool(self._arguments) and _is_event_id(item.get("id"))

    def _chain(self, id: str) -> list[Range]:
        """The fragments that come before a denotation's own."""
        ids: dict[str, None] = {}
        while (id := self._earlier.get(id, "")) and id not in ids:
            ids[id] = None
        return [written for id in reversed(ids) for written in _ranges(self._denoted[id])]

    def _role(self, relation: Item) -> str | None:
        """The role that a relation gives its subject in an event, if it is that kind of relation."""
        predicate, hinted = word(relation["pred"]), str(self._hints.get((self._id(relation), ROLE), "")).split()
        if "roles" in relation or len(hinted) > 1:
            return None
        if "role" in relation:
            return word(relation["role"])
        role = _ROLES.get(re.sub(r"[0-9]", "", predicate.lower()))
        if role:
            role += re.sub(r"[^0-9]", "", predicate)
        elif re.fullmatch(r".+Of", predicate) and predicate != "coreferenceOf" and _is_event_id(relation["obj"]):
            role = predicate[0].upper() + predicate[1:-2]
        # A curator may have changed the predicate since the hint was written.
        return hinted[0] if role and hinted and base_role(hinted[0]) == role else role

    def _links(self) -> list[Link]:
        links: list[Link] = []
        for relation in self._relations:
            if relation["pred"] in (CHAINED, EQUIVALENT_TO) or self._role(relation):
                continue
            id, ends = self._id(relation), (self._id(relation, "subj"), self._id(relation, "obj"))
            roles = relation.get("roles") or str(self._hints.get((id, ROLE), "")).split()
            link = arc(id, word(relation["pred"]), *ends, [word(role) for role in roles])
            if links and "part_of" in relation and self._id(relation, "part_of") == links[-1].id:
                links[-1] = replace(links[-1], arguments=(*links[-1].arguments, link.arguments[1]))
            else:
                proteins = tuple(self._prefix + protein for protein in relation.get("proteins", ()))
                links.append(replace(link, proteins=proteins, **model_fields(relation)))
        return links

    def _equivalences(self) -> Iterator[Equivalence]:
        groups: dict[tuple[str, str], list[Json]] = {}
        for relation in self._with(EQUIVALENT_TO):
            groups.setdefault((word(relation.get("type", "Equiv")), self._id(relation, "obj")), []).append(relation)
        for (type, first), group in groups.items():
            members = (first, *(self._id(relation, "subj") for relation in group))
            yield Equivalence("*", type, members, **model_fields(group[0]))

    def _attribute(self, item: Item) -> Annotation | None:
        id, target, value, fields = self._id(item), self._id(item, "subj"), item["obj"], model_fields(item)
        text, predicate = string(str(value)), word(item["pred"])
        if value is False or (predicate in (NEGATION, SPECULATION) and not fields and text.lower() in _FALSE):
            return None
        if predicate == "identifier" and text.strip():
            type, name = word(item.get("type", "Reference")), string(item.get("name", ""))
            others = tuple(map(word, item.get("alternatives", ()))) if fields else ()
            return Normalization(id, type, target, word(text), name, alternatives=others, **fields)
        if predicate == "note":
            return Note(id, word(item.get("type", "AnnotatorNotes")), target, text, **fields)
        is_flag = value is True or (not fields and text in _TRUE)
        return Attribute(id, predicate, target, None if is_flag else " ".join(text.split()) or None, **fields)


def _ranges(denotation: Item) -> list[Range]:
    spans = denotation["span"] if isinstance(denotation["span"], list) else [denotation["span"]]
    return [(offset(span["begin"]), offset(span["end"])) for span in spans]


def _is_event_id(id: object) -> bool:
    return bool(re.fullmatch(r"E[0-9]+", str(id)))


def _id_number(relation: Item) -> int:
    found = re.fullmatch(r"R([0-9]{1,12})", str(relation.get("id")))
    return int(found[1]) if found else 0
