"""What the databases need to know about a statement's ends and sites."""

import re

from eventmine.entities.concepts import look_up, standard_identifier
from eventmine.entities.types import CHEMICAL, DISEASE, PROCESS, PROTEIN, standard_type
from eventmine.statements import Agent, Statement
from eventmine.statements.meanings import DECREASES, INCREASES, MODIFICATIONS

_TYPES_BY_DATABASE = {"CHEBI": CHEMICAL, "GO": PROCESS, "UniProt": PROTEIN, "NCBIGene": PROTEIN}


def database_and_id(agent: Agent) -> tuple[str, str]:
    database, _, id = standard_identifier(agent.identifier).partition(":")
    return (database, id) if id else ("", "")


def kind(agent: Agent) -> str | None:
    """One of the standard entity types: the concept's, since a corpus may call a family a Protein."""
    concept = look_up(agent.identifier) if agent.identifier else None
    return concept.type if concept else standard_type(agent.type) or _TYPES_BY_DATABASE.get(database_and_id(agent)[0])


def is_molecule(agent: Agent) -> bool:
    return kind(agent) not in (PROCESS, DISEASE)


def net_modification(statement: Statement) -> str:
    """`phosphorylation` for more of it on a protein, `dephosphorylation` for less, and empty for anything else."""
    if statement.aspect not in MODIFICATIONS or statement.mechanism.startswith("DNA"):
        return ""
    return {INCREASES: statement.aspect, DECREASES: f"de{statement.aspect}"}.get(statement.effect, "")


def residue_and_position(site: str) -> tuple[str, str]:
    """`Ser` and `473`."""
    found = re.fullmatch(r"([A-Za-z]+)([0-9]+)", site)
    return (found[1], found[2]) if found else ("", "")
