"""Bring documents in: files, a folder, pasted text, papers from PubMed or the samples."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from eventmine.curation.importing import load_ahead
from eventmine.formats.files.listing import Input
from eventmine.progress import Progress
from eventmine.remote.pubmed import MOST_IDS
from eventmine.ui import intake
from eventmine.ui.frame import enter
from eventmine.ui.import_report import dismiss_report, saved_report, show_report
from eventmine.ui.own_names import show_own_names
from eventmine.ui.tasks import task
from eventmine.ui.widgets import explained, heading

visit = enter()
importing = task(visit.curator, "import")
project = visit.workspace.project()
BLIND = f"blind import of {visit.curator}"  # remembered, as one forgotten switch would spoil a gold standard

with st.container(horizontal=True, vertical_alignment="center"):
    title = st.container()
    if project.is_new:
        st.page_link("pages/settings.py", label="Use your own schema", icon=":material/category:")
    blind = st.toggle(
        "Blind, with no suggestions",
        value=visit.workspace.setting(BLIND, False),
        help="For a gold standard. No model ever annotates these documents. Entities that their files give stay.",
        key=BLIND,
        on_change=lambda: visit.workspace.set_setting(BLIND, st.session_state[BLIND]),
    )
with title:
    suggested = "Documents that bring no events get suggestions from the active model."
    heading(
        "Import", "Curators will start from the bare text, and any entities that it brings." if blind else suggested
    )


def start(work: Callable[[Progress], None]) -> None:
    dismiss_report(visit)
    importing.start(work)


with st.container(key="report"), explained():
    importing.outcome()
    if not importing.running and (report := saved_report(visit)):
        show_report(visit, report, lambda ids: start(partial(intake.by_ids, visit, blind, ids, False)))

TREATMENTS = {
    "suggested": "Review them as suggestions",
    "ignored": "Ignore them and extract afresh",
    "reviewed": "Take them as my finished work",
}
BLIND_TREATMENTS = {"ignored": "Leave them out", "reviewed": TREATMENTS["reviewed"]}


def ask_options(key: str) -> intake.FileOptions:
    label = "If the files hold events or relations"
    choices = BLIND_TREATMENTS if blind else TREATMENTS
    treatment = st.radio(label, choices, format_func=choices.__getitem__, key=f"{key}-events-{blind}", horizontal=True)

    hint = "The old ones are kept under Deleted. Without this, both are kept, and the new one's name gets a number."
    hint = visit.unless_lead("replace documents") or hint
    replace = st.checkbox(
        "Replace documents of the same names", key=f"{key}-replace", help=hint, disabled=not visit.lead
    )

    hint = "Without this, a file with other types than the project's is named and left out."
    hint = visit.unless_lead("change the schema") or hint
    add_types = project.own and st.checkbox(
        "Add what the schema lacks", key=f"{key}-add-types", help=hint, disabled=not visit.lead
    )
    return intake.FileOptions(treatment, replace, add_types)


def submit(label: str, work: Callable[[Progress], None], given: object, missing: str = "") -> None:
    if st.form_submit_button(label, type="primary", disabled=importing.running):
        if given:
            start(work)
        st.warning(missing)


files, folder, text, pubmed, samples, names = st.tabs(
    ["Files", "Folder", "Paste text", "PubMed", "Samples", "Names"],
    default="Samples" if "samples" in st.query_params else None,
)

with files, st.form("files", border=False, clear_on_submit=True):
    chosen = st.file_uploader("Files or archives", accept_multiple_files=True)
    st.caption(
        "Papers as PDF, JATS XML, Word, HTML or plain text. Reference lists as MEDLINE, RIS, CSV or Excel. "
        "Annotations as standoff (.txt with .a1 and .a2), brat, PubAnnotation, BioC, PubTator or doccano. "
        "PubMed XML. A .zip or .tar.gz of any of these."
    )
    uploads = [(upload.name, upload.getvalue()) for upload in chosen]
    work = partial(intake.files, visit, blind, uploads, ask_options("files"))
    submit("Import files", work, uploads, "Choose some files first.")

with folder, st.form("folder", border=False, clear_on_submit=True):
    path = visit.ask_path("A folder or archive on this computer", placeholder="~/corpora/devel")
    chosen = st.file_uploader("Or upload a folder" if visit.local else "A folder", accept_multiple_files="directory")
    st.caption("Hundreds of files upload much faster as one .zip, under Files.")
    inputs: list[Input] = [*([path] if path else []), *intake.folder_uploads(chosen)]
    work = partial(intake.files, visit, blind, inputs, ask_options("folder"))
    submit("Import folder", work, inputs, "Choose a folder first.")

with text, st.form("text", border=False):
    body = st.text_area("Text", height=220, placeholder="A title and an abstract, or a whole paper")
    name = st.text_input("Name", placeholder="Optional")
    submit("Import text", partial(intake.pasted, visit, blind, body, name), body.strip(), "Paste some text first.")

with pubmed:
    full_text = st.checkbox("Take the open-access full text for PMIDs and queries too, where there is one")
    by_id, by_query = st.columns(2, gap="large")
    with by_id, st.form("pubmed-ids", border=False):
        ids = st.text_area(
            "PMIDs, PMC ids or DOIs", placeholder="Ids or links, with spaces, commas or new lines between"
        )
        st.caption("A PMC id or a DOI gives the open-access full text, else the abstract. The ids go to NCBI.")
        submit(
            "Fetch and import",
            partial(intake.by_ids, visit, blind, ids, full_text),
            ids.strip(),
            "Give some ids first.",
        )
    with by_query, st.form("pubmed-query", border=False):
        query = st.text_input("Or a PubMed query", placeholder="STAT3[Title] AND phosphorylation")
        most = st.number_input("The best matches, at most", 1, MOST_IDS, 50, step=50)
        work = partial(intake.by_query, visit, blind, query, most, full_text)
        submit("Search and import", work, query.strip(), "Give a query first.")

with samples, st.form("samples", border=False):
    st.write("Fifteen invented abstracts: five on signalling pathways, and ten that show each kind of event.")
    submit("Import the samples", partial(intake.samples, visit, blind), True)

with names:
    show_own_names(visit)

if not blind:
    load_ahead(visit.workspace)
