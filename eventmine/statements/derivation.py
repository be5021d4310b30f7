"""From events to statements, by multiplying signs along the nesting.

An event with a Cause gives a statement for each of the things behind its Cause and each of those behind its Theme.
In "loss of PTEN increased AKT1 phosphorylation", less PTEN (-) causes more (+) phosphorylation (+) of AKT1, so PTEN
decreases it.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from eventmine.document import NEGATION, SPECULATION, Annotation, Document, Event, Link, Normalization, Span
from eventmine.entities.concepts import look_up
from eventmine.entities.types import CHEMICAL, DISEASE, PROCESS, standard_type
from eventmine.schema import base_role
from eventmine.statements.meanings import (
    BINDS,
    IS_PROCESS,
    MODIFICATIONS,
    SIGNS,
    Meanings,
    TypeMeaning,
    bundled_meanings,
)
from eventmine.statements.sites import sites
from eventmine.statements.standard_entities import with_standard_entities
from eventmine.statements.statement import Agent, Statement

_EFFECTS = {1: "increases", -1: "decreases", 0: "regulates"}
_MOST_CHANGES = 256  # behind one argument; lists inside lists could otherwise multiply without bound
# A statement survives some errors in its events, so its odds are this much better, as held-out abstracts show.
_BETTER_ODDS = 1.4

# Where a regulation acts on a bare molecule, its word tells whether there is more of it or it is more active.
_AMOUNT_WORD = re.compile(
    r"(up|down).?regulat|induc|repress|increas|decreas|reduc|elevat|lower|higher|deplet|accumul|overexpress|"
    r"silenc|transactivat|knock|target|diminish|loss|less|more"
)
_ACTIVITY_AFTER = re.compile(r"[- ](?:(?!promoter|gene)\w+ )?(?:activit|function|signal|pathway)")
_ACTIVITY_BEFORE = re.compile(r"(?:activit(?:y|ies)|function) of (?:the )?$")
_EXPRESSION_WORD = re.compile(r"express|translat")
_SECRETION_WORD = re.compile(r"secret|releas")


class AgentChange(NamedTuple):
    """What an argument comes to: more or less of something in one agent, by way of some events."""

    agent: Agent
    sign: int
    aspect: str = ""
    mechanism: str = ""
    sites: tuple[str, ...] = ()
    events: tuple[Event | Link, ...] = ()


def _standard(normalization: Normalization, written: str) -> tuple[str, str]:
    """The name and identifier by which the tables know it, so that `UniProt:P04637` and `HGNC:11998` are one agent."""
    concept = look_up(normalization.identifier)
    if concept and not (concept.identifier == normalization.identifier and normalization.name):
        return concept.name, concept.identifier
    return normalization.name or written, normalization.identifier


def _certainty(*annotations: Annotation) -> float:
    return prod(1.0 if annotation.confidence is None else annotation.confidence for annotation in annotations)


def _confidence(events: Iterable[Event | Link], *ends: Agent) -> float | None:
    """Its weakest event must be right enough, and so must both ends."""
    weakest = min((event.confidence for event in events if event.confidence is not None), default=None)
    if weakest is None:
        return None
    said = _BETTER_ODDS * weakest / (_BETTER_ODDS * weakest + 1 - weakest)
    return round(said * prod(end.confidence for end in ends), 3)


class _Deriver:
    def __init__(self, document: Document, meanings: Meanings) -> None:
        self.document, self.meanings = document, meanings
        self._marks = {(attribute.target, attribute.type) for attribute in document.attributes}
        self._changes: dict[str, list[AgentChange]] = {}
        self._identifiers: defaultdict[str, list[Normalization]] = defaultdict(list)
        for normalization in document.all(Normalization):
            self._identifiers[normalization.target].append(normalization)
        for equivalence in document.equivalences:
            known = next(filter(None, (self._identifiers[member] for member in equivalence.members)), [])
            for member in equivalence.members:
                self._identifiers[member] = self._identifiers[member] or known

    def _agents(self, span: Span) -> list[Agent]:
        """One for each identifier in the first one's database, since "Smad2/3" names two genes."""
        written = " ".join(self.document.quote(span).split())
        known = self._identifiers[span.id]
        if not known:
            return [Agent(written, "", span.type, span.id, _certainty(span))]
        database = known[0].identifier.partition(":")[0]
        members = (member for member in known if member.identifier.partition(":")[0] == database)
        return [Agent(*_standard(member, written), span.type, span.id, _certainty(span, member)) for member in members]

    def _fillers(self, event: Event | Link, role: str, usual: str, position: int) -> list[str]:
        """A relation whose meaning names no role is read from its first end to its second."""
        if not role and isinstance(event, Link):
            return [argument.target for argument in event.arguments[position : position + 1]]
        return [target for name, target in event.arguments if (role or usual) in (name, base_role(name))]

    def _subjects(self, event: Event | Link) -> list[str]:
        return self._fillers(event, self.meanings[event.type].subject, "Cause", 0)

    def _objects(self, event: Event | Link) -> list[str]:
        return self._fillers(event, self.meanings[event.type].object, "Theme", 1)

    def _word(self, event: Event | Link) -> str:
        return self.document.quote(self.document.anchor(event.id)).lower() if isinstance(event, Event) else ""

    def _aspect(self, event: Event | Link, meaning: TypeMeaning, agent: Agent) -> str:
        if meaning.aspect == "localization" and _SECRETION_WORD.search(self._word(event)):
            return "secretion"
        if meaning.aspect:
            return meaning.aspect
        text, span = self.document.text, self.document.anchor(agent.span)
        said = _ACTIVITY_AFTER.match(text, span.end) or _ACTIVITY_BEFORE.search(
            text[max(span.start - 25, 0) : span.start]
        )
        kind = standard_type(agent.type)
        if said or kind in (DISEASE, PROCESS):
            return "activity"
        return "amount" if kind == CHEMICAL or _AMOUNT_WORD.search(self._word(event)) else "activity"

    def _mechanism(self, event: Event | Link, meaning: TypeMeaning) -> str:
        if meaning.aspect == "amount" and not meaning.mechanism and _EXPRESSION_WORD.search(self._word(event)):
            return "expression"
        return meaning.mechanism

    def _sites(self, event: Event | Link) -> tuple[str, ...]:
        spans = (self.document.anchor(target) for role, target in event.arguments if base_role(role) == "Site")
        return tuple(site for span in spans for site in sites(self.document.text, span))

    def changes(self, id: str) -> list[AgentChange]:
        """What it comes to when this event happens, or this entity is there."""
        if id not in self._changes:
            self._changes[id] = []
            self._changes[id] = list(dict.fromkeys(self._find_changes(id)))[:_MOST_CHANGES]
        return self._changes[id]

    def _find_changes(self, id: str) -> Iterator[AgentChange]:
        event = self.document[id]
        if isinstance(event, Span):
            yield from (AgentChange(agent, 1) for agent in self._agents(event))
        if not isinstance(event, Event | Link) or event.type not in self.meanings:
            return
        meaning = self.meanings[event.type]
        if meaning.effect == IS_PROCESS:
            yield from (
                AgentChange(agent, 1, "activity", events=(event,)) for agent in self._agents(self.document.anchor(id))
            )
            return
        for target in self._objects(event):
            for change in self.changes(target):
                yield AgentChange(
                    change.agent,
                    change.sign * SIGNS[meaning.effect],
                    change.aspect or self._aspect(event, meaning, change.agent),
                    change.mechanism or self._mechanism(event, meaning),
                    change.sites or (self._sites(event) if meaning.effect != BINDS else ()),
                    (event, *change.events),
                )

    def causes(self, id: str) -> Iterator[AgentChange]:
        """The agents behind a Cause, each with the sign of its part in it."""
        for change in self.changes(id):
            # A modification may switch its protein on or off, so it does not tell what the protein itself does.
            yield change._replace(sign=0) if change.aspect in MODIFICATIONS else change
        event = self.document[id]
        if isinstance(event, Event) and event.type in self.meanings:
            for cause in self._subjects(event):
                for change in self.changes(cause):
                    yield change._replace(events=(event, *change.events))

    def _statement(self, cause: AgentChange, effect: str, change: AgentChange) -> Statement:
        events = tuple(dict.fromkeys((*change.events, *cause.events)))
        sentences = self.document.sentences or ((0, len(self.document.text)),)
        place = bisect_right(sentences, self.document.anchor(events[0].id).start, key=lambda sentence: sentence[0])
        return Statement(
            cause.agent,
            effect,
            change.agent,
            change.aspect,
            change.mechanism or self._means(cause, change.agent),
            change.sites,
            negated=any((event.id, NEGATION) in self._marks for event in events),
            speculated=any((event.id, SPECULATION) in self._marks for event in events),
            confidence=_confidence(events, cause.agent, change.agent),
            sentence=sentences[max(place - 1, 0)],
            annotations=tuple(event.id for event in events),
        )

    def _means(self, cause: AgentChange, agent: Agent) -> str:
        """In "phosphorylation of B by A activates it", A acts on B by phosphorylation."""
        changes = self.changes(cause.events[0].id) if cause.events else []
        return next((change.mechanism for change in changes if change.agent == agent), "")

    def statements(self, event: Event | Link) -> Iterator[Statement]:
        changes = self.changes(event.id)
        if self.meanings[event.type].effect == BINDS:
            subjects = [change for id in self._subjects(event) for change in self.changes(id)]
            for first, second in product(subjects, changes) if subjects else combinations(changes, 2):
                if first.agent.span != second.agent.span:
                    yield self._statement(first, BINDS, second._replace(aspect="binding"))
            return
        causes = [cause for id in self._subjects(event) for cause in self.causes(id)]
        for cause, change in product(causes, changes):
            # Only an enzyme is said to act on itself; other loops come from a name that is repeated.
            if cause.agent != change.agent or (change.aspect in MODIFICATIONS and not cause.events):
                yield self._statement(cause, _EFFECTS[cause.sign * change.sign], change)


