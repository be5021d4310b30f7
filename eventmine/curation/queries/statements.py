"""What the collection says: equal statements merged across documents, each with its evidence."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, case, func, select

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.queries.collection import Page
from eventmine.curation.queries.entities import EntityMatch, match_entity
from eventmine.curation.queries.hits import Hit, marked, quote
from eventmine.curation.queries.index import catch_up, current, follow_meanings
from eventmine.curation.queries.statement_index import merge_stale, section_bit
from eventmine.curation.store import tables
from eventmine.curation.store.tables import statements
from eventmine.curation.workspace import Workspace
from eventmine.formats.reports.known import CONTRADICTING, NEW
from eventmine.statements import Agent, Statement

StatementOrder = Literal["papers", "confidence", "novelty", "name"]
ReviewState = Literal["unreviewed", "partly reviewed", "reviewed", "to review"]

_column = statements.c
_BY_SUPPORT = (_column.papers.desc(), _column.sentences.desc(), _column.key)
_ORDERS = {
    "papers": _BY_SUPPORT,
    "confidence": (_column.confidence.desc(), *_BY_SUPPORT),
    "novelty": (case({CONTRADICTING: 0, NEW: 1}, value=_column.novelty, else_=2), *_BY_SUPPORT),
    "name": (func.lower(_column.subject_name), func.lower(_column.object_name), _column.key),
}
_IN_ORDER = (tables.evidence.c.document_id, tables.evidence.c.place)
_STATES = {
    "unreviewed": _column.reviewed == 0,
    "partly reviewed": (_column.reviewed > 0) & (_column.reviewed < _column.sentences),
    "reviewed": _column.reviewed == _column.sentences,
    "to review": _column.reviewed < _column.sentences,
}


class MergedStatement(NamedTuple):
    """`reviewed` counts those of its `sentences` that a curator has kept. It is `speculated` if all of them are.

    `conflict` says that the collection has the opposite sign too. `novelty` is `known`, `new` or `contradicting`.
    `subject_id` and `object_id` are empty for an end that has no identifier.
    """

    key: str
    subject: str
    effect: str
    object: str
    aspect: str
    negated: bool
    speculated: bool
    subject_id: str
    object_id: str
    papers: int
    sentences: int
    reviewed: int
    confidence: float
    conflict: bool
    novelty: str
    opposite: str

    @classmethod
    def from_row(cls, row: Row[Any]) -> "MergedStatement":
        names = {"subject": row.subject_name, "object": row.object_name}
        ids = {f"{end}_id": key if ":" in (key := getattr(row, end)) else "" for end in names}
        values = {**row._mapping, **names, **ids}
        return cls(*(values[field] for field in cls._fields))

    @property
    def state(self) -> ReviewState:
        return "reviewed" if self.reviewed == self.sentences else "partly reviewed" if self.reviewed else "unreviewed"

    def __str__(self) -> str:
        said = Statement(Agent(self.subject), self.effect, Agent(self.object), self.aspect)
        return str(replace(said, negated=self.negated, speculated=self.speculated))


@dataclass(frozen=True)
class StatementFilter:
    """`entity` is a name or an identifier of either end. `section` is a kind, such as `results`."""

    entity: str = ""
    aspect: str | None = None
    state: ReviewState | None = None
    section: str | None = None
    novelty: str | None = None
    conflicts: bool = False


@dataclass(frozen=True)
class StatementResults(Page[MergedStatement]):
    entity: EntityMatch | None = None


@contextmanager
def merged(workspace: Workspace) -> Iterator[Connection]:
    """A snapshot in which the statements have every edit made before the call."""
    follow_meanings(workspace)
    catch_up(workspace)
    merge_stale(workspace)
    with workspace.reading() as connection:
        yield connection


def list_statements(
    workspace: Workspace,
    wanted: StatementFilter = StatementFilter(),
    order: StatementOrder = "papers",
    offset: int = 0,
    limit: int = 50,
) -> StatementResults:
    equal = {_column.aspect: wanted.aspect, _column.novelty: wanted.novelty, _column.conflict: wanted.conflicts}
    conditions = [column == value for column, value in equal.items() if value]
    if wanted.state:
        conditions.append(_STATES[wanted.state])
    if wanted.section:
        conditions.append(_column.sections.bitwise_and(section_bit(wanted.section)) != 0)

    with merged(workspace) as connection:
        entity = match_entity(connection, wanted.entity) if wanted.entity.strip() else None
        if entity:
            conditions.append(involves(entity))
        query = select(statements).where(*conditions).order_by(*_ORDERS[order]).offset(offset).limit(limit)
        rows = [MergedStatement.from_row(row) for row in connection.execute(query)]
        total = connection.execute(select(func.count()).select_from(statements).where(*conditions)).scalar_one()
    return StatementResults(rows, total, entity)


def involves(entity: EntityMatch) -> ColumnElement[bool]:
    return _column.subject.in_(entity.ends) | _column.object.in_(entity.ends)


def find_statement(workspace: Workspace, key: str) -> MergedStatement | None:
    """None once all its evidence has been rejected."""
    with merged(workspace) as connection:
        row = connection.execute(select(statements).where(_column.key == key)).first()
    return MergedStatement.from_row(row) if row else None


def aspects(workspace: Workspace) -> list[str]:
    with merged(workspace) as connection:
        return sorted(connection.scalars(select(_column.aspect).distinct()))


def evidence(
    workspace: Workspace,
    key: str,
    reviewed_only: bool = False,
    section: str | None = None,
    offset: int = 0,
    limit: int = 50,
) -> Page[Hit]:
    """A statement's sentences, in the order of the collection. Each hit's `type` is the statement as it has it."""
    conditions = _evidence_for(key, section)
    if reviewed_only:
        conditions.append(tables.evidence.c.reviewed)
    query = select(tables.evidence).where(*conditions).order_by(*_IN_ORDER).offset(offset).limit(limit)
    with current(workspace) as connection:
        rows = connection.execute(query).all()
        quoted = quote(connection, [(row.document_id, row.sentence) for row in rows])
        total = connection.execute(select(func.count()).select_from(tables.evidence).where(*conditions)).scalar_one()

    hits = []
    for row in rows:
        hit = marked(quoted[row.document_id, row.sentence], row.marks)
        state = State.ACCEPTED if row.reviewed else State.SUGGESTED
        hits.append(hit._replace(id=row.annotation, type=row.wording, state=state))
    return Page(hits, total)


def next_unreviewed(workspace: Workspace, key: str, section: str | None = None, start: int = 0) -> int | None:
    """The offset in `evidence` of the first sentence from `start` on that nobody has reviewed."""
    query = select(tables.evidence.c.reviewed).where(*_evidence_for(key, section)).order_by(*_IN_ORDER).offset(start)
    with current(workspace) as connection:
        flags = connection.scalars(query).all()
    return flags.index(False) + start if False in flags else None


def _evidence_for(key: str, section: str | None) -> list[ColumnElement[bool]]:
    return [tables.evidence.c.statement == key, *([tables.evidence.c.section == section] if section else [])]
