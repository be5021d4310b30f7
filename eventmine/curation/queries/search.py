"""Finds sentences, entities and events in the settled version of every document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, false, func, or_, select

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.queries.collection import Page
from eventmine.curation.queries.index import current
from eventmine.curation.queries.names import find_folded, fold, name_key
from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import contents, documents, facts, sentences
from eventmine.curation.workspace import Workspace
from eventmine.document import Range

_LONGEST_QUERY = 1000


class Hit(NamedTuple):
    """`id` is the annotation to open, if the sentence has one. `marks` are ranges of `sentence` to highlight."""

    document: str
    id: str | None
    type: str | None
    sentence: str
    marks: tuple[Range, ...]
    state: State | None


def search(
    workspace: Workspace,
    text: str = "",
    entity: str = "",
    event_type: str | None = None,
    role: str | None = None,
    offset: int = 0,
    limit: int = 50,
) -> Page[Hit]:
    """With only `text`, the sentences that hold it. Otherwise the events that fit all that is given.

    An entity counts however deeply it is nested under `role`. Its mentions outside any event are found too.
    """
    text, name = fold(storable(text))[:_LONGEST_QUERY], name_key(storable(entity))
    wanted = {facts.c.name: name, facts.c.type: event_type, facts.c.role: role}
    conditions = [column == value for column, value in wanted.items() if value]
    holds_text = sentences.c.folded.contains(text, autoescape=True)
    with current(workspace) as connection:
        if not conditions:
            query = select(sentences.c.document_id, sentences.c.number).where(holds_text if text else false())
            found = paged(connection, query, offset, limit)
            return Page(_sentence_hits(connection, found.rows, text), found.total)
        if text:
            same = (sentences.c.document_id == facts.c.document_id) & (sentences.c.number == facts.c.sentence)
            conditions.append(select(1).where(same, holds_text).exists())
        found = paged(
            connection, select(facts.c.document_id, facts.c.place).where(*conditions).distinct(), offset, limit
        )
        return Page(fact_hits(connection, found.rows, text), found.total)


def entity_names(workspace: Workspace, prefix: str = "", limit: int = 20) -> list[str]:
    """The commonest entities whose names start like this."""
    key = name_key(storable(prefix))
    query = select(facts.c.name).where(facts.c.name >= key, facts.c.name < key + "\U0010ffff", facts.c.name != "")
    query = query.group_by(facts.c.name).order_by(func.count().desc(), facts.c.name).limit(2 * limit)
    with current(workspace) as connection:
        names = (spelling(connection, key) for key in connection.scalars(query).all())
        return [name for name in names if name][:limit]


def spelling(connection: Connection, key: str) -> str | None:
    """How the entity with this key is usually written, going by its first mentions."""
    first = select(facts.c.words).where(facts.c.name == key).limit(100).subquery()
    query = select(first.c.words).where(first.c.words != "").group_by(first.c.words)
    return connection.scalar(query.order_by(func.count().desc(), first.c.words).limit(1))


def paged(connection: Connection, query: Select[Any], offset: int, limit: int) -> Page[Row[Any]]:
    rows = list(connection.execute(query.order_by(*query.selected_columns).offset(offset).limit(limit)))
    if len(rows) < limit and (rows or not offset):  # the last page, so there is no need to scan again
        return Page(rows, offset + len(rows))
    return Page(rows, connection.execute(select(func.count()).select_from(query.subquery())).scalar_one())


def fact_hits(connection: Connection, places: Sequence[Row[Any]], text: str = "") -> list[Hit]:
    """The hits for pairs of a document's id and a place in it."""
    found = defaultdict(list)
    for row in connection.execute(select(facts).where(_among(facts.c.document_id, facts.c.place, places))):
        found[row.document_id, row.place].append(row)
    groups = [found[tuple(place)] for place in places]
    quoted = _quote(connection, [(rows[0].document_id, rows[0].sentence) for rows in groups])
    return [_hit(quoted[rows[0].document_id, rows[0].sentence], rows, text) for rows in groups]


def _sentence_hits(connection: Connection, places: Sequence[Row[Any]], text: str) -> list[Hit]:
    """Each opens at its sentence's first annotation."""
    query = select(facts).where(_among(facts.c.document_id, facts.c.sentence, places)).order_by(facts.c.place.desc())
    first = {(row.document_id, row.sentence): row.annotation for row in connection.execute(query)}
    quoted = _quote(connection, places)
    return [_hit(quoted[tuple(place)], [], text)._replace(id=first.get(tuple(place))) for place in places]


def _quote(connection: Connection, places: Iterable[Sequence[int]]) -> dict[tuple[int, ...], Row[Any]]:
    words = func.substr(contents.c.text, sentences.c.start + 1, sentences.c.stop - sentences.c.start).label("words")
    query = select(sentences.c.document_id, sentences.c.number, sentences.c.start, documents.c.name, words)
    query = query.select_from(sentences.join(documents).join(contents))
    rows = connection.execute(query.where(_among(sentences.c.document_id, sentences.c.number, places)))
    return {(row.document_id, row.number): row for row in rows}


def _among(
    first: ColumnElement[int], second: ColumnElement[int], pairs: Iterable[Sequence[int]]
) -> ColumnElement[bool]:
    return or_(false(), *(and_(first == one, second == other) for one, other in pairs))


def _hit(sentence: Row[Any], rows: list[Row[Any]], text: str) -> Hit:
    offsets = [int(offset) - sentence.start for row in rows for offset in row.marks.split()]
    marks = {
        (start, end)
        for start, end in zip(offsets[::2], offsets[1::2], strict=True)
        if 0 <= start < end <= len(sentence.words)
    }
    if text:
        marks.update(find_folded(sentence.words, text))
    apart: list[Range] = []
    for start, end in sorted(marks):
        if apart and start < apart[-1][1]:
            start, end = apart[-1][0], max(end, apart.pop()[1])
        apart.append((start, end))
    id, type, state = (rows[0].annotation, rows[0].type, State(rows[0].state)) if rows else (None, None, None)
    return Hit(sentence.name, id, type, sentence.words, tuple(apart), state)
