"""Annotations and documents as plain JSON values, with nothing lost. Workspaces store this form, so it must last."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from eventmine.document import (
    Annotation,
    Argument,
    Attribute,
    Citation,
    Coverage,
    Document,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Range,
    Section,
    Span,
)

Json = dict[str, Any]

# What taking apart a JSON value of the wrong shape can raise.
MALFORMED = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)

_CLASSES: Mapping[str, type[Annotation]] = {
    "span": Span,
    "event": Event,
    "attribute": Attribute,
    "link": Link,
    "equivalence": Equivalence,
    "normalization": Normalization,
    "note": Note,
}
_KINDS = {cls: kind for kind, cls in _CLASSES.items()}


def annotation_to_json(annotation: Annotation) -> Json:
    """The annotation's `kind` and its fields, less those that are unset."""
    data: Json = {"kind": _KINDS[type(annotation)]}
    for name, value in vars(annotation).items():
        if isinstance(value, tuple):
            if value:
                data[name] = [list(each) if isinstance(each, tuple) else each for each in value]
        elif value is not None and name != "merged":  # which only a workspace keeps
            data[name] = str(value) if name == "layer" else value
    return data


def annotation_from_json(data: Mapping[str, Any]) -> Annotation:
    fields = {name: _READERS.get(name, string)(value) for name, value in data.items() if name != "kind"}
    return _CLASSES[data["kind"]](**fields)


def coverage_to_json(coverage: Coverage) -> Json:
    return {
        "complete": [list(each) for each in coverage.complete],
        "rejected": [annotation_to_json(each) for each in coverage.rejected],
        "context": [annotation_to_json(each) for each in coverage.context],
    }


def coverage_from_json(data: Mapping[str, Any]) -> Coverage:
    return Coverage(_ranges(data["complete"]), _annotations(data["rejected"]), _annotations(data["context"]))


def document_to_json(document: Document) -> Json:
    return {
        "name": document.name,
        "text": document.text,
        "entities_given": document.entities_given,
        "answers_given": document.answers_given,
        "annotations": [annotation_to_json(each) for each in document.annotations],
        "near_misses": [annotation_to_json(each) for each in document.near_misses],
        "sentences": [list(each) for each in document.sentences],
        "coverage": document.coverage and coverage_to_json(document.coverage),
        **paper_to_json(document),
    }


def document_from_json(data: Mapping[str, Any]) -> Document:
    return Document(
        string(data["name"]),
        string(data["text"]),
        _annotations(data.get("annotations", ())),
        bool(data.get("entities_given")),
        _annotations(data.get("near_misses", ())),
        _ranges(data.get("sentences", ())),
        coverage_from_json(data["coverage"]) if data.get("coverage") else None,
        bool(data.get("answers_given")),
        **paper_from_json(data),
    )


def paper_to_json(document: Document) -> Json:
    """The document's `sections` and `citation`, each only if it has any."""
    sections = [list(section) for section in document.sections]
    citation = {name: value for name, value in vars(document.citation).items() if value}
    return {key: value for key, value in {"sections": sections, "citation": citation}.items() if value}


def paper_from_json(data: Mapping[str, Any]) -> dict[str, Any]:
    """What `paper_to_json` gave, as a Document's keyword arguments."""
    sections = tuple(
        Section(string(heading), string(kind), offset(start), offset(end))
        for heading, kind, start, end in data.get("sections", ())
    )
    citation = Citation(**{name: string(value) for name, value in data.get("citation", {}).items()})
    return {"sections": sections, "citation": citation}


def json_text(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False) + "\n"


def explain(error: Exception) -> str:
    """One of the MALFORMED errors as a cause."""
    if isinstance(error, KeyError):
        return f"the field {error} is missing"
    return str(error) if type(error) is ValueError else f"a field has the wrong kind of value ({error})"


def string(value: object) -> str:
    """A JSON value that must be text. Encoding it rejects the lone surrogates that JSON's escapes can spell."""
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} is not text")
    value.encode()
    return value


def offset(value: object) -> int:
    """A JSON or XML value that must be a whole number, which some writers quote or give a decimal point."""
    if not (digits := str(value).strip().removesuffix(".0")).removeprefix("-").isdecimal() or len(digits) > 12:
        raise ValueError(f"{value!r:.40} is not an offset")
    return int(digits)


def _strings(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(string, values))


def _range(pair: Iterable[int]) -> Range:
    start, end = pair
    return offset(start), offset(end)


def _ranges(pairs: Iterable[Iterable[int]]) -> tuple[Range, ...]:
    return tuple(map(_range, pairs))


def _annotations(values: Iterable[Mapping[str, Any]]) -> tuple[Annotation, ...]:
    return tuple(map(annotation_from_json, values))


_READERS: Mapping[str, Any] = {
    "layer": Layer,
    "confidence": float,
    "reasons": _strings,
    "alternatives": _strings,
    "fragments": _ranges,
    "head": _range,
    "arguments": lambda pairs: tuple(Argument(*_strings(pair)) for pair in pairs),
    "proteins": _strings,
    "members": _strings,
}
