"""BEL Script, with identifiers and names together as in `p(HGNC:11998 ! TP53)`. Reading it needs no network."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from eventmine.entities.types import CHEMICAL, COMPLEX, DISEASE, GENE_TYPES, MICRORNA, PROCESS
from eventmine.formats.reports.agents import database_and_id, is_molecule, kind, residue_and_position
from eventmine.formats.reports.stated import Assertion, PaperStatements, facts
from eventmine.statements import Agent, Statement
from eventmine.statements.meanings import BINDS, REGULATES

# The header comes before any statement is known, so other databases' identifiers go whole under OTHER.
_NAMESPACES = ("HGNC", "MGI", "RGD", "NCBIGene", "UniProt", "FPLX", "CHEBI", "GO", "MESH")
_OTHER, _WORDS = "OTHER", "TEXT"
_ANNOTATIONS = ("ReviewState", "Curator", "Confidence", "Section", "Mechanism")
_FUNCTIONS = {CHEMICAL: "a", COMPLEX: "complex", DISEASE: "path", MICRORNA: "m", PROCESS: "bp"}
_MODIFICATIONS = {
    "phosphorylation": "Ph",
    "ubiquitination": "Ub",
    "acetylation": "Ac",
    "methylation": "Me",
    "sumoylation": "Sumo",
    "glycosylation": "Glyco",
    "hydroxylation": "Hy",
}


def to_bel(papers: Iterable[PaperStatements], losses: Counter[str]) -> Iterator[str]:
    yield from (f"{line}\n" for line in _header())
    for paper in papers:
        for assertion in facts(paper, losses):
            if relations := _relations(assertion):
                yield "\n".join(["", *_context(paper, assertion), *relations, "UNSET ALL", ""])
            else:
                losses[f"statements about {assertion.statement.aspect}"] += 1


def _header() -> Iterator[str]:
    yield 'SET DOCUMENT Name = "Statements from EventMine"'
    yield 'SET DOCUMENT Version = "1.0.0"'
    yield 'SET DOCUMENT Authors = "EventMine, and the Curator that a statement names"'
    yield 'SET DOCUMENT ContactInfo = "Not given"'
    yield 'SET DOCUMENT Description = "ReviewState says whether a curator has reviewed a statement."'
    yield from (f'DEFINE NAMESPACE {name} AS PATTERN ".*"' for name in (*_NAMESPACES, _OTHER, _WORDS))
    yield from (f'DEFINE ANNOTATION {name} AS PATTERN ".*"' for name in _ANNOTATIONS)


def _quoted(text: str) -> str:
    """On one line. PyBEL takes ` //` for a comment even inside quotes, so its second slash is escaped."""
    escaped = re.sub(r'["\\]|(?<= /)/', r"\\\g<0>", " ".join(text.split()))
    return f'"{escaped}"'


def _context(paper: PaperStatements, assertion: Assertion) -> Iterator[str]:
    citation, statement = paper.citation, assertion.statement
    sources = {"PubMed": citation.pmid, "DOI": citation.doi, "Other": citation.pmcid or paper.name}
    source, reference = next((source, reference) for source, reference in sources.items() if reference)
    yield f'SET Citation = {{"{source}", {_quoted(reference)}}}'
    yield f"SET Evidence = {_quoted(assertion.sentence)}"

    confidence = "" if statement.confidence is None else f"{statement.confidence:.2f}"
    values = assertion.state, paper.curator_of(assertion), confidence, assertion.section, statement.mechanism
    yield from (f"SET {name} = {_quoted(value)}" for name, value in zip(_ANNOTATIONS, values, strict=True) if value)


def _relations(assertion: Assertion) -> list[str]:
    statement = assertion.statement
    subject = _term(statement.subject)
    if statement.effect == BINDS:
        # A complex alone would be a node, and only a relation has evidence.
        is_possible = is_molecule(statement.subject) and is_molecule(statement.object)
        return [f"{subject} directlyIncreases complex({subject}, {_term(statement.object)})"] * is_possible
    is_direct = assertion.direct and statement.effect != REGULATES
    relation = f"directly{statement.effect.capitalize()}" if is_direct else statement.effect
    return [f"{subject} {relation} {changed}" for changed in _changed(statement)]


def _changed(statement: Statement) -> list[str]:
    """What changes in the object: a term for each site, and none if BEL has no word for it."""
    agent, aspect = statement.object, statement.aspect
    term = _term(agent)
    if not is_molecule(agent):
        return [term] if aspect in ("activity", "amount") else []
    if aspect in ("activity", "secretion"):
        return [f"{aspect[:3]}({term})"]

    is_protein, name = term.startswith("p("), _name(agent)
    if aspect == "amount":
        return [f"r({name})" if is_protein and statement.mechanism == "transcription" else term]
    if kind(agent) not in GENE_TYPES or kind(agent) == MICRORNA:
        return []
    if aspect == "cleavage":
        return [f'p({name}, frag("?"))']
    if statement.mechanism.startswith("DNA"):
        return [f"g({name}, gmod(Me))"]
    if aspect not in _MODIFICATIONS:
        return []
    sites = [[part for part in residue_and_position(site) if part] for site in statement.sites] or [[]]
    return [f"p({name}, pmod({', '.join([_MODIFICATIONS[aspect], *site])}))" for site in sites]


def _term(agent: Agent) -> str:
    type = kind(agent) or ""
    return f"{_FUNCTIONS.get(type, 'p' if type in GENE_TYPES else 'a')}({_name(agent)})"


def _name(agent: Agent) -> str:
    database, id = database_and_id(agent)
    if not database:
        return f"{_WORDS}:{_word(agent.name)}"
    if database not in _NAMESPACES:
        database, id = _OTHER, agent.identifier
    return f"{database}:{_word(id)} ! {_word(agent.name)}"


def _word(text: str) -> str:
    return text if text.isascii() and text.isalnum() else _quoted(text)
