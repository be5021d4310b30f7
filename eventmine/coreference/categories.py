"""What sort of thing a noun or an entity type names, so that "this protein" is not linked to an organism.

An entity type gets its category from the words of its name. A type that names none agrees with every noun.
"""

import re
from functools import lru_cache

_NOUNS = {
    "protein": """
        protein gene factor molecule receptor cytokine chemokine lymphokine interleukin enzyme kinase phosphatase
        protease ligase transferase methyltransferase acetyltransferase deacetylase demethylase polypeptide peptide
        glycoprotein phosphoprotein oncoprotein oncogene proto-oncogene protooncogene subunit isoform homolog
        homologue ortholog paralog activator transactivator coactivator co-activator repressor corepressor suppressor
        inhibitor regulator mediator effector adaptor adapter ligand antigen hormone toxin histone transporter
        chaperone sensor precursor transcript mrna cdna locus operon regulon
    """,
    "chemical": "chemical compound drug agent molecule inhibitor ligand hormone metabolite antibiotic substance ion",
    "organism": "organism bacterium bacteria pathogen virus strain species mutant animal mouse patient",
    "cell": "cell line clone",
    "disease": "disease cancer tumor tumour carcinoma malignancy lesion disorder",
    "tissue": "tissue organ",
}
_CATEGORIES: dict[str, frozenset[str]] = {}
for _category, _nouns in _NOUNS.items():
    for _noun in _nouns.split():
        _CATEGORIES[_noun] = _CATEGORIES.get(_noun, frozenset()) | {_category}

_TYPE_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def noun_categories(noun: str) -> frozenset[str]:
    """The categories of a lower-case noun, singular or plural."""
    return _CATEGORIES.get(noun) or _CATEGORIES.get(noun.removesuffix("s"), frozenset())


@lru_cache(maxsize=1000)
def type_categories(entity_type: str) -> frozenset[str]:
    return frozenset().union(*(noun_categories(word.lower()) for word in _TYPE_WORD.findall(entity_type)))
