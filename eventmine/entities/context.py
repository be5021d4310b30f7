"""What a document says about its names: their species, their abbreviations, their roles and their neighbours."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from eventmine.document import Document, Span
from eventmine.entities.concepts import look_up
from eventmine.entities.meanings import meanings_of
from eventmine.entities.processes import narrower_name
from eventmine.entities.species import main_species, own_species
from eventmine.entities.tables import Concept, bundled_tables
from eventmine.entities.types import category_of
from eventmine.entities.words import name_key
from eventmine.syntax.abbreviations import abbreviations
from eventmine.syntax.typography import NormalView, normal_view

_MAIN_GENES = 100  # the most mentioned, which alone vouch for others
_LOOK_BACK = 60
# What the full name of an enzyme has, by the start of its verb.
_ENZYMES = {
    "phosphoryl": "kinase(?! (?:inhibitor|anchor|associated|substrate))",
    "dephosphoryl": "phosphatase",
    "ubiquit": "ubiquitin|ring finger|F-box|tripartite",
    "deubiquit": "peptidase|deubiquitinase",
    "acetyl": "acetyltransferase",
    "deacetyl": "deacetylase|sirtuin",
    "methyl": "methyltransferase",
    "demethyl": "demethylase",
}
_VERB = f"({'|'.join(_ENZYMES)})"
_ACTS = re.compile(rf" (?:(?:can|could|also|\w+ly) )*{_VERB}(?:in|yl)?at(?:es?|ed(?! (?:by|at|on|in)\b))\b")
_ACTED_BY = re.compile(rf"\b{_VERB}\w+ (?:\S+ ){{0,4}}by $", re.IGNORECASE | re.ASCII)


class DocumentContext:
    """Names are read from the text's normal view. Each fact is worked out when it is first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _view(self) -> NormalView:
        return normal_view(self._document.text, [(span.start, span.end) for span in self._document.entities])

    def name(self, span: Span) -> str:
        fragments = (self._view.text[slice(*self._view.normal(*fragment))] for fragment in span.fragments)
        return " ".join(" ".join(fragments).split())

    def narrower_name(self, process: Span) -> str | None:
        return narrower_name(self._view.text, *self._view.normal(process.start, process.end))

    def species(self, span: Span) -> str:
        start, _ = self._view.normal(span.start, span.end)
        return own_species(self._view.text, start) or self._main_species

    @cached_property
    def _main_species(self) -> str:
        return main_species(self._view.text)

    @cached_property
    def long_forms(self) -> dict[str, str]:
        text, forms = self._view.text, {}
        for short, long in reversed(abbreviations(text)):
            forms[text[slice(*short)]] = " ".join(text[slice(*long)].split())
        return forms

    @cached_property
    def short_forms(self) -> dict[str, str]:
        return {long: short for short, long in self.long_forms.items()}

    def is_named_otherwise(self, concept: Concept, name: str) -> bool:
        """Whether some other name in the document most likely means this concept."""
        return bool(self._keys.get(concept.group, set()) - {name_key(name)})

    def papers_with_neighbours(self, concept: Concept, name: str) -> int:
        """How many papers are about this gene and one that another name in the document means."""
        own = {name_key(name)}
        others = [gene for gene, keys in self._main_genes.items() if keys != own]
        return max((bundled_tables().papers_together(gene, others) for gene in _human_genes(concept)), default=0)

    def fits_role(self, concept: Concept, name: str) -> bool:
        """Whether the gene is the kind of enzyme that does what the name is said to do."""
        enzymes = self._roles.get(name_key(name), ())
        genes = filter(None, map(look_up, _human_genes(concept))) if enzymes else ()
        return any(re.search(enzyme, gene.full_name) for gene in genes for enzyme in enzymes)

    @cached_property
    def _likeliest_alone(self) -> list[tuple[str, Concept]]:
        """The key of each name, with what it would mean by itself: the most mentioned first."""
        names = Counter((self.name(span), category_of(span.type)) for span in self._document.entities)
        found = []
        for (name, category), _ in names.most_common():
            if category is not None:
                found += [(name_key(name), meaning.concept) for meaning in meanings_of(name, category)[0][:1]]
        return found

    @cached_property
    def _keys(self) -> dict[str, set[str]]:
        keys = defaultdict(set)
        for key, concept in self._likeliest_alone:
            keys[concept.group].add(key)
        return keys

    @cached_property
    def _main_genes(self) -> dict[str, set[str]]:
        keys = defaultdict(set)
        for key, concept in self._likeliest_alone:
            for gene in _human_genes(concept):
                keys[gene].add(key)
        return dict(list(keys.items())[:_MAIN_GENES])

    @cached_property
    def _roles(self) -> dict[str, set[str]]:
        text, roles = self._view.text, defaultdict(set)
        for span in self._document.entities:
            start, end = self._view.normal(span.start, span.end)
            if acting := _ACTS.match(text, end) or _ACTED_BY.search(text, max(0, start - _LOOK_BACK), start):
                roles[name_key(self.name(span))].add(_ENZYMES[acting[1].lower()])
        return roles


def _human_genes(concept: Concept) -> tuple[str, ...]:
    """The gene or its human orthologue, or the best known members of a family."""
    return (concept.group,) if concept.group.startswith("HGNC:") else concept.members[:3]
