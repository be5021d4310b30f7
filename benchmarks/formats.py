"""Times writing and reading each format, and scoring, as CPU time and as a ratio to standoff.

python -m benchmarks.formats [--documents 10000]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import workloads
from eventmine.formats import FORMATS, read, write
from eventmine.formats.reports.evidence import with_sentences
from eventmine.scoring import evaluate

WRITE_ONLY = ("csv", "jsonl", "graphml", "html")


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _count(folder: Path) -> int:
    return sum(1 for _ in read(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    documents = [with_sentences(each) for each in workloads.abstracts(parser.parse_args().documents)]
    print(f"{len(documents):,} annotated abstracts\n")
    print("| Format | Write | Read | Both, against standoff |\n|---|---|---|---|")
    totals = []
    for format in FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            writing = _seconds(partial(write, documents, folder, format))
            reading = 0.0 if format in WRITE_ONLY else _seconds(partial(_count, Path(folder)))
        totals.append(writing + reading)
        print(
            f"| {format} | {writing:.1f} s | {f'{reading:.1f} s' if reading else ''} | {totals[-1] / totals[0]:.1f} |"
        )
    print(f"\nScoring the full task: {_seconds(partial(evaluate, documents, documents, 'full')):.1f} s")


if __name__ == "__main__":
    main()
