"""EventMine in a spaCy pipeline: `nlp.add_pipe("eventmine")`.

Through its entry point, spaCy imports this module for every pipeline that anyone makes. So it imports the rest of
EventMine only when the component is added.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan
from spacy.util import minibatch

from eventmine.document import Annotation, Document, Layer, Normalization, Span

# The result is kept as JSON, so that a Doc can be saved, or sent between processes.
_KEY = "eventmine"
# scispaCy's linkers give their ids without the database.
_DATABASES = {"UMLS": r"C\d{7}", "MESH": r"[CD](\d{6}|\d{9})"}


@Language.factory(
    "eventmine",
    default_config={"model": None, "threshold": None, "tag_entities": True},
    assigns=["doc.spans", "doc._.eventmine", "doc._.events", "doc._.statements"],
)
def make_component(
    nlp: Language, name: str, model: str | None, threshold: float | None, tag_entities: bool
) -> "SpacyComponent":
    return SpacyComponent(model, threshold, tag_entities)


class SpacyComponent:
    """Extracts around the entities in `doc.ents`, which it leaves as they are."""

    def __init__(self, model: str | None, threshold: float | None, tag_entities: bool) -> None:
        from eventmine.extraction.model import load

        self.model = load(model) if model else load()
        self.threshold, self.tag_entities = threshold, tag_entities
        _add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from eventmine.extraction.known_entities import with_known_entities
        from eventmine.formats.serialization import document_to_json

        _add_extensions()  # again, for a worker process that has unpickled the component
        for batch in minibatch(docs, batch_size):
            given = with_known_entities(self.model, [_known(doc) for doc in batch], self.tag_entities)
            for doc, document in zip(batch, self.model.pipe(given, self.threshold), strict=True):
                doc.user_data[_KEY] = json.dumps(document_to_json(document))
                doc.spans[_KEY] = list(_spacy_spans(doc, document))
                yield doc


def _add_extensions() -> None:
    Doc.set_extension("eventmine", getter=_result, force=True)
    Doc.set_extension("events", getter=lambda doc: _result(doc).events, force=True)
    Doc.set_extension("statements", getter=lambda doc: _result(doc).statements, force=True)


def _result(doc: Doc) -> Document:
    return _decoded(doc.user_data[_KEY]) if _KEY in doc.user_data else Document("text", doc.text)


@lru_cache(maxsize=8)
def _decoded(stored: str) -> Document:
    from eventmine.formats.serialization import document_from_json

    return document_from_json(json.loads(stored))


def _known(doc: Doc) -> Document:
    """The entities that earlier components have found, with the identifiers that a linker has given them."""
    annotations: list[Annotation] = []
    for number, entity in enumerate(doc.ents, 1):
        offsets = entity.start_char, entity.end_char
        annotations.append(Span(f"T{number}", entity.label_, (offsets,), layer=Layer.ENTITIES))
        if identifier := _identifier(entity):
            annotations.append(Normalization(f"N{number}", "Reference", f"T{number}", identifier, layer=Layer.ENTITIES))
    return Document("text", doc.text, tuple(annotations))


def _identifier(entity: SpacySpan) -> str | None:
    candidates = entity._.kb_ents if SpacySpan.has_extension("kb_ents") else ()
    id = "_".join(str(candidates[0][0] if candidates else entity.kb_id_).split())
    if id in ("", "NIL"):
        return None
    database = next((name for name, pattern in _DATABASES.items() if re.fullmatch(pattern, id)), "KB")
    return id if ":" in id else f"{database}:{id}"


def _spacy_spans(doc: Doc, document: Document) -> Iterator[SpacySpan]:
    """The entities, triggers and sites, widened to the pipeline's tokens."""
    for span in document.spans:
        if span.layer is not Layer.COREFERENCE:
            identifier = span.identifiers[0] if span.identifiers else ""
            widened = doc.char_span(
                span.start, span.end, span.type, identifier, alignment_mode="expand", span_id=span.id
            )
            if widened is not None:
                yield widened
