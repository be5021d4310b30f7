"""Spreads chunks of documents over this machine's cores, and gives their results back in order."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil
from multiprocessing.connection import Connection, wait
from typing import Protocol

from eventmine.batch.job import BatchJob, Results, out_of_memory
from eventmine.document import Document
from eventmine.errors import EventMineError

Chunks = Iterable[list[Document]]

# The default leaves a shared machine some cores, and keeps a laptop's memory free.
MOST_BY_DEFAULT = 8
# A longer document is never done in the process that writes the output, which must outlive it.
LONG_CHARACTERS = 200_000
_LAST_PIECES = 4


class Pending(Protocol):
    def result(self) -> Results: ...


@dataclass(frozen=True)
class Recovering:
    """A chunk's results, or what `recover` gives if waiting for them ends in a worker's `death`."""

    wait: Callable[[], Results]
    death: type[Exception]
    recover: Callable[[], Results]

    def result(self) -> Results:
        try:
            return self.wait()
        except self.death:
            return self.recover()


def in_order(
    submit: Callable[[list[Document]], Pending], chunks: Chunks, workers: Callable[[], int]
) -> Iterator[Results]:
    """Keep a few chunks waiting for each worker, and no more, however long the input is."""
    pending: deque[Pending] = deque()
    for chunk in chunks:
        pending.append(submit(chunk))
        while len(pending) > 3 * workers():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def tapered(chunks: Chunks, workers: int) -> Iterator[list[Document]]:
    """The same documents, with each worker's last chunk in smaller ones, so that all finish together."""
    held: deque[list[Document]] = deque()
    for chunk in chunks:
        held.append(chunk)
        if len(held) > workers:
            yield held.popleft()
    for chunk in held:
        size = ceil(len(chunk) / _LAST_PIECES)
        yield from (chunk[start : start + size] for start in range(0, len(chunk), size))


def dedicate_process() -> None:
    """Settings for a process that does nothing but a batch run. Call it before NumPy is imported."""
    # The matrices are small, so these libraries' thread pools only take cores from other workers.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    # Collecting garbage less often saves a sixth of the time to import spaCy, and freezing it speeds up the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def start_worker(lifeline: Connection | None = None) -> None:
    """Leave Ctrl+C to the parent, and end with it even if it is killed.

    A worker that `multiprocessing` did not start needs a `lifeline`: a pipe whose other end only the parent holds.
    """
    dedicate_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if lifeline:
            wait([lifeline])
        elif parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def default_workers() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it knows a container's limit

    return min(int(cpu_count()), MOST_BY_DEFAULT)


def on_this_machine(job: BatchJob, chunks: Chunks, jobs: int | None) -> Generator[Results, None, None]:
    chunks = iter(chunks)
    first = list(islice(chunks, jobs or MOST_BY_DEFAULT))
    workers = len(first)
    if workers > 1 and not jobs:
        workers = min(workers, default_workers())
    if workers <= 1:
        with closing(_Workers(job, 1)) as aside:
            for chunk in chain(first, chunks):
                is_long = any(len(document.text) > LONG_CHARACTERS for document in chunk)
                yield aside.submit(chunk).result() if is_long else job(chunk, jobs)
        return
    with closing(_Workers(job, workers)) as pool:
        yield from in_order(pool.submit, tapered(chain(first, chunks), workers), lambda: workers)


class _Workers:
    """Processes that outlast the death of one: the system kills a process that takes too much memory."""

    def __init__(self, job: BatchJob, count: int) -> None:
        self._job, self._count = job, count
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, chunk: list[Document]) -> Pending:
        self._pool = self._pool or _pool(self._count)
        try:
            future = self._pool.submit(self._job, chunk, 1)
        except BrokenProcessPool:
            self.close()
            return self.submit(chunk)
        return Recovering(future.result, BrokenProcessPool, lambda: self._one_by_one(chunk))

    def _one_by_one(self, chunk: list[Document]) -> Results:
        """Do a dead worker's chunk again in a process of its own, to find the document that kills it, if any does."""
        results: Results = []
        while len(results) < len(chunk):
            with _pool(1) as alone:
                try:
                    alone.submit(self._job, [], 1).result()
                except BrokenProcessPool as error:
                    cause = "A worker process dies before it is given any document, perhaps for lack of memory"
                    raise EventMineError(f"{cause}. Run the command again, with fewer --jobs, to resume") from error
                try:
                    for document in chunk[len(results) :]:
                        results += alone.submit(self._job, [document], 1).result()
                except BrokenProcessPool:
                    results.append(out_of_memory(chunk[len(results)]))
        return results

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def _pool(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), start_worker)
