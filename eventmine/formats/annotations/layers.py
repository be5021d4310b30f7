"""Where one file holds everything, tell the given entities from what is found with the events."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from eventmine.document import MENTION, Annotation, Attribute, Document, Event, Layer, Normalization, Note, Span
from eventmine.schema import base_role

UNTYPED = "Entity"  # the shared tasks' type for every site and place
_MENTIONS = frozenset({MENTION, "Anaphora"})
_SITE_ROLES = frozenset({"Site", "CSite", "Sidechain"})
_PLACE_ROLES = frozenset({"AtLoc", "ToLoc", "FromLoc"})
_PLACES = frozenset({UNTYPED, "Location", "Place"})
# These are marked wherever they occur, even if a text happens to use one only as a site.
_MOLECULES = frozenset({"Protein", "Gene_or_gene_product", "Simple_chemical", "Chemical", "Amino_acid"})


def _secondary_types(annotations: Sequence[Annotation]) -> set[str]:
    """The types whose spans only say where an event happens, or only stand for another span."""
    types = {span.id: span.type for span in annotations if isinstance(span, Span)}
    roles: defaultdict[str, set[str]] = defaultdict(set)
    for event in annotations:
        if isinstance(event, Event):
            for role, target in event.arguments:
                if target in types:
                    roles[types[target]].add(base_role(role))

    secondary = set(_MENTIONS)
    for type, filled in roles.items():
        allowed = _SITE_ROLES | _PLACE_ROLES if type in _PLACES else _SITE_ROLES
        if filled <= allowed and type not in _MOLECULES:
            secondary.add(type)
    if roles and UNTYPED not in roles:
        secondary.add(UNTYPED)
    return secondary


def inferred_layers(annotations: Sequence[Annotation], known: Mapping[str, Layer] | None = None) -> Iterator[Layer]:
    """Spans that are no trigger, site or place are the entities. What describes an entity goes with it.

    `known` has the layers that a file states, by id.
    """
    known = known or {}
    triggers = {event.trigger for event in annotations if isinstance(event, Event)}
    secondary = _secondary_types(annotations)
    entities = {span.id for span in annotations if isinstance(span, Span) and span.type not in secondary} - triggers
    for annotation in annotations:
        subject = annotation.target if isinstance(annotation, Attribute | Normalization | Note) else annotation.id
        yield known.get(subject, Layer.ENTITIES if subject in entities else Layer.ANSWERS)


def assign_layers(annotations: Sequence[Annotation], known: Mapping[str, Layer] | None = None) -> list[Annotation]:
    pairs = zip(annotations, inferred_layers(annotations, known), strict=True)
    return [
        annotation if annotation.layer is layer else replace(annotation, layer=layer) for annotation, layer in pairs
    ]


def unexpected_layers(annotations: Sequence[Annotation]) -> list[Annotation]:
    """The annotations whose layers a file must state, since a reader would infer others."""
    pairs = zip(annotations, inferred_layers(annotations), strict=True)
    return [annotation for annotation, inferred in pairs if annotation.layer is not inferred]


def found_nothing(document: Document) -> bool:
    """Whether it is known to have no answers, which a format with no `.a2` must say in another way."""
    return document.answers_given and all(annotation.layer is not Layer.ANSWERS for annotation in document.annotations)
