"""The schema's types: a list to choose from and add to, and the settings of the chosen one."""

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.curation.project.history import merge_choices
from eventmine.curation.project.names import TypeKind
from eventmine.curation.project.shaping import kind_of, types_by_kind
from eventmine.curation.workspace import Workspace
from eventmine.phrasing import counted
from eventmine.schema import Schema
from eventmine.ui.frame import Visit
from eventmine.ui.settings import structure
from eventmine.ui.settings.acting import CHOSEN_TYPE, change, show_fault
from eventmine.ui.settings.guidelines import edit_guidelines
from eventmine.ui.settings.naming import Term, show_actions
from eventmine.ui.text import plain

# Each kind's heading, and what it is.
_KINDS: dict[TypeKind, tuple[str, str]] = {
    "entity": ("Entities", "An entity is a named thing in the text, such as a drug or an enzyme."),
    "event": ("Events", "An event is marked on its trigger word. Its roles take entities or other events."),
    "relation": ("Relations", "A relation joins two entities or events, with no trigger word."),
    "attribute": ("Attributes", "An attribute marks an entity or an event. It is on or off, or has one of its values."),
    "site": ("Sites", "A site is a span that is only annotated as an event's argument, such as a residue or a place."),
}
_STRUCTURES = {"event": structure.show_roles, "relation": structure.show_ends, "attribute": structure.show_attribute}
_KIND, _NEW_NAME = "settings-kind", "settings-new-type"
_ROWS_IN_VIEW, _NO_COLOUR = 14, "#cccccc"


def show_types(visit: Visit, schema: Schema) -> None:
    state, by_kind = st.session_state, types_by_kind(schema)
    if (wanted := state.pop(CHOSEN_TYPE, None)) in schema.types:
        state[_KIND] = kind_of(schema, wanted)
        state[f"chosen {state[_KIND]}"] = wanted

    state.setdefault(_KIND, "entity")
    kind = (
        st.segmented_control(
            "Kind",
            _KINDS,
            format_func=lambda kind: _KINDS[kind][0],
            required=True,
            key=_KIND,
            label_visibility="collapsed",
            persist_state="session",
        )
        or "entity"
    )

    listing, details = st.columns([1, 3], gap="large")
    with listing:
        _ask_new(visit, kind)
        chosen = _choose(
            schema, kind, sorted(by_kind[kind], key=lambda type: (type in schema.retired, type.casefold()))
        )
    with details:
        if chosen:
            _show_type(visit, schema, chosen, kind)
        else:
            st.info(f"{_KINDS[kind][1]} Type a name to add the first.", icon=":material/lightbulb:")


def _ask_new(visit: Visit, kind: TypeKind) -> None:
    state = st.session_state

    def add() -> None:
        if state[_NEW_NAME].strip() and (name := change(visit, _NEW_NAME, Workspace.add_type, state[_NEW_NAME], kind)):
            state[CHOSEN_TYPE], state[_NEW_NAME] = name, ""

    label = f"New {kind} type"
    with st.form("new-type", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(label, placeholder=label, key=_NEW_NAME, label_visibility="collapsed", disabled=not visit.lead)
        st.form_submit_button("Add", type="primary", on_click=add, disabled=not visit.lead)
    show_fault(_NEW_NAME)


def _choose(schema: Schema, kind: TypeKind, types: list[str]) -> str | None:
    if not types:
        return None
    key = f"chosen {kind}"
    chosen = st.session_state[key] if st.session_state.get(key) in types else types[0]

    with st.container(height=560 if len(types) > _ROWS_IN_VIEW else "content", border=False, gap=None, key="type-list"):
        for type in types:
            dot = f':color[●]{{foreground="{schema.colours[type]}"}}' if type in schema.colours else "○"
            st.button(
                f"{dot}&ensp;{plain(type)}" + (" :gray-badge[retired]" if type in schema.retired else ""),
                key=f"choose {type}",
                type="secondary" if type == chosen else "tertiary",
                width="stretch",
                on_click=st.session_state.update,
                args=({key: type},),
            )
    return str(chosen)


def _show_type(visit: Visit, schema: Schema, type: str, kind: TypeKind) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="type-actions"):
        with st.container(gap=None):
            st.subheader(plain(type), anchor=False)
            usage = st.empty()
        show_actions(visit, schema, Term(type, peers=merge_choices(schema, type)))
    show_fault(type)

    if kind != "attribute":
        _ask_colour(visit, type, schema.colours.get(type))
    if show_structure := _STRUCTURES.get(kind):
        show_structure(visit, schema, type)
    edit_guidelines(visit, type, f"Guidelines for {plain(type)}", 180)

    # Last, since the first count in an older workspace reads every document.
    with usage, st.spinner("Counting its documents"):
        users = schema_changes.count_documents(visit.workspace, type)
    standing = "Retired. " if type in schema.retired else ""
    usage.caption(f"{standing}In {counted(users, 'document')}")


def _ask_colour(visit: Visit, type: str, colour: str | None) -> None:
    key = f"colour of {type} {colour}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.color_picker(
            "Colour",
            colour or _NO_COLOUR,
            key=key,
            label_visibility="collapsed",
            disabled=not visit.lead,
            on_change=lambda: change(visit, "colour", schema_changes.set_colour, type, st.session_state[key]),
        )
        st.caption(
            "Its colour in the text" if colour else "Its colour is automatic. Click to choose one.", width="content"
        )
        if colour:
            arguments = (visit, "colour", schema_changes.set_colour, type, None)
            st.button("Make it automatic", type="tertiary", on_click=change, args=arguments, disabled=not visit.lead)
    show_fault("colour")
