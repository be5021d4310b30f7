"""The review page: finds the document that the address names, and mounts the editor on it."""

import json

import streamlit as st

from eventmine.curation import reviews
from eventmine.curation.queries.collection import next_document, totals
from eventmine.errors import EventMineError
from eventmine.ui.editor.assets import component_script, styles
from eventmine.ui.editor.exchange import Exchange
from eventmine.ui.editor.snapshot import snapshot
from eventmine.ui.editor.vis import vis_network_path
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain

_KEY = "editor"
_UNFINISHED = "editor-document"  # to come back to from another page


def review(visit: Visit) -> None:
    if not st.query_params.get("doc"):
        name = st.session_state.get(_UNFINISHED) or next_document(visit.workspace, visit.curator)
        if name is None:
            _nothing_to_review(visit)
            return
        st.query_params["doc"] = name
    if "exchange" not in st.session_state:
        st.session_state["exchange"] = Exchange(visit.workspace)
    exchange = st.session_state["exchange"]
    # These could be left over from before a visit to another page.
    exchange.latest = exchange.finished = None
    _editor(visit, exchange, vis_network_path())


@st.fragment
def _editor(visit: Visit, exchange: Exchange, vis: str) -> None:
    def receive() -> None:
        exchange.receive(st.session_state.get(_KEY, {}).get("message"), visit.curator)

    receive()
    if finished := exchange.finished:
        exchange.finished = None
        following = next_document(visit.workspace, visit.curator, after=finished)
        if following:
            st.query_params.from_dict({"doc": following})
    name = st.query_params["doc"]
    st.session_state[_UNFINISHED] = None
    try:
        view = exchange.view(name, visit.curator)
    except EventMineError as error:
        st.error(plain(error), icon=":material/error:")
        st.page_link("pages/documents.py", label="Choose a document", icon=":material/description:")
        return

    if not view.finished:
        st.session_state[_UNFINISHED] = name
    data = snapshot(view) | {
        "curator": visit.curator,
        "open": st.query_params.get("event"),
        "vis": vis,
        "session": exchange.session,
        "tab": exchange.tab,
        "answers": exchange.answers,
    }
    if exchange.history_limit:
        steps = reviews.history(visit.workspace, name, visit.curator, exchange.history_limit)
        data["history"] = [step._asdict() | {"time": step.time.isoformat()} for step in steps]
    component = st.components.v2.component(
        "eventmine_editor",
        js=component_script("editor"),
        css=styles("drawing", "review", "panels"),
        isolate_styles=False,
    )
    # The callback saves edits even when the curator leaves for another page in the same moment.
    # As bytes, because Streamlit would serialise a dictionary three times over.
    component(key=_KEY, data=json.dumps(data, separators=(",", ":")).encode(), on_message_change=receive)


def _nothing_to_review(visit: Visit) -> None:
    st.title("Review")
    if any(totals(visit.workspace).values()):
        st.success("You have finished every document.", icon=":material/task_alt:")
        st.page_link("pages/export.py", label="Export your work", icon=":material/download:")
    else:
        st.info("There is nothing to review yet.", icon=":material/info:")
    st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
