"""Looks concepts up by identifier or by the start of a name, checks identifiers and gives their addresses."""

import re
from typing import NamedTuple
from urllib.parse import quote

from eventmine.entities.meanings import ranked
from eventmine.entities.tables import Concept, bundled_tables
from eventmine.entities.types import category_of
from eventmine.entities.words import name_key


class _Registry(NamedTuple):
    prefix: str
    pattern: str
    example: str
    address: str


_UNIPROT = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?"
_REGISTRIES = (
    _Registry("HGNC", r"\d+", "11998", "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:{}"),
    _Registry("MGI", r"\d+", "98834", "https://www.informatics.jax.org/accession/MGI:{}"),
    _Registry("RGD", r"\d+", "3889", "https://rgd.mcw.edu/rgdweb/report/gene/main.html?id={}"),
    _Registry("NCBIGene", r"\d+", "7157", "https://www.ncbi.nlm.nih.gov/gene/{}"),
    _Registry("UniProt", _UNIPROT, "P04637", "https://www.uniprot.org/uniprotkb/{}"),
    _Registry("FPLX", r"\w+", "ERK", "https://bioregistry.io/fplx:{}"),
    _Registry("CHEBI", r"\d+", "9168", "https://www.ebi.ac.uk/chebi/searchId.do?chebiId=CHEBI:{}"),
    _Registry("GO", r"\d{7}", "0006915", "https://amigo.geneontology.org/amigo/term/GO:{}"),
    _Registry("MESH", r"[CD]\d{6}(?:\d{3})?", "D000544", "https://meshb.nlm.nih.gov/record/ui?ui={}"),
)
_BY_PREFIX = {registry.prefix.lower(): registry for registry in _REGISTRIES}
_BY_PREFIX |= dict.fromkeys(("up", "uniprotkb"), _BY_PREFIX["uniprot"])
_BY_PREFIX |= dict.fromkeys(("entrez", "entrezgene", "geneid", "ncbi_gene"), _BY_PREFIX["ncbigene"])
_BY_PREFIX |= {"famplex": _BY_PREFIX["fplx"], "msh": _BY_PREFIX["mesh"]}
_ANY_IDENTIFIER = re.compile(r"[A-Za-z][\w.-]*:\S+")


def standard_identifier(identifier: str) -> str:
    """With the prefix as the tables write it. Another database's identifier is left as it is.

    >>> standard_identifier("MeSH: d000544"), standard_identifier("chebi:CHEBI:9168")
    ('MESH:D000544', 'CHEBI:9168')
    """
    prefix, colon, local = (part.strip() for part in identifier.partition(":"))
    registry = _BY_PREFIX.get(prefix.lower())
    if not registry or not colon:
        return identifier.strip()
    if registry.prefix != "FPLX":
        local = local.upper().removeprefix(f"{registry.prefix}:")
    return f"{registry.prefix}:{local}"


def identifier_fault(identifier: str) -> str | None:
    """Why this is not a well-formed identifier, or None if it is. Any database may be named."""
    standard = standard_identifier(identifier)
    if not _ANY_IDENTIFIER.fullmatch(standard):
        return f"{identifier!r} is not an identifier: write a database, a colon and an id, such as HGNC:11998"
    prefix, _, local = standard.partition(":")
    registry = _BY_PREFIX.get(prefix.lower())
    if registry and not re.fullmatch(registry.pattern, local, re.ASCII):
        return f"{identifier!r} is not an identifier of {prefix}, which look like {prefix}:{registry.example}"
    return None


def address(identifier: str) -> str | None:
    """The concept's page in its database, for the databases that the tables draw on."""
    prefix, _, local = standard_identifier(identifier).partition(":")
    registry = _BY_PREFIX.get(prefix.lower())
    return registry.address.format(quote(local)) if registry and not identifier_fault(identifier) else None


def look_up(identifier: str) -> Concept | None:
    """The concept, also by its NCBI Gene, UniProt or MeSH id.

    >>> gene = look_up("MGI:98834")
    >>> gene.name, gene.species, gene.ncbi, gene.uniprot, gene.human
    ('Trp53', 'mouse', '22059', 'P02340', 'HGNC:11998')
    """
    tables = bundled_tables()
    concept = tables.get(standard_identifier(identifier))
    if concept and concept.human and (orthologue := tables.get(concept.human)):
        return concept._replace(full_name=orthologue.full_name)
    return concept


def search(typed: str, type: str | None = None, limit: int = 10) -> list[Concept]:
    """Concepts with this identifier, with this name or with a name that starts so, the likeliest first.

    `type` keeps those that an entity of that type can be. A human gene is followed by its orthologues
    only where the whole name was typed.

    >>> search("rapamyc")[0].name
    'sirolimus'
    """
    tables, key = bundled_tables(), name_key(typed)
    if concept := look_up(typed):
        return [concept]
    if not key:
        return []

    wanted = category_of(type) if type else None
    exact = [meaning.concept for meaning in ranked(tables.senses(key), typed)]
    orthologues = [look_up(other) for gene in exact[:1] for other in (gene.mouse, gene.rat) if other]
    found: dict[str, Concept] = {}
    for candidates in (exact[:1], orthologues, exact, map(tables.concept, tables.completions(key))):
        for candidate in filter(None, candidates):
            if len(found) >= limit:
                break
            if wanted is None or category_of(candidate.type) == wanted:
                found.setdefault(candidate.identifier, candidate)
    return list(found.values())
