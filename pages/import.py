"""Bring documents in: files, a folder, pasted text, PubMed ids or the samples."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from eventmine.formats.files.listing import Input
from eventmine.progress import Progress
from eventmine.ui import intake
from eventmine.ui.frame import enter
from eventmine.ui.tasks import task
from eventmine.ui.widgets import explained, heading

visit = enter()
importing = task(visit.curator, "import")
heading("Import", "Documents that bring no events get suggestions from the active model.")

with st.container(key="report"), explained():
    if report := importing.outcome():
        intake.show_report(report)

TREATMENTS = {
    "suggested": "Review them as suggestions",
    "ignored": "Ignore them and extract afresh",
    "reviewed": "Take them as my finished work",
}


def treatment(key: str) -> str:
    label = "If the files hold events"
    return st.radio(label, TREATMENTS, format_func=TREATMENTS.__getitem__, key=key, horizontal=True)


def submit(label: str, work: Callable[[Progress], intake.Report], given: object, missing: str = "") -> None:
    if st.form_submit_button(label, type="primary", disabled=importing.running):
        if given:
            importing.start(work)
        st.warning(missing)


files, folder, text, pubmed, samples = st.tabs(
    ["Files", "Folder", "Paste text", "PubMed", "Samples"], default="Samples" if "samples" in st.query_params else None
)

with files, st.form("files", border=False, clear_on_submit=True):
    chosen = st.file_uploader("Files or archives", accept_multiple_files=True)
    st.caption(
        "Plain text; standoff (.txt with .a1 and .a2); brat (.txt with .ann, and annotation.conf); "
        "PubAnnotation, BioC, PubTator or PubMed XML; or a .zip or .tar.gz of these."
    )
    uploads = [(each.name, each.getvalue()) for each in chosen]
    work = partial(intake.files, visit, uploads, treatment("files-treatment"))
    submit("Import files", work, uploads, "Choose some files first.")

with folder, st.form("folder", border=False, clear_on_submit=True):
    path = visit.ask_path("A folder or archive on this computer", placeholder="~/corpora/devel")
    chosen = st.file_uploader("Or upload a folder" if visit.local else "A folder", accept_multiple_files="directory")
    st.caption("Hundreds of files upload much faster as one .zip, under Files.")
    inputs: list[Input] = [*([path] if path else []), *intake.folder_uploads(chosen)]
    work = partial(intake.files, visit, inputs, treatment("folder-treatment"))
    submit("Import folder", work, inputs, "Choose a folder first.")

with text, st.form("text", border=False):
    body = st.text_area("Text", height=220, placeholder="A title and an abstract, or a whole paper")
    name = st.text_input("Name", placeholder="Optional")
    submit("Import text", partial(intake.pasted, visit, body, name), body.strip(), "Paste some text first.")

with pubmed, st.form("pubmed", border=False):
    ids = st.text_area("PubMed ids", placeholder="Ids or PubMed links, with spaces, commas or new lines between them")
    st.caption("This sends the ids to NCBI and fetches each title and abstract.")
    submit("Fetch and import", partial(intake.from_pubmed, visit, ids), ids.strip(), "Give some ids first.")

with samples, st.form("samples", border=False):
    st.write("Ten invented abstracts that show nested events, binding, negation, speculation and coreference.")
    submit("Import the samples", partial(intake.samples, visit), True)
