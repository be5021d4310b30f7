"""A document's statements with all that the exports say about them. Workers send this in the document's place."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple
from typing import Any, NamedTuple

from eventmine.document import Citation, Document
from eventmine.formats.papers.identifiers import with_id_from_name
from eventmine.formats.reports.evidence import States, review_state, section_at
from eventmine.statements import Agent, Meanings, Statement, derive
from eventmine.statements.meanings import MODIFICATIONS, bundled_meanings

SUGGESTED = "suggested"
# Who reviewed a document, by its name.
Curators = Callable[[str], str]
_CONTACT = (*MODIFICATIONS, "cleavage", "binding")  # what one molecule can do to another by touching it


class Assertion(NamedTuple):
    """One statement in one sentence. `direct` is true where the subject itself modifies, cuts or binds the object."""

    statement: Statement
    sentence: str
    section: str
    state: str
    direct: bool

    @property
    def is_reviewed(self) -> bool:
        return self.state in ("accepted", "added")


class PaperStatements(NamedTuple):
    """`silent` counts the document's events that are in no statement."""

    name: str
    citation: Citation
    assertions: list[Assertion]
    silent: int = 0
    curator: str = ""

    def curator_of(self, assertion: Assertion) -> str:
        return self.curator if assertion.is_reviewed else ""


def stated(
    document: Document,
    states: States | None = None,
    meanings: Meanings | None = None,
    curators: Curators | None = None,
) -> PaperStatements:
    statements = derive(document, meanings)
    known = states(document.name) if states and statements else {}
    assertions = [
        Assertion(
            statement,
            " ".join(document.text[slice(*statement.sentence)].split()),
            section_at(document, statement.sentence[0]),
            statement_state(document, statement, known),
            _is_direct(document, statement, meanings or bundled_meanings()),
        )
        for statement in statements
    ]
    used = {id for statement in statements for id in statement.annotations}
    silent = sum(event.id not in used for event in document.events)
    curator = curators(document.name) if curators and statements else ""
    citation = with_id_from_name(document.citation, document.name)
    return PaperStatements(document.name, citation, assertions, silent, curator)


def statement_state(document: Document, statement: Statement, states: Mapping[str, str]) -> str:
    """A statement is a suggestion while any event that it rests on is."""
    found = [review_state(document[id], states) for id in statement.annotations]
    return SUGGESTED if SUGGESTED in found else found[0]


def _is_direct(document: Document, statement: Statement, meanings: Meanings) -> bool:
    """No regulation may come between the two, unless it is the same word, as GENIA marks "phosphorylates"."""
    if statement.aspect not in _CONTACT:
        return False
    events = [document[id] for id in statement.annotations]
    acts = [event for event in events if meanings[event.type].aspect == statement.aspect]
    words = {document.anchor(event.id).fragments for event in acts}
    return all(event.type == "Catalysis" or document.anchor(event.id).fragments in words for event in events)


def facts(paper: PaperStatements, losses: Counter[str]) -> Iterator[Assertion]:
    """For a format that would show any statement as a plain fact."""
    for assertion in paper.assertions:
        if assertion.statement.negated:
            losses["negated statements"] += 1
        elif assertion.statement.speculated:
            losses["speculated statements"] += 1
        else:
            yield assertion


def paper_to_line(paper: PaperStatements) -> dict[str, Any]:
    assertions = [[astuple(assertion.statement), *assertion[1:]] for assertion in paper.assertions]
    citation = {field: value for field, value in vars(paper.citation).items() if value}
    return {"name": paper.name, "citation": citation, "assertions": assertions, "silent": paper.silent}


def paper_from_line(data: Mapping[str, Any]) -> PaperStatements:
    assertions = [Assertion(_statement(fields), *others) for fields, *others in data["assertions"]]
    return PaperStatements(data["name"], Citation(**data["citation"]), assertions, data["silent"])


def _statement(fields: Iterable[Any]) -> Statement:
    values: list[Any] = [tuple(field) if isinstance(field, list) else field for field in fields]
    subject, effect, object, *others = values
    return Statement(Agent(*subject), effect, Agent(*object), *others)