def _merged(statements: list[Statement]) -> Statement:
    """Statements that one sentence repeats, or makes of several sites, as one."""
    confidences = [statement.confidence for statement in statements if statement.confidence is not None]
    return replace(
        statements[0],
        mechanism=next((statement.mechanism for statement in statements if statement.mechanism), ""),
        sites=tuple(dict.fromkeys(site for statement in statements for site in statement.sites)),
        confidence=max(confidences) if len(confidences) == len(statements) else None,
        annotations=tuple(dict.fromkeys(id for statement in statements for id in statement.annotations)),
    )


def derive_statements(document: Document, meanings: Meanings | None = None) -> list[Statement]:
    """The statements of a document as it stands, in the order of the text. One with no sentences is one sentence."""
    document = with_standard_entities(document, meanings)
    of_events = {type: meaning for type, meaning in (meanings or bundled_meanings()).items() if meaning.effect in SIGNS}
    deriver = _Deriver(document, of_events)
    events: list[Event | Link] = [*document.events, *document.links]
    known = [event for event in events if event.type in deriver.meanings]
    alike: defaultdict[Statement, list[Statement]] = defaultdict(list)
    for event in sorted(known, key=lambda event: document.anchor(event.id).start):
        for statement in deriver.statements(event):
            alike[replace(statement, mechanism="", sites=(), confidence=None, annotations=())].append(statement)
    return [_merged(statements) for statements in alike.values()]
