"""Identifiers as the NCBI's tools write them: NCBI Gene ids for genes, and MeSH ids for all else."""

from collections import defaultdict

from eventmine.document import Document, Normalization
from eventmine.entities.concepts import look_up, standard_identifier
from eventmine.entities.context import DocumentContext
from eventmine.entities.species import in_species
from eventmine.entities.types import GENE_TYPES


def ncbi_identifiers(document: Document) -> dict[str, list[str]]:
    """For each identified span's id, identifiers such as `NCBIGene:7157` and `MESH:D020123`.

    A family or complex gives the genes that usually stand for it, in the document's species.
    An identifier with no counterpart in those two databases is left as it is.
    """
    context = DocumentContext(document)
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for normalization in document.all(Normalization):
        species = context.species(document.anchor(normalization.target))
        counterparts = _counterparts(normalization.identifier, species)
        found[normalization.target] |= dict.fromkeys(counterparts or [normalization.identifier])
    return {span: list(identifiers) for span, identifiers in found.items()}


def _counterparts(identifier: str, species: str) -> list[str]:
    concept = look_up(identifier)
    if not concept or standard_identifier(identifier).startswith(("NCBIGene:", "MESH:")):
        return []
    if concept.type not in GENE_TYPES:
        return [f"MESH:{concept.mesh}"] if concept.mesh else []
    members = [in_species(gene, species) for gene in map(look_up, concept.representatives) if gene]
    return [f"NCBIGene:{gene.ncbi}" for gene in members or [concept] if gene.ncbi]
