"""Reading a UIMA CAS, in XMI or JSON, whatever a project's layers are called.

A layer with a Governor and a Dependent holds relations. A span whose link features are filled is an event.
"""

import io
import json
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import cassis
from cassis.typesystem import TypeNotFoundError, is_annotation, is_fs_array
from lxml import etree

from eventmine.document import Annotation, Argument, Document, Layer, Span
from eventmine.formats.annotations.adoption import adopt_with_ids, without_orphans, word
from eventmine.formats.annotations.arcs import Triggers, arc, from_arcs
from eventmine.formats.annotations.features import TYPE_SYSTEM, interpret, is_scaffolding
from eventmine.formats.annotations.uima_types import EVENT, SOURCE, TARGET, type_system
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import LeaveOut, Unbuilt
from eventmine.formats.serialization import MALFORMED, Json

# An offset outside the text is reported with the document's other faults.
warnings.filterwarnings("ignore", "Not mapping external offset", module="cassis")

_UNREAD = "an annotation that was not read"
_BUILT_IN = ("begin", "end", "sofa")
# What every project has, so that leaving it out needs no mention.
_STRUCTURAL = (".segmentation.", ".metadata.", ".webanno.api.", ".xml.", ".pdf.", "uima.")


@contextmanager
def _explained() -> Iterator[None]:
    """cassis's many ways of failing, as a ValueError with words for the user."""
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise ValueError(f"is not well-formed XML: {error.msg}") from None
    except TypeNotFoundError as error:
        raise ValueError(f"{error.message} Keep the project's {TYPE_SYSTEM} beside the file.") from None
    except (*MALFORMED, RuntimeError, AssertionError, cassis.typesystem.AnnotationHasNoSofa) as error:
        raise ValueError(f"is not a CAS that fits its type system ({error!s:.200})") from None


@lru_cache(maxsize=4)
def _type_system(xml: bytes | None) -> cassis.TypeSystem:
    if xml is None:
        return cassis.merge_typesystems(type_system(), cassis.load_dkpro_core_typesystem())
    return cassis.load_typesystem(io.BytesIO(xml))


@lru_cache(maxsize=4)
def _embedded_types(types: str) -> cassis.TypeSystem:
    """Each JSON file of a project repeats its type system, which takes longer to build than the rest to read."""
    empty = {"%TYPES": json.loads(types), "%FEATURE_STRUCTURES": [], "%VIEWS": {}}
    return cassis.load_cas_from_json(json.dumps(empty)).typesystem


def load_xmi(xmi: bytes, types: bytes | None = None) -> cassis.Cas:
    """Without `types`, it may have ours and DKPro's. Raises ValueError. lxml follows no outside entity."""
    with _explained():
        return cassis.load_cas_from_xmi(io.BytesIO(xmi), _type_system(types))


def read_xmi(file: File, name: str) -> Iterator[Unbuilt]:
    types = file.companion.read(limits.STANDOFF_BYTES) if file.companion else None
    yield Unbuilt(None, name, partial(_from_xmi, name, file.read(limits.COLLECTION_BYTES), types))


def _from_xmi(name: str, xmi: bytes, types: bytes | None, leave_out: LeaveOut) -> Document:
    return from_cas(name, load_xmi(xmi, types), leave_out)[0]


def from_json(name: str, data: Json, leave_out: LeaveOut) -> Document:
    with _explained():
        structures = data["%FEATURE_STRUCTURES"]
        for structure in structures.values() if isinstance(structures, dict) else structures:
            if structure["%TYPE"].endswith(("FSArray", "[]")):
                structure.setdefault("%ELEMENTS", [])  # cassis cannot read an empty array without it
        types = _embedded_types(json.dumps(data["%TYPES"])) if data.get("%TYPES") else _type_system(None)
        cas = cassis.load_cas_from_json(json.dumps(data), types, merge_typesystem=False)
    return from_cas(name, cas, leave_out)[0]


