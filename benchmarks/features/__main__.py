"""Times each feature at its usual size and at ten times that, to find what grows faster than the job.

python -m benchmarks.features [PATTERN ...] [--scale 0.5]

Times are processor time, which other work on the machine changes little. Memory is what the work adds at its peak.
"""

import argparse
import gc
import multiprocessing
import re
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.features import Feature, Work, files, models, workspace

FEATURES = (*files.FEATURES, *models.FEATURES, *workspace.FEATURES)
_prepared: list[Work] = []  # a forked process inherits the work, which need not be picklable


def _cost_of_prepared() -> tuple[float, float]:
    gc.freeze()  # or a collection would walk the inputs of earlier features
    held, began = psutil.Process().memory_info().rss, time.process_time()
    _prepared[0]()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return time.process_time() - began, max(peak - held, 0) / 2**20


def cost(feature: Feature, size: int) -> tuple[float, float]:
    """Seconds and megabytes, in a process of its own so that no run warms a cache for the next."""
    with tempfile.TemporaryDirectory() as folder:
        _prepared[:] = [feature.prepare(size, Path(folder))]
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as alone:
            return alone.submit(_cost_of_prepared).result()


def warm(feature: Feature) -> None:
    """Import its code and load its models, which `benchmarks.speed` times."""
    with tempfile.TemporaryDirectory() as folder:
        feature.prepare(max(feature.size // 20, 1), Path(folder))()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=[""], help="regular expressions for the features' names")
    parser.add_argument("--scale", type=float, default=1, help="a factor for the usual sizes")
    options = parser.parse_args()

    print("| Feature | Usual size | Time | At ten times the size | Growth | Memory there |\n|---|---|---|---|---|---|")
    for feature in FEATURES:
        if any(re.search(pattern, feature.name) for pattern in options.patterns):
            warm(feature)
            size = max(round(feature.size * options.scale), 1)
            (usual, _), (large, megabytes) = cost(feature, size), cost(feature, 10 * size)
            cells = f"{size:,} {feature.unit} | {usual:.2f} s | {large:.2f} s | {large / usual:.1f}"
            print(f"| {feature.name} | {cells} | {megabytes:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
