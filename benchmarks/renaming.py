"""Times renames and merges, by the number of documents that have the name.

python -m benchmarks.renaming [--documents 2000]
Set EVENTMINE_DATABASE_URL to an empty database to time PostgreSQL.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial

from benchmarks.workloads import abstracts
from eventmine.curation import schema_changes
from eventmine.curation.importing import add_documents
from eventmine.curation.workspace import Workspace


def report(action: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    outcome = action()
    print(f"{time.perf_counter() - wall:7.2f} s, {time.process_time() - cpu:7.2f} s of CPU   {outcome}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=2000)
    count = parser.parse_args().documents

    with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
        report(partial(add_documents, workspace, abstracts(count), "Ana", reviewed=True))
        changes = [
            (schema_changes.rename, "Disease", "Illness"),
            (schema_changes.rename, "Protein_catabolism", "Breakdown"),
            (schema_changes.rename, "Protein", "Gene"),
            (schema_changes.merge, "Protein", "Family"),
        ]
        for change, old, new in changes:
            report(partial(change, workspace, old, new))
            report(partial(schema_changes.undo, workspace))


if __name__ == "__main__":
    main()
