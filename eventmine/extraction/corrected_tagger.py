"""Curators' corrections on top of a model's `Tagger`, which itself learns nothing.

The tagger's entities become log-odds for the labels of the linear entity detector, and retraining adds weights to
those as it does at any other stage. An entity stays exactly as the tagger found it unless the sum speaks against it,
or for another type that the curators use: to them, the tagger's Protein may be an Enzyme.

A new type is learned from what the tagger took the words for, and from its word vectors, so a few documents go far.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from eventmine.document import Document, Span
from eventmine.entities.own_names import NameList
from eventmine.entities.placing import with_entities
from eventmine.entities.types import Category, category_of
from eventmine.extraction.batch import Text
from eventmine.extraction.detectors.entities import BEGIN, END, INSIDE, EntityCandidates, LikelyName
from eventmine.extraction.detectors.features import unit
from eventmine.extraction.preparation import as_raw_text
from eventmine.extraction.stored import StoredModel
from eventmine.learning.hashing import Floats, Mask
from eventmine.learning.linear import Linear, logit, sigmoid

_NOT_TAGGED = -3.0  # log-odds: an SVM's margin
_LEAST_TAGGED, _MOST_TAGGED = 1.0, 4.0
_LIKELY = 0.5
# What was learned from a few documents has cautious probabilities, a new type above all.
_KNOWN_TYPE_THRESHOLD, _NEW_TYPE_THRESHOLD = 0.2, 0.1

# The dense features. These numbers are part of the model format.
_TYPE_SCALE, _WORD_SCALE, _NEIGHBOUR_SCALE = 0.3, 0.7, 0.4
_NEIGHBOUR_WIDTH = 48  # the part of a neighbouring word's vector that is read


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
    base_logits = _base_logits(model.base, candidates, found)

    # Models that were retrained by version 0.3 have weights only for the tagger's types, and never replace one.
    marks = _marks(base_logits)
    reads_words = len(linear.dense) > marks.shape[1]
    dense = _dense_features(model.base, candidates, marks) if reads_words else marks

    logits = np.nan_to_num(base_logits) + dense @ linear.dense + linear.bias
    for share in candidates.shares(linear).values():
        logits += share
    if not reads_words:
        return _supplemented(candidates, sigmoid(model.memory.overrule(candidates, logits)), found)

    taught = _taught_labels(linear)
    logits = np.where(taught, logits, np.nan_to_num(base_logits, nan=_NOT_TAGGED))
    return _contest(model.base, candidates, sigmoid(model.memory.overrule(candidates, logits)), found, taught)


def tagger_evidence(base: StoredModel, candidates: EntityCandidates) -> tuple[Floats, Floats]:
    """For retraining: the dense features, and the base's log-odds, which are NaN for a type that it lacks."""
    bare = [replace(document, annotations=(), coverage=None) for document in candidates.batch.documents]
    logits = _base_logits(base, candidates, [document.entities for document in tag(base, bare, base.names)])
    return _dense_features(base, candidates, _marks(logits)), logits


def _upheld(
    candidates: EntityCandidates, probabilities: Floats, document: int, spans: Sequence[Span], least: float
) -> list[Span]:
    """The tagger's entities that the corrections do not speak against. The others lose their probabilities."""
    upheld = []
    for span in spans:
        cells = _cells(candidates.batch, document, span, candidates.labels)
        doubted = [cell for cell in cells if probabilities[cell] < least]
        for cell in doubted:
            probabilities[cell] = 0  # or the detector, with its lower threshold, would find it again
        if not doubted:
            upheld.append(span)
    return upheld


def _supplemented(
    candidates: EntityCandidates, probabilities: Floats, found: Sequence[Sequence[Span]]
) -> list[Document]:
    """The documents with the tagger's entities that are upheld, and the detector's only in between."""
    thinned = []
    for number, document in enumerate(candidates.batch.documents):
        thinned.append(with_entities(document, _upheld(candidates, probabilities, number, found[number], _LIKELY)))
    return EntityCandidates(Text(thinned, candidates.batch.tokens), candidates.schema).tagged(probabilities)


