"""Adds documents to a workspace. Importing twice changes nothing, and nothing is replaced unless that is asked for."""

from collections.abc import Iterable, Sequence

from eventmine import formats
from eventmine.curation.importing.importer import Importer
from eventmine.curation.importing.loading import load_ahead
from eventmine.curation.importing.plan import Arrival, Policy
from eventmine.curation.importing.result import Imported
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.listing import Input, OnError, stop
from eventmine.formats.files.notices import Withdrawal
from eventmine.formats.finding import ReadDocument
from eventmine.formats.reading import read_with_origins
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

__all__ = ["Imported", "add_documents", "import_files", "load_ahead"]


def import_files(
    workspace: Workspace,
    inputs: Sequence[Input],
    curator: str,
    reviewed: bool = False,
    on_error: OnError | None = None,
    progress: Progress = silent,
    answers: bool = True,
    replace: bool = False,
    blind: bool = False,
    add_types: bool = False,
    as_lead: bool = True,
) -> Imported:
    """Import files, folders, archives or `(name, bytes)` uploads, with any `annotation.conf` among them.

    With `answers` false, only their entities are read. The other options are those of `add_documents`.
    """
    withdrawn: list[str] = []

    def report(error: InputError) -> None:
        if isinstance(error, Withdrawal):
            withdrawn.append(error.name)
        else:
            (on_error or stop)(error)

    progress("Reading", 0)
    found = formats.sources(*inputs, on_error=report)
    schema = formats.read_schema(*inputs, on_error=on_error)
    policy = Policy(curator, reviewed, replace, blind, add_types, as_lead)
    importer = Importer(workspace, policy, schema, report, progress)
    arrivals = (
        Arrival(read.document, read.may_be_finished, read.revises, read.original, _is_standoff(read))
        for read in read_with_origins(found, report, answers)
    )
    importer.add(arrivals, len(found))
    importer.withdraw(withdrawn)
    return importer.finish()


def add_documents(
    workspace: Workspace,
    documents: Iterable[Document],
    curator: str,
    reviewed: bool = False,
    schema: Schema | None = None,
    on_error: OnError | None = None,
    progress: Progress = silent,
    total: int | None = None,
    replace: bool = False,
    from_pubmed: bool = False,
    blind: bool = False,
    add_types: bool = False,
    as_lead: bool = True,
) -> Imported:
    """Their annotations become suggestions, or with `reviewed` the curator's finished work.

    The active model makes suggestions for those that have at most entities, which are never taken as reviewed.
    A document whose name is in use gets a number. With `replace` it takes the name, and the other is deleted.
    `from_pubmed` says that they were just fetched, so that an abstract takes the place of its earlier wording.

    `blind` documents start with no more than their given entities, and never get a model's suggestions.
    A project's own schema refuses a document with types that it lacks, unless `add_types` lets it take them in.
    Unless `as_lead`, no `schema` is taken in, and no document is deleted, restored or given other suggestions.
    """
    total = total or (len(documents) if isinstance(documents, Sequence) else 0)
    policy = Policy(curator, reviewed, replace, blind, add_types, as_lead)
    importer = Importer(workspace, policy, schema, on_error or stop, progress)
    arrivals = (Arrival(document, formats.brings_answers(document), from_pubmed) for document in documents)
    importer.add(arrivals, total)
    return importer.finish()


def _is_standoff(read: ReadDocument) -> bool:
    return read.reader is None and not read.from_brat
