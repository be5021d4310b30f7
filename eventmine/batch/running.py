"""A batch run from inputs to an output folder."""

import json
import shutil
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from eventmine.batch import units
from eventmine.batch.cluster import on_cluster
from eventmine.batch.job import SHARDED, BatchJob, Output
from eventmine.batch.journal import Journal
from eventmine.batch.tasks import Task
from eventmine.batch.units import Unit
from eventmine.batch.workers import on_this_machine
from eventmine.document import Document, in_batches
from eventmine.errors import InputError
from eventmine.formats import Source, guard_output, sources, write
from eventmine.formats.files.listing import OnError, stop
from eventmine.formats.reading import read_sources
from eventmine.formats.serialization import document_from_json
from eventmine.formats.table import find_writer
from eventmine.progress import Progress, silent

# Enough sentences to batch by length, and few enough that the workers finish together.
CHUNK_DOCUMENTS, CHUNK_CHARACTERS = 64, 30_000
# A format that needs all the documents at once is made at the end, from shards kept in this hidden folder.
_UNFINISHED = ".eventmine-unfinished"


@dataclass(frozen=True)
class Summary:
    """`kept` documents were already done by an earlier run. `notes` say what the model or the format left out."""

    written: int
    kept: int
    notes: tuple[str, ...] = ()


def _units(found: list[Source], format: str, journal: Journal, on_error: OnError) -> tuple[Iterable[Unit], set[str]]:
    """The units of the input, and the groups of output that this run answers for."""
    bulk = [source for source in found if format == SHARDED and units.is_baseline(source)]
    others = [source for source in found if format != SHARDED or not units.is_baseline(source)]
    documents = read_sources(others, on_error, answers=False)
    if not find_writer(format).needs_all:
        return units.single(documents), {source.name for source in found}
    own = (unit for source in bulk for unit in units.baseline_shards(source, on_error, journal.is_finished))
    groups = set(map(units.baseline_group, bulk)) | ({units.OTHERS} if others else set())
    return chain(units.shards(documents), own), groups


def _store(journal: Journal, unit: Unit, results: Iterable[Output | InputError], on_error: OnError) -> int:
    """Write a unit, and return how many documents that was."""
    outputs = []
    for result in results:
        if isinstance(result, InputError):
            on_error(result)
        else:
            outputs.append(result)
    if not outputs:
        return 0
    lines = [each for each in outputs if isinstance(each, bytes)]
    files = outputs[0] if isinstance(outputs[0], dict) else {unit.name: b"".join(lines)}
    try:
        journal.write(unit, files, whole=len(outputs) == len(unit.documents))
    except InputError as error:
        on_error(error)
        return 0
    return len(outputs)


def _read_back(folder: Path) -> Iterator[Document]:
    for path in sorted(folder.glob("*.jsonl")):
        with path.open("rb") as lines:
            yield from (document_from_json(json.loads(line)) for line in lines)


def run(
    task: Task,
    inputs: Sequence[Path],
    out: Path,
    format: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_error: OnError = stop,
    progress: Progress = silent,
) -> Summary:
    """Do the task for each document that `out` does not hold the result of yet.

    The format is standoff unless one is given, or a cluster reads PubMed's bulk files, which go to sharded JSON Lines.
    """
    guard_output(out, inputs)
    fingerprint = task.fingerprint()
    found = sources(*inputs, on_error=on_error, out=out)
    format = format or (SHARDED if scheduler and any(map(units.is_baseline, found)) else "standoff")
    staged = find_writer(format).needs_all and format != SHARDED
    folder = out / _UNFINISHED if staged else out
    job = BatchJob(task, fingerprint, SHARDED if staged else format, remote=bool(scheduler))
    journal = Journal(folder, job.format, fingerprint)
    everything, groups = _units(found, format, journal, on_error)

    started: deque[Unit] = deque()
    entity_types: set[str] = set()

    def unfinished() -> Iterator[Document]:
        for unit in everything:
            entity_types.update(span.type for document in unit.documents for span in document.entities)
            if not journal.is_done(unit):
                started.append(unit)
                yield from unit.documents

    chunks = in_batches(unfinished(), CHUNK_CHARACTERS, CHUNK_DOCUMENTS)
    written = 0
    # Until it is read, a bulk file is taken to hold the usual number of abstracts.
    expected = sum(30_000 if units.is_baseline(source) else 1 for source in found)
    done = on_cluster(job, chunks, scheduler, progress) if scheduler else on_this_machine(job, chunks, jobs)
    with closing(done):
        results = chain.from_iterable(done)
        for first in results:
            unit = started.popleft()
            written += _store(journal, unit, [first, *islice(results, len(unit.documents) - 1)], on_error)
            progress("Annotating", min((written + journal.kept) / expected, 1.0))
    journal.sweep(groups)

    schema = task.schema()
    notes = [note] if schema and (note := schema.unused_note(entity_types)) else []
    if staged and written + journal.kept:
        notes += write(_read_back(folder), out, format, schema, on_error=on_error, author="model").notes()
        shutil.rmtree(folder)
    return Summary(written, journal.kept, tuple(notes))
