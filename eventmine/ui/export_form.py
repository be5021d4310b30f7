"""The Export page's choice of a format and a version, and the download."""

from collections.abc import Sequence
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

import streamlit as st

from eventmine.curation.exporting import CORRECTIONS, Exported, export_zip, holds_statements, left_out_note
from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import Status
from eventmine.curation.workspace import Workspace
from eventmine.formats import FORMATS
from eventmine.formats.files.output import safe_path
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.tasks import task
from eventmine.ui.text import plain
from eventmine.ui.widgets import explained

_FEW_FILES, _NAMES_SHOWN = 4, 20


def show_export_form(visit: Visit, names: Sequence[str] | None = None) -> None:
    formats, choices = st.columns([3, 2], gap="large")
    with formats:
        format = _choose_format()

    with choices, st.container(border=True, key="export-choices"):
        _show_scope(visit.workspace, names)
        curator = _choose_version(visit.workspace)
        reviewed = holds_statements(format) and st.checkbox("Add the statements accepted in unfinished documents", True)
        unfinished = "Add unfinished documents, with their unreviewed suggestions"
        everything = format != CORRECTIONS and st.checkbox(unfinished)

        exporting = task(visit.curator, "export")
        if st.button("Export", type="primary", disabled=exporting.running):
            hidden = () if curator == visit.curator else visit.hidden_documents()
            write = partial(export_zip, visit.workspace, format, everything, names, reviewed=reviewed, curator=curator)
            file_name = "-".join(filter(None, ["eventmine", format, curator])).replace("/", "-")
            exporting.start(lambda progress: (f"{safe_path(file_name)}.zip", *write(progress, hidden=hidden)))
        with explained():
            if outcome := exporting.outcome():
                _offer(*outcome)


def show_finished_count(workspace: Workspace) -> int:
    """Says how many documents are finished, and what holds up those that only seem so. Returns their number."""
    totals = collection.totals(workspace)
    st.markdown(f"**{totals[Status.FINISHED]:,} of {counted(sum(totals.values()), 'document')} finished**")
    if totals[Status.AWAITING] or totals[Status.DISPUTED]:
        others = {str(status): count for status, count in totals.items() if status != Status.FINISHED}
        st.caption(plain(left_out_note(others)))
    return totals[Status.FINISHED]


def _choose_format() -> str:
    in_order = sorted(FORMATS, key=lambda name: (name != "standoff", not holds_statements(name)))
    descriptions = {name: FORMATS[name].description for name in in_order}
    descriptions[CORRECTIONS] = "A corpus of just what was reviewed, for eventmine train --source"
    captions = [plain(description) for description in descriptions.values()]
    return st.radio("Format", list(descriptions), captions=captions, key="format", persist_state="session")


def _show_scope(workspace: Workspace, names: Sequence[str] | None) -> None:
    if names:
        st.markdown(f"**{counted(len(names), 'chosen document')}**")
        st.caption(plain(", ".join(names[:_NAMES_SHOWN]) + " …" * (len(names) > _NAMES_SHOWN)))
        st.page_link("pages/export.py", label="Export the whole collection instead")
    else:
        show_finished_count(workspace)
        st.page_link("pages/documents.py", label="To export only some, tick them in Documents")


def _choose_version(workspace: Workspace) -> str | None:
    """A curator, or None for the settled version."""
    if not (curators := collection.curators(workspace)):
        return None

    def label(curator: str) -> str:
        return f"As {curator} reviewed it" if curator else "The settled version"

    return st.selectbox("Version", ["", *curators], format_func=label) or None


def _offer(file_name: str, archive: bytes, exported: Exported) -> None:
    if not exported.written:
        st.warning(f"{plain(exported)} Finish a document first, or add the unfinished ones.")
        return
    st.success(plain(exported))
    download = partial(st.download_button, icon=":material/download:", on_click="ignore")
    download("Download the zip", archive, file_name, type="primary")
    members = ZipFile(BytesIO(archive))
    if len(members.namelist()) <= _FEW_FILES:
        for member in members.namelist():
            download(plain(member), members.read(member), PurePosixPath(member).name, type="tertiary")
