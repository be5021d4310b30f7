"""Curators' corrections on top of a model's `Tagger`, which itself learns nothing.

The tagger's entities become log-odds for the labels of the linear entity detector, and retraining adds weights to
those as it does at any other stage. An entity stays exactly as the tagger found it unless the sum speaks against it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eventmine.document import Document, Span
from eventmine.entities.own_names import NameList
from eventmine.extraction.batch import Text
from eventmine.extraction.detectors.entities import BEGIN, END, INSIDE, EntityCandidates
from eventmine.extraction.preparation import as_raw_text
from eventmine.extraction.stored import StoredModel
from eventmine.learning.hashing import Floats
from eventmine.learning.linear import logit, sigmoid

_NOT_TAGGED = -3.0  # log-odds: an SVM's margin
_LEAST_TAGGED, _MOST_TAGGED = 1.0, 4.0


def has_tagger(model: StoredModel) -> bool:
    """Whether it has a `Tagger`, or was retrained from a model that has."""
    return model.tagger is not None or (model.base is not None and has_tagger(model.base))


def tag(model: StoredModel, documents: list[Document], names: NameList) -> list[Document]:
    """The documents with the entities of a model that `has_tagger`, around those that a curator placed or refused."""
    if model.tagger:
        return model.tagger.tag(documents, names)
    assert model.base
    tagged = tag(model.base, documents, names)
    linear = model.detectors.get(EntityCandidates.stage)
    if linear is None:
        return tagged

    # The documents' own entities are not the tagger's to judge.
    found = [_newly_tagged(before, after) for before, after in zip(documents, tagged, strict=True)]
    candidates = EntityCandidates(as_raw_text(documents), model.schema)
    dense, logits = _evidence(model.base, candidates, found)
    logits = np.nan_to_num(logits) + dense @ linear.dense + linear.bias
    for share in candidates.shares(linear).values():
        logits += share
    probabilities = sigmoid(model.memory.overrule(candidates, logits))

    thinned = []
    for number, document in enumerate(tagged):
        overruled = set()
        for span in found[number]:
            for cell in _cells(candidates.batch, number, span, candidates.labels):
                if probabilities[cell] < 0.5:
                    overruled.add(span.id)
                    probabilities[cell] = 0  # or the detector, with its lower threshold, would find it again
        thinned.append(document.with_annotations(kept for kept in document.annotations if kept.id not in overruled))
    return EntityCandidates(Text(thinned, candidates.batch.tokens), model.schema).tagged(probabilities)


def tagger_evidence(base: StoredModel, candidates: EntityCandidates) -> tuple[Floats, Floats]:
    """For retraining: the dense features, and the base's log-odds, which are NaN for a type that it lacks."""
    bare = [replace(document, annotations=(), coverage=None) for document in candidates.batch.documents]
    return _evidence(base, candidates, [document.entities for document in tag(base, bare, base.names)])


def _evidence(
    base: StoredModel, candidates: EntityCandidates, found: Sequence[Sequence[Span]]
) -> tuple[Floats, Floats]:
    known = np.isin(candidates.labels, EntityCandidates.labels_of(base.schema))
    logits = np.tile(np.where(known, _NOT_TAGGED, np.nan), (len(candidates), 1))
    for number, spans in enumerate(found):
        for span in spans:
            sureness = np.clip(logit(span.confidence or 1.0), _LEAST_TAGGED, _MOST_TAGGED)
            for cell in _cells(candidates.batch, number, span, candidates.labels):
                logits[cell] = sureness

    # A new type is learned partly from what the tagger took the words for.
    return (logits[:, known] > 0).astype(np.float32), logits


def _newly_tagged(before: Document, after: Document) -> list[Span]:
    return [span for span in after.entities if span.id not in before]


def _cells(text: Text, document: int, span: Span, labels: Sequence[str]) -> list[tuple[int, int]]:
    """The tokens and labels that together say that this span is an entity."""
    tokens = text.overlapping(document, span.start, span.end)
    if not tokens or f"{BEGIN} {span.type}" not in labels:
        return []
    begin, inside, end = (labels.index(f"{part} {span.type}") for part in (BEGIN, INSIDE, END))
    return [(tokens[0], begin), *((token, inside) for token in tokens), (tokens[-1], end)]
