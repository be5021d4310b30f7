"""Names what a corpus annotates and no detector can learn, so that nothing is dropped in silence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from eventmine.document import Document, Event, Layer, Link, Span
from eventmine.extraction.detectors.relations import relation_roles
from eventmine.schema import Schema
from eventmine.syntax.parser import segment


def _is_end(document: Document, id: str) -> bool:
    end = document[id]
    return isinstance(end, Event) or (isinstance(end, Span) and end.layer is Layer.ENTITIES)


def unlearnable(documents: Iterable[Document], schema: Schema) -> list[str]:
    """A line for each type of relation or attribute with annotations that will not be learned, and why."""
    counts: Counter[tuple[str, str]] = Counter()
    for document in documents:
        starts = [start for start, _ in segment(document).sentence_offsets] if document.links else []
        for annotation in (*document.links, *document.attributes):
            if annotation.layer is Layer.COREFERENCE:
                continue
            if not all(_is_end(document, id) for id in annotation.references):
                counts[annotation.type, "only those on entities and events are learned"] += 1
            elif isinstance(annotation, Link) and not relation_roles(schema, annotation.type):
                counts[annotation.type, "a relation needs the same two roles everywhere, such as Arg1 and Arg2"] += 1
            elif len({bisect_right(starts, document.anchor(id).start) for id in annotation.references}) > 1:
                counts[annotation.type, "their ends are in different sentences"] += 1
    return [f"Not learned: {count:,} of type {type}, since {cause}." for (type, cause), count in sorted(counts.items())]
