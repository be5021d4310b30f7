"""An annotation's features as INCEpTION has them, in UIMA and in BioC alike: a label, and what describes it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from eventmine.document import NEGATION, SPECULATION, Annotation, Attribute, Normalization, Note
from eventmine.formats.annotations.adoption import ncbi_type, word

Features = Mapping[str, str | bool]

TYPE_SYSTEM = "TypeSystem.xml"  # what INCEpTION calls the file that declares its layers
_LABELS = ("label", "value", "category", "DependencyType")
_FLAGS = {"negated": NEGATION, "negation": NEGATION, "speculated": SPECULATION, "speculation": SPECULATION}
_NOTES = ("note", "notes", "comment")
# What INCEpTION adds to every layer for its recommenders, and what our own layers have besides descriptions.
_BOOKKEEPING = re.compile(r".*_(score|score_explanation|auto_accept)|inception_internal_.*|part|roles")
_DKPRO = ("de.tudarmstadt.ukp.", "org.dkpro.", "uima.")
_DKPRO_MEANING = ("NamedEntity", "SemPred", "SemArg")


def is_scaffolding(layer: str) -> bool:
    """Whether a layer is one of DKPro's for tokens, syntax or metadata."""
    return layer.startswith(_DKPRO) and layer.rpartition(".")[2] not in _DKPRO_MEANING


def features_by_id(annotations: Iterable[Annotation]) -> dict[str, dict[str, str | bool]]:
    """What the attributes, identifiers and notes say of each annotation."""
    features: defaultdict[str, dict[str, str | bool]] = defaultdict(dict)

    def add(target: str, name: str, value: str, separator: str) -> None:
        known = features[target].get(name)
        features[target][name] = f"{known}{separator}{value}" if known else value

    for annotation in annotations:
        match annotation:
            case Attribute(value=None) if annotation.type in (NEGATION, SPECULATION):
                features[annotation.target]["negated" if annotation.type == NEGATION else "speculated"] = True
            case Attribute():
                value = f"={annotation.value}" if annotation.value else ""
                add(annotation.target, "attributes", annotation.type + value, "; ")
            case Normalization():
                add(annotation.target, "identifier", annotation.identifier, " ")
            case Note():
                add(annotation.target, "note", annotation.text, "\n")
    return features


def interpret(id: str, layer: str, features: Features) -> tuple[str, list[Annotation]]:
    """An annotation's type, and the annotations that its other features amount to.

    The type is its label; or its one text feature, if it has no feature of that name; or else its layer's name.
    """
    texts = [name for name, value in features.items() if _is_free_text(name, value)]
    label = next((name for name in _LABELS if name in texts), texts[0] if len(texts) == 1 else None)
    type = word(features[label]) if label else layer.rpartition(".")[2]
    descriptions: list[Annotation] = []
    for name, value in features.items():
        if name != label and not _BOOKKEEPING.fullmatch(name):
            descriptions += _descriptions(id, name, value)
    return ncbi_type(type), descriptions


def _is_free_text(name: str, value: str | bool) -> bool:
    if not isinstance(value, str) or not value.strip() or _BOOKKEEPING.fullmatch(name):
        return False
    return name in _LABELS or not (name.lower() in (*_NOTES, "identifier", "attributes") or value in ("true", "false"))


def _descriptions(id: str, name: str, value: str | bool) -> Iterator[Annotation]:
    text = str(value).lower() if isinstance(value, bool) else value.strip()
    if text in ("", "false"):
        return
    if name.lower() == "identifier":
        yield from (Normalization("", "Reference", id, identifier) for identifier in text.split())
    elif name.lower() in _NOTES:
        yield Note("", "AnnotatorNotes", id, text)
    elif name == "attributes":
        for type, _, setting in (part.partition("=") for part in text.split(";") if part.strip()):
            yield Attribute("", word(type), id, " ".join(setting.split()) or None)
    elif text == "true":
        yield Attribute("", _FLAGS.get(name.lower(), word(name)), id)
    else:
        yield Attribute("", word(name), id, " ".join(text.split()))