def _contest(
    base: StoredModel,
    candidates: EntityCandidates,
    probabilities: Floats,
    found: Sequence[Sequence[Span]],
    taught_labels: Mask,
) -> list[Document]:
    """The documents with the detector's entities and the tagger's. Where they overlap, the earlier of these stays:

    1. a likely entity of a new type
    2. the tagger's, of a type that the curators use
    3. any other of the detector's
    4. the tagger's, of a type on which the curators have said nothing
    """
    text = candidates.batch
    taught = {label.partition(" ")[2] for label in compress(candidates.labels, taught_labels)}
    upheld = [
        _upheld(candidates, probabilities, number, spans, _KNOWN_TYPE_THRESHOLD) for number, spans in enumerate(found)
    ]

    tagger_spans: defaultdict[range, list[Span]] = defaultdict(list)
    for number, spans in enumerate(found):
        for span in spans:
            tagger_spans[text.overlapping(number, span.start, span.end)].append(span)
            for cell in _cells(text, number, span, candidates.labels) if span.type not in taught else ():
                probabilities[cell] = 0  # or it would crowd out the curators' own type

    def entities(name: LikelyName) -> list[Span]:
        """The tagger knows better where in a token a name ends, as in "anti-CD3"."""
        twins = [name.entity_at((span.start, span.end)) for span in tagger_spans.get(name.tokens, ())]
        return twins or candidates.entities_of(name)

    likely: defaultdict[int, list[Span]] = defaultdict(list)
    others: defaultdict[int, list[Span]] = defaultdict(list)
    for name in candidates.likeliest(probabilities, _NEW_TYPE_THRESHOLD):
        is_new, number = name.type not in base.schema.entities, text.document_of(name.tokens.start)
        if is_new and name.confidence >= _LIKELY:
            likely[number] += entities(name)
        elif is_new or name.confidence >= _KNOWN_TYPE_THRESHOLD:
            others[number] += entities(name)

    documents = []
    for number, document in enumerate(text.documents):
        in_use = [span for span in upheld[number] if span.type in taught]
        for spans in (likely[number], in_use, others[number], upheld[number]):
            document = with_entities(document, spans)
        documents.append(document)
    return documents


def _taught_labels(linear: Linear) -> Mask:
    """A label on which the corrections gave no evidence has no weights."""
    has_weights = linear.dense.any(axis=0)
    has_weights[linear.hashed.indices] = True
    return has_weights


def _base_logits(base: StoredModel, candidates: EntityCandidates, found: Sequence[Sequence[Span]]) -> Floats:
    known = np.isin(candidates.labels, EntityCandidates.labels_of(base.schema))
    logits = np.tile(np.where(known, _NOT_TAGGED, np.nan), (len(candidates), 1))
    for number, spans in enumerate(found):
        for span in spans:
            sureness = np.clip(logit(span.confidence or 1.0), _LEAST_TAGGED, _MOST_TAGGED)
            for cell in _cells(candidates.batch, number, span, candidates.labels):
                logits[cell] = sureness
    return logits


def _marks(base_logits: Floats) -> Floats:
    """For each of the base's labels, whether it gave that to the token."""
    known = ~np.isnan(base_logits).any(axis=0)
    return (base_logits[:, known] > 0).astype(np.float32)


def _dense_features(base: StoredModel, candidates: EntityCandidates, marks: Floats) -> Floats:
    """What the tagger took each token for, by type and by category, and the vectors of it and its neighbours."""
    types = sorted(base.schema.entities)
    by_type = marks.reshape(len(marks), len(types), 3)
    by_category = []
    for category in Category:
        members = [category_of(type) == category for type in types]
        by_category.append(by_type[:, members].sum(axis=1))

    text = candidates.batch
    vectors = unit(_word_vectors(base, text.words))
    padded = np.pad(unit(vectors[:, :_NEIGHBOUR_WIDTH]), ((1, 1), (0, 0))) * _NEIGHBOUR_SCALE
    before, after = padded[:-2].copy(), padded[2:].copy()
    before[text.first], after[text.stop - 1] = 0, 0  # a sentence reads the same wherever it stands
    return np.hstack([marks * _TYPE_SCALE, *by_category, vectors * _WORD_SCALE, before, after], dtype=np.float32)


def _word_vectors(model: StoredModel, words: Sequence[str]) -> Floats:
    if model.tagger:
        return model.tagger.word_vectors(words)
    assert model.base
    return _word_vectors(model.base, words)


def _newly_tagged(before: Document, after: Document) -> list[Span]:
    return [span for span in after.entities if span.id not in before]


def _cells(text: Text, document: int, span: Span, labels: Sequence[str]) -> list[tuple[int, int]]:
    """The tokens and labels that together say that this span is an entity."""
    tokens = text.overlapping(document, span.start, span.end)
    if not tokens or f"{BEGIN} {span.type}" not in labels:
        return []
    begin, inside, end = (labels.index(f"{part} {span.type}") for part in (BEGIN, INSIDE, END))
    return [(tokens[0], begin), *((token, inside) for token in tokens), (tokens[-1], end)]
