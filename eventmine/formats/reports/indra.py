"""INDRA's JSON, as a reader gives it: a statement for each sentence, which INDRA's own assembly then merges."""

import json
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator

from eventmine.entities.concepts import look_up
from eventmine.formats.reports.agents import database_and_id, net_modification, residue_and_position
from eventmine.formats.reports.stated import Assertion, PaperStatements
from eventmine.formats.serialization import Json
from eventmine.statements import Agent, Statement
from eventmine.statements.meanings import BINDS, DECREASES, INCREASES

_REGULATIONS = {
    (INCREASES, "activity"): "Activation",
    (DECREASES, "activity"): "Inhibition",
    (INCREASES, "amount"): "IncreaseAmount",
    (DECREASES, "amount"): "DecreaseAmount",
}
_NAMESPACES = {"UniProt": "UP", "NCBIGene": "EGID"}
_PREFIXED = ("CHEBI", "GO")  # INDRA repeats these in the id
_LETTERS = dict(zip("Ser Thr Tyr Lys Arg Asn Asp Pro Cys His Glu".split(), "STYKRNDPCHE", strict=True))  # noqa: SIM905


def to_indra(papers: Iterable[PaperStatements], losses: Counter[str]) -> Iterator[str]:
    separator = "\n"
    yield "["
    for paper in papers:
        for number, assertion in enumerate(paper.assertions):
            bodies = _bodies(assertion.statement)
            if not bodies:
                is_signed = assertion.statement.effect in (INCREASES, DECREASES)
                losses[
                    f"statements about {assertion.statement.aspect}" if is_signed else "statements with no sign"
                ] += 1
            for body in bodies:
                confidence = assertion.statement.confidence
                data = {
                    **body,
                    "belief": 1 if confidence is None or assertion.is_reviewed else confidence,
                    "evidence": [_evidence(paper, assertion)],
                    "id": str(uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([paper.name, number, body]))),
                }
                yield separator + json.dumps(data)
                separator = ",\n"
    yield "\n]\n"


def _bodies(statement: Statement) -> list[Json]:
    """The type and agents of each INDRA statement: one for each site, and none if INDRA has no such type."""
    subject, object = _agent(statement.subject), _agent(statement.object)
    if statement.effect == BINDS:
        return [{"type": "Complex", "members": [subject, object]}]
    if type := _REGULATIONS.get((statement.effect, statement.aspect)):
        activity = {"obj_activity": "activity"} if statement.aspect == "activity" else {}
        return [{"type": type, "subj": subject, "obj": object, **activity}]
    if not (modification := net_modification(statement)):
        return []
    body = {"type": modification.capitalize(), "enz": subject, "sub": object}
    sites = [site for site in map(residue_and_position, statement.sites) if site[0] in _LETTERS]
    return [{**body, "residue": _LETTERS[residue], "position": position} for residue, position in sites] or [body]


def _agent(agent: Agent) -> Json:
    database, id = database_and_id(agent)
    if not database:
        return {"name": agent.name, "db_refs": {"TEXT": agent.name}}
    references = {_NAMESPACES.get(database, database): f"{database}:{id}" if database in _PREFIXED else id}
    if concept := look_up(agent.identifier):
        others = {"UP": concept.uniprot, "EGID": concept.ncbi, "MESH": concept.mesh}
        references = {namespace: other for namespace, other in others.items() if other} | references
    return {"name": agent.name, "db_refs": references}


def _evidence(paper: PaperStatements, assertion: Assertion) -> Json:
    statement, citation = assertion.statement, paper.citation
    references = {"PMID": citation.pmid, "PMCID": citation.pmcid, "DOI": citation.doi}
    annotations = {
        "document": paper.name,
        "state": assertion.state,
        "curator": paper.curator_of(assertion),
        "mechanism": statement.mechanism,
    }
    epistemics = {"direct": assertion.direct, "negated": statement.negated, "hypothesis": statement.speculated}
    return {
        "source_api": "eventmine",
        **({"pmid": citation.pmid} if citation.pmid else {}),
        "text": assertion.sentence,
        "text_refs": {key: value for key, value in references.items() if value},
        "annotations": {key: value for key, value in annotations.items() if value},
        "epistemics": {**epistemics, **({"section_type": assertion.section} if assertion.section else {})},
    }
