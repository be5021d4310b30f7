"""Finds sentences, entities and events in the settled version of every document."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, Row, false, func, select, union

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.queries.collection import Page
from eventmine.curation.queries.entities import EntityMatch, match_entity, spelling
from eventmine.curation.queries.hits import Hit, among, marked, paged, quote
from eventmine.curation.queries.index import current
from eventmine.curation.queries.names import fold, name_key
from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import facts, sentences
from eventmine.curation.workspace import Workspace

_LONGEST_QUERY = 1000


@dataclass(frozen=True)
class SearchResults(Page[Hit]):
    """`entity` is what the typed name was taken for. `mentions` counts the results that are it, in no event."""

    entity: EntityMatch | None = None
    mentions: int = 0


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
    conditions = [column == value for column, value in ((facts.c.type, event_type), (facts.c.role, role)) if value]
    with current(workspace) as connection:
        if not conditions and not entity.strip():
            query = select(sentences.c.document_id, sentences.c.number).where(_holds(text) if text else false())
            found = paged(connection, query, offset, limit)
            return SearchResults(_sentence_hits(connection, found.rows, text), found.total)

        if entity.strip():
            return _with_entity(connection, match_entity(connection, entity), conditions, text, offset, limit)
        conditions += _in_sentence_with(text, facts)
        query = select(facts.c.document_id, facts.c.place).where(*conditions).distinct()
        found = paged(connection, query, offset, limit)
        return SearchResults(_fact_hits(connection, found.rows, text), found.total)


def entity_names(workspace: Workspace, prefix: str = "", limit: int = 20) -> list[str]:
    """The commonest entities whose names start like this."""
    key = name_key(storable(prefix))
    query = select(facts.c.name).where(facts.c.name >= key, facts.c.name < key + "\U0010ffff", facts.c.name != "")
    query = query.group_by(facts.c.name).order_by(func.count().desc(), facts.c.name).limit(2 * limit)
    with current(workspace) as connection:
        names = (spelling(connection, key) for key in connection.scalars(query).all())
        return [name for name in names if name][:limit]


def _holds(text: str) -> ColumnElement[bool]:
    return sentences.c.folded.contains(text, autoescape=True)


def _in_sentence_with(text: str, places: FromClause) -> list[ColumnElement[bool]]:
    same = (sentences.c.document_id == places.c.document_id) & (sentences.c.number == places.c.sentence)
    return [select(1).where(same, _holds(text)).exists()] if text else []


def _with_entity(
    connection: Connection,
    entity: EntityMatch,
    conditions: Sequence[ColumnElement[bool]],
    text: str,
    offset: int,
    limit: int,
) -> SearchResults:
    is_mention = (facts.c.role == "").label("is_mention")
    places = select(facts.c.document_id, facts.c.place, facts.c.sentence, is_mention).where(*conditions)
    # As a union, each half is read from an index of its own.
    by_name, by_identifier = facts.c.name.in_(entity.keys), facts.c.identifier.in_(entity.identifiers)
    found = union(places.where(by_name), places.where(by_identifier)).subquery()
    with_text = _in_sentence_with(text, found)

    counts = select(func.count(), func.count().filter(found.c.is_mention)).where(*with_text)
    total, mentions = connection.execute(counts).one()
    query = select(found.c.document_id, found.c.place).where(*with_text)
    query = query.order_by(found.c.is_mention, found.c.document_id, found.c.place)
    rows = connection.execute(query.offset(offset).limit(limit)).all()
    return SearchResults(_fact_hits(connection, rows, text), total, entity, mentions)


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


def _sentence_hits(connection: Connection, places: Sequence[Row[Any]], text: str) -> list[Hit]:
    """Each opens at its sentence's first annotation."""
    query = select(facts).where(among(facts.c.document_id, facts.c.sentence, places)).order_by(facts.c.place.desc())
    first = {(row.document_id, row.sentence): row.annotation for row in connection.execute(query)}
    quoted = quote(connection, places)
    return [marked(quoted[tuple(place)], text=text)._replace(id=first.get(tuple(place))) for place in places]
