"""The review page. The editor in the browser reads the address, and fetches and saves the document by itself."""

import streamlit as st

from eventmine.curation.queries.collection import totals
from eventmine.curation.team.queue import next_document
from eventmine.ui.editor.component import show_editor
from eventmine.ui.frame import enter

visit = enter()
if name := st.query_params.get("doc") or next_document(visit.workspace, visit.curator):
    show_editor(visit.workspace, visit.curator, name)
    st.stop()

st.title("Review")
if any(totals(visit.workspace).values()):
    st.success("Nothing is left for you to review.", icon=":material/task_alt:")
    st.page_link("pages/export.py", label="Export your work", icon=":material/download:")
else:
    st.info("There is nothing to review yet.", icon=":material/info:")
st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
