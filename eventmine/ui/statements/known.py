"""The dialog that loads what the user's database has already."""

import streamlit as st

from eventmine.curation.known import forget_known, known_sources, load_known
from eventmine.curation.workspace import Workspace
from eventmine.phrasing import counted
from eventmine.ui.text import plain
from eventmine.ui.widgets import explained


@st.dialog("What your database has", width="medium", on_dismiss="rerun")
def edit_known(workspace: Workspace) -> None:
    st.write("Each statement is marked as known, new or contradicting against these files, for everyone here.")
    with st.form("known", border=False, clear_on_submit=True):
        upload = st.file_uploader("A SIGNOR download, a SIF file or a statements.tsv")
        asked = st.form_submit_button("Load", type="primary")
    if asked and upload:
        with explained(), st.spinner("Comparing"):
            load_known(workspace, (upload.name, upload.getvalue()), lambda notice: _warn(str(notice)))
    elif asked:
        _warn("Choose a file first.")

    for source, count in known_sources(workspace).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{plain(source)}: {counted(count, 'statement')}")
            st.button("Remove", f"forget-{source}", type="tertiary", on_click=forget_known, args=(workspace, source))


def _warn(message: str) -> None:
    st.warning(plain(message))
