"""The Import page's tab for the workspace's own list of names."""

from collections.abc import Callable

import streamlit as st

from eventmine.curation.own_tables import own_names, own_table, put_names_away, save_names
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.widgets import attempt, explained


def show_own_names(visit: Visit) -> None:
    folder, action = visit.workspace.folder, "change the list of names"
    refusal = visit.unless_lead(action)

    def change(how: Callable[..., object], *arguments: object) -> None:
        visit.require_lead(action)
        how(folder, *arguments)

    st.write("Your own names add to the bundled ones and override them, in each import and refresh from now on.")
    with st.form("names", border=False, clear_on_submit=True):
        upload = st.file_uploader("A list of names")
        st.caption("CSV or TSV, with the columns name and identifier, and perhaps standard name and type.")
        if st.form_submit_button("Use this list", type="primary", disabled=not visit.lead, help=refusal):
            if upload:
                attempt(change, save_names, upload.name, upload.getvalue())
            else:
                st.warning("Choose a file first.")

    with explained(), st.container(horizontal=True, vertical_alignment="center"):
        if table := own_table(folder, "names"):
            st.download_button("Download the list", table.read_bytes(), table.name, on_click="ignore")
            hint = "A list that is put away or replaced is kept in the workspace's backups folder."
            st.button(
                "Stop using it",
                help=refusal or hint,
                disabled=not visit.lead,
                on_click=attempt,
                args=(change, put_names_away),
            )
            st.caption(f"The list in use has {counted(len(own_names(folder)), 'name')}.")
