"""Identifiers as the NCBI's taggers write them, in PubTator and in BioC."""

import re
from collections.abc import Iterator

from eventmine.document import Normalization, Span
from eventmine.formats.annotations.adoption import word

GENE, TAXON, MESH = "NCBIGene", "NCBITaxon", "MESH"
# They leave out the database where the type implies it.
_DATABASES = {
    **dict.fromkeys(("Protein", "FamilyName", "DomainMotif"), GENE),
    **dict.fromkeys(("Species", "Genus", "Strain", "OrganismTaxon"), TAXON),
    **dict.fromkeys(("Chemical", "ChemicalEntity", "Disease", "DiseaseOrPhenotypicFeature"), MESH),
}
_NONE = ("", "-", "-1", "None", "null")
_SPECIES = re.compile(r"(?:tax|taxon|focus|left|right|prefix):\*?([0-9]+)", re.I)  # GNorm2 says how it chose one


def identifiers(span: Span, listed: str) -> list[Normalization]:
    """A mention's identifiers from `6774;6772`, `20848(Tax:10090)`, `MESH:D003920`, or `-` for none."""
    # A variant's identifier has these marks inside it.
    parts = re.split(r"[;,|()]", listed) if span.type in _DATABASES else [listed]
    found = dict.fromkeys(_qualified(span.type, [word(part) for part in parts]))
    return [Normalization("", "Reference", span.id, identifier) for identifier in found]


def _qualified(type: str, parts: list[str]) -> Iterator[str]:
    for part in parts:
        if species := _SPECIES.fullmatch(part):
            yield f"{TAXON}:{species[1]}"
        elif ":" in part:
            yield part
        elif type == "CellLine" and part.lstrip("*").isdecimal():
            yield f"{TAXON}:{part.lstrip('*')}"
        elif part.startswith("OMIM_"):
            yield part.replace("_", ":")
        elif part not in _NONE:
            yield f"{_DATABASES.get(type, type)}:{part.lstrip('*')}"
