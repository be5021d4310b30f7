"""The time and the peak memory of one very long raw text, each size in a process of its own.

python -m benchmarks.long_text [--model ge] [--characters 5000000] [--no-stops 300000]
"""

import argparse
import re
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import eventmine
from benchmarks.paper import header, row
from benchmarks.workloads import CORPORA


def measured(model: str, characters: int, stops: bool) -> tuple[int, int, int]:
    """The events, the CPU seconds and the peak megabytes."""
    text = "".join(document.text for document in eventmine.read(CORPORA / "ge11" / "train"))
    if not stops:
        text = re.sub(r"[.?!\n]", " ", text)
    text = (text * (characters // len(text) + 1))[:characters]
    found = eventmine.load(model, threads=1)(text)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return len(found.events), round(time.process_time()), peak // (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="ge")
    parser.add_argument("--characters", type=int, nargs="*", default=[500_000, 5_000_000])
    parser.add_argument("--no-stops", type=int, nargs="*", default=[300_000], help="sizes with no full stop")
    options = parser.parse_args()
    header("One long text", "Characters", "Full stops", "Events", "CPU seconds", "Peak MB")
    for sizes, stops in ((options.no_stops, False), (options.characters, True)):
        for size in sizes:
            with ProcessPoolExecutor(1) as process:
                row(
                    f"{size:,}",
                    "yes" if stops else "no",
                    *process.submit(measured, options.model, size, stops).result(),
                )


if __name__ == "__main__":
    main()
