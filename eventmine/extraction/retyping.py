"""Shows a batch to a model that does not know its entities' types."""

from collections.abc import Collection
from copy import copy
from dataclasses import replace

from eventmine.entities.types import PROTEIN
from eventmine.extraction.batch import Batch
from eventmine.extraction.kinds import kind_of


def with_known_types(batch: Batch, types: Collection[str]) -> Batch:
    """Each entity has its own type if that is one of these, else its kind, and else counts as a protein."""
    known = {}
    for type in {span.type for spans in batch.entities.values() for span in spans}:
        known[type] = next((name for name in (type, kind_of(type)) if name in types), PROTEIN)
    if all(type == name for type, name in known.items()):
        return batch

    seen = copy(batch)
    seen.vectors = {}  # an encoder reads the types
    seen.entities = {
        token: tuple(replace(span, type=known[span.type]) for span in spans) for token, spans in batch.entities.items()
    }
    seen.mentions = {
        sentence: {node._replace(type=known[node.type]): place for node, place in mentions.items()}
        for sentence, mentions in batch.mentions.items()
    }
    return seen
