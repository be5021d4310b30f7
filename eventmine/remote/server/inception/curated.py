"""What curators have annotated so far in a document that INCEpTION has sent."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from eventmine.document import Annotation, Document, Event, Layer, Range, Span, repointed
from eventmine.entities.types import standard_type
from eventmine.errors import EventMineError
from eventmine.extraction.known_entities import RangeIndex
from eventmine.formats.annotations import uima
from eventmine.formats.serialization import MALFORMED, explain
from eventmine.formats.validity import validate
from eventmine.remote.server.inception.protocol import SentCas
from eventmine.schema import Schema

Structure = Any  # cassis makes a class for each type of feature structure

_SEGMENTATION = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type"
_METADATA = "de.tudarmstadt.ukp.clarin.webanno.api.type.CASMetadata"
_FOR_EVENTS = re.compile("event|trigger|sempred|predicate", re.IGNORECASE)


def is_for_events(name: str) -> bool:
    """Whether a layer's or a feature's name says that it holds triggers."""
    return bool(_FOR_EVENTS.search(name.rpartition(".")[2]))


@dataclass(frozen=True)
class CuratedCas:
    """In `document` every trigger has an event, if only one with no arguments yet. `structures` are by its ids."""

    cas: Any
    document: Document
    structures: dict[str, Structure]

    @classmethod
    def read(cls, sent: SentCas, type_system: str, schema: Schema) -> "CuratedCas":
        try:
            cas = uima.load_xmi(sent.xmi.encode(), type_system.encode())
            document, structures = uima.from_cas(sent.name, cas)
        except MALFORMED as error:
            raise EventMineError(f"{sent.name}: {explain(error)}") from None
        return cls(cas, *_with_bare_triggers(validate(document), structures, schema))

    def select(self, type: str) -> list[Structure]:
        return list(self.cas.select(type)) if self.cas.typesystem.contains_type(type) else []

    @cached_property
    def sentences(self) -> RangeIndex[Range]:
        return self._segments("Sentence")

    @cached_property
    def tokens(self) -> RangeIndex[Range]:
        return self._segments("Token")

    def _segments(self, kind: str) -> RangeIndex[Range]:
        ranges = [(segment.begin, segment.end) for segment in self.select(f"{_SEGMENTATION}.{kind}")]
        return RangeIndex(zip(ranges, ranges, strict=True))

    @cached_property
    def unlabelled(self) -> list[Annotation]:
        """Those that the reader has called after their layer, such as `Span`, unless that is a type, such as `Gene`."""
        layers = {id: structure.type.short_name for id, structure in self.structures.items()}
        nameless = (annotation for annotation in self.document if annotation.type == layers.get(annotation.id))
        return [annotation for annotation in nameless if not self._names_a_type(annotation)]

    def _names_a_type(self, annotation: Annotation) -> bool:
        layer = self.structures[annotation.id].type
        takes_labels = any(feature.name in ("label", "value") for feature in layer.all_features)
        return bool(standard_type(annotation.type)) or not takes_labels

    @property
    def changed(self) -> int:
        """When it was last saved, in milliseconds; 0 if that is not known."""
        return max((metadata.get("lastChangedOnDisk") or 0 for metadata in self.select(_METADATA)), default=0)


def _with_bare_triggers(
    document: Document, structures: dict[str, Structure], schema: Schema
) -> tuple[Document, dict[str, Structure]]:
    """A trigger with no arguments yet reads as an entity. Its type or its layer tells it from one."""
    event_types = {*schema.events, *(event.type for event in document.events)} - schema.entities
    used = {event.trigger for event in document.events}
    fresh_ids = document.fresh_ids("E")
    event_ids = {}
    for span in document.spans:
        if span.id in used or span.id not in structures:
            continue
        if span.type in event_types or is_for_events(structures[span.id].type.name):
            event_ids[span.id] = next(fresh_ids)

    annotations: list[Annotation] = []
    for annotation in document.annotations:
        if isinstance(annotation, Span) and annotation.id in event_ids:
            annotations.append(replace(annotation, layer=Layer.ANSWERS))
            annotations.append(Event(event_ids[annotation.id], annotation.type, annotation.id))
        elif event_ids.keys().isdisjoint(annotation.references):
            annotations.append(annotation)
        else:
            annotations.append(replace(repointed(annotation, event_ids), layer=Layer.ANSWERS))
    renamed = {event_ids.get(id, id): structure for id, structure in structures.items()}
    return document.with_annotations(annotations), renamed
