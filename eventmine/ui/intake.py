"""Each way of bringing documents in, as work for a task. Each ends by saving its report."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streamlit.runtime.uploaded_file_manager import UploadedFile

from eventmine import formats
from eventmine.curation.importing import add_documents, import_files
from eventmine.document import Document
from eventmine.errors import EventMineError, InputError
from eventmine.formats.files.listing import Input
from eventmine.phrasing import counted
from eventmine.progress import Progress, part
from eventmine.remote import pubmed
from eventmine.ui.frame import Visit
from eventmine.ui.import_report import save_report
from eventmine.ui.samples import add_samples


class FileOptions(NamedTuple):
    """`treatment` says what becomes of the files' own events: `suggested`, `ignored` or `reviewed`."""

    treatment: str
    replace: bool
    add_types: bool


def files(visit: Visit, blind: bool, inputs: Sequence[Input], options: FileOptions, progress: Progress) -> None:
    if options.replace or options.add_types:
        visit.require_lead("replace documents" if options.replace else "change the schema")

    remarks: list[InputError] = []
    imported = import_files(
        visit.workspace,
        inputs,
        visit.curator,
        reviewed=options.treatment == "reviewed",
        answers=options.treatment != "ignored",
        replace=options.replace,
        blind=blind,
        add_types=options.add_types,
        as_lead=visit.lead,
        on_error=remarks.append,
        progress=progress,
    )
    save_report(visit, imported, remarks)


def folder_uploads(chosen: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    """Browsers put the folder's own name first. Without it, documents get the names that a path gives them."""
    tops = {upload.name.partition("/")[0] for upload in chosen}
    prefix = f"{tops.pop()}/" if len(tops) == 1 else ""
    return [(upload.name.removeprefix(prefix), upload.getvalue()) for upload in chosen]


def pasted(visit: Visit, blind: bool, text: str, name: str, progress: Progress) -> None:
    documents = [formats.pasted(text, name.strip() or None)]
    imported = add_documents(
        visit.workspace, documents, visit.curator, progress=progress, blind=blind, as_lead=visit.lead
    )
    save_report(visit, imported)


def by_query(visit: Visit, blind: bool, query: str, most: int, full_text: bool, progress: Progress) -> None:
    ids, total = pubmed.search(query, most, part(progress, 0, 0.05))
    if not ids:
        raise EventMineError("No paper in PubMed matches that query.")
    matches = f"These are the best {len(ids):,} of {total:,} matches." if total > len(ids) else ""
    by_ids(visit, blind, ids, full_text, part(progress, 0.05, 1), matches)


def by_ids(
    visit: Visit, blind: bool, ids: str | Sequence[str], full_text: bool, progress: Progress, detail: str = ""
) -> None:
    """Each batch is stored as it comes, so a failure at NCBI keeps what was fetched before it."""
    wanted = pubmed.parse_ids(ids)
    remarks: list[InputError | str] = []
    fetched: list[Document] = []

    def documents() -> Iterator[Document]:
        try:
            for batch, missing in pubmed.fetch_batches(wanted, full_text=full_text):
                remarks.extend(map(pubmed.not_found, missing))
                fetched.extend(Document(paper.name, "", sections=paper.sections) for paper in batch)
                yield from batch
        except EventMineError as error:
            remarks.append(f"Fetching stopped after {counted(len(fetched), 'paper')}: {error}")

    def report(stage: str, fraction: float) -> None:
        progress("Fetching from NCBI" if stage == "Reading" else stage, fraction)

    imported = add_documents(
        visit.workspace,
        documents(),
        visit.curator,
        on_error=remarks.append,
        progress=report,
        total=len(wanted),
        from_pubmed=True,
        blind=blind,
        as_lead=visit.lead,
    )
    extent = f"Fetched {pubmed.describe(fetched)}." if fetched else ""
    save_report(visit, imported, remarks, f"{extent} {detail}")


def samples(visit: Visit, blind: bool, progress: Progress) -> None:
    remarks: list[InputError] = []
    imported = add_samples(visit.workspace, visit.curator, remarks.append, progress, blind, visit.lead)
    save_report(visit, imported, remarks)
