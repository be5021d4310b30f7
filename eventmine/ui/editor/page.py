"""The review page. The editor in the browser reads the address, and fetches and saves the document by itself."""

import streamlit as st

from eventmine.curation.queries.collection import next_document, totals
from eventmine.ui.editor.component import identity, mount
from eventmine.ui.frame import Visit

_STYLES = ("display/css/drawing.css", *(f"ui/editor/css/{name}.css" for name in ("review", "panels", "paper")))


def review(visit: Visit) -> None:
    """Where the address names no document, the one that this tab left unfinished opens, or else the next."""
    name = st.query_params.get("doc") or next_document(visit.workspace, visit.curator)
    if name is None:
        _nothing_to_review(visit)
    else:
        mount("ui/editor/js/editor.js", "editor", identity(visit.workspace, visit.curator) | {"name": name}, *_STYLES)


def _nothing_to_review(visit: Visit) -> None:
    st.title("Review")
    if any(totals(visit.workspace).values()):
        st.success("You have finished every document.", icon=":material/task_alt:")
        st.page_link("pages/export.py", label="Export your work", icon=":material/download:")
    else:
        st.info("There is nothing to review yet.", icon=":material/info:")
    st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
