"""The work that is sent to a worker: annotate a few documents and hand back the bytes of their files."""

import json
import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from eventmine.batch.tasks import Annotator, Task
from eventmine.document import Document
from eventmine.errors import EventMineError, InputError
from eventmine.formats.serialization import document_to_json
from eventmine.formats.writing import document_files

if TYPE_CHECKING:
    from eventmine.statements import TypeMeaning

SHARDED = "documents"
STATED = "stated"  # shards with only each document's statements, from which any format of statements is made

# A document's files by relative path, or its line of a shard.
Output = dict[str, bytes | None] | bytes
Results = list[Output | InputError]

_LOADING = threading.Lock()
# ONNX Runtime reports a failed allocation as an error of its own.
_ALLOCATION = re.compile("bad_alloc|bad allocation|failed to allocate", re.I)


def out_of_memory(document: Document) -> InputError:
    cause = f"ran out of memory, at {len(document.text):,} characters; split it, or run with fewer --jobs"
    return InputError(document.name, None, cause)


@dataclass(frozen=True)
class BatchJob:
    """A `remote` worker first checks that it holds the same model and code."""

    task: Task
    fingerprint: str
    format: str
    remote: bool
    meanings: tuple[tuple[str, "TypeMeaning"], ...] = ()

    def __call__(self, documents: list[Document], threads: int | None) -> Results:
        """One result for each document. A document that is refused does not take the others with it."""
        with _LOADING:  # a cluster's worker may have several threads, and they share one model
            annotate = _load(self, threads)
        try:
            return [self._render(each) for each in annotate(documents)]
        except InputError as error:
            failure: InputError = error
        except Exception as error:
            if not isinstance(error, MemoryError) and not _ALLOCATION.search(str(error)):
                raise
            failure = out_of_memory(documents[0])
        # Outside the handler, whose traceback would hold on to all that was allocated.
        if len(documents) == 1:
            return [failure]
        return [result for document in documents for result in self([document], threads)]

    def _render(self, document: Document) -> Output:
        if self.format == SHARDED:
            line = document_to_json(document)
        elif self.format == STATED:
            from eventmine.formats.reports.stated import paper_to_line, stated

            line = paper_to_line(stated(document, meanings=dict(self.meanings)))
        else:
            return document_files(document, self.format)
        return json.dumps(line, separators=(",", ":")).encode() + b"\n"


@lru_cache(maxsize=2)
def _load(job: BatchJob, threads: int | None) -> Annotator:
    if job.remote and job.task.fingerprint() != job.fingerprint:
        raise EventMineError("A worker has another version of EventMine or of the model; install the same on each")
    return job.task.load(threads)
