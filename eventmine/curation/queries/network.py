"""The graph around one protein, across all documents, with the sentences behind each edge."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from sqlalchemy import Connection, select, true

from eventmine.curation.queries.collection import Page
from eventmine.curation.queries.index import current
from eventmine.curation.queries.names import definitions_key, identifier_key, name_key
from eventmine.curation.queries.search import Hit, fact_hits, paged, spelling
from eventmine.curation.store.records import batches, storable
from eventmine.curation.store.tables import edges, synonyms
from eventmine.curation.workspace import Workspace

_MOST_SYNONYMS = 200
_SAME_SPELLING = 0.8  # "tumour necrosis factor" and "tumor necrosis factor alpha" are more alike than this


@dataclass(frozen=True)
class Interaction:
    """A directed edge leads from a cause to what it acts on. `keys` are the folded names of its two ends."""

    source: str
    target: str
    type: str
    directed: bool
    negated: bool
    events: int
    documents: int
    keys: tuple[tuple[str, ...], tuple[str, ...]] = field(repr=False)


@dataclass(frozen=True)
class InteractionNetwork:
    name: str
    synonyms: list[str]
    edges: list[Interaction]


def neighbourhood(
    workspace: Workspace, protein: str, limit: int = 30, reviewed_only: bool = False
) -> InteractionNetwork:
    """The edges to a protein's `limit` commonest partners. `protein` is a name or a database identifier."""
    protein = storable(protein).strip()
    with current(workspace) as connection:
        key = name_key(protein)
        own = _synonyms(connection, [key, identifier_key(protein)])
        spellings = {each: words for each in sorted(own) if (words := spelling(connection, each))}
        name = spellings.get(key) or next(iter(spellings.values()), protein)
        columns = edges.c.partner, edges.c.type, edges.c.direction, edges.c.negated, edges.c.document_id, edges.c.place
        query = select(*columns).where(edges.c.name.in_(own), edges.c.reviewed if reviewed_only else true())
        rows = [row for row in connection.execute(query) if row.partner not in own]

        # The commonest partners go first, and each gathers its synonyms.
        partners: dict[str, tuple[str, tuple[str, ...]]] = {}
        counts = Counter(row.partner for row in rows)
        for partner in sorted(counts, key=lambda each: (-counts[each], each)):
            if partner not in partners and len(set(partners.values())) < limit:
                keys = tuple(sorted(_synonyms(connection, [partner]).intersection(counts) - partners.keys()))
                partners |= dict.fromkeys(keys, (spelling(connection, partner) or partner, keys))

    grouped = defaultdict(set)
    for partner, type, direction, negated, *event in rows:
        if partner in partners:
            grouped[partners[partner], type, direction, negated].add(tuple(event))
    found = []
    for (partner, type, direction, negated), events in grouped.items():
        centre = name, tuple(sorted(own))
        source, target = (partner, centre) if direction < 0 else (centre, partner)
        size = len(events), len({document for document, _ in events})
        found.append(Interaction(source[0], target[0], type, direction != 0, negated, *size, (source[1], target[1])))
    found.sort(key=lambda edge: (-edge.events, edge.source, edge.target, edge.type, edge.negated))
    return InteractionNetwork(name, [words for words in spellings.values() if words != name], found)


def evidence(
    workspace: Workspace, edge: Interaction, reviewed_only: bool = False, offset: int = 0, limit: int = 50
) -> Page[Hit]:
    query = select(edges.c.document_id, edges.c.place).distinct()
    query = query.where(edges.c.name.in_(edge.keys[0]), edges.c.partner.in_(edge.keys[1]), edges.c.type == edge.type)
    query = query.where(edges.c.direction == int(edge.directed), edges.c.negated == edge.negated)
    with current(workspace) as connection:
        found = paged(connection, query.where(edges.c.reviewed if reviewed_only else true()), offset, limit)
        return Page(fact_hits(connection, found.rows), found.total)


def _synonyms(connection: Connection, keys: Iterable[str]) -> set[str]:
    """Two steps reach a name through a shared identifier or long form. More would drift to other proteins."""
    own = set(keys)
    found = own - _ambiguous(connection, own)
    for _ in range(2):
        reached: set[str] = set()
        for batch in batches(sorted(found)):
            query = select(synonyms.c.other).where(synonyms.c.name.in_(batch)).distinct()
            reached.update(connection.scalars(query.order_by(synonyms.c.other).limit(_MOST_SYNONYMS)))
        found |= reached - _ambiguous(connection, reached - found)
    return own | found


def _ambiguous(connection: Connection, keys: Iterable[str]) -> set[str]:
    """The abbreviations among these whose long forms are more than spellings of one name."""
    short_forms = {definitions_key(key): key for key in keys}
    long_forms = defaultdict(list)
    for batch in batches(list(short_forms)):
        query = select(synonyms.c.name, synonyms.c.other).where(synonyms.c.name.in_(batch)).distinct()
        for listed, long_form in connection.execute(query.order_by(synonyms.c.other)):
            long_forms[short_forms[listed]].append(long_form)

    ambiguous = set()
    for short_form, (first, *others) in long_forms.items():
        if any(SequenceMatcher(None, first, other).ratio() < _SAME_SPELLING for other in others):
            ambiguous.add(short_form)
    return ambiguous
