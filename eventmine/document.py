"""A text with its annotations: the plain values that every other part speaks, all importable from here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import count
from pkgutil import resolve_name
from typing import Any, NamedTuple

from eventmine.annotations import (
    ANAPHOR,
    ANTECEDENT,
    COREFERENCE,
    MENTION,
    NEGATION,
    SPECULATION,
    Annotation,
    Argument,
    Attribute,
    Equivalence,
    Event,
    Kind,
    Layer,
    Link,
    Normalization,
    Note,
    Range,
    Span,
    Surroundings,
    repointed,
    unplaced,
    without_dangling,
)

__all__ = [
    "ANAPHOR",
    "ANTECEDENT",
    "COREFERENCE",
    "MENTION",
    "NEGATION",
    "SPECULATION",
    "Annotation",
    "Argument",
    "Attribute",
    "Citation",
    "Coverage",
    "Document",
    "Equivalence",
    "Event",
    "Layer",
    "Link",
    "Normalization",
    "Note",
    "Range",
    "Section",
    "Span",
    "in_batches",
    "repointed",
    "without_dangling",
]

# Views of a document that parts above this one compute, by name: "module:function". `eventmine/__init__.py` fills it.
VIEWS: dict[str, str] = {}


def _view(name: str) -> Callable[["Document"], Any]:
    function: Callable[[Document], Any] = resolve_name(VIEWS[name])
    return function


@dataclass(frozen=True)
class Coverage:
    """What a curator's corrections say beyond the annotations that they kept.

    Inside `complete`, whatever is not annotated is wrong. Outside it, only the `rejected` are.
    `context` holds the unreviewed annotations that the rejected ones refer to; they teach nothing.
    """

    complete: tuple[Range, ...] = ()
    rejected: tuple[Annotation, ...] = ()
    context: tuple[Annotation, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "rejected", unplaced(self.rejected))
        object.__setattr__(self, "context", unplaced(self.context))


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


@dataclass(frozen=True)
class Document:
    """A text with its annotations, in file order.

    `entities_given` is false for raw text, whose entities a model tags; an empty `.a1` makes it true.
    `answers_given` is true where an `.a2` came with it, so that having no events is a finding.
    `near_misses` are a model's events just under its threshold, with the spans that only they use.
    `sentences` is filled by a model. `coverage` is None unless the annotations are a curator's corrections.
    `unanchored` counts the annotations in its file that are on no span of the text, and so were not read.

    >>> document = eventmine.load("ge")(eventmine.Document("note", "IL-4 induces phosphorylation of STAT6."))
    >>> sorted(event.text for event in document.events)
    ['induces', 'phosphorylation']
    >>> document["T1"].text
    'IL-4'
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "annotations", unplaced(self.annotations))
        object.__setattr__(self, "near_misses", unplaced(self.near_misses))

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle leaves out what is cached."""
        return {declared.name: getattr(self, declared.name) for declared in fields(self)}

    def __getitem__(self, id: str) -> Annotation:
        surroundings = self._surroundings
        return surroundings.place(surroundings.by_id[id])

    def __iter__(self) -> Iterator[Annotation]:
        return map(self._surroundings.place, self.annotations)

    def __contains__(self, item: str | Annotation) -> bool:
        """Whether it has this id, or this annotation."""
        return item in self.annotations if isinstance(item, Annotation) else item in self._surroundings.by_id

    @cached_property
    def _surroundings(self) -> Surroundings:
        unsettled = (*self.coverage.rejected, *self.coverage.context) if self.coverage else ()
        return Surroundings(self.text, (*unsettled, *self.near_misses, *self.annotations))

    def _repr_html_(self) -> str:
        """Jupyter draws a document as the review page does."""
        return str(_view("html")(self))

    @cached_property
    def statements(self) -> tuple[Any, ...]:
        """What its events say, as signed statements between identified ends: see `eventmine.statements`."""
        return tuple(_view("statements")(self))

    def all(self, kind: type[Kind]) -> tuple[Kind, ...]:
        place = self._surroundings.place
        return tuple(place(annotation) for annotation in self.annotations if isinstance(annotation, kind))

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
        return self._surroundings.anchor(id)

    def quote(self, span: Span) -> str:
        """A span's text, its fragments joined by spaces."""
        return self._surroundings.quote(span)

    def with_annotations(self, annotations: Iterable[Annotation]) -> "Document":
        return replace(self, annotations=tuple(annotations))

    def fresh_ids(self, prefix: str) -> Iterator[str]:
        """Unused ids with this prefix, counting on from the highest."""
        numbers = (id.removeprefix(prefix) for id in self._surroundings.by_id if id.startswith(prefix))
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
