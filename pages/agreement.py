"""How far curators agree, and the documents whose differences are still to be settled."""

import streamlit as st

from eventmine.ui.comparing import measured, show_agreement
from eventmine.ui.frame import enter
from eventmine.ui.widgets import empty_state, heading, require_documents

visit = enter()
workspace = visit.workspace
heading("Agreement", "Each curator reviews independently. Export and retraining use the settled version.")
require_documents(workspace)

team = measured(visit)
if not team.documents:
    who = "changes the name at the top right" if visit.local else "signs in"
    with empty_state(
        "No document has two finished reviews",
        f"A second curator {who}, then reviews and finishes documents that the first has finished.",
    ):
        st.page_link("pages/documents.py", label="See the documents", icon=":material/description:")
    st.stop()

show_agreement(visit, team)
