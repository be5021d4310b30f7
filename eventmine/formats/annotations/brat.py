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
    Span,
)
from eventmine.formats.annotations import brat_conf
from eventmine.formats.annotations.adoption import with_standoff_ids
from eventmine.formats.annotations.brat_names import storable, storable_value
from eventmine.formats.annotations.standoff import format_lines
from eventmine.schema import Schema, base_role

# The brat_parser library joins a line that it does not know (M, N, *) to the one before, and it skips events.
_ORDER = "TEMN*AR#"
_ONE_LINE = re.compile(r"[^\r\n]+")


def files(document: Document) -> dict[str, str]:
    return {".txt": document.text, ".ann": format_lines(document, document.annotations)}


def conform(document: Document) -> Document:
    """The document as brat can hold it."""
    annotations = [one for each in document.annotations for one in _conform(document, each)]
    return document.with_annotations(sorted(with_standoff_ids(annotations), key=lambda each: _ORDER.index(each.id[0])))


def _conform(document: Document, each: Annotation) -> Iterator[Annotation]:
    if (type := storable(each.type)) != each.type:
        each = replace(each, type=type)
    if isinstance(each, Span) and (each.head or not _ONE_LINE.fullmatch(document.quote(each))):
        # brat itself saves a span that crosses lines as a fragment on each.
        lines = tuple(found.span() for part in each.fragments for found in _ONE_LINE.finditer(document.text, *part))
        yield replace(each, head=None, fragments=lines or each.fragments)
    elif isinstance(each, Event):
        yield replace(each, written=None, arguments=tuple(Argument(storable(role), id) for role, id in each.arguments))
    elif isinstance(each, Link):
        first, second, *others = (Argument(storable(role), id) for role, id in each.arguments)
        yield replace(each, arguments=(first, second), proteins=())
        for role, target in others:
            further = Argument(second.role if base_role(role) == base_role(second.role) else role, target)
            yield replace(each, id="", arguments=(first, further), proteins=())
    elif isinstance(each, Attribute) and each.value:
        yield replace(each, value=storable_value(each.value))
    elif isinstance(each, Normalization) and ":" not in each.identifier:
        yield replace(each, identifier=f"ID:{each.identifier}")
    else:
        yield each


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

    learned = Schema.learn(flattened())
    schema = schema | learned if schema else learned
    return {
        brat_conf.NAME: brat_conf.annotation_conf(schema, equivalences),
        "visual.conf": brat_conf.visual_conf(schema),
    }
