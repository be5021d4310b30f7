"""Give annotations from other formats what standoff needs: ids of the right form, one-word types and layers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from eventmine.document import (
    NEGATION,
    SPECULATION,
    Annotation,
    Argument,
    Attribute,
    Document,
    Equivalence,
    Layer,
    Span,
    repointed,
)
from eventmine.formats.annotations.layers import assign_layers
from eventmine.formats.files.notices import LeaveOut
from eventmine.formats.serialization import string
from eventmine.formats.validity import PREFIXES
from eventmine.schema import base_role

_BRAT_ID = re.compile(r"[A-Za-z#][A-Za-z]*[0-9]+[\w.-]*")
_GENES = frozenset({"Gene", "GeneOrGeneProduct"})
ROLES = (
    *("Theme", "Cause", "Site", "CSite", "AtLoc", "ToLoc", "FromLoc"),
    *("Participant", "Instrument", "Product", "Sidechain", "Contextgene"),
)


def word(value: object) -> str:
    return "_".join(string(value).split())


def model_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The layer and confidence that our own writers add to an annotation, as keyword arguments."""
    found: dict[str, Any] = {}
    if "layer" in fields:  # another program may use these keys for something else
        found["layer"] = Layer(fields["layer"]) if fields["layer"] in list(Layer) else Layer.ANSWERS
        if "confidence" in fields and 0 <= (confidence := float(fields["confidence"])) <= 1:
            found["confidence"] = confidence
    return found


def ncbi_type(type: str) -> str:
    """Event corpora call both a gene and its product a Protein."""
    return "Protein" if type in _GENES else type


def number_roles(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """Standoff tells repeats of a role apart by number: Theme, Theme2. A repeat takes the lowest that is free."""
    arguments = tuple(arguments)
    taken = {role for role, _ in arguments}
    if len(taken) == len(arguments):
        return arguments
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    numbered: dict[str, str] = {}
    for role, target in arguments:
        if role in numbered:
            base = base_role(role)
            role = next(name for number in numbers[base] if (name := f"{base}{number}") not in taken)
        numbered[role] = target
    return tuple(Argument(role, target) for role, target in numbered.items())


def adopt(
    name: str,
    text: str,
    annotations: Sequence[Annotation],
    layers: Mapping[str, Layer] | None = None,
    layered: bool = False,
) -> Document:
    """A document of these annotations. Unless they are `layered` already, what `layers` lacks is inferred."""
    return adopt_with_ids(name, text, annotations, layers, layered)[0]


def adopt_with_ids(
    name: str,
    text: str,
    annotations: Sequence[Annotation],
    layers: Mapping[str, Layer] | None = None,
    layered: bool = False,
) -> tuple[Document, dict[str, str]]:
    """As `adopt`, with each annotation's new id by its old one."""
    named = with_standoff_ids(annotations if layered else assign_layers(annotations, layers))
    renamed = {old.id: new.id for old, new in zip(annotations, named, strict=True)}
    named.sort(key=lambda annotation: (not isinstance(annotation, Equivalence), not isinstance(annotation, Span)))
    return Document(name, text, tuple(named), entities_given=bool(named)), renamed


def with_standoff_ids(annotations: Sequence[Annotation]) -> list[Annotation]:
    """Keep the ids that brat accepts and renumber the others. A repeated id stays a fault if anything refers to it."""
    referred = {target for annotation in annotations for target in annotation.references}
    taken = referred | {annotation.id for annotation in annotations}
    counters: defaultdict[type, Iterator[int]] = defaultdict(lambda: count(1))
    renamed: dict[str, str] = {}
    ids = []
    for annotation in annotations:
        old, prefixes = annotation.id, _prefixes(annotation)
        if isinstance(annotation, Equivalence):
            id = "*"
        elif old in renamed and old in referred:
            id = renamed[old]
        elif old not in renamed and _BRAT_ID.fullmatch(old) and old[0] in prefixes:
            id = old
        else:
            id = next(id for number in counters[type(annotation)] if (id := f"{prefixes[0]}{number}") not in taken)
        renamed.setdefault(old, id)
        ids.append(id)
    if ids == [annotation.id for annotation in annotations]:
        return list(annotations)
    return [replace(repointed(annotation, renamed), id=id) for annotation, id in zip(annotations, ids, strict=True)]


def _prefixes(annotation: Annotation) -> str:
    """What its id may start with, the usual letter first. brat refuses an `M` line that has a value."""
    if not isinstance(annotation, Attribute):
        return PREFIXES[type(annotation)]
    if annotation.value is not None:
        return "A"
    return "MA" if annotation.type in (NEGATION, SPECULATION) else "AM"


def without_orphans(
    annotations: Sequence[Annotation], dropped: Collection[str], leave_out: LeaveOut
) -> list[Annotation]:
    """Leave out whatever rests on a dropped id. A reference to an unknown id stays, to be reported as a fault."""
    dependents = defaultdict(list)
    for annotation in annotations if dropped else ():
        for target in annotation.references:
            dependents[target].append(annotation)
    orphans: set[Annotation] = set()
    pending = sorted(dropped)
    while pending:
        for orphan in dependents.pop(target := pending.pop(), ()):
            leave_out(f"the {orphan.type} that refers to {target}")
            orphans.add(orphan)
            pending.append(orphan.id)
    return [annotation for annotation in annotations if not orphans or annotation not in orphans]
