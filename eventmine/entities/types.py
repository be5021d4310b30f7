"""The types of entity that are tagged, and which of them another schema's type means."""

import re
from enum import IntEnum
from functools import lru_cache

PROTEIN, FAMILY, COMPLEX, MICRORNA = "Protein", "Family", "Complex", "MicroRNA"
VARIANT, CHEMICAL, DISEASE, PROCESS = "Variant", "Chemical", "Disease", "Biological_process"
GENE_TYPES = (PROTEIN, FAMILY, COMPLEX, MICRORNA)
TYPES = (*GENE_TYPES, VARIANT, CHEMICAL, DISEASE, PROCESS)


class Category(IntEnum):
    """Which tables a name is looked up in."""

    GENE = 0
    CHEMICAL = 1
    DISEASE = 2
    PROCESS = 3


_OTHER_NAMES = {
    PROTEIN: "gene genes proteins geneorgeneproduct geneorprotein geneprotein geneproduct ggp gp prge geney genen",
    FAMILY: "familyname genefamily proteinfamily proteinfamilyorgroup",
    COMPLEX: "proteincomplex",
    MICRORNA: "mirna",
    VARIANT: "mutation sequencevariant proteinmutation dnamutation snp",
    CHEMICAL: "chemicals simplechemical chemicalentity drug drugorcompound compound smallmolecule metabolite",
    DISEASE: "diseases diseaseorphenotypicfeature disorder cancer specificdisease diseaseclass",
    PROCESS: "process bioprocess",
}
_CATEGORIES = dict.fromkeys(GENE_TYPES, Category.GENE) | {
    CHEMICAL: Category.CHEMICAL,
    DISEASE: Category.DISEASE,
    PROCESS: Category.PROCESS,
}


def _letters(type: str) -> str:
    return re.sub("[^a-z]", "", type.lower())


@lru_cache(maxsize=1000)
def standard_type(type: str) -> str | None:
    """The one of `TYPES` that a type means, if any.

    >>> standard_type("Gene_or_gene_product"), standard_type("Simple_chemical"), standard_type("Organism")
    ('Protein', 'Chemical', None)
    """
    for standard, others in _OTHER_NAMES.items():
        if _letters(type) in (_letters(standard), *others.split()):
            return standard
    return None


def category_of(type: str) -> Category | None:
    return _CATEGORIES.get(standard_type(type) or "")