def from_cas(name: str, cas: cassis.Cas, leave_out: LeaveOut = lambda what: None) -> tuple[Document, dict[str, Any]]:
    """The document, and the feature structure of each of its spans, events and relations, by id."""
    if cas.sofa_string is None:
        raise ValueError("the CAS has no text")
    structures = _meaningful(cas, leave_out)
    ids = {id(structure): key for key, structure in structures.items()}

    annotations: list[Annotation] = []
    layers, triggers = {}, Triggers()
    for key, structure in structures.items():
        features = _plain_features(structure)
        type, descriptions = interpret(key, structure.type.name, features)
        if features.get("part") in list(Layer):
            layers[key] = Layer(str(features["part"]))
        span = Span(key, type, ((structure.begin, structure.end),))
        if _is_relation(structure):
            source, target = (ids.get(id(structure.get(end)), _UNREAD) for end in (SOURCE, TARGET))
            annotations.append(arc(key, type, source, target, str(features.get("roles", "")).split()))
        elif (links := _links(structure)) or structure.type.name == EVENT:
            arguments = [Argument(role, ids.get(id(target), _UNREAD)) for role, target in links]
            annotations += triggers.event(span, arguments)
        else:
            annotations.append(span)
        annotations += descriptions

    whole = without_orphans(annotations, {_UNREAD}, leave_out)
    document, renamed = adopt_with_ids(name, cas.sofa_string, from_arcs(whole), layers)
    return document, {renamed[key]: structure for key, structure in structures.items() if key in renamed}


def _meaningful(cas: cassis.Cas, leave_out: LeaveOut) -> dict[str, Any]:
    """The annotations that curators made, in the text's order, under ids of our own."""
    kept = []
    ignored: Counter[str] = Counter()
    for structure in cas.select_all_fs():
        layer = structure.type.name
        if is_scaffolding(layer) or not is_annotation(structure):
            if not any(part in layer for part in _STRUCTURAL):
                ignored[f"the layer {layer.rpartition('.')[2]}"] += 1
        elif _plain_features(structure).get("inception_internal_predicted"):
            ignored["suggestions that nobody accepted"] += 1
        elif structure.begin == structure.end and not _is_relation(structure):
            ignored["annotations that cover no text"] += 1
        else:
            kept.append(structure)
    for what, count in ignored.items():
        leave_out(f"{what} ({count:,})")
    kept.sort(key=lambda structure: (structure.begin, structure.end, structure.xmiID or 0))
    return {f"structure {number}": structure for number, structure in enumerate(kept)}


def _is_relation(structure: Any) -> bool:
    return all(structure.type.get_feature(end) is not None for end in (SOURCE, TARGET))


def _values(structure: Any) -> Iterator[tuple[str, Any]]:
    for feature in structure.type.all_features:
        if feature.name not in _BUILT_IN and (value := structure.get(feature.name)) is not None:
            yield feature.name, value


def _plain_features(structure: Any) -> dict[str, str | bool]:
    features: dict[str, str | bool] = {}
    for name, value in _values(structure):
        if isinstance(value, str | bool):
            features[name] = value
        elif isinstance(value, int | float):
            features[name] = str(value) if value else ""  # UIMA has 0 for a number that was never set
        elif value.type.name == "uima.cas.StringArray":
            features[name] = " ".join(filter(None, value.elements or ()))
    return features


def _links(structure: Any) -> list[tuple[str, Any]]:
    """The roles and targets in its link features. A link with no role takes its feature's name."""
    links = []
    for name, value in _values(structure):
        if isinstance(value, str | bool | int | float) or not is_fs_array(value):
            continue
        for link in value.elements or ():
            if link is not None and link.type.get_feature("target") is not None and link.target is not None:
                role = link.type.get_feature("role") is not None and link.role
                links.append((word(role or name[0].upper() + name[1:]), link.target))
    return links
