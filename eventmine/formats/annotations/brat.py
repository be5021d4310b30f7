"""A collection that brat opens as it is. brat is stricter than the standoff that we read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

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
    repointed,
)
from eventmine.formats.annotations import brat_conf
from eventmine.formats.annotations.adoption import number_roles, with_standoff_ids
from eventmine.formats.annotations.brat_names import LINE_END, storable, storable_schema, storable_value
from eventmine.formats.annotations.standoff import format_lines
from eventmine.schema import Schema, base_role

# The brat_parser library joins a line that it does not know (M, N, *) to the one before, and it skips events.
_ORDER = "TEMN*AR#"
_ONE_LINE = re.compile(f"(?:(?!{LINE_END.pattern}).)+")


def files(document: Document) -> dict[str, str]:
    return {".txt": document.text, ".ann": format_lines(document, document.annotations)}


def conform(document: Document) -> Document:
    """The document as brat can hold it."""
    conformed: list[Annotation] = []
    for annotation in _with_plain_triggers(document):
        conformed += _conform(document, annotation)
    annotations = with_standoff_ids(conformed)
    return document.with_annotations(sorted(annotations, key=lambda annotation: _ORDER.index(annotation.id[0])))


def _with_plain_triggers(document: Document) -> Iterator[Annotation]:
    """brat wants a trigger to have its event's type, and lets nothing but events refer to it."""
    first_events = {event.trigger: event.id for event in reversed(document.events)}
    fresh = document.fresh_ids("T")
    for annotation in document.annotations:
        if isinstance(annotation, Event) and (trigger := document.anchor(annotation.id)).type != annotation.type:
            yield (own := Span(next(fresh), annotation.type, trigger.fragments, layer=annotation.layer))
            yield replace(annotation, trigger=own.id)
        elif isinstance(annotation, Event | Equivalence):
            yield annotation
        else:
            yield repointed(annotation, first_events)


def _conform(document: Document, annotation: Annotation) -> Iterator[Annotation]:
    if (type := storable(annotation.type)) != annotation.type:
        annotation = replace(annotation, type=type)
    match annotation:
        case Span():
            fragments = _fragments(document.text, annotation)
            is_sound = fragments == annotation.fragments and not annotation.head
            yield annotation if is_sound else replace(annotation, head=None, fragments=fragments)
        case Event():
            yield replace(annotation, written=None, arguments=_roles(annotation.arguments))
        case Link():
            first, second, *others = _roles(annotation.arguments)
            if (first.role, second.role) == ("Arg2", "Arg1"):  # brat draws the arrow from the first that is written
                first, second = second, first
            yield replace(annotation, arguments=(first, second), proteins=())
            for role, target in others:
                further = Argument(second.role if base_role(role) == base_role(second.role) else role, target)
                yield replace(annotation, id="", arguments=(first, further), proteins=())
        case Attribute(value=str(value)):
            yield replace(annotation, value=storable_value(value))
        case Normalization():
            identifier = annotation.identifier if ":" in annotation.identifier[1:-1] else f"ID:{annotation.identifier}"
            yield replace(annotation, identifier=identifier, name=LINE_END.sub(" ", annotation.name))
        case Note():
            yield replace(annotation, text=LINE_END.sub(" ", annotation.text))
        case _:
            yield annotation


def _roles(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    return number_roles(Argument(storable(role), target) for role, target in arguments)


def _fragments(text: str, span: Span) -> tuple[Range, ...]:
    """In order, with no overlap, and one on each line: that is how brat itself saves a span."""
    fragments: list[Range] = []
    for start, end in sorted(span.fragments):
        start = max(start, fragments[-1][1]) if fragments else start
        fragments += (line.span() for line in _ONE_LINE.finditer(text, start, end))
    return tuple(fragments) or span.fragments


def configuration(documents: Iterable[Document], schema: Schema | None) -> dict[str, str]:
    """Configuration files that allow the schema and whatever else the documents have, coreference included."""
    equivalences: set[str] = set()

    def flattened() -> Iterator[Document]:
        for document in documents:
            equivalences.update(each.type for each in document.all(Equivalence))
            yield document.with_annotations(
                replace(each, layer=Layer.ANSWERS) if each.layer is Layer.COREFERENCE else each
                for each in document.annotations
            )

    schema = storable_schema(schema).allowing(flattened()) if schema else Schema.learn(flattened())
    return {
        brat_conf.NAME: brat_conf.annotation_conf(schema, equivalences),
        brat_conf.VISUAL_NAME: brat_conf.visual_conf(schema),
    }
