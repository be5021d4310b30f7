"""A document as a UIMA CAS, in XMI or JSON. An event is a span on its trigger, with a link to each argument."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from cassis import Cas

from eventmine.document import Annotation, Document, Event, Link, Span, repointed
from eventmine.formats.annotations.arcs import EQUIVALENT, default_roles
from eventmine.formats.annotations.features import TYPE_SYSTEM, features_by_id
from eventmine.formats.annotations.layers import unexpected_layers
from eventmine.formats.annotations.uima_types import ARGUMENT, ENTITY, EVENT, RELATION, SOURCE, TARGET, type_system
from eventmine.formats.files.output import NOT_XML
from eventmine.schema import Schema


def xmi_files(document: Document) -> dict[str, str]:
    return {".xmi": to_cas(document).to_xmi(pretty_print=True)}


def json_files(document: Document) -> dict[str, str]:
    return {".json": to_cas(document).to_json(ensure_ascii=False) + "\n"}


def configuration(documents: Iterable[Document], schema: Schema | None) -> dict[str, str]:
    deque(documents, maxlen=0)  # they are written as they pass
    return {TYPE_SYSTEM: type_system().to_xml()}


def to_cas(document: Document) -> Cas:
    builder = _CasBuilder(document)
    triggers = {event.trigger for event in document.events}
    for span in document.spans:
        if span.id not in triggers:
            builder.add(ENTITY, span, span)
    for event in document.events:
        builder.add(EVENT, event, document.anchor(event.id))
    for event in document.events:
        builder.fill_arguments(event)

    for link in document.links:
        (first_role, source), *others = link.arguments
        for role, target in others:
            roles = None if (first_role, role) == default_roles(link.type) else f"{first_role} {role}"
            builder.relate(link, source, target, roles=roles)
    for group in document.equivalences:
        for member in group.members[1:]:
            builder.relate(Link("", EQUIVALENT, ()), group.members[0], member)
    return builder.cas


class _CasBuilder:
    def __init__(self, document: Document) -> None:
        self.cas = Cas(type_system(), sofa_string=NOT_XML.sub(" ", document.text), sofa_mime="text/plain")
        self._document = document
        first_events = {event.trigger: event.id for event in reversed(document.events)}
        self._features = features_by_id(repointed(annotation, first_events) for annotation in document.annotations)
        for annotation in unexpected_layers(document.annotations):
            self._features[annotation.id]["part"] = str(annotation.layer)
        self._structures: dict[str, Any] = {}

    def add(self, layer: str, annotation: Annotation, span: Span, **others: Any) -> None:
        features = {"label": annotation.type, **self._features.get(annotation.id, {}), **others}
        spelled = {name: NOT_XML.sub(" ", value) for name, value in features.items() if isinstance(value, str)}
        structure = type_system().get_type(layer)(begin=span.start, end=span.end, **{**features, **spelled})
        self.cas.add(structure)
        self._structures[annotation.id] = structure
        if isinstance(annotation, Event):
            self._structures.setdefault(annotation.trigger, structure)

    def fill_arguments(self, event: Event) -> None:
        link, array = type_system().get_type(ARGUMENT), type_system().get_type("uima.cas.FSArray")
        links = [link(role=role, target=self._structure(target)) for role, target in event.arguments]
        self._structures[event.id].arguments = array(elements=links) if links else None

    def relate(self, link: Link, source: str, target: str, **others: Any) -> None:
        """A relation layer joins the spans of one layer, so a link that ends on an event has no place."""
        ends = {SOURCE: self._structures.get(source), TARGET: self._structures.get(target)}
        if all(end is not None and end.type.name == ENTITY for end in ends.values()):
            self.add(RELATION, link, self._document.anchor(target), **ends, **others)

    def _structure(self, id: str) -> Any:
        return self._structures[id if id in self._structures else self._document.anchor(id).id]
