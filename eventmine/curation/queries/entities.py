"""What a typed name or identifier stands for in the collection."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from eventmine.curation.queries.names import IDENTIFIED, definitions_key, identifier_key, name_key
from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import facts, synonyms
from eventmine.entities import concepts
from eventmine.entities.tables import bundled_tables

_MOST_SYNONYMS, _MOST_SPELLINGS = 200, 12
_SAME_SPELLING = 0.8  # "tumour necrosis factor" and "tumor necrosis factor alpha" are more alike than this


class EntityMatch(NamedTuple):
    """A mention matches if it has one of the `identifiers`, or one of the folded names in `keys`.

    `name` is the standard name, else the usual spelling. `spellings` are those in the documents, the commonest first.
    """

    name: str
    identifiers: tuple[str, ...]
    keys: tuple[str, ...]
    spellings: list[str]

    @property
    def ends(self) -> tuple[str, ...]:
        """What statements call it."""
        return (*self.identifiers, *self.keys)

    def __str__(self) -> str:
        """As in "IL4 (HGNC:6014), written as IL-4, interleukin-4"."""
        identified = self.name + (f" ({', '.join(self.identifiers)})" if self.identifiers else "")
        return identified + (f", written as {', '.join(self.spellings)}" if set(self.spellings) - {self.name} else "")


def match_entity(connection: Connection, typed: str) -> EntityMatch:
    typed = storable(typed).strip()[:200]
    if concepts.identifier_fault(typed) is None:
        keys, identifiers = [name_key(typed)], [identifier_key(typed)]
    else:
        keys = _same_names(connection, name_key(typed))
        identifiers = _identifiers(connection, typed, keys)

    written = _commonest(connection, [IDENTIFIED + identifier for identifier in identifiers])
    spelled = {key: spelling(connection, key) for key in list(dict.fromkeys([*keys, *written]))[:_MOST_SPELLINGS]}
    spellings = [words for words in spelled.values() if words]
    standard = [concept.name for concept in map(concepts.look_up, identifiers) if concept]
    return EntityMatch("/".join(standard) or next(iter(spellings), typed), tuple(identifiers), tuple(keys), spellings)


def spelling(connection: Connection, key: str) -> str | None:
    """How the entity with this key is usually written, going by its first mentions."""
    first = select(facts.c.words).where(facts.c.name == key).limit(100).subquery()
    query = select(first.c.words).where(first.c.words != "").group_by(first.c.words)
    return connection.scalar(query.order_by(func.count().desc(), first.c.words).limit(1))


def _commonest(connection: Connection, keys: Collection[str]) -> dict[str, int]:
    """What these keys are linked to, with the number of documents that link them."""
    query = select(synonyms.c.other, func.count()).where(synonyms.c.name.in_(keys)).group_by(synonyms.c.other)
    rows = connection.execute(query.order_by(func.count().desc(), synonyms.c.other).limit(_MOST_SYNONYMS))
    return dict(rows.all())


def _same_names(connection: Connection, key: str) -> list[str]:
    """The key, then those that an Equiv or an abbreviation gives for it. A second step could drift to other genes."""
    if _ambiguous(connection, [key]):
        return [key]
    others = [other for other in _commonest(connection, [key]) if not other.startswith(IDENTIFIED)]
    ambiguous = _ambiguous(connection, others)
    return [key, *(other for other in others if other not in ambiguous)]


def _identifiers(connection: Connection, typed: str, keys: list[str]) -> list[str]:
    """What the documents most often mean by the name, else what the tables do. "Smad2/3" has two."""
    for candidates in (keys[:1], keys):
        counts = _commonest(connection, candidates)
        linked = {other.removeprefix(IDENTIFIED): counts[other] for other in counts if other.startswith(IDENTIFIED)}
        if linked:
            return [identifier for identifier, count in linked.items() if count == max(linked.values())]
    is_known = bool(keys[0]) and bundled_tables().senses(concepts.name_key(typed))
    return [identifier_key(concept.identifier) for concept in concepts.search(typed, limit=1)] if is_known else []


def _ambiguous(connection: Connection, keys: Iterable[str]) -> set[str]:
    """The abbreviations among these whose long forms are more than spellings of one name."""
    short_forms = {definitions_key(key): key for key in keys}
    query = select(synonyms.c.name, synonyms.c.other).where(synonyms.c.name.in_(short_forms)).distinct()
    long_forms = defaultdict(list)
    for listed, long_form in connection.execute(query.order_by(synonyms.c.other)):
        long_forms[short_forms[listed]].append(long_form)

    ambiguous = set()
    for short_form, (first, *others) in long_forms.items():
        if any(SequenceMatcher(None, first, other).ratio() < _SAME_SPELLING for other in others):
            ambiguous.add(short_form)
    return ambiguous
