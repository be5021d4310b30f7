"""How far curators agree, and the documents whose differences are still to be settled."""

from functools import partial

import streamlit as st

from eventmine.curation.agreement import agreements, differences, start_settling
from eventmine.curation.collection import Status, list_documents
from eventmine.ui.comparing import show_agreement, show_differences
from eventmine.ui.frame import enter
from eventmine.ui.text import counted
from eventmine.ui.widgets import empty_state, heading, paged, require_documents

visit = enter()
workspace = visit.workspace
heading("Agreement", "Each curator reviews independently. Export and retraining use the settled version.")
require_documents(workspace)

if not (pairs := agreements(workspace)):
    who = "changes the name at the top right" if visit.local else "signs in"
    with empty_state(
        "No document has two finished reviews",
        f"A second curator {who}, then reviews and finishes documents that the first has finished.",
    ):
        st.page_link("pages/documents.py", label="See the documents", icon=":material/description:")
    st.stop()

with st.grid(3):
    for pair in pairs:
        show_agreement(pair)

st.header("To settle", anchor=False)
with paged(partial(list_documents, workspace, Status.DISPUTED), "disputed-page", ()) as page:
    if not page.rows:
        st.success("No differences are left to settle.", icon=":material/check_circle:")
        st.stop()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(counted(page.total, "disputed document"), [row.name for row in page.rows])
        if st.button("Settle in the text", type="primary", icon=":material/balance:"):
            start_settling(workspace, name, visit.curator)
            st.switch_page("pages/review.py", query_params={"doc": name})
    st.caption("Settling opens the document with what all agree on accepted, and each difference to accept or reject.")
    show_differences(differences(workspace, name))
