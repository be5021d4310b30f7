"""Each way of bringing documents in, as work for a task. Each ends by saving its report."""

from collections.abc import Sequence

from streamlit.runtime.uploaded_file_manager import UploadedFile

from eventmine import formats
from eventmine.curation.importing import add_documents, import_files
from eventmine.errors import InputError
from eventmine.formats.files.listing import Input
from eventmine.progress import Progress, part
from eventmine.remote import pubmed
from eventmine.ui.frame import Visit
from eventmine.ui.import_report import save_report
from eventmine.ui.samples import add_samples


def files(visit: Visit, inputs: Sequence[Input], treatment: str, replace: bool, progress: Progress) -> None:
    """`treatment` says what becomes of the files' own events: `suggested`, `ignored` or `reviewed`."""
    remarks: list[InputError] = []
    imported = import_files(
        visit.workspace,
        inputs,
        visit.curator,
        reviewed=treatment == "reviewed",
        answers=treatment != "ignored",
        replace=replace,
        on_error=remarks.append,
        progress=progress,
    )
    save_report(visit, imported, remarks)


def folder_uploads(chosen: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    """Browsers put the folder's own name first. Without it, documents get the names that a path gives them."""
    tops = {upload.name.partition("/")[0] for upload in chosen}
    prefix = f"{tops.pop()}/" if len(tops) == 1 else ""
    return [(upload.name.removeprefix(prefix), upload.getvalue()) for upload in chosen]


def pasted(visit: Visit, text: str, name: str, progress: Progress) -> None:
    documents = [formats.pasted(text, name.strip() or None)]
    save_report(visit, add_documents(visit.workspace, documents, visit.curator, progress=progress))


def from_pubmed(visit: Visit, ids: str, progress: Progress) -> None:
    documents, missing = pubmed.fetch(ids, part(progress, 0, 0.3))
    remarks: list[InputError | str] = [f"{id}: not found in PubMed" for id in missing]
    importing = part(progress, 0.3, 1)
    imported = add_documents(visit.workspace, documents, visit.curator, on_error=remarks.append, progress=importing)
    save_report(visit, imported, remarks)


def samples(visit: Visit, progress: Progress) -> None:
    remarks: list[InputError] = []
    save_report(visit, add_samples(visit.workspace, visit.curator, remarks.append, progress), remarks)
