"""How far curators agree, and the documents whose differences are still to be settled."""

import streamlit as st

from eventmine.phrasing import counted
from eventmine.ui.comparing import measured, show_agreement
from eventmine.ui.frame import enter
from eventmine.ui.widgets import empty_state, heading, require_documents

visit = enter()
workspace = visit.workspace
heading("Agreement", "Each curator reviews independently. Export and retraining use the settled version.")
require_documents(workspace)

if hidden := visit.hidden_documents():
    st.caption(f"Left out until you have finished your own review: {counted(len(hidden), 'document')}.")
team = measured(visit)
if not team.documents:
    with empty_state(
        "No document has two finished reviews",
        "Ask for two independent reviews of each document on the Team page. Agreement shows as they are finished.",
    ):
        st.page_link("pages/team.py", label="Go to Team", icon=":material/groups:")
    st.stop()

show_agreement(visit, team)
