"""Documents and their annotations: the plain values that every other part speaks.

Offsets count code points. Annotations refer to one another by standoff id.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, TypeVar

Range = tuple[int, int]

# How the resolver and curators write coreference, as in the COREF task.
MENTION, COREFERENCE, ANAPHOR, ANTECEDENT = "Exp", "Coref", "Anaphora", "Antecedent"


class Layer(StrEnum):
    """Where an annotation goes in the shared tasks' files."""

    ENTITIES = "entities"  # .a1: given, or tagged in raw text
    ANSWERS = "answers"  # .a2
    COREFERENCE = "coreference"  # links and mentions by the resolver or a curator; never in an event .a2


class Argument(NamedTuple):
    """A role as it was written (`Theme2`) and the id that fills it."""

    role: str
    target: str


@dataclass(frozen=True)
class Annotation:
    """What every standoff line has. Only a model's annotations have a confidence and reasons."""

    id: str
    type: str
    layer: Layer = field(default=Layer.ANSWERS, kw_only=True)
    confidence: float | None = field(default=None, kw_only=True)
    reasons: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)

    @property
    def references(self) -> tuple[str, ...]:
        """The ids that this annotation cannot stand without."""
        return ()


@dataclass(frozen=True)
class Span(Annotation):
    """An entity, a trigger or a mention. `head` is the COREF task's minimal span."""

    fragments: tuple[Range, ...]
    head: Range | None = None

    @property
    def start(self) -> int:
        return min(start for start, _ in self.fragments)

    @property
    def end(self) -> int:
        return max(end for _, end in self.fragments)


@dataclass(frozen=True)
class Event(Annotation):
    """`written` is the standoff line's body where its spacing was unusual, so that it is exported as it came."""

    trigger: str
    arguments: tuple[Argument, ...] = ()
    written: str | None = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def references(self) -> tuple[str, ...]:
        return (self.trigger, *(argument.target for argument in self.arguments))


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
    """A relation or a coreference link. `proteins` is the COREF task's bracketed list."""

    arguments: tuple[Argument, ...]
    proteins: tuple[str, ...] = ()

    @property
    def references(self) -> tuple[str, ...]:
        return (*(argument.target for argument in self.arguments), *self.proteins)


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


@dataclass(frozen=True)
class Coverage:
    """What a curator's corrections say beyond the annotations that they kept.

    Inside `complete`, whatever is not annotated is wrong. Outside it, only the `rejected` are.
    `context` holds the unreviewed annotations that the rejected ones refer to; they teach nothing.
    """

    complete: tuple[Range, ...] = ()
    rejected: tuple[Annotation, ...] = ()
    context: tuple[Annotation, ...] = ()


class Section(NamedTuple):
    """A part of a paper under its printed heading.

    `kind` is `title`, `abstract`, `introduction`, `methods`, `results`, `discussion`, `caption` or `other`.
    """

    heading: str
    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Citation:
    """Which paper a text is from. What is not known is empty."""

    pmid: str = ""
    pmcid: str = ""
    doi: str = ""
    title: str = ""
    year: str = ""
    journal: str = ""


_Kind = TypeVar("_Kind", bound=Annotation)


@dataclass(frozen=True)
class Document:
    """A text with its annotations, in file order.

    `entities_given` is false for raw text, whose entities a model tags; an empty `.a1` makes it true.
    `answers_given` is true where an `.a2` came with it, so that having no events is a finding.
    `near_misses` are a model's events just under its threshold, with the spans that only they use.
    `sentences` is filled by a model. `coverage` is None unless the annotations are a curator's corrections.
    `unanchored` counts the annotations in its file that are on no span of the text, and so were not read.
    """

    name: str
    text: str
    annotations: tuple[Annotation, ...] = ()
    entities_given: bool = False
    near_misses: tuple[Annotation, ...] = field(default=(), repr=False)
    sentences: tuple[Range, ...] = field(default=(), repr=False, compare=False)
    coverage: Coverage | None = field(default=None, repr=False)
    answers_given: bool = field(default=False, repr=False, compare=False)
    unanchored: int = field(default=0, repr=False, compare=False)
    sections: tuple[Section, ...] = field(default=(), repr=False)
    citation: Citation = field(default=Citation(), repr=False)

    def __getitem__(self, id: str) -> Annotation:
        return self._by_id[id]

    def __contains__(self, id: str) -> bool:
        return id in self._by_id

    @cached_property
    def _by_id(self) -> dict[str, Annotation]:
        unsettled = (*self.coverage.rejected, *self.coverage.context) if self.coverage else ()
        return {each.id: each for each in (*unsettled, *self.near_misses, *self.annotations)}

    def _repr_html_(self) -> str:
        """Jupyter draws a document as the review page does."""
        from eventmine.ui.editor.notebook import html

        return html(self)

    def all(self, kind: type[_Kind]) -> tuple[_Kind, ...]:
        return tuple(each for each in self.annotations if isinstance(each, kind))

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        return self.all(Span)

    @cached_property
    def entities(self) -> tuple[Span, ...]:
        """The given or tagged entities: the spans of the `.a1` file."""
        return tuple(span for span in self.spans if span.layer is Layer.ENTITIES)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return self.all(Event)

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.all(Attribute)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return self.all(Link)

    @cached_property
    def equivalences(self) -> tuple[Equivalence, ...]:
        return self.all(Equivalence)

    def anchor(self, id: str) -> Span:
        """The span that an id stands on: itself, or an event's trigger."""
        annotation = self[id]
        return annotation if isinstance(annotation, Span) else self.anchor(annotation.references[0])

    def quote(self, span: Span) -> str:
        """A span's text, its fragments joined by spaces."""
        return " ".join(self.text[start:end] for start, end in span.fragments)

    def with_annotations(self, annotations: Iterable[Annotation]) -> "Document":
        return replace(self, annotations=tuple(annotations))

    def fresh_ids(self, prefix: str) -> Iterator[str]:
        """Unused ids with this prefix, counting on from the highest."""
        numbers = (id.removeprefix(prefix) for id in self._by_id if id.startswith(prefix))
        highest = max((int(number) for number in numbers if number.isdecimal() and len(number) < 10), default=0)
        return (id for number in count(highest + 1) if (id := f"{prefix}{number}") not in self)


def in_batches(documents: Iterable[Document], characters: int = 60_000, most: int = 256) -> Iterator[list[Document]]:
    """Group documents, closing each batch at about this much text or this many documents."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if len(batch) == most or size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def repointed(annotation: _Kind, ids: Mapping[str, str]) -> _Kind:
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
        ids = {each.id for each in kept}
        whole = tuple(each for each in kept if ids.issuperset(each.references))
        if len(whole) == len(kept):
            return whole
        kept = whole
