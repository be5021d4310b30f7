"""Gives entities their identifiers, from the name tables and from what the rest of the document says."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from eventmine.document import Document, Layer, Normalization, Span
from eventmine.entities.concepts import look_up
from eventmine.entities.context import DocumentContext
from eventmine.entities.meanings import LONGEST_NAME, Meaning, exact_meanings, meanings_of
from eventmine.entities.own_names import NameList, OwnName
from eventmine.entities.species import DISTANT, in_species
from eventmine.entities.spellings import coordinated_terms, list_members
from eventmine.entities.tables import Concept
from eventmine.entities.types import COMPLEX, Category, category_of

REFERENCE = "Reference"

# What the document adds to a meaning's log-odds.
_IN_BOTH_FORMS = 8.0  # an abbreviation and its long form share it
_IN_LONG_FORM = 5.0
_NAMED_ELSEWHERE = 3.0  # another name in the document most likely means it
_SHARED_WORDS = 6.0  # times the share of a long form's words that are in its full name
_STUDIED_TOGETHER, _MOST_PAPERS = 1.4, 40  # times log(1 + papers on it and another gene of the document)
_FITS_ROLE = 7.0  # it is a kinase, and the document has it phosphorylate something
_OTHER_SPECIES = -3.0  # the gene has no orthologue in the document's species

_SURE, _SURE_IF_RESPELLED = 0.95, 0.8
_MOST_ALTERNATIVES = 5
_PARTS = re.compile(r"\s*[/:·•]\s*|(?<=\w\w\w)[-–](?=[A-Za-z]\w\w)")
_WORD = re.compile(r"[a-z]{3,}")


class Identification(NamedTuple):
    identifier: str
    name: str
    confidence: float
    alternatives: tuple[str, ...] = ()

    def normalization(self, id: str, span: Span) -> Normalization:
        bare = Normalization(id, REFERENCE, span.id, self.identifier, self.name, layer=Layer.ENTITIES)
        return replace(bare, confidence=self.confidence, alternatives=self.alternatives)


def identify(documents: Iterable[Document], names: NameList | None = None) -> list[Document]:
    """The documents with a Normalization for each entity that has none and whose name is known.

    An entity that lists several genes gets one for each. `names` adds to the tables and overrides them.

    >>> from eventmine.document import Span
    >>> gene = Span("T1", "Gene", ((0, 3),), layer=Layer.ENTITIES)
    >>> [document] = identify([Document("a", "p53 was lost in these mice.", (gene,))])
    >>> [(found.identifier, found.name) for found in document.all(Normalization)]
    [('MGI:98834', 'Trp53')]
    """
    return [_identified(document, names or NameList()) for document in documents]


def needs_look_up(document: Document) -> bool:
    """Whether statements and search identify its entities. Once it has any identifier, a gap is somebody's choice."""
    return bool(document.entities) and not document.all(Normalization)


def with_identifiers(document: Document) -> Document:
    return _identified(document, NameList()) if needs_look_up(document) else document


def _identified(document: Document, names: NameList) -> Document:
    settled = {normalization.target for normalization in document.all(Normalization)}
    rejected = document.coverage.rejected if document.coverage else ()
    refused = {(wrong.target, wrong.identifier) for wrong in rejected if isinstance(wrong, Normalization)}
    identifier, ids = Identifier(DocumentContext(document), names), document.fresh_ids("N")

    added = []
    for span in document.entities:
        for found in identifier(span) if span.id not in settled else ():
            if (span.id, found.identifier) not in refused:
                added.append(found.normalization(next(ids), span))
    return document.with_annotations([*document.annotations, *added]) if added else document


