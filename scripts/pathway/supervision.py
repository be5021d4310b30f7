"""Turns texts with known statements, but no event spans, into training text.

A first model proposes events down to a low confidence, and the known statements choose among them.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import eventmine
from eventmine.document import Document, Layer, without_dangling
from eventmine.entities.concepts import look_up
from eventmine.extraction.decoding import NEAR_MISS
from eventmine.extraction.kinds import by_kind
from eventmine.extraction.model import Model
from eventmine.statements import Agent, Statement
from scripts.pathway.corpora import blanked

Answer = tuple[str, str, str]  # subject, effect, object
Verdict = Callable[[Statement], bool | None]  # None where the known statements do not tell

_SURE = 0.45  # the confidence at which an event stands when no known statement speaks of it
_OPPOSITE = {"increases": "decreases", "decreases": "increases"}
_DRUGPROT_EFFECTS = {
    **dict.fromkeys(("ACTIVATOR", "AGONIST", "AGONIST-ACTIVATOR", "INDIRECT-UPREGULATOR"), "increases"),
    **dict.fromkeys(("INHIBITOR", "ANTAGONIST", "AGONIST-INHIBITOR", "INDIRECT-DOWNREGULATOR"), "decreases"),
}


def _chosen(proposed: Document, verdict: Verdict) -> Document | None:
    """The sentences in which a known statement was reached, with the events that it and the model vouch for."""
    signed = [statement for statement in proposed.statements if statement.effect in _OPPOSITE and not statement.negated]
    right = [statement for statement in signed if verdict(statement)]
    if not right:
        return None

    vouched = {id for statement in right for id in statement.annotations}
    refuted = {statement.annotations[0] for statement in signed if verdict(statement) is False}
    sure = {event.id for event in proposed.events if (event.confidence or 0) >= _SURE}
    events = [event for event in proposed.events if event.id in vouched | (sure - refuted)]
    used = {id for event in events for id in event.references}

    spans = [span for span in proposed.spans if span.id in used and span.layer is Layer.ANSWERS]
    kept = without_dangling([*by_kind(proposed).entities, *spans, *events, *proposed.attributes])
    document = Document(proposed.name, proposed.text, kept, entities_given=True)
    reached = {statement.sentence for statement in right}
    return blanked(document, [sentence for sentence in proposed.sentences if sentence not in reached])


def _names(agent: Agent) -> set[str]:
    """Its own name and, for a mouse or rat gene, the human one's."""
    concept = look_up(agent.identifier) if agent.identifier else None
    human = look_up(concept.human) if concept and concept.human else None
    return {agent.name.casefold(), *([human.name.casefold()] if human else [])}


def _by_answers(answers: set[Answer], statement: Statement) -> bool | None:
    """The answers are not complete, so they refute only a reversed sign."""
    ends = product(_names(statement.subject), _OPPOSITE, _names(statement.object))
    effects = {effect for _, effect, _ in answers.intersection(ends)}
    return statement.effect in effects if effects else None


def from_statements(model: Model, folder: Path) -> Iterator[Document]:
    """`folder` has `texts/`, and `answers.tsv` with each text's statements by standard name."""
    answers: defaultdict[str, set[Answer]] = defaultdict(set)
    with (folder / "answers.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            subjects, objects = (row[end].casefold().split("|") for end in ("subject", "object"))
            answers[row["document"]].update(product(subjects, [row["effect"]], objects))

    for proposed in model.pipe(eventmine.read(folder / "texts"), threshold=NEAR_MISS):
        if document := _chosen(proposed, partial(_by_answers, answers[proposed.name])):
            yield document


def _by_relations(gold: Document, statement: Statement) -> bool | None:
    """DrugProt's relations are complete for what a chemical does to a protein."""
    ends = [gold.anchor(agent.span) for agent in (statement.subject, statement.object)]
    if [end.type for end in ends] != ["Chemical", "Protein"]:
        return None
    for link in gold.links:
        same_ends = [gold.anchor(target).text for _, target in link.arguments] == [end.text for end in ends]
        if same_ends and _DRUGPROT_EFFECTS.get(link.type) == statement.effect:
            return True
    return False


def from_drugprot(model: Model, folder: Path) -> Iterator[Document]:
    corpus = list(eventmine.read(folder))
    for gold, proposed in zip(corpus, model.pipe(corpus, threshold=NEAR_MISS), strict=True):
        if document := _chosen(proposed, partial(_by_relations, gold)):
            yield document
