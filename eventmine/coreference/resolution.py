"""Turns the chosen antecedents into a document's coreference layer, and reads that layer back as tokens."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from eventmine.coreference import paper, ranker, rules
from eventmine.coreference.anaphors import Anaphor
from eventmine.coreference.candidates import Candidate, Choice, Chooser, link
from eventmine.coreference.phrases import Phrase, phrase
from eventmine.document import (
    ANAPHOR,
    ANTECEDENT,
    COREFERENCE,
    MENTION,
    Annotation,
    Argument,
    Document,
    Layer,
    Link,
    Span,
)
from eventmine.syntax.parse import Parse


class Method(StrEnum):
    PAPER = "paper"
    RULES = "rules"
    LEARNED = "learned"  # learned from the COREF corpus, and so for non-profit research only


def _chooser(method: Method) -> Chooser:
    if method is Method.LEARNED:
        return ranker.bundled()
    return paper.choose if method is Method.PAPER else rules.choose


def _phrase(parse: Parse, span: Span) -> Phrase | None:
    tokens = parse.overlapping(span.start, span.end)
    return phrase(parse, parse.head_of(tokens), tokens) if tokens else None


def _linked(document: Document, parse: Parse, annotations: Iterable[Annotation]) -> Iterator[tuple[Phrase, Phrase]]:
    """The anaphor and each antecedent of the coreference links among these annotations."""
    for each in annotations:
        if isinstance(each, Link) and each.layer is Layer.COREFERENCE:
            ends = [(role, _phrase(parse, document.anchor(target))) for role, target in each.arguments]
            for anaphor in (end for role, end in ends if end and role == ANAPHOR):
                yield from ((anaphor, end) for role, end in ends if end and role != ANAPHOR)


def resolve(document: Document, parse: Parse, method: str | Chooser = Method.RULES, every: bool = False) -> Document:
    """Add links to the coreference layer: those whose antecedent holds or stands for an entity, or `every` one.

    An anaphor that the layer already links is left alone, and a link that a curator rejected is not made again.
    """
    choose = _chooser(Method(method)) if isinstance(method, str) else method
    own = {token: end for anaphor, end in _linked(document, parse, document.links) for token in anaphor.tokens}
    refused = _linked(document, parse, document.coverage.rejected if document.coverage else ())
    rejected = {(token, end.head) for anaphor, end in refused for token in anaphor.tokens}

    def settle(anaphor: Anaphor, candidates: list[Candidate]) -> Choice | None:
        if anaphor.head in own:
            return Choice(own[anaphor.head], None, ())
        choice = choose(anaphor, candidates)
        if choice and any((anaphor.head, token) in rejected for token in choice.antecedent.tokens):
            return None
        return choice

    span_ids, link_ids = document.fresh_ids("T"), document.fresh_ids("R")
    mentions = {span.fragments: span.id for span in document.spans if span.layer is Layer.COREFERENCE}
    spans, links = [], []

    def mention(tokens: range, confidence: float | None) -> str:
        fragments = (parse.offsets(tokens),)
        if fragments not in mentions:
            mentions[fragments] = next(span_ids)
            spans.append(Span(mentions[fragments], MENTION, fragments, layer=Layer.COREFERENCE, confidence=confidence))
        return mentions[fragments]

    for anaphor, (antecedent, confidence, reasons) in link(parse, settle):
        if anaphor.head in own or not (every or antecedent.names or antecedent.entities):
            continue
        earlier, later = mention(antecedent.tokens, confidence), mention(anaphor.tokens, confidence)
        links.append(
            Link(
                next(link_ids),
                COREFERENCE,
                (Argument(ANAPHOR, later), Argument(ANTECEDENT, earlier)),
                tuple(entity.id for token in antecedent.entities for entity in parse.entities[token]),
                layer=Layer.COREFERENCE,
                confidence=confidence,
                reasons=reasons,
            )
        )
    return document.with_annotations((*document.annotations, *spans, *links))


def referents(document: Document, parse: Parse) -> list[tuple[int, int]]:
    """(anaphor's head token, antecedent token) for the coreference layer's links, with chains followed to their ends.

    An antecedent gives each entity token that it stands for, or else its head token.
    """
    targets: dict[int, list[int]] = {}
    for anaphor, antecedent in _linked(document, parse, document.links):
        targets.setdefault(anaphor.head, []).extend(antecedent.names or [antecedent.head])
    # In text order an anaphor's antecedent is already settled. The second pass is for links that point forward.
    for order in (sorted(targets), sorted(targets, reverse=True)):
        for token in order:
            ends = (end for target in targets[token] for end in targets.get(target) or [target])
            targets[token] = sorted({end for end in ends if end != token})
    return [(token, end) for token in sorted(targets) for end in targets[token]]
