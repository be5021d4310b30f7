"""When statements from different documents are the same, or conflict."""

from collections.abc import Iterable
from typing import NamedTuple

from eventmine.entities.concepts import look_up
from eventmine.statements.meanings import BINDS, DECREASES, INCREASES
from eventmine.statements.statement import Agent, Statement

_OPPOSITE = {INCREASES: DECREASES, DECREASES: INCREASES}


def agent_key(agent: Agent) -> str:
    """Its identifier, that of its human orthologue if it has one, or else its words without case."""
    concept = look_up(agent.identifier) if agent.identifier else None
    return (concept and concept.human) or agent.identifier or agent.name.casefold()


class StatementKey(NamedTuple):
    """What equal statements share. Sites and mechanisms are details of the evidence."""

    subject: str
    effect: str
    object: str
    aspect: str
    negated: bool

    @classmethod
    def of(cls, statement: Statement) -> "StatementKey":
        ends = [agent_key(statement.subject), agent_key(statement.object)]
        subject, object = sorted(ends) if statement.effect == BINDS else ends
        return cls(subject, statement.effect, object, statement.aspect, statement.negated)

    @property
    def opposite(self) -> "StatementKey | None":
        """The key of the statements that conflict with this one."""
        return self._replace(effect=_OPPOSITE[self.effect]) if self.effect in _OPPOSITE and not self.negated else None


def combined_confidence(confidences: Iterable[float | None]) -> float:
    """The chance that at least one paper says it, from each paper's best. One that no model suggested is certain."""
    doubt = 1.0
    for confidence in confidences:
        doubt *= 1 - (1.0 if confidence is None else confidence)
    return 1 - doubt
