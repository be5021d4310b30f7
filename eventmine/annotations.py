"""The kinds of annotation, as standoff has them: frozen values that refer to one another by id.

Offsets count code points. A span, event or link that is taken from a document also leads to its words and its
neighbours there. That is no part of its value: it is not compared, copied or stored.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

Range = tuple[int, int]

# How the resolver and curators write coreference, as in the COREF task.
MENTION, COREFERENCE, ANAPHOR, ANTECEDENT = "Exp", "Coref", "Anaphora", "Antecedent"
NEGATION, SPECULATION = "Negation", "Speculation"


class Layer(StrEnum):
    """Where an annotation goes in the shared tasks' files."""

    ENTITIES = "entities"  # .a1: given, or tagged in raw text
    ANSWERS = "answers"  # .a2
    COREFERENCE = "coreference"  # links and mentions by the resolver or a curator; never in an event .a2


class Argument(NamedTuple):
    """A role as it was written (`Theme2`) and the id that fills it."""

    role: str
    target: str


def base_role(role: str) -> str:
    """`Theme2` is a `Theme`: the number only tells repeats apart."""
    return role.rstrip("0123456789") or role


class _Placeable:
    """Holds an annotation's surroundings in a slot, so that `vars` and pickles show only its fields."""

    __slots__ = ("_surroundings",)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_surroundings", None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    @property
    def _around(self) -> "Surroundings":
        surroundings: Surroundings | None = getattr(self, "_surroundings", None)
        if surroundings is None:
            raise AttributeError("This annotation was not taken from a document. Ask for it as document[its id].")
        return surroundings


@dataclass(frozen=True)
class Annotation(_Placeable):
    """What every standoff line has. Only a model's annotations have a confidence and reasons.

    In a workspace, `merged` says which merges of the schema's names have changed it, so that they can be undone.
    """

    id: str
    type: str
    layer: Layer = field(default=Layer.ANSWERS, kw_only=True)
    confidence: float | None = field(default=None, kw_only=True)
    reasons: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)
    merged: str | None = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def references(self) -> tuple[str, ...]:
        """The ids that this annotation cannot stand without."""
        return ()


@dataclass(frozen=True)
class Span(Annotation):
    """An entity, a trigger or a mention. `head` is the COREF task's minimal span.

    >>> document = eventmine.load("ge")("TRAF2 binds to CD40.")
    >>> [(entity.text, entity.type, entity.start, entity.end) for entity in document.entities]
    [('TRAF2', 'Protein', 0, 5), ('CD40', 'Protein', 15, 19)]
    """

    fragments: tuple[Range, ...]
    head: Range | None = None

    @property
    def start(self) -> int:
        return min(start for start, _ in self.fragments)

    @property
    def end(self) -> int:
        return max(end for _, end in self.fragments)

    @property
    def text(self) -> str:
        """Its words, with a space between fragments."""
        return self._around.quote(self)

    @property
    def identifiers(self) -> tuple[str, ...]:
        """Its database identifiers, such as `HGNC:11998`."""
        return tuple(found.identifier for found in self._around.about(self.id, Normalization))


@dataclass(frozen=True)
class Event(Annotation):
    """Something that happens: the id of its trigger, and its arguments as pairs of a role and an id.

    `written` is the standoff line's body where its spacing was unusual, so that it is exported as it came.

    >>> [event] = eventmine.load("ge")("TRAF2 does not bind to CD40.").events
    >>> event.type, event.text, event.negated
    ('Binding', 'bind', True)
    >>> [theme.text for theme in event.role("Theme")]
    ['TRAF2', 'CD40']
    """

    trigger: str
    arguments: tuple[Argument, ...] = ()
    written: str | None = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def references(self) -> tuple[str, ...]:
        return (self.trigger, *(argument.target for argument in self.arguments))

    @property
    def span(self) -> Span:
        """Its trigger."""
        return self._around.anchor(self.trigger)

    @property
    def text(self) -> str:
        """Its trigger's words."""
        return self.span.text

    @property
    def roles(self) -> "dict[str, tuple[Span | Event, ...]]":
        """Its arguments by role. `Theme` and `Theme2` are both under `Theme`."""
        return self._around.fillers(self.arguments, numbered=False)

    def role(self, name: str) -> "tuple[Span | Event, ...]":
        """The entities and events that fill one role; empty if none does."""
        return self._around.fillers(self.arguments, numbered=name != base_role(name)).get(name, ())

    @property
    def negated(self) -> bool:
        return self._is_marked(NEGATION)

    @property
    def speculated(self) -> bool:
        return self._is_marked(SPECULATION)

    def _is_marked(self, modification: str) -> bool:
        return any(attribute.type == modification for attribute in self._around.about(self.id, Attribute))


@dataclass(frozen=True)
class Attribute(Annotation):
    """A modification such as Negation (an `M` line), or a brat attribute with or without a value."""

    target: str
    value: str | None = None

    @property
    def references(self) -> tuple[str, ...]:
        return (self.target,)


