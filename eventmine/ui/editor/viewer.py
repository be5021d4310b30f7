"""The annotated text without editing, for any page."""

from collections.abc import Iterable

import streamlit as st

from eventmine.display.picture import picture
from eventmine.document import Document, Range
from eventmine.ui.editor.assets import component_script, styles


def show(document: Document, key: str, within: Range | None = None, highlight: Iterable[str] = ()) -> None:
    """Draw the sentences that overlap `within`, or all of them, and pick out the annotations in `highlight`."""
    component = st.components.v2.component(
        "eventmine_viewer", js=component_script("viewer"), css=styles("drawing"), isolate_styles=False
    )
    component(key=key, data=picture(document, within, highlight))
