"""Counts what a corpus holds and how it was made, as its documents go by."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from eventmine.curation.publishing.origins import Beginning, beginnings, models
from eventmine.curation.store.records import SHARED, Record
from eventmine.document import Document, Layer, Normalization
from eventmine.scoring.mutual import named_things


@dataclass
class Census:
    """`sizes` are by split and unit, `types` by split, kind and type, and `beginnings` by kind and beginning.

    `reviews` counts documents by their number of finished reviews. `first_reviews` has an id for each curator.
    """

    sizes: Counter[tuple[str, str]] = field(default_factory=Counter)
    types: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    beginnings: Counter[tuple[str, Beginning]] = field(default_factory=Counter)
    reviews: Counter[int] = field(default_factory=Counter)
    first_reviews: dict[str, int] = field(default_factory=dict)
    models: set[str] = field(default_factory=set)
    blind: int = 0
    settled: int = 0
    partly_read: int = 0

    def add(self, split: str, record: Record, document: Document) -> None:
        """`document` is the record's settled version as it is published."""
        self.sizes[split, "documents"] += 1
        self.sizes[split, "sentences"] += len(document.sentences)
        self.sizes[split, "words"] += len(document.text.split())

        began = beginnings(record)
        for kind, type, id in _countable(document):
            self.types[split, kind, type] += 1
            self.beginnings[kind, began[id]] += 1

        self.reviews[len(record.finished_reviews)] += 1
        for curator in record.finished_reviews:
            id = record.reviews[curator].id
            self.first_reviews[curator] = min(id, self.first_reviews.get(curator, id))
        self.models |= models(record)
        self.blind += record.row.blind
        self.settled += SHARED in record.reviews
        self.partly_read += bool(record.settled.annotation_set.skipped)

    @property
    def documents(self) -> int:
        return self.reviews.total()

    @property
    def curators(self) -> list[str]:
        """In the order in which they began, which says nothing of their names."""
        return sorted(self.first_reviews, key=self.first_reviews.__getitem__)


def _countable(document: Document) -> Iterator[tuple[str, str, str]]:
    """The kind, the type and the id of each annotation. An identifier's type is its database."""
    for span in named_things(document):
        yield "entities", span.type, span.id
    for event in document.events:
        yield "events", event.type, event.id
    for link in document.links:
        yield "coreference" if link.layer is Layer.COREFERENCE else "relations", link.type, link.id
    for attribute in document.attributes:
        yield "attributes", attribute.type + (f"={attribute.value}" if attribute.value else ""), attribute.id
    for named in document.all(Normalization):
        database, is_prefixed, _ = named.identifier.partition(":")
        yield "identifiers", database if is_prefixed else "Other", named.id
