"""A batch run from inputs to an output folder."""

import json
import shutil
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from eventmine.batch import units
from eventmine.batch.cluster import on_cluster
from eventmine.batch.job import SHARDED, STATED, BatchJob, Output
from eventmine.batch.journal import Journal
from eventmine.batch.pruning import prune
from eventmine.batch.tasks import Task
from eventmine.batch.units import Unit
from eventmine.batch.workers import on_this_machine
from eventmine.document import Document, in_batches
from eventmine.errors import InputError
from eventmine.formats import Source, guard_output, sources, write
from eventmine.formats.annotations.manifest import describe_paper
from eventmine.formats.files.notices import OnError, Withdrawal, stop
from eventmine.formats.files.output import OutputFolder, safe_path
from eventmine.formats.placing import OutputNames, origin
from eventmine.formats.reading import read_with_origins
from eventmine.formats.serialization import Json, document_from_json
from eventmine.formats.table import find_writer
from eventmine.formats.writing import UNSTATED, Written, manifest_file, read_manifest, write_statements
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

if TYPE_CHECKING:
    from eventmine.statements import Meanings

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


class _Input:
    """The units of a run's input, and the groups of output that the run answers for."""

    def __init__(self, found: list[Source], format: str, journal: Journal, names: OutputNames) -> None:
        self._journal, self._names, self._writer = journal, names, find_writer(format)
        # One compressed file of PubMed's makes the others part of its series.
        in_shards = bool(self._writer.file) and any(map(units.is_baseline, found))
        self._bulk, self._others = list[Source](), list[Source]()
        for source in found:
            is_bulk = in_shards and (units.is_baseline(source) or source.revises())
            (self._bulk if is_bulk else self._others).append(source)
        self.has_pubmed = bool(self._bulk) or any(source.revises() for source in self._others)
        self.has_bulk, self.has_others = bool(self._bulk), bool(self._others)

    def groups(self) -> set[str]:
        if not self._writer.needs_all:
            return {origin(source.file, source.name) for source in self._others}
        return {*map(units.baseline_group, self._bulk), *([units.OTHERS] if self._others else [])}

    def __iter__(self) -> Iterator[Unit]:
        deleted = []

        def report(error: InputError) -> None:
            if isinstance(error, Withdrawal):
                deleted.append(error.name)
            self._names.report(error)

        found = read_with_origins(self._others, report, answers=False)
        if not self._writer.needs_all:
            for result in found:
                yield units.single(origin(result.file, result.document.name), self._names.place(result))
            return
        yield from units.shards(map(self._names.place, found))
        if self._others and (deleted or self._journal.deletions().get(units.OTHERS)):
            self._journal.record_deletions(units.OTHERS, deleted)
        for source in self._bulk:
            journal = self._journal
            yield from units.baseline_shards(source, self._names.report, journal.is_finished, journal.record_deletions)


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


def _describe(document: Document, entries: dict[str, Json]) -> None:
    """Put a paper's sections and citation in the manifest. A model changes neither."""
    entries.pop(safe_path(document.name), None)
    if entry := describe_paper(document):
        entries[safe_path(document.name)] = entry


def _read_back(folder: Path) -> Iterator[Json]:
    for path in sorted(folder.rglob("*.jsonl")):
        with path.open("rb") as lines:
            yield from map(json.loads, lines)


def _from_shards(output: OutputFolder, format: str, schema: Schema | None, on_error: OnError) -> Written:
    lines = _read_back(output.path / _UNFINISHED)
    if not find_writer(format).statements:
        return write(map(document_from_json, lines), output.path, format, schema, None, on_error, "model")
    from eventmine.formats.reports.stated import paper_from_line

    return write_statements(map(paper_from_line, lines), output, format)


def run(
    task: Task,
    inputs: Sequence[Path],
    out: Path,
    format: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_error: OnError = stop,
    progress: Progress = silent,
    replacing: bool = False,
    meanings: "Meanings | None" = None,
) -> Summary:
    """Do the task for each document that `out` does not hold the result of yet.

    The format is standoff unless one is given, or a cluster reads PubMed's bulk files, which go to sharded JSON Lines.
    With `replacing`, a document takes its name from a different text in `out`. `meanings` are for statements.
    """
    guard_output(out, inputs)
    fingerprint = task.fingerprint()
    found = sources(*inputs, on_error=on_error, out=out)
    format = format or (SHARDED if scheduler and any(map(units.is_baseline, found)) else "standoff")
    writer = find_writer(format)
    staged = writer.needs_all and format != SHARDED
    output = OutputFolder(out)
    kept_as = STATED if writer.statements else SHARDED if staged else format
    job = BatchJob(task, fingerprint, kept_as, bool(scheduler), tuple((meanings or {}).items()))
    shards = out / _UNFINISHED if staged else out
    if staged and not Journal.exists(shards, kept_as):
        shutil.rmtree(shards, ignore_errors=True)  # what a run for another kind of format left
    journal = Journal(OutputFolder(shards) if staged else output, kept_as, f"{fingerprint}{job.meanings or ''}")
    names = OutputNames(output, format, on_error, replacing)
    given = _Input(found, format, journal, names)
    if format == SHARDED and given.has_others:
        names.make_room(f"{units.OTHERS}?????.jsonl", inputs)

    started: deque[Unit] = deque()
    entity_types: set[str] = set()
    papers = read_manifest(out) if writer.describe and not staged else None
    described = dict(papers or {})

    def unfinished() -> Iterator[Document]:
        for unit in given:
            entity_types.update(span.type for document in unit.documents for span in document.entities)
            if papers is not None:
                _describe(unit.documents[0], papers)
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
    journal.sweep(None if staged else given.groups())
    if papers is not None and papers != described:
        output.write(manifest_file(papers))

    schema = task.schema(entity_types)
    notes = [note] if schema and (note := schema.unused_note(entity_types)) else []
    has_series = given.has_bulk or (format == SHARDED and given.has_pubmed)
    if has_series and (pruned := prune(shards, journal, not given.has_bulk, on_error)):
        notes.append(f"Took out {counted(pruned, 'citation')} that later files revise or delete.")
    if staged and written + journal.kept:
        if writer.file:
            names.make_room(writer.file, inputs)
        whole = _from_shards(output, format, names.widened(schema), on_error)
        if whole.losses.pop(UNSTATED, 0):  # such a run need not look for all of them, so it has no true count
            notes.append(f"The {format} format cannot hold {UNSTATED}.")
        notes += whole.notes()
        shutil.rmtree(shards)
    return Summary(written, journal.kept, tuple(notes))
