"""Turns the identifiers that curators chose into a list of names, which a retrained model keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from eventmine.document import Document, Normalization
from eventmine.entities.concepts import look_up, standard_identifier
from eventmine.entities.context import DocumentContext
from eventmine.entities.identifiers import Identifier
from eventmine.entities.own_names import NameList, OwnName
from eventmine.entities.words import name_key


def chosen_names(corrected: Iterable[Document], earlier: NameList | None = None) -> NameList:
    """The `earlier` list with the names whose identifiers curators changed, added or rejected.

    Each document has one vote on a name, and one that confirms the present answer votes against a change.
    """
    earlier = earlier or NameList()
    changes: defaultdict[str, Counter[OwnName]] = defaultdict(Counter)
    confirmations: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for document in corrected:
        verdicts = {name_key(text): (text, change) for text, change in _verdicts(document, earlier)}
        for key, (text, change) in verdicts.items():
            if change is None:
                confirmations[key] += 1
            else:
                changes[key][change._replace(text=spellings.setdefault(key, text))] += 1

    chosen = []
    for key, votes in sorted(changes.items()):
        name, count = votes.most_common(1)[0]
        if key and count >= confirmations[key]:
            chosen.append(name)
    return earlier | NameList(tuple(chosen))


def _verdicts(document: Document, earlier: NameList) -> Iterator[tuple[str, OwnName | None]]:
    """Each judged name, with its new meaning, or with None if it was identified rightly."""
    kept: defaultdict[str, list[Normalization]] = defaultdict(list)
    for normalization in document.all(Normalization):
        kept[normalization.target].append(normalization)
    rejected = document.coverage.rejected if document.coverage else ()
    refused = {(wrong.target, wrong.identifier) for wrong in rejected if isinstance(wrong, Normalization)}

    context = DocumentContext(document)
    identifier = Identifier(context, earlier)
    for span in document.entities:
        text = context.name(span)
        suggested = [found.identifier for found in identifier(span)]
        chosen = [standard_identifier(normalization.identifier) for normalization in kept[span.id]]
        if chosen and set(map(_concept, chosen)) == set(map(_concept, suggested)):
            yield text, None
        elif chosen:
            yield text, _change(text, kept[span.id], context.species(span))
        elif suggested and all((span.id, wrong) in refused for wrong in suggested):
            yield text, OwnName(text)


def _concept(identifier: str) -> str:
    concept = look_up(identifier)
    return concept.identifier if concept else identifier


def _change(text: str, chosen: list[Normalization], species: str) -> OwnName:
    """Another gene of the document's own species is a choice of gene, and holds for its orthologues too."""
    identifiers = tuple(dict.fromkeys(standard_identifier(normalization.identifier) for normalization in chosen))
    concepts = [look_up(identifier) for identifier in identifiers]
    if all(concept and concept.species == species for concept in concepts):
        human = tuple(concept.group for concept in concepts if concept)
        return OwnName(text, human, any_species=True)
    return OwnName(text, identifiers, chosen[0].name if concepts == [None] else "")
