"""Finds the names of genes, variants, chemicals, diseases and processes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from eventmine.document import Document, Layer, Span
from eventmine.entities.boundaries import is_plausible, trimmed
from eventmine.entities.cues import affixed_genes, cued_genes
from eventmine.entities.decoding import FoundName, likely_names, short_forms
from eventmine.entities.matching import SplitText
from eventmine.entities.meanings import exact_meanings, meanings_of
from eventmine.entities.network import TaggingNetwork
from eventmine.entities.own_names import NameList
from eventmine.entities.placing import with_entities
from eventmine.entities.processes import process_matches
from eventmine.entities.tables import Origin, bundled_tables
from eventmine.entities.types import CHEMICAL, COMPLEX, DISEASE, FAMILY, MICRORNA, PROCESS, PROTEIN, VARIANT, Category
from eventmine.syntax.typography import normal_view

BUNDLED = Path(__file__).resolve().parent.parent / "models" / "tagger"

# The confidences of names that the network has no say in.
_EVERYDAY_PROCESS, _OTHER_PROCESS, _FROM_TABLES = 0.9, 0.75, 0.6
_MICRORNA = re.compile(r"(?i)(?:[a-z]{3}-)?(?:miR(?:NA)?|micro-?RNA|let)s?-?\d")
_NAMES_ANOTHER = re.compile(r"[ -](?:activated|associated|related|regulated|inducible|binding|interacting|like) ")
_PLURAL = re.compile(r"(?:[A-Z]|ase|in|tor|ine|gene|nel|ter)s$|family$")


class Tagger:
    """A small recurrent network that reads words, their spelling and what the name tables say of them.

    >>> [document] = Tagger.load().tag([Document("a", "Trametinib lowered p-ERK and induced apoptosis.")])
    >>> [(document.quote(span), span.type) for span in document.entities]
    [('Trametinib', 'Chemical'), ('ERK', 'Family'), ('apoptosis', 'Biological_process')]
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._network = TaggingNetwork(folder)

    @classmethod
    def load(cls, folder: str | Path = BUNDLED) -> "Tagger":
        return cls(Path(folder))

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Tagger, (self.folder,)

    def tag(self, documents: Iterable[Document], names: NameList | None = None) -> list[Document]:
        """The documents with their entities. Any of the user's `names` that has a type is one wherever it occurs."""
        return [with_entities(document, self.spans(document.text, names)) for document in documents]

    def spans(self, text: str, names: NameList | None = None) -> list[Span]:
        """The entities in a text, with no ids. They do not overlap."""
        view = normal_view(text)
        tokens = SplitText(view.text)
        found = [*(_own_names(tokens, names) if names else ()), *self._names(tokens)]

        taken, spans = np.zeros(len(text), bool), []
        for name in found:
            start, end = view.original(name.start, name.end)
            if not taken[start:end].any():
                taken[start:end] = True
                confidence = round(name.confidence, 3)
                spans.append(Span("", name.type, ((start, end),), layer=Layer.ENTITIES, confidence=confidence))
        return spans

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word, as the network reads it out of context."""
        return self._network.word_vectors(words)

    def _names(self, tokens: SplitText) -> Iterator[FoundName]:
        """In the order of precedence. A process never takes in a gene; an everyday one may take in a chemical."""
        tagged = likely_names(tokens, self._network.probabilities(tokens), is_plausible)
        short = {(name.start, name.end): name for name in short_forms(tokens, tagged)}
        tagged = [*short.values(), *(name for name in tagged if (name.start, name.end) not in short)]
        cued = list(cued_genes(tokens))
        retyped = {(gene.start, gene.end) for gene in cued}
        tagged = [name._replace(type=PROTEIN) if (name.start, name.end) in retyped else name for name in tagged]
        by_type = defaultdict(list)
        for name in (*_whole_names(tokens, tagged), *tagged, *affixed_genes(tokens), *cued):
            for part in trimmed(tokens.text, name):
                by_type[part.type].append(part)

        processes = list(_processes(tokens))
        everyday = [process for process in processes if process.confidence == _EVERYDAY_PROCESS]

        yield from (_with_gene_type(tokens.text, gene) for gene in by_type[PROTEIN])
        yield from by_type[VARIANT]
        yield from _longest_first([*everyday, *by_type[CHEMICAL], *by_type[DISEASE], *_everyday_diseases(tokens)])
        yield from _longest_first(processes)


def _processes(tokens: SplitText) -> Iterator[FoundName]:
    for (first, stop, _), is_everyday in process_matches(tokens):
        confidence = _EVERYDAY_PROCESS if is_everyday else _OTHER_PROCESS
        yield FoundName(tokens.starts[first], tokens.ends[stop - 1], PROCESS, confidence)


def _longest_first(names: list[FoundName]) -> list[FoundName]:
    return sorted(names, key=lambda name: name.start - name.end)


def _whole_names(tokens: SplitText, tagged: list[FoundName]) -> list[FoundName]:
    """The listed names that begin with a gene, as "p21-activated kinase" does, where only that gene was tagged."""
    genes = {name.start: name for name in tagged if _NAMES_ANOTHER.match(tokens.text, name.end)}
    found = []
    for first, stop, _ in tokens.matches:
        gene, end = genes.get(tokens.starts[first]), tokens.ends[stop - 1]
        if gene and end > gene.end and exact_meanings(tokens.quote(first, stop), Category.GENE):
            found.append(gene._replace(end=end, type=PROTEIN))
    return _longest_first(found)


def _own_names(tokens: SplitText, names: NameList) -> list[FoundName]:
    found = []
    for first, stop, key in tokens.find(names.keys_that_begin):
        written = tokens.quote(first, stop)
        own = names.get(written) or names.by_key[key]
        # A listed symbol such as "WAS" is not the word "was".
        if own.type and not (own.text.isupper() and own.text.isalpha() and written[1:].islower() and len(key) < 5):
            found.append(FoundName(tokens.starts[first], tokens.ends[stop - 1], own.type, 1.0))
    return _longest_first(found)


def _everyday_diseases(tokens: SplitText) -> Iterator[FoundName]:
    """Such as invasion and metastasis, which MeSH files under diseases and the corpora often pass over."""
    for first, stop, key in tokens.matches:
        senses = bundled_tables().senses(key) if len(key) > 7 else ()
        if any(sense.category == Category.DISEASE and sense.source == Origin.CURATED for sense in senses):
            yield FoundName(tokens.starts[first], tokens.ends[stop - 1], DISEASE, _FROM_TABLES)


def _with_gene_type(text: str, name: FoundName) -> FoundName:
    """The network finds genes and their groups alike. The tables tell them apart, or else the name's form does."""
    words = text[name.start : name.end]
    meanings, _ = meanings_of(words, Category.GENE)
    if _MICRORNA.match(words):
        return name._replace(type=MICRORNA)
    if meanings:
        return name._replace(type=meanings[0].concept.type)
    if words.endswith("complex") or text.startswith(" complex", name.end):
        return name._replace(type=COMPLEX)
    return name._replace(type=FAMILY) if _PLURAL.search(words) or text.startswith(" family", name.end) else name
