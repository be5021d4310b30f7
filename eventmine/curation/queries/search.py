"""Finds sentences, entities and events in the settled version of every document."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, FromClause, func, select, true, union

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.queries.collection import Page
from eventmine.curation.queries.entities import EntityMatch, match_entity, spelling
from eventmine.curation.queries.hits import Hit, among, marked, quote
from eventmine.curation.queries.index import current
from eventmine.curation.queries.names import fold, name_key
from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import facts, sentences
from eventmine.curation.workspace import Workspace

_LONGEST_QUERY = 1000
_MOST_COUNTED = 50_000  # to count all the events of a large collection would take longer than a page may
_FEW_SENTENCES = 3000
_SENTENCE = (sentences.c.document_id, sentences.c.number)


@dataclass(frozen=True)
class SearchResults(Page[Hit]):
    """`entity` is what the typed name was taken for. `mentions` counts the results that are it, in no event.

    With `has_more`, counting stopped early, and `total` is the least that there are.
    """

    entity: EntityMatch | None = None
    mentions: int = 0
    has_more: bool = False


def search(
    workspace: Workspace,
    text: str = "",
    entity: str = "",
    event_type: str | None = None,
    role: str | None = None,
    offset: int = 0,
    limit: int = 50,
) -> SearchResults:
    """With only `text`, the sentences that hold it. Otherwise the events that fit all that is given.

    `entity` is a name or an identifier, and counts however deeply it is nested under `role`.
    Its mentions outside any event come after the events.
    """
    text = fold(storable(text))[:_LONGEST_QUERY]
    wanted = {column: value for column, value in (("type", event_type), ("role", role)) if value}
    with current(workspace) as connection:
        if entity.strip():
            return _with_entity(connection, match_entity(connection, entity), wanted, text, offset, limit)
        if wanted:
            return _events(connection, wanted, text, offset, limit)
        return _sentences(connection, text, offset, limit) if text else SearchResults([], 0)


def entity_names(workspace: Workspace, prefix: str = "", limit: int = 20) -> list[str]:
    """The commonest entities whose names start like this. With no prefix, those of the newest documents."""
    if key := name_key(storable(prefix)):
        mentions = select(facts.c.name).where(facts.c.name >= key, facts.c.name < key + "\U0010ffff").subquery()
    else:
        mentions = select(facts.c.name).order_by(facts.c.document_id.desc()).limit(_MOST_COUNTED).subquery()
    name = mentions.c.name
    query = select(name).where(name != "").group_by(name).order_by(func.count().desc(), name).limit(2 * limit)
    with current(workspace) as connection:
        names = (spelling(connection, key) for key in connection.scalars(query).all())
        return [name for name in names if name][:limit]


def _holds(text: str) -> ColumnElement[bool]:
    return sentences.c.folded.contains(text, autoescape=True)


def _in_sentence_with(text: str, places: FromClause) -> ColumnElement[bool]:
    """As a value, which is one look-up for each place. PostgreSQL plans EXISTS as a join, which can take minutes."""
    if not text:
        return true()
    same = (sentences.c.document_id == places.c.document_id) & (sentences.c.number == places.c.sentence)
    return select(_holds(text)).where(same).scalar_subquery()


def _few_sentences(connection: Connection, text: str) -> list[tuple[int, ...]] | None:
    """The places of all sentences with rare words. None for common words, which soon fill a page when read in order."""
    places = connection.execute(select(*_SENTENCE).where(_holds(text)).limit(_FEW_SENTENCES + 1)).all()
    return sorted(map(tuple, places)) if len(places) <= _FEW_SENTENCES else None


def _sentences(connection: Connection, text: str, offset: int, limit: int) -> SearchResults:
    if (few := _few_sentences(connection, text)) is not None:
        return SearchResults(_sentence_hits(connection, few[offset : offset + limit], text), len(few))

    page = select(*_SENTENCE).where(_holds(text)).order_by(*_SENTENCE).offset(offset).limit(limit)
    total = connection.execute(select(func.count()).where(_holds(text))).scalar_one()
    return SearchResults(_sentence_hits(connection, connection.execute(page).all(), text), total)


def _events(connection: Connection, wanted: Mapping[str, str], text: str, offset: int, limit: int) -> SearchResults:
    conditions = [facts.c[column] == value for column, value in wanted.items()]
    if text and (few := _few_sentences(connection, text)) is not None:
        conditions.append(facts.c.document_id.in_({document_id for document_id, _ in few}))
    place = (facts.c.document_id, facts.c.place)
    events = select(*place).where(*conditions).group_by(*place).order_by(*place)

    page = events.where(_in_sentence_with(text, facts)).offset(offset).limit(limit + 1)
    rows = connection.execute(page).all()

    counted = events.add_columns(func.min(facts.c.sentence).label("sentence")).limit(_MOST_COUNTED).subquery()
    counts = select(func.count(), func.count().filter(_in_sentence_with(text, counted))).select_from(counted)
    seen, total = connection.execute(counts).one()
    if rows:
        total = max(total, offset + len(rows))
    has_more = seen == _MOST_COUNTED and len(rows) > limit
    return SearchResults(_fact_hits(connection, rows[:limit], text), total, has_more=has_more)


def _with_entity(
    connection: Connection, entity: EntityMatch, wanted: Mapping[str, str], text: str, offset: int, limit: int
) -> SearchResults:
    # SQLite would read the index of a bare type or role, which is far longer than the entity's.
    conditions = [facts.c[column].concat("") == value for column, value in wanted.items()]
    is_mention = (facts.c.role == "").label("is_mention")
    places = select(facts.c.document_id, facts.c.place, facts.c.sentence, is_mention).where(*conditions)
    # As a union, each half is read from an index of its own.
    by_name, by_identifier = facts.c.name.in_(entity.keys), facts.c.identifier.in_(entity.identifiers)
    either = union(places.where(by_name), places.where(by_identifier)).order_by("document_id", "place").subquery()
    found = select(either).where(_in_sentence_with(text, either)).cte()

    # The page is joined to the counts, so that the places are found only once.
    counts = select(func.count().label("total"), func.count().filter(found.c.is_mention).label("mentions")).subquery()
    order = ("is_mention", "document_id", "place")
    page = select(found).order_by(*order).offset(offset).limit(limit).subquery()
    rows = connection.execute(select(counts, page).select_from(counts.outerjoin(page, true())).order_by(*order)).all()

    on_page = [(row.document_id, row.place) for row in rows if row.document_id is not None]
    return SearchResults(_fact_hits(connection, on_page, text), rows[0].total, entity, rows[0].mentions)


def _fact_hits(connection: Connection, places: Sequence[Sequence[int]], text: str = "") -> list[Hit]:
    """The hits for pairs of a document's id and a place in it."""
    found = defaultdict(list)
    for row in connection.execute(select(facts).where(among(facts.c.document_id, facts.c.place, places))):
        found[row.document_id, row.place].append(row)
    groups = [found[document_id, place] for document_id, place in places]
    quoted = quote(connection, [(rows[0].document_id, rows[0].sentence) for rows in groups])

    hits = []
    for rows in groups:
        first = rows[0]
        hit = marked(quoted[first.document_id, first.sentence], " ".join(row.marks for row in rows), text)
        hits.append(hit._replace(id=first.annotation, type=first.type, state=State(first.state)))
    return hits


def _sentence_hits(connection: Connection, places: Sequence[Sequence[int]], text: str) -> list[Hit]:
    """Each opens at its sentence's first annotation."""
    query = select(facts).where(among(facts.c.document_id, facts.c.sentence, places)).order_by(facts.c.place.desc())
    first = {(row.document_id, row.sentence): row.annotation for row in connection.execute(query)}
    quoted = quote(connection, places)
    return [marked(quoted[id, number], text=text)._replace(id=first.get((id, number))) for id, number in places]
