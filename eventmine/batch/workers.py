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
from itertools import chain, islice
from typing import Protocol

from eventmine.batch.job import BatchJob, Results
from eventmine.document import Document
from eventmine.errors import EventMineError

Chunks = Iterable[list[Document]]

# The default leaves a shared machine some cores, and keeps a laptop's memory free.
MOST_BY_DEFAULT = 8


class Pending(Protocol):
    def result(self) -> Results: ...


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


def dedicate_process() -> None:
    """Settings for a process that does nothing but a batch run. Call it before NumPy is imported."""
    # The matrices are small, so these libraries' thread pools only take cores from other workers.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    # Collecting garbage less often saves a sixth of the time to import spaCy, and freezing it speeds up the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _start_worker() -> None:
    """Leave Ctrl+C to the parent, and end with it even if it is killed."""
    dedicate_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _cores() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it knows a container's limit

    return int(cpu_count())


def on_this_machine(job: BatchJob, chunks: Chunks, jobs: int | None) -> Generator[Results, None, None]:
    chunks = iter(chunks)
    first = list(islice(chunks, jobs or MOST_BY_DEFAULT))
    workers = len(first)
    if workers > 1 and not jobs:
        workers = min(workers, _cores())
    if workers <= 1:
        yield from (job(chunk, jobs) for chunk in chain(first, chunks))
        return

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from in_order(lambda chunk: pool.submit(job, chunk, 1), chain(first, chunks), lambda: workers)
    except BrokenProcessPool as error:
        raise EventMineError(
            "A worker process died, perhaps for lack of memory. Run the command again, with fewer --jobs, to resume"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
