"""Finds the names of genes, variants, chemicals, diseases and processes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from eventmine.document import Document, Layer, Span
from eventmine.entities.matching import Tokens
from eventmine.entities.meanings import exact_meanings
from eventmine.entities.own_names import NameList
from eventmine.entities.processes import process_matches
from eventmine.entities.tables import Source, bundled_tables
from eventmine.entities.types import PROCESS, VARIANT, Category
from eventmine.entities.words import case_of

BUNDLED = Path(__file__).resolve().parent.parent / "models" / "tagger"
_VARIANT = re.compile(r"\b[ACDEFGHIKLMNPQRSTVWY]\d{2,4}[ACDEFGHIKLMNPQRSTVWY]\b")


class Tagger:
    @classmethod
    def load(cls, folder: Path = BUNDLED) -> "Tagger":
        return cls()

    def tag(self, documents: Iterable[Document], names: NameList | None = None) -> list[Document]:
        """The documents with the entities that do not overlap those that they have."""
        return [self._tagged(document) for document in documents]

    def _tagged(self, document: Document) -> Document:
        tokens = Tokens(document.text)
        found = [(match.first, match.stop, PROCESS) for match, _ in process_matches(tokens)]
        for first, stop, key in tokens.matches:
            name = tokens.quote(first, stop)
            for sense in bundled_tables().senses(key):
                is_word = name.isalpha() and name[1:].islower()
                listed = sense.source < Source.DERIVED and sense.category != Category.PROCESS and len(key) > 2
                if listed and (not is_word or ((sense.case == case_of(name) or len(key) > 7) and sense.strength > 29)):
                    found.append(
                        (
                            first,
                            stop,
                            exact_meanings(name, sense.category)[0].concept.type
                            if exact_meanings(name, sense.category)
                            else bundled_tables().concept(sense.concept).type,
                        )
                    )
                    break
        ranges = [(tokens.starts[first], tokens.ends[stop - 1], type) for first, stop, type in found]
        ranges += [(*variant.span(), VARIANT) for variant in _VARIANT.finditer(document.text)]
        taken = {offset for span in document.entities for offset in range(span.start, span.end)}
        spans = []
        for start, end, type in sorted(ranges, key=lambda found: found[0] - found[1]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                spans.append(Span("", type, ((start, end),), layer=Layer.ENTITIES, confidence=0.8))
        spans.sort(key=lambda span: span.start)
        named = (replace(span, id=id) for span, id in zip(spans, document.fresh_ids("T"), strict=False))
        return document.with_annotations([*document.annotations, *named])
