"""The report on a curator's last import. The workspace keeps it until they dismiss it or import again."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

import streamlit as st

from eventmine.curation.importing import Imported
from eventmine.errors import InputError
from eventmine.formats.files.notices import Aside, Notice
from eventmine.formats.papers.records import Unfetched
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain

_LINES_SHOWN, _FEW_NOTES = 200, 3


@dataclass
class ImportReport:
    """`first` is the document to start with. The lists hold lines, each of which names a file or a document."""

    summary: str
    first: str | None
    notes: list[str]
    problems: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    fetchable: list[str] = field(default_factory=list)  # the ids of references that came without their abstracts
    blind: bool = False


def save_report(visit: Visit, imported: Imported, remarks: Sequence[InputError | str] = (), detail: str = "") -> None:
    facts = [
        (imported.added, "Added {}."),
        (imported.updated, "Updated {}."),
        (imported.replaced, "Replaced {}."),
        (imported.removed, "Removed {}."),
        (imported.extracted, "Extracted events from {}."),
        (imported.blind, "Left {} without suggestions."),
        (imported.unchanged, "The workspace already had {}."),
    ]
    sentences = [fact.format(counted(len(names), "document")) for names, fact in facts if names]
    present = [*imported.added, *imported.replaced, *imported.updated, *imported.unchanged]
    report = ImportReport(" ".join([*sentences, detail]).strip(), next(iter(present), None), imported.notes)
    report.blind = bool(imported.blind)
    for remark in remarks:
        if isinstance(remark, Unfetched):
            report.fetchable += remark.identifiers
        if isinstance(remark, Aside):
            report.asides.append(str(remark))
        elif isinstance(remark, Notice):
            report.passed_over.append(str(remark))
        else:
            report.problems.append(str(remark))
    visit.workspace.set_setting(_setting(visit), asdict(report))


def saved_report(visit: Visit) -> ImportReport | None:
    stored = visit.workspace.setting(_setting(visit))
    return ImportReport(**stored) if stored else None


def dismiss_report(visit: Visit) -> None:
    visit.workspace.set_setting(_setting(visit), {})


def show_report(visit: Visit, report: ImportReport, fetch: Callable[[Sequence[str]], None]) -> None:
    if report.summary:
        st.success(plain(report.summary), icon=":material/check_circle:")
    elif not report.problems and not report.passed_over:
        st.warning("No documents were found there.", icon=":material/warning:")

    with st.container(horizontal=True, vertical_alignment="center"):
        if report.fetchable and st.button(f"Fetch {counted(len(report.fetchable), 'listed paper')}", type="primary"):
            fetch(report.fetchable)
        if report.blind and visit.lead:
            st.page_link("pages/team.py", label="Share them out", icon=":material/group_add:")
        if report.first:
            opening = {"doc": report.first}
            st.page_link("pages/review.py", label="Start reviewing", icon=":material/edit_note:", query_params=opening)
            st.page_link("pages/documents.py", label="See all documents", icon=":material/description:")
        st.button(
            "Dismiss this report", type="tertiary", icon=":material/close:", on_click=dismiss_report, args=(visit,)
        )

    if len(report.notes) <= _FEW_NOTES:
        for note in report.notes:
            st.warning(plain(note), icon=":material/warning:")
    else:
        st.warning(f"{counted(len(report.notes), 'note')} on what was imported.", icon=":material/warning:")
        _show_lines(report.notes, "notes")
    if report.problems:
        st.error(
            f"{counted(len(report.problems), 'problem')}. What is named below was left out.", icon=":material/error:"
        )
        _show_lines(report.problems, "problems")
    if report.passed_over:
        st.warning("What is named below was passed over.", icon=":material/warning:")
        _show_lines(report.passed_over, "passed-over")
    if report.asides:
        st.caption("These need nothing from you.")
        _show_lines(report.asides, "remarks")


def _show_lines(lines: Sequence[str], name: str) -> None:
    st.code(
        "\n".join(lines[:_LINES_SHOWN]), language=None, wrap_lines=True, height=200 if len(lines) > 8 else "content"
    )
    if len(lines) > _LINES_SHOWN:
        st.download_button(f"Download all {len(lines):,} lines", "\n".join(lines), f"{name}.txt", on_click="ignore")


def _setting(visit: Visit) -> str:
    return f"import report of {visit.curator}"
