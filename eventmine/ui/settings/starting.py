"""The choice of a schema to start from."""

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import BUNDLED
from eventmine.formats.files.inputs import File
from eventmine.phrasing import counted
from eventmine.schema import Schema
from eventmine.ui.frame import Visit
from eventmine.ui.settings.acting import announce, change, show_fault

_PLACE = "start"


def show_choices(visit: Visit) -> None:
    from_file, from_model, from_nothing = st.columns(3, border=True)
    disabled = not visit.lead

    with from_file:
        st.subheader("A brat configuration", anchor=False)
        uploads = st.file_uploader(
            "An annotation.conf, and a visual.conf for its colours if you like",
            accept_multiple_files=True,
            disabled=disabled,
        )
        if st.button("Start from this file", type="primary", disabled=disabled or not uploads):
            _begin(visit, {upload.name: upload.getvalue() for upload in uploads})

    with from_model:
        st.subheader("A model's schema", anchor=False)
        model = st.selectbox("A bundled model", BUNDLED, disabled=disabled)
        st.caption(_summary(schema_changes.read_source(model)))
        if st.button("Start from this model", disabled=disabled):
            _begin(visit, model)

    with from_nothing:
        st.subheader("Nothing", anchor=False)
        st.write("Add your own entities, events, relations and attributes here.")
        if st.button("Start from nothing", disabled=disabled):
            _begin(visit, None)
    show_fault(_PLACE)


@st.dialog("Start from another schema", width="large")
def start_again(visit: Visit) -> None:
    st.write(
        "It takes the place of the present one. No annotation changes: what documents have beyond it is kept, as "
        "retired. Download the present annotation.conf first if you may want it back."
    )
    show_choices(visit)


def _begin(visit: Visit, source: str | dict[str, bytes] | None) -> None:
    with st.spinner("Reading the documents"):
        words = change(visit, _PLACE, _start, source)
        if words:
            announce(words)
    if words:
        st.rerun()


def _start(workspace: Workspace, source: str | dict[str, bytes] | None) -> str:
    notes = schema_changes.start(workspace, _uploaded(source) if isinstance(source, dict) else source)
    return " ".join(["This project now has a schema of its own.", *notes])


def _uploaded(files: dict[str, bytes]) -> Schema:
    visual = [name for name in files if name.lower().startswith("visual")]
    others = [name for name in files if name not in visual]
    if len(others) != 1 or len(visual) > 1:
        raise EventMineError("Choose one annotation.conf, and at most one visual.conf.")
    colours = File(visual[0], files[visual[0]]) if visual else None
    return schema_changes.read_conf(File(others[0], files[others[0]]), colours)


def _summary(schema: Schema) -> str:
    return f"{counted(len(schema.entities), 'entity type')} and {counted(len(schema.events), 'event type')}."
