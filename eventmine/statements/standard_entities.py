"""Lets a project's own entity type, or a renamed one, stand for one that the name tables know."""

from dataclasses import replace

from eventmine.document import Document, Span
from eventmine.statements.meanings import IS_ENTITY, Meanings


def with_standard_entities(document: Document, meanings: Meanings | None) -> Document:
    """The document with each entity under the type that the table of meanings says it is."""
    standard = {type: meaning.aspect for type, meaning in (meanings or {}).items() if meaning.effect == IS_ENTITY}
    if not standard:
        return document

    annotations = []
    for annotation in document.annotations:
        if isinstance(annotation, Span) and annotation.type in standard:
            annotation = replace(annotation, type=standard[annotation.type].capitalize())
        annotations.append(annotation)
    return document.with_annotations(annotations)
