"""Times the queries behind Statements, Search and Graph in a large collection, on the workspace's kind of database.

Some abstracts are imported, and their rows are then copied. Half of each copy's statements get an object of their own,
so that distinct statements grow with the collection while the commonest gather evidence from all of it.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, Table, case, func, literal, select

from benchmarks.workloads import abstracts
from eventmine.curation.deciding import decide
from eventmine.curation.importing import add_documents
from eventmine.curation.known import load_known
from eventmine.curation.queries import collection
from eventmine.curation.queries.graph import neighbourhood
from eventmine.curation.queries.search import entity_names, search
from eventmine.curation.queries.statement_index import merge_stale
from eventmine.curation.queries.statements import StatementFilter, evidence, list_statements, next_unreviewed
from eventmine.curation.store import tables
from eventmine.curation.workspace import Workspace

_IMPORTED = 500
_COPIED = ("documents", "contents", "used_names", "summaries", "sentences", "facts", "evidence", "synonyms")


def copy_rows(connection: Connection, table: Table, copy: int) -> None:
    columns, suffix = dict(table.c.items()), literal(f"-{copy}")
    id = "id" if table is tables.documents else "document_id"
    columns[id] = table.c[id] + copy * _IMPORTED
    if table is tables.documents:
        columns["name"] = table.c.name + suffix
    if table is tables.evidence:
        columns["paper"] = table.c.paper + suffix
        for name in ("statement", "object", "object_name"):
            columns[name] = case((table.c.place % 2 == 1, table.c[name] + suffix), else_=table.c[name])
    connection.execute(
        table.insert().from_select(list(columns), select(*columns.values()).where(table.c[id] <= _IMPORTED))
    )


def fill(workspace: Workspace, documents: int) -> None:
    """A workspace that has documents is left as it is."""
    if any(collection.totals(workspace).values()):
        return
    add_documents(workspace, abstracts(_IMPORTED), "Ana")
    with workspace.writing() as connection:
        for copy in range(1, documents // _IMPORTED):
            for name in _COPIED:
                copy_rows(connection, tables.metadata.tables[name], copy)
        keys = select(tables.evidence.c.statement).distinct()
        connection.execute(tables.stale_statements.insert().from_select(["key"], keys))
    merge_stale(workspace)
    if workspace.url:
        with workspace.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")  # as a server does by itself within a minute
    load_known(workspace, ("known.sif", b"IL2\tactivates\tSTAT5A\nIL4\tinhibits\tIL2\n"))


def actions(workspace: Workspace) -> dict[str, Callable[[], object]]:
    listed = partial(list_statements, workspace, limit=12)
    commonest = listed().rows[0]

    def accept_next() -> None:
        offset = next_unreviewed(workspace, commonest.key) or 0
        decide(
            workspace, "Ana", commonest.key, evidence(workspace, commonest.key, offset=offset, limit=1).rows[0], True
        )
        listed()

    return {
        "Statements: most papers first": listed,
        "Statements: the last page": partial(listed, offset=listed().total - 12),
        "Statements: by name": partial(listed, order="name"),
        "Statements: by novelty": partial(listed, order="novelty"),
        "Statements: an entity": partial(listed, StatementFilter("IL-2")),
        "Statements: conflicts to review": partial(listed, StatementFilter(state="to review", conflicts=True)),
        "Statements: accept a sentence": accept_next,
        "Graph: a common protein": partial(neighbourhood, workspace, "IL-2"),
        "Search: a common entity": partial(search, workspace, entity="IL-2", limit=20),
        "Search: it and a word": partial(search, workspace, "cell", "IL-2", limit=20),
        "Search: a common word": partial(search, workspace, "the", limit=20),
        "Search: the commonest type": partial(search, workspace, event_type="Positive_regulation", limit=20),
        "Search: rare words": partial(search, workspace, "receptor number", limit=20),
        "Search: an entity and a type": partial(search, workspace, "", "IL-2", "Positive_regulation", limit=20),
        "Search: a role and a common word": partial(search, workspace, "the", role="Theme", limit=20),
        "Search: a role and a rare word": partial(search, workspace, "zebra", role="Theme", limit=20),
        "Graph: the commonest entities": partial(entity_names, workspace),
        "Documents: a filter": partial(collection.list_documents, workspace, name="cell", limit=20),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=50_000)
    parser.add_argument("--workspace", type=Path, help="a folder in which to keep the collection between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Workspace(options.workspace or scratch) as workspace:
        fill(workspace, options.documents)
        with workspace.reading() as connection:
            for table in (tables.documents, tables.evidence, tables.statements):
                print(f"{table.name}: {connection.scalar(select(func.count()).select_from(table)):,} rows")

        print(f"{'Median of 5, in ms':<36}{'Clock':>8}{'This process':>14}")
        for name, action in actions(workspace).items():
            times = []
            for _ in range(5):
                began, used = time.perf_counter(), time.process_time()
                action()
                times.append((time.perf_counter() - began, time.process_time() - used))
            clock, processor = (1000 * statistics.median(column) for column in zip(*times, strict=True))
            print(f"{name:<36}{clock:>8.0f}{processor:>14.0f}", flush=True)


if __name__ == "__main__":
    main()
