"""Give annotations from other formats what standoff needs: ids of the right form, one-word types and layers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from eventmine.document import Annotation, Argument, Document, Equivalence, Layer, Normalization, Span, repointed
from eventmine.formats.annotations.standoff import assign_layers
from eventmine.formats.serialization import string
from eventmine.formats.validity import PREFIXES

_BRAT_ID = re.compile(r"[A-Za-z#][A-Za-z]*[0-9]+[\w.-]*")
_GENES = frozenset({"Gene", "GeneOrGeneProduct"})
# NCBI's tools leave out the database where the type implies it.
_DATABASES = {"Protein": "NCBIGene", "Species": "NCBITaxon", "Chemical": "MESH", "Disease": "MESH"}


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


def ncbi_identifiers(span: Span, listed: str) -> list[Normalization]:
    """A mention's identifiers as NCBI's tools list them: `6774;6772`, `MESH:D003920`, or `-` for none."""
    each = re.split(r"[;,|]", listed) if span.type in _DATABASES else [listed]
    identifiers = [word(one) for one in each if one.strip() not in ("", "-", "-1", "None")]
    database = _DATABASES.get(span.type, span.type)
    return [Normalization("", "Reference", span.id, one if ":" in one else f"{database}:{one}") for one in identifiers]


def number_roles(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """Standoff tells repeats of a role apart by number: Theme, Theme2."""
    seen: Counter[str] = Counter()
    numbered = []
    for role, target in arguments:
        seen[role] += 1
        numbered.append(Argument(role if seen[role] == 1 else f"{role}{seen[role]}", target))
    return tuple(numbered)


def adopt(
    name: str, text: str, annotations: Sequence[Annotation], layered: bool = False, unanchored: int = 0
) -> Document:
    """A document of these annotations. Unless they are `layered` already, layers are inferred as for a brat file."""
    named = with_standoff_ids(annotations)
    named.sort(key=lambda each: 0 if isinstance(each, Equivalence) else 1 if isinstance(each, Span) else 2)
    placed = tuple(named) if layered else assign_layers(named)
    return Document(name, text, placed, entities_given=bool(named), unanchored=unanchored)


def with_standoff_ids(annotations: Sequence[Annotation]) -> list[Annotation]:
    """Keep the ids that brat accepts and renumber the others. A repeated id stays a fault if anything refers to it."""
    referred = {target for each in annotations for target in each.references}
    taken = referred | {each.id for each in annotations}
    counters = {prefixes: count(1) for prefixes in PREFIXES.values()}
    renamed: dict[str, str] = {}
    ids = []
    for each in annotations:
        prefixes = PREFIXES[type(each)]
        if isinstance(each, Equivalence):
            id = "*"
        elif each.id in renamed and each.id in referred:
            id = renamed[each.id]
        elif each.id not in renamed and _BRAT_ID.fullmatch(each.id) and each.id[0] in prefixes:
            id = each.id
        else:
            prefix = "M" if each.type in ("Negation", "Speculation") and "M" in prefixes else prefixes[0]
            id = next(id for number in counters[prefixes] if (id := f"{prefix}{number}") not in taken)
        renamed.setdefault(each.id, id)
        ids.append(id)
    if ids == [each.id for each in annotations]:
        return list(annotations)
    return [replace(repointed(each, renamed), id=id) for each, id in zip(annotations, ids, strict=True)]
