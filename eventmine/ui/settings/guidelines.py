"""Writing the guidelines of the project, or of one type."""

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.ui.frame import Visit
from eventmine.ui.markdown import markdown_html
from eventmine.ui.settings.acting import change, show_fault


def edit_guidelines(visit: Visit, type: str | None, label: str, height: int) -> None:
    """The text is saved when its field is left, so that no click elsewhere loses it."""
    state, stored = st.session_state, visit.workspace.guidelines().of(type)
    key = f"guidelines of {type or 'the project'}"
    began_as = f"{key}, as they were"

    def save() -> None:
        if change(visit, key, schema_changes.set_guidelines, state[key], type, state[began_as]):
            state[key] = state[began_as] = visit.workspace.guidelines().of(type)
            st.toast("Guidelines saved", icon=":material/check:")

    # Text that could not be saved stays in the field. Otherwise it follows what is stored.
    if key not in state or state[key] == state[began_as]:
        state[key] = state[began_as] = stored

    writing, preview = st.columns(2, gap="medium")
    with writing:
        placeholder = "In Markdown. Curators see it on the review page."
        st.text_area(label, key=key, height=height, placeholder=placeholder, on_change=save, disabled=not visit.lead)
        st.button("Save guidelines", key=f"save {key}", disabled=not visit.lead)  # which leaves the field
        show_fault(key)
    if state[key]:
        preview.caption("Preview")
        preview.html(markdown_html(state[key]))
