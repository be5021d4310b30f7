"""Joins the entities that another tool or a curator has marked so far with those that a model's tagger finds."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Generic, TypeVar

from eventmine.document import Annotation, Document, Layer, Normalization, Range, Span
from eventmine.entities.types import standard_type
from eventmine.extraction.kinds import kind_of
from eventmine.extraction.model import Model
from eventmine.schema import Schema

# Tools that keep "IL-2-induced" as one token can mark only the whole of it.
_HYPHENATED_WORD = re.compile(r"[-\u2010\u2011][a-z]{4,}")

Item = TypeVar("Item")


class RangeIndex(Generic[Item]):
    """Finds the items whose ranges overlap a given one."""

    def __init__(self, items: Iterable[tuple[Range, Item]]) -> None:
        self._items = sorted(items, key=lambda item: item[0])
        self._starts = [start for (start, _), _ in self._items]
        self._reaches = list(accumulate((end for (_, end), _ in self._items), max))

    def overlapping(self, start: int, end: int) -> list[Item]:
        first, stop = bisect_left(self._reaches, start + 1), bisect_left(self._starts, end)
        return [item for (_, item_end), item in self._items[first:stop] if item_end > start]


def usable_type(label: str, schema: Schema) -> str | None:
    """The schema's entity type for another tool's label, such as `Protein` for `GENE_OR_GENE_PRODUCT`."""
    if label in schema.entities:
        return label
    for meaning in (label.lower(), standard_type(label), kind_of(label)):
        for type in sorted(schema.entities):
            if meaning and meaning in (type.lower(), standard_type(type)):
                return type
    return None


def with_known_entities(model: Model, documents: Sequence[Document], tag: bool = True) -> list[Document]:
    """Documents for `model.pipe`: each one's entities under the model's types, and the tagger's in between.

    An entity of a type that the model cannot use gives way, but lends its identifiers to one on the same words.
    """
    raw = [Document(document.name, document.text) for document in documents]
    tagged = model.with_entities(raw) if tag and model.config.tag_entities else raw
    return [_joined(known, found, model.schema) for known, found in zip(documents, tagged, strict=True)]


def _joined(known: Document, tagged: Document, schema: Schema) -> Document:
    found = RangeIndex(((span.start, span.end), span) for span in tagged.entities)
    types = {label: usable_type(label, schema) for label in {entity.type for entity in known.entities}}
    identifiers: dict[tuple[Range, ...], tuple[str, ...]] = {}
    chosen: dict[tuple[object, ...], Span] = {}
    for entity in known.entities:
        fragments = _name_itself(entity, found.overlapping(entity.start, entity.end))
        identifiers[fragments] = identifiers.get(fragments) or entity.identifiers
        if type := types[entity.type]:
            chosen[fragments, type] = Span("", type, fragments, layer=Layer.ENTITIES)

    taken = RangeIndex(((span.start, span.end), span) for span in chosen.values())
    spans = [*chosen.values(), *(span for span in tagged.entities if not taken.overlapping(span.start, span.end))]
    spans.sort(key=lambda span: span.fragments)

    entities: list[Annotation] = []
    references: list[Annotation] = []
    for number, span in enumerate(spans, 1):
        entities.append(replace(span, id=f"T{number}"))
        for identifier in identifiers.get(span.fragments, ()):
            id = f"N{len(references) + 1}"
            references.append(Normalization(id, "Reference", f"T{number}", identifier, layer=Layer.ENTITIES))
    return Document(known.name, known.text, (*entities, *references), entities_given=True)


def _name_itself(entity: Span, tagged: Iterable[Span]) -> tuple[Range, ...]:
    """`IL-2` for an entity on `IL-2-induced`, if the tagger agrees: the rest may be a trigger."""
    for span in tagged:
        if span.start == entity.start and _HYPHENATED_WORD.fullmatch(entity.text, span.end - span.start):
            return span.fragments
    return entity.fragments
