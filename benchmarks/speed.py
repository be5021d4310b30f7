"""Times the commands and Python on one abstract, one full paper and many documents, beside a bare BERT-base pass.

python -m benchmarks.speed [--torch-python PYTHON] [--documents 10000] [--only PART ...]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
from joblib import cpu_count

from benchmarks import workloads
from benchmarks.processes import Usage, eventmine, largest, measure, python
from eventmine import Document, load
from eventmine.formats import write
from eventmine.syntax.parser import segment

PUBMED_ABSTRACTS = 40_000_000  # roughly its citations, as if each had an abstract
# Benchmarks with their own set-up, such as a browser: each one's module and arguments, for a number of documents.
OTHERS: dict[str, Callable[[int], tuple[object, ...]]] = {
    "features": lambda count: ("benchmarks.features",),
    "store": lambda count: ("benchmarks.store",),
    "queries": lambda count: ("benchmarks.statements", "--documents", 5 * count),
    "editor": lambda count: ("benchmarks.editor",),
    "pages": lambda count: ("benchmarks.pages", "--documents", 5 * count),
    "retrain": lambda count: ("benchmarks.learning", "--parts", "time", "--data", workloads.CORPORA.parent),
}
STREAM = "import sys, eventmine\nfor _ in eventmine.load(sys.argv[1]).pipe(eventmine.read(sys.argv[2])): pass"


class Row(NamedTuple):
    what: str
    result: str
    target: str = ""
    megabytes: float | None = None

    def __str__(self) -> str:
        memory = f"{self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"| {self.what} | {self.result} | {self.target} | {memory} |"


def _row(what: str, usage: Usage, target: str = "") -> Row:
    return Row(what, f"{usage.seconds:.1f} s, {usage.core_seconds:.1f} s of processor time", target, usage.peak)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@dataclass
class Bench:
    options: argparse.Namespace
    scratch: Path

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def corpus(self, documents: Iterator[Document] | list[Document]) -> Path:
        write(documents, folder := self.fresh())
        return folder

    def extract(self, *arguments: object) -> Usage:
        return eventmine("extract", *arguments, "--out", self.fresh(), "--model", self.options.model)

    @cached_property
    def sizes(self) -> dict[str, Path]:
        return {
            "one abstract": self.corpus(workloads.abstracts(1)),
            "one paper": self.corpus([workloads.paper()]),
            f"{self.options.documents:,} abstracts": self.corpus(workloads.abstracts(self.options.documents)),
        }


def against_bert(bench: Bench) -> Iterator[Row]:
    documents = workloads.mixed(bench.options.compared)
    sentences = [
        tokens.text[slice(*tokens.offsets(sentence))]
        for tokens in map(segment, documents)
        for sentence in tokens.sentences
    ]
    (listed := bench.scratch / "sentences.json").write_text(json.dumps(sentences), encoding="utf-8")
    bert = measure(bench.options.torch_python, Path(__file__).with_name("bert_baseline.py"), listed)
    baseline = float(bert.output)
    what = f"BERT-base, forward pass only, {len(documents)} documents, {len(sentences):,} sentences"
    yield Row(what, f"{baseline:.1f} s", "", bert.peak)

    given, raw = bench.corpus(documents), bench.corpus([Document(each.name, each.text) for each in documents])
    for what, arguments, target in (
        ("`extract`, the same documents, whole process", [given], "8 times; aim 10"),
        ("`extract --jobs 1`", [given, "--jobs", 1], ""),
        ("`extract --format statements`, raw text", [raw, "--format", "statements"], "10 times; aim 20"),
    ):
        usage = bench.extract(*arguments)
        yield Row(what, f"{usage.seconds:.1f} s, {baseline / usage.seconds:.1f} times as fast", target, usage.peak)


def in_python(bench: Bench) -> Iterator[Row]:
    yield _row("Python: import and `load`", python("-c", f"import eventmine; eventmine.load({bench.options.model!r})"))
    model = load(bench.options.model)
    first, *abstracts = workloads.abstracts(101)
    model(first.text)
    for what, inputs in (("entities given", abstracts[:50]), ("raw text", [each.text for each in abstracts[50:]])):
        times = [1000 * _seconds(partial(model, each)) for each in inputs]
        result = f"median {statistics.median(times):.0f} ms, most {max(times):.0f} ms"
        yield Row(f"Python: one abstract, {what}", result, "200 ms")
    yield Row("Python: one paper", f"{_seconds(partial(model, workloads.paper())):.2f} s")

    parts = [workloads.joined(abstracts[start : start + 10]) for start in range(0, 100, 10)]
    short = statistics.mean(_seconds(partial(model, each)) for each in parts)
    long = _seconds(partial(model, workloads.joined(parts)))
    yield Row("Python: a document ten times as long", f"{long / short:.1f} times the time", "12 times")


def _memory(what: str, usage: Usage, documents: int) -> Row:
    result = f"{usage.seconds:.0f} s, {documents / usage.seconds:.0f} a second; memory grew {usage.growth - 1:.0%}"
    return Row(what, f"{result} after halfway", "1.5 GB a worker, flat", usage.peak)


def extraction(bench: Bench) -> Iterator[Row]:
    (_, abstract), (_, paper), (many, folder) = bench.sizes.items()
    count = bench.options.documents
    yield _row("`extract`, one abstract, cold", bench.extract(abstract), "5 s")
    yield _row("`extract`, one paper, cold", bench.extract(paper))
    yield _memory(f"`extract`, {many}", bench.extract(folder), count)
    yield _memory(f"Python: `pipe`, {many}", python("-c", STREAM, bench.options.model, folder), count)

    workloads.write_baseline(workloads.abstracts(count), bulk := bench.scratch / "pubmed.xml.gz")
    usage = bench.extract(bulk, "--format", "documents")
    yield _memory(f"`extract`, {many} from `.xml.gz` to shards", usage, count)
    hours = usage.core_seconds / count * PUBMED_ABSTRACTS / 3600
    yield Row(f"Estimate for {PUBMED_ABSTRACTS:,} abstracts", f"{hours:,.0f} core-hours")


def commands(bench: Bench) -> Iterator[Row]:
    for number, (size, folder) in enumerate(bench.sizes.items(), 1):
        target = "60 s" if number == len(bench.sizes) else ""
        workspace = ("--workspace", bench.fresh())
        yield _row(f"`import --reviewed`, {size}", eventmine("import", folder, "--reviewed", *workspace), target)
        yield _row(f"`export`, {size}", eventmine("export", "--out", bench.fresh(), *workspace), target)
        yield _row(f"`backup`, {size}", eventmine("backup", "--out", copy := bench.fresh() / "copy", *workspace))
        yield _row(f"`restore`, {size}", eventmine("restore", copy, "--workspace", bench.fresh() / "restored"))
        yield _row(f"`check`, {size}", eventmine("check", folder))
        yield _row(f"`evaluate`, {size}", eventmine("evaluate", folder, folder))
        converted = eventmine("convert", folder, "--out", bench.fresh(), "--format", "bioc-json")
        yield _row(f"`convert` to BioC JSON, {size}", converted)
        yield _row(f"`coref`, {size}", eventmine("coref", folder, "--out", bench.fresh(), *workspace))


def raw_text(bench: Bench) -> Iterator[Row]:
    texts = [Document(document.name, document.text) for document in workloads.mixed(bench.options.compared)]
    raw, size = bench.corpus(texts), f"{len(texts)} raw texts"
    yield _row(f"`extract --format statements`, {size}", bench.extract(raw, "--format", "statements"))
    yield _row(f"`extract`, {size}", bench.extract(raw))
    yield _row(f"`import`, {size}", eventmine("import", raw, "--workspace", bench.fresh()))
    yield _row(f"Python: `pipe`, {size}", python("-c", STREAM, bench.options.model, raw))


def cluster(bench: Bench) -> Iterator[Row]:
    from distributed import Client, LocalCluster

    count = min(bench.options.documents, 1000)
    workloads.write_baseline(workloads.abstracts(count), bulk := bench.scratch / "share.xml.gz")
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=cpu_count(), threads_per_worker=1, **local) as workers, Client(workers) as client:
        usage = bench.extract(bulk, "--scheduler", workers.scheduler_address)
        memory = max(usage.peak, *(largest(psutil.Process(pid)) for pid in client.run(os.getpid).values()))
    yield Row(f"`extract --scheduler`, {count:,} abstracts from `.xml.gz`", f"{usage.seconds:.1f} s", "", memory)


def serving(bench: Bench) -> Iterator[Row]:
    first, abstract = workloads.abstracts(2)
    command = [sys.executable, "-m", "eventmine", "serve", "--model", bench.options.model, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            connection = HTTPConnection(urlsplit(server.stdout.readline().split()[-1]).netloc)

            def ask(document: Document) -> None:
                connection.request("POST", "/", document.text.encode(), {"Content-Type": "text/plain"})
                assert "denotations" in json.load(connection.getresponse())

            documents = {"one abstract": abstract, "one paper": workloads.paper()}
            ask(first)
            for size, document in documents.items():
                result = f"{_seconds(partial(ask, document)):.2f} s"
                yield Row(f"`serve`, {size}, raw text", result, "", largest(psutil.Process(server.pid)))
        finally:
            server.terminate()


def training(bench: Bench) -> Iterator[Row]:
    count = min(bench.options.documents, 800)
    corpus = bench.corpus(workloads.abstracts(count))
    yield _row(f"`train`, {count} abstracts", eventmine("train", corpus, "--out", bench.fresh() / "model"))


PARTS = {
    "bert": against_bert,
    "text": raw_text,
    "python": in_python,
    "extract": extraction,
    "cluster": cluster,
    "serve": serving,
    "commands": commands,
    "train": training,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, *OTHERS], default=[*PARTS, *OTHERS])
    parser.add_argument("--documents", type=int, default=10_000, help="the large input; collections are 5 times it")
    parser.add_argument("--compared", type=int, default=300, help="how many documents BERT-base reads")
    parser.add_argument("--model", default="pathway")
    parser.add_argument(
        "--torch-python",
        default=sys.executable,
        help="an interpreter with PyTorch and transformers; spaCy starts more slowly where they are installed",
    )
    options = parser.parse_args()

    print(
        f"{cpu_count()} cores\n\n| What | Result | Target | Peak memory of a process |\n|---|---|---|---|", flush=True
    )
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for name in filter(options.only.__contains__, PARTS):
            for row in PARTS[name](bench):
                print(row, flush=True)
    for name in filter(options.only.__contains__, OTHERS):
        print(f"\n{name}\n", flush=True)
        usage = measure(sys.executable, "-m", *OTHERS[name](options.documents), shown=True)
        print(f"\nPeak memory of a process: {usage.peak:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
