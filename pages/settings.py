"""The project's schema and guidelines."""

from importlib.resources import files

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.ui.frame import enter
from eventmine.ui.settings import acting, starting
from eventmine.ui.settings.guidelines import edit_guidelines
from eventmine.ui.settings.naming import show_history
from eventmine.ui.settings.type_list import show_types
from eventmine.ui.widgets import heading

visit = enter()
project = visit.workspace.project()
st.html(f"<style>{files('eventmine.ui.settings').joinpath('style.css').read_text('utf-8')}</style>")


def set_own(own: bool) -> None:
    acting.change(visit, "own", schema_changes.set_own, own)


if project.is_new:
    heading("Settings", visit.unless_lead(acting.ACTION) or "Where should this project's schema come from?")
    starting.show_choices(visit)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("To curate pathways, you need none of this: the model's types come with it.", width="content")
        st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
        st.button("See the model's types", type="tertiary", on_click=set_own, args=(False,), disabled=not visit.lead)
    acting.show_fault("own")
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    heading("Settings", visit.unless_lead(acting.ACTION) or "What curators annotate, and how.")
    st.toggle(
        "Only these types",
        project.own,
        help="On, the schema is the project's own: suggestions outside it are dropped, and files with other types are "
        "named and left out. Off, it grows with the files that are imported and with what models suggest.",
        key=f"own-{project.own}",
        on_change=set_own,
        args=(not project.own,),
        disabled=not visit.lead,
    )
    conf = schema_changes.annotation_conf(visit.workspace)
    st.download_button("annotation.conf", conf, "annotation.conf", icon=":material/download:", on_click="ignore")
    if st.button("Start from another schema", type="tertiary", disabled=not visit.lead):
        starting.start_again(visit)

with st.container(key="outcome"):
    acting.show_fault("own")
    acting.show_outcome(visit)

types, guidelines, history = st.tabs(["Schema", "Guidelines", "Renames and merges"])
with guidelines:
    edit_guidelines(visit, None, "Guidelines for the project", 480)
with history:
    show_history(visit)
with types:
    show_types(visit, project.schema)
