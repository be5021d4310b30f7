"""The figures in docs/exports.md: statements from PubMed's bulk files on a cluster, and the memory that merging takes.

python -m benchmarks.exports [--abstracts N] [--model NAME] [--only-merging]
"""

import argparse
import json
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import eventmine
from benchmarks import workloads
from benchmarks.processes import eventmine as command
from eventmine.formats.serialization import document_to_json

PUBMED = 40_000_000


def on_cluster(scratch: Path, count: int, model: str) -> None:
    """Processor time, which other work on the machine changes little. A first run loads the model in the worker."""
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster, Client(cluster) as client:
        spent = []
        for size in (10, 10 + count):
            workloads.write_baseline(workloads.abstracts(size), bulk := scratch / f"pubmed{size}.xml.gz")
            options = "--format", "statements", "--model", model, "--scheduler", cluster.scheduler_address
            before = sum(client.run(time.process_time).values())
            own = command("extract", bulk, "--out", scratch / str(size), *options).core_seconds
            spent.append((sum(client.run(time.process_time).values()) - before, own))
    worker, own = spent[1][0] / (10 + count), (spent[1][1] - spent[0][1]) / count
    rows = len((scratch / str(10 + count) / "statements.tsv").read_bytes().splitlines()) - 1
    print(f"A worker: {1 / worker:.1f} abstracts a second, {worker * PUBMED / 3600:,.0f} core-hours for PubMed")
    print(f"The command itself: {1000 * own:.2f} ms an abstract, {own * PUBMED / 3600:,.0f} hours for PubMed")
    print(f"Statements an abstract: {rows / (10 + count):.1f}")


def merging(scratch: Path, model: str) -> None:
    """The same 20 abstracts again and again, so that the distinct statements stay the same."""
    workloads.write_baseline(workloads.abstracts(20), bulk := scratch / "few.xml.gz")
    command("extract", bulk, "--out", scratch / "few", "--format", "documents", "--model", model, "--jobs", 1)
    extracted = list(eventmine.read(scratch / "few"))
    for count in (500, 5000):
        with (shard := scratch / f"{count}.jsonl").open("w") as lines:
            for number, document in enumerate(islice(cycle(extracted), count), 1):
                print(json.dumps(document_to_json(replace(document, name=f"PMID-{number}"))), file=lines)
        usage = command("convert", shard, "--out", scratch / f"network{count}", "--format", "cx2")
        print(f"Merging {count:,} documents into CX2: {usage.core_seconds:.1f} s, {usage.peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--abstracts", type=int, default=200)
    parser.add_argument("--model", default="pathway")
    parser.add_argument("--only-merging", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        merging(Path(folder), given.model)
        if not given.only_merging:
            on_cluster(Path(folder), given.abstracts, given.model)
