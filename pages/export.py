"""Download reviewed work in any format."""

from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

import streamlit as st

from eventmine.curation.exporting import export_zip, holds_statements
from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import Status
from eventmine.curation.queries.selections import recall_selection
from eventmine.formats import FORMATS
from eventmine.phrasing import counted
from eventmine.ui.frame import enter
from eventmine.ui.tasks import task
from eventmine.ui.text import plain
from eventmine.ui.widgets import empty_state, explained, heading, require_documents

visit = enter()
exporting = task(visit.curator, "export")
heading("Export", "Finished documents only, unless you ask for the others.")
require_documents(visit.workspace)

names = recall_selection(visit.workspace, st.query_params["only"]) if "only" in st.query_params else None
if "only" in st.query_params and not names:
    with empty_state("That selection is no longer known", "Tick the documents again."):
        st.page_link("pages/documents.py", label="Go to Documents", icon=":material/description:")
        st.stop()

FEW_FILES, NAMES_SHOWN = 4, 20
in_order = sorted(FORMATS, key=lambda name: (name != "standoff", not holds_statements(name)))
descriptions = {name: FORMATS[name].description for name in in_order}
descriptions["corrections"] = "A corpus of just what was reviewed, for eventmine train --source"
formats, choices = st.columns([3, 2], gap="large")
format = formats.radio(
    "Format",
    descriptions,
    captions=[plain(description) for description in descriptions.values()],
    key="format",
    persist_state="session",
)

with choices, st.container(border=True, key="export-choices"):
    totals = collection.totals(visit.workspace)
    if names:
        st.markdown(f"**{counted(len(names), 'chosen document')}**")
        st.caption(plain(", ".join(names[:NAMES_SHOWN]) + " …" * (len(names) > NAMES_SHOWN)))
        st.page_link("pages/export.py", label="Export the whole collection instead")
    else:
        st.markdown(f"**{totals[Status.FINISHED]:,} of {counted(sum(totals.values()), 'document')} finished**")
        st.page_link("pages/documents.py", label="To export only some, tick them in Documents")
    reviewed = holds_statements(format) and st.checkbox("Add the statements accepted in unfinished documents", True)
    everything = format != "corrections" and st.checkbox("Add unfinished documents, with their unreviewed suggestions")
    if st.button("Export", type="primary", disabled=exporting.running):
        write = partial(export_zip, visit.workspace, format, everything, names, reviewed=reviewed)
        exporting.start(lambda progress: (format, *write(progress)))

    with explained():
        if outcome := exporting.outcome():
            format, archive, exported = outcome
            if not exported.written:
                st.warning(f"{plain(exported)} Finish a document first, or add the unfinished ones.")
                st.stop()
            st.success(plain(exported))
            download = partial(st.download_button, icon=":material/download:", on_click="ignore")
            download("Download the zip", archive, f"eventmine-{format}.zip", type="primary")
            members = ZipFile(BytesIO(archive))
            if len(members.namelist()) <= FEW_FILES:
                for member in members.namelist():
                    download(plain(member), members.read(member), PurePosixPath(member).name, type="tertiary")
