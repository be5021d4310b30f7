"""Each way of bringing documents in, as work for a task, and the report that it ends with."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from eventmine import formats
from eventmine.curation.importing import Imported, add_documents, import_files
from eventmine.errors import EventMineError
from eventmine.formats.files.listing import Input
from eventmine.phrasing import counted
from eventmine.progress import Progress, part
from eventmine.remote import pubmed
from eventmine.ui.frame import Visit
from eventmine.ui.samples import add_samples
from eventmine.ui.text import plain

_PROBLEMS_SHOWN = 200


@dataclass(frozen=True)
class Report:
    imported: Imported
    problems: Sequence[EventMineError | str] = ()


def files(visit: Visit, inputs: Sequence[Input], treatment: str, progress: Progress) -> Report:
    """`treatment` says what becomes of the files' own events: `suggested`, `ignored` or `reviewed`."""
    problems: list[EventMineError] = []
    imported = import_files(
        visit.workspace,
        inputs,
        visit.curator,
        reviewed=treatment == "reviewed",
        answers=treatment != "ignored",
        on_error=problems.append,
        progress=progress,
    )
    return Report(imported, problems)


def folder_uploads(chosen: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    """Browsers put the folder's own name first. Without it, documents get the names that a path gives them."""
    tops = {each.name.partition("/")[0] for each in chosen}
    prefix = f"{tops.pop()}/" if len(tops) == 1 else ""
    return [(each.name.removeprefix(prefix), each.getvalue()) for each in chosen]


def pasted(visit: Visit, text: str, name: str, progress: Progress) -> Report:
    documents = [formats.pasted(text, name.strip() or None)]
    return Report(add_documents(visit.workspace, documents, visit.curator, progress=progress, total=1))


def from_pubmed(visit: Visit, ids: str, progress: Progress) -> Report:
    documents, missing = pubmed.fetch(ids, part(progress, 0, 0.3))
    problems: list[EventMineError | str] = [f"{id}: not found in PubMed" for id in missing]
    imported = add_documents(
        visit.workspace,
        documents,
        visit.curator,
        on_error=problems.append,
        progress=part(progress, 0.3, 1),
        total=len(documents),
    )
    return Report(imported, problems)


def samples(visit: Visit, progress: Progress) -> Report:
    problems: list[EventMineError] = []
    return Report(add_samples(visit.workspace, visit.curator, problems.append, progress), problems)


def show_report(report: Report) -> None:
    imported = report.imported
    facts = [
        (imported.added, "Added {}."),
        (imported.replaced, "Updated {}."),
        (imported.extracted, "Extracted events from {}."),
        (imported.unchanged, "The workspace already had {}."),
    ]
    if summary := " ".join(fact.format(counted(len(names), "document")) for names, fact in facts if names):
        st.success(summary, icon=":material/check_circle:")
        for note in imported.notes:
            st.warning(plain(note), icon=":material/warning:")
        with st.container(horizontal=True):
            first = next(names[0] for names, _ in facts if names)
            st.page_link(
                "pages/review.py", label="Start reviewing", icon=":material/edit_note:", query_params={"doc": first}
            )
            st.page_link("pages/documents.py", label="See all documents", icon=":material/description:")
    elif not report.problems:
        st.warning("No documents were found there.", icon=":material/warning:")
    if report.problems:
        lines = [str(problem) for problem in report.problems]
        st.error(f"{counted(len(lines), 'problem')}. What is named below was left out.", icon=":material/error:")
        st.code("\n".join(lines[:_PROBLEMS_SHOWN]), language=None, wrap_lines=True)
        if len(lines) > _PROBLEMS_SHOWN:
            st.download_button("Download the whole list", "\n".join(lines), "problems.txt", on_click="ignore")
