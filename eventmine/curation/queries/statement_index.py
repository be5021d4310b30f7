"""Statements in the index: each document's evidence, and the statements that equal evidence merges into.

Indexing a document only marks its statements stale. They are merged again when next asked for, each once.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Integer, Row, bindparam, case, cast, func, select

from eventmine.curation.editing.annotation_set import KEPT
from eventmine.curation.editing.view import View
from eventmine.curation.papers import SECTION_KINDS
from eventmine.curation.queries.names import identifier_key, name_key
from eventmine.curation.store.records import batches
from eventmine.curation.store.tables import evidence, known, stale_statements, statements
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.entities.concepts import identifier_fault, look_up
from eventmine.formats.reports.evidence import section_at
from eventmine.formats.reports.known import NEW, novelty
from eventmine.statements import Agent, Statement
from eventmine.statements.meanings import BINDS
from eventmine.statements.merging import StatementKey, agent_key, combined_confidence

_MERGED_AT_ONCE = 500


def indexed_key(key: StatementKey) -> StatementKey:
    """An end without an identifier goes by its name as search folds it."""
    ends = [_end_key(key.subject), _end_key(key.object)]
    subject, object = sorted(ends) if key.effect == BINDS else ends
    return key._replace(subject=subject, object=object)


@lru_cache(maxsize=50_000)
def _end_key(end: str) -> str:
    return name_key(end) if identifier_fault(end) else identifier_key(end)


def key_of(statement: Statement) -> StatementKey:
    return indexed_key(StatementKey.of(statement))


def digest(key: StatementKey) -> str:
    return hashlib.blake2b("\0".join(map(str, key)).encode(), digest_size=10).hexdigest()


def section_bit(kind: str) -> int:
    return 1 << SECTION_KINDS.index(kind) if kind in SECTION_KINDS else 0


def evidence_rows(view: View, document: Document, found: Sequence[Statement]) -> Iterator[dict[str, Any]]:
    """A row for each statement in each sentence. `document` is the view's, with its identifiers."""
    entries, citation = view.annotation_set.entries, document.citation
    for place, statement in enumerate(found):
        key, ends = key_of(statement), [statement.subject, statement.object]
        if _end_key(agent_key(statement.subject)) != key.subject:  # the ends of a binding are sorted
            ends.reverse()
        reviewed = all(entries[id].state in KEPT for id in statement.annotations)
        marked = [document.anchor(id) for id in (*statement.annotations, *(end.span for end in ends)) if id]
        yield {
            **key._asdict(),
            "statement": digest(key),
            "place": place,
            "subject_name": _standard_name(ends[0]),
            "object_name": _standard_name(ends[1]),
            "speculated": statement.speculated,
            "wording": str(statement),
            "confidence": 1.0 if reviewed else statement.confidence,
            "reviewed": reviewed,
            # Two copies of one paper are one piece of evidence.
            "paper": citation.doi or citation.pmid or citation.pmcid or f"document {document.name}",
            "section": section_at(document, statement.sentence[0]),
            "sentence": view.sentence_of(statement.annotations[0]),
            "annotation": statement.annotations[0],
            "marks": " ".join(f"{span.start} {span.end}" for span in marked),
        }


def _standard_name(agent: Agent) -> str:
    """A mouse's gene is merged with the human one, and so goes by its name."""
    key = agent_key(agent)
    concept = look_up(key) if agent.identifier and key != agent.identifier else None
    return (concept.name if concept else agent.name)[:200]


def mark_stale(connection: Connection, document_ids: Sequence[int]) -> None:
    """Mark the statements that these documents have evidence for."""
    theirs = select(evidence.c.statement).where(evidence.c.document_id.in_(document_ids)).distinct()
    unmarked = theirs.where(~select(1).where(stale_statements.c.key == evidence.c.statement).exists())
    connection.execute(stale_statements.insert().from_select(["key"], unmarked))


def merge_stale(workspace: Workspace) -> None:
    with workspace.reading() as connection:
        stale = connection.scalars(select(stale_statements.c.key)).all()
    for keys in batches(stale, _MERGED_AT_ONCE):
        with workspace.writing() as connection:
            _merge(connection, keys)


