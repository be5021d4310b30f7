"""The Import page's tab for the workspace's own list of names."""

import streamlit as st

from eventmine.curation.own_tables import own_names, own_table, put_names_away, save_names
from eventmine.curation.workspace import Workspace
from eventmine.phrasing import counted
from eventmine.ui.widgets import attempt, explained


def show_own_names(workspace: Workspace) -> None:
    folder = workspace.folder
    st.write("Your own names add to the bundled ones and override them, in each import and refresh from now on.")
    with st.form("names", border=False, clear_on_submit=True):
        upload = st.file_uploader("A list of names")
        st.caption("CSV or TSV, with the columns name and identifier, and perhaps standard name and type.")
        if st.form_submit_button("Use this list", type="primary"):
            if upload:
                attempt(save_names, folder, upload.name, upload.getvalue())
            else:
                st.warning("Choose a file first.")

    with explained(), st.container(horizontal=True, vertical_alignment="center"):
        if table := own_table(folder, "names"):
            st.download_button("Download the list", table.read_bytes(), table.name, on_click="ignore")
            hint = "A list that is put away or replaced is kept in the workspace's backups folder."
            st.button("Stop using it", help=hint, on_click=attempt, args=(put_names_away, folder))
            st.caption(f"The list in use has {counted(len(own_names(folder)), 'name')}.")
