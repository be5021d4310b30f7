"""The dialog in which a document's name, citation and sections are edited."""

from collections.abc import Callable
from textwrap import shorten

import streamlit as st

from eventmine.curation import papers
from eventmine.curation.papers import SECTION_KINDS, SectionStart
from eventmine.document import Citation, Document
from eventmine.errors import EventMineError
from eventmine.ui.frame import Visit
from eventmine.ui.widgets import explained


@st.dialog("Details", width="large")
def edit_details(visit: Visit, name: str, on_saved: Callable[[], None]) -> None:
    workspace = visit.workspace
    paper = papers.paper(workspace, name)
    with st.form(f"form-of-{name}", border=False):
        new_name = st.text_input("Name", name, help="Exported files have this name.")
        citation = _ask_citation(paper.citation)
        places = _places(paper)
        rows = _ask_sections(paper, places)
        if st.form_submit_button("Save", type="primary"):
            with explained():
                visit.require_lead("edit a document's details")
                papers.edit_details(workspace, name, new_name, citation, _section_starts(rows, places))
                on_saved()
                st.rerun()


def _ask_citation(known: Citation) -> Citation:
    title = st.text_input("Title", known.title)
    with st.container(horizontal=True):
        journal = st.text_input("Journal", known.journal)
        year = st.text_input("Year", known.year, width=80)
        pmid = st.text_input("PMID", known.pmid, width=120)
        pmcid = st.text_input("PMC id", known.pmcid, width=140)
        doi = st.text_input("DOI", known.doi)
    return Citation(pmid, pmcid, doi, title, year, journal)


def _places(paper: Document) -> dict[int, str]:
    """Where a section may start, with the words there."""
    starts = sorted({start for start, _ in paper.sentences} | {section.start for section in paper.sections})
    return {
        start: f"{number}. {shorten(paper.text[start : start + 200], 70, placeholder='…')}"
        for number, start in enumerate(starts, 1)
    }


def _ask_sections(paper: Document, places: dict[int, str]) -> list[dict[str, str]]:
    import pandas as pd

    st.caption("Each section runs to the start of the next. Add one in the last row; tick a row to delete it.")
    rows = [(section.heading, section.kind, places[section.start]) for section in paper.sections]
    columns = {
        "heading": st.column_config.TextColumn("Section"),
        "kind": st.column_config.SelectboxColumn("Kind", options=SECTION_KINDS, default="other"),
        "start": st.column_config.SelectboxColumn("Starts at", options=list(places.values()), width="large"),
    }
    table = pd.DataFrame(rows, columns=list(columns), dtype="string")
    height = 35 * min(len(rows) + 2, 7) + 2
    edited = st.data_editor(table, column_config=columns, num_rows="dynamic", hide_index=True, height=height)
    return edited.fillna("").to_dict("records")


def _section_starts(rows: list[dict[str, str]], places: dict[int, str]) -> list[SectionStart]:
    offsets = {words: start for start, words in places.items()}
    starts = []
    for row in rows:
        if row["start"]:
            starts.append(SectionStart(row["heading"], row["kind"] or "other", offsets[row["start"]]))
        elif row["heading"]:
            raise EventMineError(f"Choose where the section {row['heading']} starts.")
    return starts