@dataclass(frozen=True)
class Link(Annotation):
    """A relation or a coreference link. `proteins` is the COREF task's bracketed list.

    >>> document = eventmine.load("ge")("TRAF2, which binds to CD40, is abundant.")
    >>> [link] = document.links
    >>> link.type, link.roles["Anaphora"][0].text, link.roles["Antecedent"][0].text
    ('Coref', 'which', 'TRAF2')
    """

    arguments: tuple[Argument, ...]
    proteins: tuple[str, ...] = ()

    @property
    def references(self) -> tuple[str, ...]:
        return (*(argument.target for argument in self.arguments), *self.proteins)

    @property
    def roles(self) -> dict[str, tuple[Span | Event, ...]]:
        """Its ends by role, such as `Arg1` and `Arg2`."""
        return self._around.fillers(self.arguments, numbered=True)


@dataclass(frozen=True)
class Equivalence(Annotation):
    """Names of one thing. Its id is `*`, which many lines share."""

    members: tuple[str, ...]

    @property
    def references(self) -> tuple[str, ...]:
        return self.members


@dataclass(frozen=True)
class Normalization(Annotation):
    """A database identifier such as `UniProt:P40763`, with the database's name for it.

    `alternatives` are the other identifiers that a model thought possible, the likeliest first.
    """

    target: str
    identifier: str
    name: str = ""
    alternatives: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)

    @property
    def references(self) -> tuple[str, ...]:
        return (self.target,)


@dataclass(frozen=True)
class Note(Annotation):
    target: str
    text: str

    @property
    def references(self) -> tuple[str, ...]:
        return (self.target,)


Kind = TypeVar("Kind", bound=Annotation)


class Surroundings:
    """One document's text and its annotations by id.

    It does not refer to the document, so a document is freed as soon as it is dropped.
    """

    def __init__(self, text: str, annotations: Iterable[Annotation]) -> None:
        self.text = text
        self.by_id = {annotation.id: annotation for annotation in annotations}

    def place(self, annotation: Kind) -> Kind:
        """An equal annotation that leads to its neighbours here."""
        return _twin(annotation, self) if isinstance(annotation, (Span, Event, Link)) else annotation

    def anchor(self, id: str) -> Span:
        annotation = self.by_id[id]
        return self.place(annotation) if isinstance(annotation, Span) else self.anchor(annotation.references[0])

    def quote(self, span: Span) -> str:
        return " ".join(self.text[start:end] for start, end in span.fragments)

    def fillers(self, arguments: Iterable[Argument], numbered: bool) -> dict[str, tuple[Any, ...]]:
        roles: defaultdict[str, list[Annotation]] = defaultdict(list)
        for role, target in arguments:
            roles[role if numbered else base_role(role)].append(self.place(self.by_id[target]))
        return {role: tuple(fillers) for role, fillers in roles.items()}

    def about(self, id: str, kind: type[Kind]) -> list[Kind]:
        """The attributes or the identifiers of one annotation."""
        return [annotation for annotation in self._by_target.get(id, ()) if isinstance(annotation, kind)]

    @cached_property
    def _by_target(self) -> dict[str, list[Annotation]]:
        by_target: defaultdict[str, list[Annotation]] = defaultdict(list)
        for annotation in self.by_id.values():
            if isinstance(annotation, (Attribute, Normalization)):
                by_target[annotation.target].append(annotation)
        return by_target


def _twin(annotation: Kind, surroundings: Surroundings | None) -> Kind:
    """The two share their fields, which never change."""
    twin = object.__new__(type(annotation))
    object.__setattr__(twin, "__dict__", annotation.__dict__)
    object.__setattr__(twin, "_surroundings", surroundings)
    return twin


def unplaced(annotations: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """The annotations as bare values, so that none answers from a document that it has left."""
    return tuple(
        [
            _twin(annotation, None) if getattr(annotation, "_surroundings", None) else annotation
            for annotation in annotations
        ]
    )


def repointed(annotation: Kind, ids: Mapping[str, str]) -> Kind:
    """The annotation with its references renamed."""
    if ids.keys().isdisjoint(annotation.references):
        return annotation
    changes: dict[str, Any] = {}
    for name, value in vars(annotation).items():
        if name in ("trigger", "target"):
            changes[name] = ids.get(value, value)
        elif name in ("proteins", "members"):
            changes[name] = tuple(ids.get(id, id) for id in value)
        elif name == "arguments":
            changes[name] = tuple(Argument(role, ids.get(id, id)) for role, id in value)
    return replace(annotation, **changes)


def without_dangling(annotations: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Drop whatever refers, however indirectly, to an id that is not among these."""
    kept = tuple(annotations)
    while True:
        ids = {annotation.id for annotation in kept}
        whole = tuple(annotation for annotation in kept if ids.issuperset(annotation.references))
        if len(whole) == len(kept):
            return whole
        kept = whole
