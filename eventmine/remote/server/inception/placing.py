"""Writes suggestions into a CAS, where the layer's settings allow them and no curator has decided already."""

from collections.abc import Iterable, Iterator
from typing import Any

from eventmine.document import Event, Range, Span
from eventmine.errors import EventMineError
from eventmine.extraction.known_entities import RangeIndex
from eventmine.formats.annotations.uima_types import SOURCE, TARGET
from eventmine.formats.annotations.utf16 import Utf16Offsets
from eventmine.remote.server.inception.curated import CuratedCas, Structure
from eventmine.remote.server.inception.protocol import RecommenderSettings
from eventmine.remote.server.inception.suggestions import ArcSuggestion, SpanSuggestion

_PREDICTED = "inception_internal_predicted"
_STRING, _STRINGS, _BOOLEAN, _ARRAY = "uima.cas.String", "uima.cas.StringArray", "uima.cas.Boolean", "uima.cas.FSArray"


class RequestedFeature:
    """The one feature of one layer that a recommender fills."""

    def __init__(self, curated: CuratedCas, settings: RecommenderSettings) -> None:
        self._curated, self._settings, self._types = curated, settings, curated.cas.typesystem
        if not self._types.contains_type(settings.layer):
            raise EventMineError(f"The type system has no layer {settings.layer}.")
        self._layer = self._types.get_type(settings.layer)
        self._feature = self._layer.get_feature(settings.feature)
        if self._feature is None or self._layer.get_feature(_PREDICTED) is None:
            raise EventMineError(f"{settings.layer} has no feature {settings.feature} that takes suggestions.")

        self._range_type = self._feature.rangeType.name
        self.is_relation = all(self._layer.get_feature(end) for end in (SOURCE, TARGET))
        # After loading a type system, cassis leaves a feature with a copy of its element's type that has no features.
        element = self._feature.elementType
        self._link_type: Any = element and self._types.get_type(element.name)
        self.is_link = self._range_type == _ARRAY and _has_role_and_target(self._link_type)
        self.is_flag = self._range_type == _BOOLEAN and not self.is_relation
        if not (self.is_link or self.is_flag or self._range_type in (_STRING, _STRINGS)):
            raise EventMineError(f"EventMine has no suggestions for {settings.feature}, a {self._range_type}.")

        self._existing = [structure for structure in curated.select(settings.layer) if not structure.get(_PREDICTED)]
        self._wanted = _wanted_range(settings, curated.document.text)
        self._triggers = self._annotated(curated.document.events)
        self._others = self._annotated(curated.document.spans)

    @property
    def values(self) -> set[str]:
        """The labels that curators have used in this document."""
        return {value for structure in self._existing if isinstance(value := structure.get(self._feature.name), str)}

    @property
    def starts_at_triggers(self) -> bool:
        """Whether the document has a trigger from which this layer could draw an arc."""
        structures = self._curated.structures
        source_type = self._layer.get_feature(SOURCE).rangeType
        return any(self._fits(structures[event.id], source_type) for event in self._curated.document.events)

    def add_spans(self, suggestions: Iterable[SpanSuggestion]) -> None:
        places = {(structure.begin, structure.end) for structure in self._existing}
        settled = RangeIndex(
            ((structure.begin, structure.end), structure) for structure in self._existing if self._is_filled(structure)
        )
        added = set()
        for suggestion in sorted(suggestions, key=_best_first):
            place = self._anchored(suggestion.span)
            if place is None or (place, suggestion.label) in added or not self._is_allowed(*place):
                continue
            # A flag alone would make an annotation with no type.
            if settled.overlapping(*place) or (self.is_flag and place not in places):
                continue
            added.add((place, suggestion.label))
            self._add(place, suggestion, self._value(suggestion.label))

    def add_arcs(self, suggestions: Iterable[ArcSuggestion]) -> None:
        """INCEpTION shows an arc only between annotations that are already there."""
        if self.is_relation:
            end_types = [self._layer.get_feature(end).rangeType for end in (SOURCE, TARGET)]
        else:
            end_types = [self._layer, self._link_type.get_feature("target").rangeType]

        settled, added = set(self._existing_arcs()), set()
        for suggestion in sorted(suggestions, key=_best_first):
            source = self._structure(suggestion.source, end_types[0])
            target = self._structure(suggestion.target, end_types[1])
            if source is None or target is None or source is target:
                continue
            places = _places(source, target)
            if places in settled or (places, suggestion.label) in added:
                continue
            if self._is_allowed(min(source.begin, target.begin), max(source.end, target.end)):
                added.add((places, suggestion.label))
                self._add_arc(source, target, suggestion)

    def _add_arc(self, source: Structure, target: Structure, suggestion: ArcSuggestion) -> None:
        if self.is_relation:
            ends = {SOURCE: source, TARGET: target}
            self._add((target.begin, target.end), suggestion, self._value(suggestion.label), **ends)
        else:
            # INCEpTION reads one link from each predicted copy of the annotation that would hold it.
            link = self._link_type(role=suggestion.label, target=target)
            self._add((source.begin, source.end), suggestion, self._types.get_type(_ARRAY)(elements=[link]))

    def _add(self, place: Range, suggestion: SpanSuggestion | ArcSuggestion, value: Any, **ends: Structure) -> None:
        name = self._feature.name
        optional = {f"{name}_score": suggestion.score, f"{name}_score_explanation": suggestion.explanation}
        features = {key: given for key, given in optional.items() if self._layer.get_feature(key)}
        features |= {name: value, _PREDICTED: True, **ends}
        self._curated.cas.add(self._layer(begin=place[0], end=place[1], **features))

    def _value(self, label: str) -> Any:
        if self._range_type == _STRINGS:
            return self._types.get_type(_STRINGS)(elements=[label])
        return True if self.is_flag else label

    def _is_filled(self, structure: Structure) -> bool:
        value = structure.get(self._feature.name)
        return bool(value and (self._range_type != _STRINGS or value.elements))

    def _anchored(self, span: Span) -> Range | None:
        """The span widened to whole tokens or sentences: INCEpTION would cut off, or drop, a part of one."""
        mode = self._settings.anchoring_mode
        if mode == "characters":
            return span.start, span.end
        segments = self._curated.sentences if mode == "sentences" else self._curated.tokens
        covered = segments.overlapping(span.start, span.end)
        if not covered or (mode == "singleToken" and len(covered) > 1):
            return None
        return covered[0][0], covered[-1][1]

    def _is_allowed(self, start: int, end: int) -> bool:
        if not self._wanted[0] <= start <= end <= self._wanted[1]:
            return False
        return self._settings.cross_sentence or len(self._curated.sentences.overlapping(start, end)) <= 1

    def _annotated(self, annotations: Iterable[Span | Event]) -> RangeIndex[tuple[str, Structure]]:
        structures = self._curated.structures
        typed = [
            (annotation.type, structures[annotation.id]) for annotation in annotations if annotation.id in structures
        ]
        return RangeIndex(((structure.begin, structure.end), (type, structure)) for type, structure in typed)

    def _structure(self, end: Span | Event, wanted_type: Any) -> Structure | None:
        """The curator's annotation on these words, one of the same type if there is a choice."""
        index, span = (self._triggers, end.span) if isinstance(end, Event) else (self._others, end)
        found = [pair for pair in index.overlapping(span.start, span.end) if self._fits(pair[1], wanted_type)]
        return min(found, key=lambda pair: pair[0] != end.type)[1] if found else None

    def _fits(self, structure: Structure, wanted_type: Any) -> bool:
        return bool(self._types.subsumes(wanted_type.name, structure.type.name))

    def _existing_arcs(self) -> Iterator[tuple[Range, Range]]:
        for structure in self._existing:
            if self.is_relation:
                arcs = [(structure.get(SOURCE), structure.get(TARGET))] if self._is_filled(structure) else []
            else:
                links = structure.get(self._feature.name)
                arcs = [(structure, link.target) for link in (links and links.elements) or () if link]
            yield from (_places(source, target) for source, target in arcs if source and target)


def _has_role_and_target(type: Any) -> bool:
    return type is not None and all(type.get_feature(name) for name in ("role", "target"))


def _wanted_range(settings: RecommenderSettings, text: str) -> Range:
    if settings.range is None or settings.range.end < 0:
        return 0, len(text)
    offsets = Utf16Offsets(text)
    return offsets.to_points(settings.range.begin), offsets.to_points(settings.range.end)


def _places(source: Structure, target: Structure) -> tuple[Range, Range]:
    return (source.begin, source.end), (target.begin, target.end)


def _best_first(suggestion: SpanSuggestion | ArcSuggestion) -> float:
    return -(suggestion.score or 0)
