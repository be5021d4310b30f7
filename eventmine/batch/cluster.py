"""Spreads chunks of documents over a Dask cluster. Only this process reads the input and writes the output."""

from collections.abc import Generator
from concurrent.futures import CancelledError
from functools import partial
from uuid import uuid4

from eventmine.batch.job import BatchJob, Results, out_of_memory
from eventmine.batch.workers import Chunks, Pending, Recovering, in_order
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.progress import Progress


def on_cluster(job: BatchJob, chunks: Chunks, scheduler: str, progress: Progress) -> Generator[Results, None, None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise EventMineError('--scheduler needs Dask: pip install ".[cluster]" in the checkout') from error

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EventMineError(f"No Dask scheduler answers at {scheduler}: {error}") from error

    def submit(chunk: list[Document]) -> Pending:
        future = client.submit(partial(job, chunk, 1), key=f"eventmine-{uuid4().hex}")
        return Recovering(future.result, KilledWorker, partial(one_by_one, chunk))

    def one_by_one(chunk: list[Document]) -> Results:
        """Dask gives a chunk up once it has killed several workers."""
        if len(chunk) == 1:
            return [out_of_memory(chunk[0])]
        return [result for document in chunk for result in submit([document]).result()]

    with client:
        if not client.nthreads():
            progress(f"Waiting for a worker to join {scheduler}", 0.0)
        try:
            # The scheduler keeps each chunk until its result is fetched, so a dead worker's chunks are done again.
            yield from in_order(submit, chunks, lambda: sum(client.nthreads().values()))
        except (CancelledError, OSError) as error:
            raise EventMineError(f"The cluster failed; run the command again to resume. {error}") from error
