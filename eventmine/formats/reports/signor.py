"""SIGNOR's table for submissions. Its EFFECT is the consequence for B, and its MECHANISM is how A brings that about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from eventmine.entities.concepts import look_up
from eventmine.entities.types import CHEMICAL, COMPLEX, DISEASE, FAMILY, MICRORNA, PROCESS
from eventmine.formats.reports.agents import database_and_id, is_molecule, kind, net_modification
from eventmine.formats.reports.stated import SUGGESTED, Assertion, PaperStatements, facts
from eventmine.formats.reports.tables import tab_separated
from eventmine.statements import Agent, Statement
from eventmine.statements.meanings import BINDS, DECREASES, INCREASES, MODIFICATIONS

COLUMNS = (
    *("ENTITYA", "TYPEA", "IDA", "DATABASEA", "ENTITYB", "TYPEB", "IDB", "DATABASEB", "EFFECT", "MECHANISM", "RESIDUE"),
    *("SEQUENCE", "TAX_ID", "CELL_DATA", "TISSUE_DATA", "MODULATOR_COMPLEX", "TARGET_COMPLEX", "MODIFICATIONA"),
    *("MODASEQ", "MODIFICATIONB", "MODBSEQ", "PMID", "DIRECT", "NOTES", "ANNOTATOR", "SENTENCE"),
)
UNKNOWN, FORM_COMPLEX = "unknown", "form complex"
DIRECTIONS = {INCREASES: "up-regulates", DECREASES: "down-regulates"}
# What follows "quantity", for more and for less of it, and the MECHANISM, by our mechanism.
_AMOUNTS = {
    "transcription": (" by expression", " by repression", "transcriptional regulation"),
    "expression": (" by expression", " by repression", ""),
    "translation": ("", "", "translation regulation"),
    "degradation": (" by stabilization", " by destabilization", ""),
    "stabilization": (" by stabilization", " by destabilization", ""),
}
_OWN_MEANS = ("transcription", "expression", "translation")  # which no binding or modification of B explains
_MEANS = {"cleavage": "cleavage", "localization": "relocalization", "secretion": "relocalization"}
_TYPES = {
    CHEMICAL: "chemical",
    FAMILY: "proteinfamily",
    COMPLEX: "complex",
    MICRORNA: "mirna",
    PROCESS: "phenotype",
    DISEASE: "phenotype",
}
_TAXA = {"mouse": "10090", "rat": "10116"}


def to_signor(papers: Iterable[PaperStatements], losses: Counter[str]) -> Iterator[str]:
    yield tab_separated(COLUMNS)
    for paper in papers:
        pairs: defaultdict[object, list[Assertion]] = defaultdict(list)
        for assertion in facts(paper, losses):
            statement = assertion.statement
            if database_and_id(statement.subject)[0] and database_and_id(statement.object)[0]:
                # A suggestion never shares a row with reviewed work.
                key = statement.sentence, statement.subject, statement.object, assertion.state == SUGGESTED
                pairs[key].append(assertion)
            else:
                losses["statements with an end that has no identifier"] += 1
        for assertions in pairs.values():
            for row in _rows(paper, assertions):
                if not {row["DATABASEA"], row["DATABASEB"]} <= {"UNIPROT", "ChEBI"}:
                    losses["SIGNOR's own ids for families, complexes and phenotypes (rows written with ours)"] += 1
                yield tab_separated(row.get(column, "") for column in COLUMNS)


def _rows(paper: PaperStatements, assertions: Sequence[Assertion]) -> Iterator[dict[str, str]]:
    """For what one sentence says of one pair. "A phosphorylates and inhibits B" is one row for each site."""
    effects, means = [], []
    for assertion in assertions:
        statement = assertion.statement
        if _effect(statement) in (UNKNOWN, FORM_COMPLEX):
            means += [assertion] * (assertion.direct and bool(_mechanism(statement)))
        elif statement.mechanism not in _OWN_MEANS:
            effects.append(assertion)
    joined = list(product(effects, means))
    alone = [assertion for assertion in assertions if not (joined and (assertion in effects or assertion in means))]

    for effect, how in (*joined, *zip(alone, alone, strict=True)):
        statement = effect.statement
        row = {
            **_end("A", statement.subject),
            **_end("B", statement.object),
            "EFFECT": _effect(statement),
            "MECHANISM": _mechanism(how.statement),
            "TAX_ID": _taxon(statement),
            "PMID": paper.citation.pmid,
            "DIRECT": "YES" if how.direct else "NO",
            "NOTES": _notes(paper, list(dict.fromkeys([how, effect]))),
            "ANNOTATOR": "EventMine (not reviewed)" if effect.state == SUGGESTED else paper.curator_of(effect),
            "SENTENCE": effect.sentence,
        }
        for site in how.statement.sites or ("",):
            yield {**row, "RESIDUE": site}


def _effect(statement: Statement) -> str:
    if statement.effect == BINDS:
        return FORM_COMPLEX
    direction = DIRECTIONS.get(statement.effect)
    if not direction or statement.aspect not in ("activity", "amount"):
        return UNKNOWN
    if not is_molecule(statement.object):
        return direction
    if statement.aspect == "activity":
        return f"{direction} activity"
    more, less, _ = _AMOUNTS.get(statement.mechanism, ("", "", ""))
    return f"{direction} quantity{more if statement.effect == INCREASES else less}"


def _mechanism(statement: Statement) -> str:
    if statement.effect == BINDS:
        return "binding"
    if statement.aspect not in ("activity", "amount"):
        return net_modification(statement) or (
            _MEANS.get(statement.aspect, "") if statement.effect == INCREASES else ""
        )
    if statement.mechanism.removeprefix("de") in (*MODIFICATIONS, "cleavage"):
        return statement.mechanism
    if statement.mechanism in ("degradation", "stabilization"):
        return {INCREASES: "stabilization", DECREASES: "destabilization"}.get(statement.effect, "")
    return _AMOUNTS.get(statement.mechanism, ("", "", ""))[2]


def _end(side: str, agent: Agent) -> dict[str, str]:
    """SIGNOR names the human protein, and gives the experiment's species apart."""
    name, (database, id) = agent.name, database_and_id(agent)
    concept = look_up(agent.identifier)
    concept = (concept and concept.human and look_up(concept.human)) or concept
    if concept and concept.uniprot:
        name, id, database = concept.name, concept.uniprot, "UNIPROT"
    elif database == "UniProt":
        database = "UNIPROT"
    else:
        id, database = f"{database}:{id}", "ChEBI" if database == "CHEBI" else database
    type = _TYPES.get(kind(agent) or "", "protein")
    return {f"ENTITY{side}": name, f"TYPE{side}": type, f"ID{side}": id, f"DATABASE{side}": database}


def _taxon(statement: Statement) -> str:
    concepts = (look_up(agent.identifier) for agent in (statement.object, statement.subject))
    return next((_TAXA[concept.species] for concept in concepts if concept and concept.species in _TAXA), "")


def _notes(paper: PaperStatements, assertions: Sequence[Assertion]) -> str:
    """The statements in words, which say what the columns cannot."""
    notes = ["; ".join(str(assertion.statement) for assertion in assertions)]
    if assertions[0].state == SUGGESTED:
        confidences = [assertion.statement.confidence for assertion in assertions]
        least = min((confidence for confidence in confidences if confidence is not None), default=None)
        notes.append("Suggested, not reviewed" + ("" if least is None else f" (confidence {least:.2f})"))
    if not paper.citation.pmid:
        notes.append(f"From {paper.citation.doi or paper.citation.pmcid or paper.name}")
    return ". ".join(notes) + "."
