"""What a model's answer has to offer each kind of layer and feature."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eventmine.document import Annotation, Attribute, Document, Event, Layer, Normalization, Span
from eventmine.entities.identifiers import identify
from eventmine.phrasing import Phrases


class SpanSuggestion(NamedTuple):
    span: Span
    label: str
    score: float | None
    explanation: str


class ArcSuggestion(NamedTuple):
    """From a trigger to an argument, or between two entities."""

    source: Span | Event
    target: Span | Event
    label: str
    score: float | None
    explanation: str


def entities(tagged: Document) -> Iterator[SpanSuggestion]:
    for entity in tagged.entities:
        claim = f"“{entity.text}” reads as a name of type {entity.type}"
        yield SpanSuggestion(entity, entity.type, entity.confidence, _explained(claim, entity))


def sites(answer: Document) -> Iterator[SpanSuggestion]:
    """The sites and places that events have. An argument can be linked only once it has been annotated."""
    phrases = Phrases(answer)
    for event in answer.events:
        for _, filler in _arguments(event):
            if isinstance(filler, Span) and filler.layer is Layer.ANSWERS:
                yield SpanSuggestion(filler, filler.type, event.confidence, phrases.of(event))


def identifiers(answer: Document) -> Iterator[SpanSuggestion]:
    [identified] = identify([answer])
    for found in identified.all(Normalization):
        others = f". It may also be {', '.join(found.alternatives)}" if found.alternatives else ""
        explanation = f"{found.name or found.identifier}{others}"
        yield SpanSuggestion(identified.anchor(found.target), found.identifier, found.confidence, explanation)


def triggers(answer: Document) -> Iterator[SpanSuggestion]:
    phrases = Phrases(answer)
    for event in answer.events:
        yield SpanSuggestion(event.span, event.type, event.confidence, _explained(phrases.of(event), event))


def modifications(answer: Document, type: str) -> Iterator[SpanSuggestion]:
    """The triggers of the events that are negated, or speculated."""
    phrases = Phrases(answer)
    for attribute in answer.all(Attribute):
        if attribute.type == type:
            span = answer.anchor(attribute.target)
            yield SpanSuggestion(span, "true", attribute.confidence, phrases[attribute.target])


def arguments(answer: Document) -> Iterator[ArcSuggestion]:
    phrases = Phrases(answer)
    for event in answer.events:
        for role, filler in _arguments(event):
            yield ArcSuggestion(event, filler, role, event.confidence, _explained(phrases.of(event), event))


def relations(answer: Document) -> Iterator[ArcSuggestion]:
    phrases = Phrases(answer)
    for link in answer.links:
        if link.layer is not Layer.COREFERENCE:
            source, target = (answer.anchor(id) for _, id in link.arguments[:2])
            yield ArcSuggestion(source, target, link.type, link.confidence, _explained(phrases.of(link), link))


def statements(answer: Document) -> Iterator[ArcSuggestion]:
    """Each from its subject to its object, under its effect: `increases`, `decreases`, `regulates` or `binds`."""
    for statement in answer.statements:
        ends = statement.subject.span, statement.object.span
        if not statement.negated and all(end in answer for end in ends):
            source, target = map(answer.anchor, ends)
            yield ArcSuggestion(source, target, statement.effect, statement.confidence, str(statement))


def _arguments(event: Event) -> Iterable[tuple[str, Span | Event]]:
    return ((role, filler) for role, fillers in event.roles.items() for filler in fillers)


def _explained(claim: str, annotation: Annotation) -> str:
    return " ".join((f"{claim}.", *annotation.reasons))
