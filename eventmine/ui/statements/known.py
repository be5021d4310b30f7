"""The dialog that loads what the user's database has already."""

import streamlit as st

from eventmine.curation.known import forget_known, known_sources, load_known
from eventmine.phrasing import counted
from eventmine.ui.frame import Visit
from eventmine.ui.text import plain
from eventmine.ui.widgets import attempt, explained

_CHANGE = "change the list of known statements"


@st.dialog("What your database has", width="medium", on_dismiss="rerun")
def edit_known(visit: Visit) -> None:
    st.write("Each statement is marked as known, new or contradicting against these files, for everyone here.")
    if visit.lead:
        _ask_for_file(visit)
    else:
        st.caption(visit.unless_lead(_CHANGE))

    for source, count in known_sources(visit.workspace).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{plain(source)}: {counted(count, 'statement')}")
            if visit.lead:
                st.button(
                    "Remove", f"forget-{source}", type="tertiary", on_click=attempt, args=(_forget, visit, source)
                )


def _ask_for_file(visit: Visit) -> None:
    with st.form("known", border=False, clear_on_submit=True):
        upload = st.file_uploader("A SIGNOR download, a SIF file or a statements.tsv")
        asked = st.form_submit_button("Load", type="primary")
    if asked and upload:
        with explained(), st.spinner("Comparing"):
            visit.require_lead(_CHANGE)
            load_known(visit.workspace, (upload.name, upload.getvalue()), lambda notice: _warn(str(notice)))
    elif asked:
        _warn("Choose a file first.")


def _forget(visit: Visit, source: str) -> None:
    visit.require_lead(_CHANGE)
    forget_known(visit.workspace, source)


def _warn(message: str) -> None:
    st.warning(plain(message))