class Identifier:
    """Identifies the entities of one document."""

    def __init__(self, context: DocumentContext, names: NameList) -> None:
        self._context, self._names = context, names
        self._known: dict[tuple[str, Category | None, str], list[Identification]] = {}

    def __call__(self, span: Span) -> list[Identification]:
        name, category = self._context.name(span), category_of(span.type)
        if category == Category.PROCESS and not self._names.get(name):
            name = self._context.narrower_name(span) or name
        question = name, category, self._context.species(span) if category == Category.GENE else ""
        if question not in self._known:
            distinct = {found.identifier: found for found in self._identify(*question)}
            self._known[question] = list(distinct.values())
        return self._known[question]

    def _identify(self, name: str, category: Category | None, species: str) -> Iterator[Identification]:
        own = self._own_name(name, category)
        if own:
            yield from (_as_listed(own, identifier, species) for identifier in own.identifiers)
            return
        if category is None or species == DISTANT or len(name) > LONGEST_NAME:
            return
        members = self._members(name) if category == Category.GENE else _coordinated(name, category)
        for member in members:
            yield from self._identify(member, category, species)
        if not members and (found := self._likeliest(name, category, species)):
            yield found

    def _own_name(self, name: str, category: Category | None) -> OwnName | None:
        """The user's entry for the name or its long form, unless that is for another kind of entity."""
        if not self._names:
            return None
        own = self._names.get(name) or self._names.get(self._context.long_forms.get(name, name))
        if own is None or category is None:
            return own
        concept = look_up(own.identifiers[0]) if own.identifiers else None
        listed_as = category_of(own.type or (concept.type if concept else ""))
        return own if listed_as in (None, category) else None

    def _members(self, name: str) -> list[str]:
        """The genes that a name lists. "ERK1/2" lists all of a family, which is one thing, and "Smad2/3" does not."""

        def is_known(member: str) -> bool:
            return bool(self._names.get(member) or meanings_of(member, Category.GENE)[0])

        whole, as_written = meanings_of(name, Category.GENE)
        members = list_members(name)
        if whole and (as_written or not members):
            concept = whole[0].concept
            is_list_itself = concept.members and concept.type != COMPLEX and re.search(r"\d_\d", concept.name)
            if not is_list_itself and (concept.members or whole[0].listed):
                return []
        if members and all(map(is_known, members)):
            return members
        if whole or name in self._context.long_forms or name in self._context.short_forms:
            return []
        parts = _PARTS.split(name)
        return parts if len(parts) > 1 and all(exact_meanings(part, Category.GENE) for part in parts) else []

    def _likeliest(self, name: str, category: Category, species: str) -> Identification | None:
        meanings, as_written = self._meanings(name, category)
        scores: dict[str, float] = {}
        concepts: dict[str, Concept] = {}
        for concept, score, _ in meanings:
            group = concept.group
            own = in_species(concept, species) if concept.species else concept
            if len(meanings) > 1:
                score += self._evidence(concept, name) + _OTHER_SPECIES * (own.species not in ("", species))
            if score > scores.get(group, -math.inf):
                scores[group] = score
            if group not in concepts or concept.species == species != concepts[group].species:
                concepts[group] = own
        if not scores:
            return None

        best, *others = sorted(scores, key=lambda group: -scores[group])
        share = 1 / sum(math.exp(score - scores[best]) for score in scores.values())
        confidence = round(share * (_SURE if as_written else _SURE_IF_RESPELLED), 3)
        alternatives = tuple(concepts[group].identifier for group in others[:_MOST_ALTERNATIVES])
        return Identification(concepts[best].identifier, concepts[best].name, confidence, alternatives)

    def _evidence(self, concept: Concept, name: str) -> float:
        papers = min(self._context.papers_with_neighbours(concept, name), _MOST_PAPERS)
        return (
            _NAMED_ELSEWHERE * self._context.is_named_otherwise(concept, name)
            + _STUDIED_TOGETHER * math.log1p(papers)
            + _FITS_ROLE * self._context.fits_role(concept, name)
        )

    def _meanings(self, name: str, category: Category) -> tuple[Sequence[Meaning], bool]:
        """An abbreviation and its long form are identified together."""
        long = self._context.long_forms.get(name) or self._context.long_forms.get(name.removesuffix("s"))
        if not long and name not in self._context.short_forms:
            return meanings_of(name, category)
        short, long = (name, long) if long else (self._context.short_forms[name], name)
        of_short, _ = meanings_of(short, category)
        of_long, long_as_written = meanings_of(long, category)

        shared = {meaning.concept.group for meaning in of_short} & {meaning.concept.group for meaning in of_long}
        meanings = []
        for meaning in of_long:
            bonus = _IN_BOTH_FORMS if meaning.concept.group in shared else _IN_LONG_FORM * long_as_written
            meanings.append(meaning._replace(score=meaning.score + bonus))
        for meaning in of_short:
            overlap = _shared_words(long, meaning.concept)
            if overlap or (category == Category.GENE and not (of_long and long_as_written)):
                bonus = _IN_BOTH_FORMS if meaning.concept.group in shared else _SHARED_WORDS * overlap
                meanings.append(meaning._replace(score=meaning.score + bonus))
        return meanings, bool(shared) or long_as_written


def _coordinated(name: str, category: Category) -> list[str]:
    terms = [] if meanings_of(name, category)[1] else coordinated_terms(name)
    return terms if all(meanings_of(term, category)[0] for term in terms) else []


def _shared_words(long_form: str, concept: Concept) -> float:
    words = {word[:5] for word in _WORD.findall(long_form.lower())}
    described = look_up(concept.identifier) or concept
    own = {word[:5] for word in _WORD.findall(f"{described.name} {described.full_name}".lower())}
    return len(words & own) / max(len(words), 1)


def _as_listed(own: OwnName, identifier: str, species: str) -> Identification:
    concept = look_up(identifier)
    if concept and concept.species and own.any_species:
        concept = in_species(concept, species)
        return Identification(concept.identifier, concept.name, 1.0)
    return Identification(identifier, own.standard or (concept.name if concept else own.text), 1.0)
