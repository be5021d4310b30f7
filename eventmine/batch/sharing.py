"""Extraction on several cores for a program that has other work too, such as an import in the app.

Python's own worker processes would each run the program's main script again, so these are loky's.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from multiprocessing.connection import Connection, Pipe
from typing import Any

from eventmine.batch.tasks import Annotator, Extraction
from eventmine.batch.workers import default_workers, start_worker
from eventmine.document import Document, in_batches
from eventmine.errors import EventMineError

_WORTH_SHARING = 100_000  # characters; a worker takes as long to start as one core does for half of these
_CHUNK_CHARACTERS, _CHUNK_DOCUMENTS = 8000, 16  # small, since the caller waits for the last
_IDLE_SECONDS = 20  # then a worker ends, and gives its memory back


def is_worth_sharing(documents: Sequence[Document]) -> bool:
    lengths = [len(document.text) for document in documents]
    return sum(lengths) >= max(_WORTH_SHARING, 2 * max(lengths, default=0)) and default_workers() > 1


def on_all_cores(task: Extraction, documents: Sequence[Document]) -> list[Document]:
    """The task's results, in order. The workers stay for a while, with the model loaded, for the next call."""
    from joblib.externals.loky import BrokenProcessPool

    chunks = in_batches(documents, _CHUNK_CHARACTERS, _CHUNK_DOCUMENTS)
    try:
        results = _pool().map(partial(_annotate, task, task.fingerprint()), chunks)
        return [document for chunk in results for document in chunk]
    except BrokenProcessPool:
        _pool.cache_clear()
        raise EventMineError("A worker ran out of memory or was stopped. Close other programs and try again.") from None


@cache
def _pool() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    lifeline, _ = _lifeline()
    return ProcessPoolExecutor(default_workers(), timeout=_IDLE_SECONDS, initializer=start_worker, initargs=(lifeline,))


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """Both ends stay open for as long as this process lives."""
    return Pipe(duplex=False)


def _annotate(task: Extraction, fingerprint: str, documents: list[Document]) -> list[Document]:
    return list(_load(task, fingerprint)(documents))


@lru_cache(maxsize=1)
def _load(task: Extraction, fingerprint: str) -> Annotator:
    """The fingerprint makes a worker load again once the model's files or the user's names have changed."""
    return task.load(threads=1)