def _merge(connection: Connection, keys: Sequence[str]) -> None:
    opposites = set(connection.scalars(select(statements.c.opposite).where(statements.c.key.in_(keys))))
    rows = [_merged(key, papers) for key, papers in _by_paper(connection, keys).items()]
    for row, mark in zip(rows, _novelties(connection, rows), strict=True):
        row["novelty"] = mark
    connection.execute(statements.delete().where(statements.c.key.in_(keys)))
    if rows:
        connection.execute(statements.insert(), rows)
    connection.execute(stale_statements.delete().where(stale_statements.c.key.in_(keys)))

    other = statements.alias()
    opposed = select(1).where(other.c.key == statements.c.opposite).exists()
    affected = {*keys, *opposites, *(row["opposite"] for row in rows)}
    connection.execute(statements.update().where(statements.c.key.in_(affected)).values(conflict=opposed))


def _by_paper(connection: Connection, keys: Sequence[str]) -> dict[str, list[Row[Any]]]:
    column = evidence.c
    # A speculation adds no confidence. What no model suggested is taken as said.
    confidence = case((column.speculated, 0.0), else_=func.coalesce(column.confidence, 1.0))
    group = [column.statement, *(column[name] for name in StatementKey._fields), column.paper, column.section]
    query = select(
        *group,
        func.min(column.subject_name).label("subject_name"),
        func.min(column.object_name).label("object_name"),
        func.count().label("sentences"),
        func.sum(cast(column.reviewed, Integer)).label("reviewed"),
        func.sum(cast(column.speculated, Integer)).label("speculated"),
        func.max(confidence).label("confidence"),
    )
    found: defaultdict[str, list[Any]] = defaultdict(list)
    for row in connection.execute(query.where(column.statement.in_(keys)).group_by(*group)):
        found[row.statement].append(row)
    return found


def _merged(key: str, parts: Sequence[Row[Any]]) -> dict[str, Any]:
    """`parts` has a row for each section of each paper."""
    best: defaultdict[str, float] = defaultdict(float)
    for part in parts:
        best[part.paper] = max(best[part.paper], part.confidence)
    statement, sentences = _key_in(parts[0]._mapping), sum(part.sentences for part in parts)
    return {
        **statement._asdict(),
        "key": key,
        "opposite": digest(statement.opposite) if statement.opposite else "",
        "subject_name": min(part.subject_name for part in parts),
        "object_name": min(part.object_name for part in parts),
        "speculated": sum(part.speculated for part in parts) == sentences,
        "papers": len(best),
        "sentences": sentences,
        "reviewed": sum(part.reviewed for part in parts),
        "confidence": combined_confidence(best.values()),
        "sections": sum(map(section_bit, {part.section for part in parts})),
        "conflict": False,
    }


def _key_in(row: Any) -> StatementKey:
    return StatementKey(*(row[name] for name in StatementKey._fields))


def _novelties(connection: Connection, rows: Sequence[Any]) -> list[str]:
    """Whether the user's database has each of these statements."""
    keys = [_key_in(row) for row in rows]
    ends = {end for key in keys for end in (key.subject, key.object)}
    near = select(*(known.c[name] for name in StatementKey._fields)).where(known.c.subject.in_(ends))
    present = set(map(StatementKey._make, connection.execute(near.where(known.c.object.in_(ends)))))
    return [novelty(key, present) for key in keys]


def renew_novelty(connection: Connection) -> None:
    """After the known statements have changed."""
    connection.execute(statements.update().where(statements.c.novelty != NEW).values(novelty=NEW))
    same_ends = select(1).where(known.c.subject == statements.c.subject, known.c.object == statements.c.object)
    rows = connection.execute(select(statements).where(same_ends.exists())).mappings().all()
    update = statements.update().where(statements.c.key == bindparam("row"))
    for batch in batches(rows, _MERGED_AT_ONCE):
        marks = zip(batch, _novelties(connection, batch), strict=True)
        connection.execute(update, [{"row": row["key"], "novelty": mark} for row, mark in marks])
