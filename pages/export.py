"""Download reviewed work in any format, or publish it as a corpus."""

import streamlit as st

from eventmine.curation.queries.selections import recall_selection
from eventmine.ui.export_form import show_export_form
from eventmine.ui.frame import enter
from eventmine.ui.publish_form import show_publish_form
from eventmine.ui.widgets import empty_state, heading, require_documents

visit = enter()
heading("Export", "Finished documents only, unless you ask for the others.")
require_documents(visit.workspace)

if "only" not in st.query_params:
    files, corpus = st.tabs(["Files", "Publish a corpus"], key="export-kind", on_change="rerun")
    with corpus if corpus.open else files:
        (show_publish_form if corpus.open else show_export_form)(visit)
elif names := recall_selection(visit.workspace, st.query_params["only"]):
    show_export_form(visit, names)
else:
    with empty_state("That selection is no longer known", "Tick the documents again."):
        st.page_link("pages/documents.py", label="Go to Documents", icon=":material/description:")
