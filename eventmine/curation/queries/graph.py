"""The statements around one entity, across all documents."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, select

from eventmine.curation.queries.entities import match_entity
from eventmine.curation.queries.statements import MergedStatement, involves, merged
from eventmine.curation.store.records import batches
from eventmine.curation.store.tables import statements
from eventmine.curation.workspace import Workspace


@dataclass(frozen=True)
class Neighbourhood:
    """`hidden` counts the partners that `edges` leaves out. `mentioned` is false for a name that no document has."""

    name: str
    synonyms: list[str]
    edges: list[MergedStatement]
    hidden: int
    mentioned: bool


def neighbourhood(workspace: Workspace, entity: str, limit: int = 30, reviewed_only: bool = False) -> Neighbourhood:
    """The statements between an entity, by name or identifier, and its `limit` best supported partners."""
    column = statements.c
    with merged(workspace) as connection:
        centre = match_entity(connection, entity)
        own = set(centre.ends)
        support = column.reviewed if reviewed_only else column.sentences
        query = select(column.key, column.subject, column.object, support).where(involves(centre), support > 0)

        partners: dict[str, str] = {}
        weights: Counter[str] = Counter()
        for key, subject, object, weight in connection.execute(query):
            partners[key] = subject if object in own else object
            weights[partners[key]] += weight
        ranked = sorted(weights.keys() - own, key=lambda partner: (-weights[partner], partner))
        shown = own.union(ranked[:limit])

        rows: list[Row[Any]] = []
        for keys in batches([key for key, partner in partners.items() if partner in shown], 500):
            rows += connection.execute(select(statements).where(column.key.in_(keys)))

    rows.sort(key=lambda row: (-(row.reviewed if reviewed_only else row.sentences), row.key))
    names = dict.fromkeys(own, centre.name)  # one name for each end, however its statements spell it
    edges = []
    for row in rows:
        subject, object = names.setdefault(row.subject, row.subject_name), names.setdefault(row.object, row.object_name)
        edges.append(MergedStatement.from_row(row)._replace(subject=subject, object=object))
    synonyms = [words for words in centre.spellings if words != centre.name]
    return Neighbourhood(centre.name, synonyms, edges, len(ranked[limit:]), bool(centre.spellings or partners))
