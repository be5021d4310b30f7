"""Times the workspace: import and export by the commands, edits on a long paper, and queries over a collection.

python -m benchmarks.store [--documents 10000] [--collection 50000] [--edits 300]
Set EVENTMINE_DATABASE_URL to an empty database to time PostgreSQL.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.workloads import abstracts, joined
from eventmine import formats
from eventmine.curation import edits, reviews
from eventmine.curation.importing import add_documents
from eventmine.curation.queries import collection, graph, search, statements
from eventmine.curation.workspace import Workspace
from eventmine.document import Document


def report(what: str, seconds: float, target: float | None = None) -> None:
    print(f"{what:<58}{seconds:>9.3f} s" + (f"   target {target:g} s" if target else ""), flush=True)


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def long_paper() -> Document:
    """Abstracts joined, with their events, to at least 60,000 characters and 1,000 annotations."""
    parts = list(abstracts(200))
    papers = (joined(parts[:count]) for count in range(1, len(parts)))
    paper = next(each for each in papers if len(each.text) >= 60_000 and len(each.annotations) >= 1_000)
    return replace(paper, name="paper")


def time_commands(folder: Path, count: int) -> None:
    def run(*arguments: object) -> None:
        command = [sys.executable, "-m", "eventmine", *map(str, arguments), "--workspace", str(folder / "workspace")]
        subprocess.run(command, check=True, capture_output=True)

    formats.write(abstracts(count), folder / "in")
    report(f"import --reviewed, {count:,} documents", timed(lambda: run("import", folder / "in", "--reviewed")), 60)
    report(f"export, {count:,} documents", timed(lambda: run("export", "--out", folder / "out")), 60)
    assert all(file.read_bytes() == (folder / "out" / file.name).read_bytes() for file in (folder / "in").glob("0*"))


def time_edits(workspace: Workspace, count: int) -> None:
    paper, chance = long_paper(), random.Random(0)
    add_documents(workspace, [paper], "Ana")
    size = f"{len(paper.text):,} characters, {len(paper.annotations):,} annotations"
    report(f"open a paper ({size})", timed(lambda: reviews.view(workspace, "paper", "Ana").document))
    view, times = reviews.view(workspace, "paper", "Ana"), []
    for _ in range(count):
        event = chance.choice(view.document.events)
        entity = chance.choice(view.document.entities)
        edit = chance.choice(
            [
                edits.Accept(event.id),
                edits.Remove(event.id),
                edits.ToggleAttribute(event.id, "Negation"),
                edits.ChangeSpan(entity.id, ((entity.start, entity.end + 2),)),
                edits.ChangeType(event.id, "Regulation"),
                edits.Undo(),
            ]
        )
        start = time.perf_counter()
        view = reviews.apply(workspace, "paper", "Ana", edit, view.revision).view
        assert view.document and view.pending and view.faults is not None
        times.append(time.perf_counter() - start)
    report("an edit of it, with the new view: median", statistics.median(times))
    report("  95th percentile", statistics.quantiles(times, n=20)[-1])
    report(f"  median of the last tenth of {count:,} edits", statistics.median(times[-count // 10 :]))


def time_queries(workspace: Workspace, count: int) -> None:
    present = sum(collection.totals(workspace).values())
    add_documents(workspace, islice(abstracts(count), present, None), "Ana")
    around = graph.neighbourhood(workspace, "IL-2")
    queries: dict[str, Callable[[], object]] = {
        "list, last page": lambda: collection.list_documents(workspace, offset=max(count - 50, 0)),
        "list, by queue and filtered": lambda: collection.list_documents(workspace, name="cell", order="queue"),
        "totals": lambda: collection.totals(workspace),
        "next in the queue": lambda: collection.next_document(workspace, "Ana"),
        "search, common word": lambda: search.search(workspace, "the"),
        "search, rare words": lambda: search.search(workspace, "glucocorticoid receptor number"),
        "search, entity": lambda: search.search(workspace, entity="IL-2"),
        "search, commonest type": lambda: search.search(workspace, event_type="Positive_regulation"),
        "search, commonest role": lambda: search.search(workspace, role="Theme"),
        "search, role and word": lambda: search.search(workspace, "monocyte", role="Theme"),
        "commonest entities": lambda: search.entity_names(workspace),
        "graph around IL-2": lambda: graph.neighbourhood(workspace, "IL-2"),
        "evidence for its thickest edge": lambda: statements.evidence(workspace, around.edges[0].key),
    }
    for what, query in queries.items():
        report(f"{what}, {max(count, present):,} documents", timed(query), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--collection", type=int, default=50_000)
    parser.add_argument("--edits", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_commands(Path(folder), options.documents)
        with Workspace(Path(folder) / "workspace") as workspace:
            time_queries(workspace, options.collection)
            time_edits(workspace, options.edits)


if __name__ == "__main__":
    main()
