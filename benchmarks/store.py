"""Times edits of a long paper in the workspace, without a browser.

python -m benchmarks.store [--edits 300]
Set EVENTMINE_DATABASE_URL to an empty database to time PostgreSQL.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace

from benchmarks.workloads import abstracts, joined
from eventmine.curation import edits, reviews
from eventmine.curation.importing import add_documents
from eventmine.curation.workspace import Workspace
from eventmine.document import Document


def report(what: str, seconds: float) -> None:
    print(f"{what:<58}{seconds:>9.3f} s", flush=True)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
        time_edits(workspace, options.edits)


if __name__ == "__main__":
    main()
