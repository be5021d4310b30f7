"""The entity tagger, for text that brings no entities. It scores where names begin, go on and end.

It finds no entity inside another, and only genes inside a token.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from eventmine.coreference.categories import type_categories
from eventmine.document import Document, Layer, Range, Span
from eventmine.entities.placing import with_entities
from eventmine.extraction.batch import Text
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import Candidates, Questions
from eventmine.learning.hashing import Bag, Floats, codes, mix
from eventmine.schema import Schema

BEGIN, INSIDE, END = "begin", "inside", "end"
THRESHOLD = 0.3
_POSSIBLE = 0.02
_LONGEST = 16
_FROM_OTHER_MENTIONS = 0.7  # a name is usually an entity everywhere in a document, or nowhere

_ANTIBODY = re.compile(r"[Aa]nti-(?=\w)")
_LEVEL = r"(?<=\d)(?:hi|lo|high|low)"
_MARKER = re.compile(rf"(?:{_LEVEL}|(?<=\w)[.+])$")
_JOINER = re.compile(rf"{_LEVEL}(?=[A-Z+])\+?|\+|:+|\.(?=[A-Za-z]\w\w)")


class LikelyName(NamedTuple):
    tokens: range
    type: str
    confidence: float

    def entity_at(self, place: Range) -> Span:
        return Span("", self.type, (place,), layer=Layer.ENTITIES, confidence=self.confidence)


class EntityCandidates(Candidates):
    stage = "entities"

    def __init__(self, text: Text, schema: Schema) -> None:
        self.batch, self.schema, self.tokens = text, schema, text.active_tokens
        self.items = self.tokens.tolist()

    @staticmethod
    def labels_of(schema: Schema) -> tuple[str, ...]:
        return tuple(f"{part} {type}" for type in sorted(schema.entities) for part in (BEGIN, INSIDE, END))

    def _groups(self) -> dict[str, csr_matrix]:
        text, tokens = self.batch, self.tokens
        glued = np.array([text.glued(token) for token in self.items], np.uint64)
        words = features.window(text, codes(word.lower() for word in text.words), tokens)
        shapes = features.window(text, mix("", codes(map(features.shape, text.words)), glued), tokens)
        places = np.arange(words.shape[1], dtype=np.uint64)[None]
        own, around = Bag(len(self)), Bag(len(self))
        for name, values in (("words", words), ("shapes", shapes)):
            around.add(name, places, values)
            around.add(f"two {name}", places[:, 1:-2], values[:, 1:-2], values[:, 2:-1])
            own.add(f"own {name}", values[:, 3])
            own.add(f"three {name}", places[:, :3], values[:, 1:4], values[:, 2:5], values[:, 3:6])
        around.add("word and shape", places[:, 2:5], words[:, 2:5], shapes[:, 3, None])
        return {
            "the word": own.matrix(),
            "its spelling": features.spelling("name", text.words),
            "the words around it": around.matrix(),
        }

    def questions(self) -> Questions:
        return Questions(self.tokens[:, None], [()] * len(self))

    def _spans(self, probabilities: Floats) -> Iterator[tuple[range, str, float]]:
        for column, type in enumerate(sorted(self.schema.entities)):
            begin, inside, end = probabilities[:, 3 * column : 3 * column + 3].T.tolist()
            for first in np.flatnonzero(probabilities[:, 3 * column] >= _POSSIBLE).tolist():
                weakest = begin[first]
                for last in range(first, min(first + _LONGEST, self.batch.stop[first])):
                    weakest = min(weakest, inside[last], 1 - begin[last] if last > first else 1)
                    if weakest < _POSSIBLE:
                        break
                    yield range(first, last + 1), type, min(weakest, end[last])
                    weakest = min(weakest, 1 - end[last])

    def likeliest(self, probabilities: Floats, threshold: float = THRESHOLD) -> list[LikelyName]:
        """The names that do not overlap a likelier one."""
        text = self.batch
        mentions: defaultdict[tuple[int, str, str], list[tuple[range, float]]] = defaultdict(list)
        for tokens, type, probability in self._spans(probabilities):
            name = " ".join(text.words[tokens.start : tokens.stop])
            mentions[text.document_of(tokens.start), type, name].append((tokens, probability))

        ranked = []
        for (_, type, _), found in mentions.items():
            mean = sum(probability for _, probability in found) / len(found)
            for tokens, own in found:
                # A boundary that is plainly wrong here is not outvoted.
                blended = own + _FROM_OTHER_MENTIONS * (mean - own) if own >= _POSSIBLE else own
                ranked.append((-blended, tokens.start, tokens.stop, type))

        taken = np.zeros(len(text.words), bool)
        chosen = []
        for doubt, start, stop, type in sorted(ranked):
            if -doubt >= threshold and not taken[start:stop].any():
                taken[start:stop] = True
                chosen.append(LikelyName(range(start, stop), type, round(-doubt, 3)))
        return chosen

    def entities_of(self, name: LikelyName) -> list[Span]:
        """One entity without an id, or several where a token joins the names of genes."""
        text = self.batch
        ranges = [(text.starts[name.tokens[0]], text.ends[name.tokens[-1]])]
        if "protein" in type_categories(name.type):
            view = text.tokens[text.document_of(name.tokens.start)].view
            ranges = [view.original(*gene) for gene in _gene_names(view.text, *view.normal(*ranges[0]))]
        return [name.entity_at(place) for place in ranges]

    def tagged(self, probabilities: Floats) -> list[Document]:
        """The documents with their likeliest entities that do not overlap."""
        chosen: defaultdict[int, list[Span]] = defaultdict(list)
        for name in self.likeliest(probabilities):
            chosen[self.batch.document_of(name.tokens.start)] += self.entities_of(name)
        return [with_entities(document, chosen[number]) for number, document in enumerate(self.batch.documents)]


def _gene_names(text: str, start: int, end: int) -> list[Range]:
    """The names themselves in "anti-CD3", "CD4+CD25hi" or "RelA.p50", each of which is one token."""
    if prefix := _ANTIBODY.match(text, start, end):
        start = prefix.end()
    if suffix := _MARKER.search(text, start + 1, end):
        end = suffix.start()
    if any(map(str.isspace, text[start:end])) or not _JOINER.search(text, start, end):
        return [(start, end)]
    parts = zip(
        _JOINER.split(text[start:end]), [start, *(m.end() for m in _JOINER.finditer(text, start, end))], strict=True
    )
    names = [(at, at + len(part)) for part, at in parts if len(part) > 2 and not (part.isalpha() and part.islower())]
    return names or [(start, end)]
