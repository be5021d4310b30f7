"""Lets a model read entities by their kind: a Family, a Complex or a given `Gene` takes part in events as a Protein."""

import re
from collections.abc import Iterable
from dataclasses import replace

from eventmine.document import Document
from eventmine.entities.residues import AMINO_ACIDS
from eventmine.entities.types import CHEMICAL, GENE_TYPES, PROTEIN, VARIANT, standard_type
from eventmine.schema import Schema

# Models were trained with these four as words. The others, such as glutamate, are more often chemicals.
_MODIFIED = "|".join(f"{acid.symbol}|{acid.name}s?" for acid in AMINO_ACIDS if acid.letter in "STYK")
_RESIDUE = re.compile(rf"(?:phospho-?)?(?:{_MODIFIED})(?: residues?)?", re.I)


def kind_of(type: str) -> str:
    standard = standard_type(type)
    return PROTEIN if standard in GENE_TYPES else standard or type


def by_kind(document: Document) -> Document:
    """The entities alone, as the detectors see them.

    A variant is left as words, so that its gene is the argument, and so is a residue, so that it can be a site.
    """
    entities = []
    for span in document.entities:
        kind = kind_of(span.type)
        if kind != VARIANT and not (kind == CHEMICAL and _RESIDUE.fullmatch(document.quote(span))):
            entities.append(replace(span, type=kind))
    return document.with_annotations(entities)


def with_kinds(schema: Schema, entity_types: Iterable[str] = ()) -> Schema:
    """The schema with these entity types too, and each type allowed wherever another of its kind is."""
    entities = schema.entities.union(entity_types)

    def widened(targets: frozenset[str]) -> frozenset[str]:
        kinds = {kind_of(target) for target in targets & entities}
        return targets.union(type for type in entities if kind_of(type) in kinds)

    events = {}
    for type, roles in schema.events.items():
        events[type] = {name: replace(role, targets=widened(role.targets)) for name, role in roles.items()}
    return replace(schema, entities=entities, events=events)
