"""Builds a document from a sentence whose entities are in square brackets."""

import re

from eventmine.document import Document, Layer, Span


def marked(text, type="Protein", name="text"):
    plain, spans = "", []
    for number, piece in enumerate(re.split(r"[\[\]]", text)):
        if number % 2:
            spans.append(
                Span(f"T{len(spans) + 1}", type, ((len(plain), len(plain) + len(piece)),), layer=Layer.ENTITIES)
            )
        plain += piece
    return Document(name, plain, tuple(spans), entities_given=True)


def phrases(document):
    """Each event as `Type(Role=argument, ...)`, its modifications in front."""

    def phrase(id):
        each = document[id]
        if isinstance(each, Span):
            return document.quote(each)
        marks = "".join(f"{mark.type} " for mark in document.attributes if mark.target == id)
        return f"{marks}{each.type}({', '.join(f'{role}={phrase(target)}' for role, target in each.arguments)})"

    return {phrase(event.id) for event in document.events}
