"""Renaming, merging, retiring and removing: what can be done to any name, be it a type's, a role's or a value's."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.curation.project.history import PastRenaming
from eventmine.phrasing import counted
from eventmine.schema import Schema, part_name
from eventmine.ui.frame import Visit
from eventmine.ui.settings.acting import CHOSEN_TYPE, announce, change, show_fault, undo
from eventmine.ui.text import plain
from eventmine.ui.widgets import show_table

_RETIRING = "It stays on its annotations and in exports, but is no longer offered or suggested."


class Term(NamedTuple):
    """A type, or the role or value of the type `within`. `peers` are what it could be merged into."""

    name: str
    within: str | None = None
    peers: Sequence[str] = ()

    @property
    def key(self) -> str:
        return part_name(self.within, self.name) if self.within else self.name


def show_actions(visit: Visit, schema: Schema, term: Term) -> None:
    """Its buttons. A type's are drawn larger than those of its parts."""

    def button(label: str, icon: str, hint: str | None = None, enabled: bool = True) -> bool:
        return st.button(
            label,
            icon=f":material/{icon}:",
            type="tertiary" if term.within else "secondary",
            key=f"{label} {term.key}",
            help=hint,
            disabled=not (visit.lead and enabled),
        )

    if button("Rename", "edit"):
        _ask_name(visit, schema, term)
    if term.within in schema.relations:  # it has just its two ends
        return
    if button("Merge", "merge", enabled=bool(term.peers)):
        _ask_peer(visit, schema, term)

    retired = term.key in schema.retired
    pressed = button("Offer again", "unarchive") if retired else button("Retire", "archive", _RETIRING)
    if pressed and change(visit, term.key, schema_changes.retire, term.name, term.within or "", not retired):
        st.rerun()
    if button("Remove", "delete"):
        _ask_removal(visit, term)


@st.dialog("Rename")
def _ask_name(visit: Visit, schema: Schema, term: Term) -> None:
    with st.form("rename", border=False):
        name = st.text_input(f"New name for {plain(term.name)}", term.name)
        within = _ask_reach(schema, term)
        st.caption("Every document follows, with each curator's review. You can undo it.")
        if st.form_submit_button("Rename", type="primary"):
            _rename(visit, term, name, within, merges=False)
    show_fault("dialog")


@st.dialog("Merge")
def _ask_peer(visit: Visit, schema: Schema, term: Term) -> None:
    with st.form("merge", border=False):
        into = st.selectbox(f"Merge {plain(term.name)} into", term.peers, index=None)
        within = _ask_reach(schema, term)
        st.caption("Its annotations take that name, in every review. Undoing it parts the two again, even after edits.")
        if st.form_submit_button("Merge", type="primary"):
            if into:
                _rename(visit, term, into, within, merges=True)
            else:
                st.warning("Choose what to merge it into.")
    show_fault("dialog")


def _ask_reach(schema: Schema, term: Term) -> str | None:
    """A role that several event types have can change in one of them, or in all."""
    sharing = sum(term.name in roles for roles in schema.events.values()) if term.within in schema.events else 0
    if sharing > 1 and st.checkbox(f"In all {sharing:,} event types that have this role"):
        return schema_changes.EVERY_EVENT
    return term.within


def _rename(visit: Visit, term: Term, name: str, within: str | None, merges: bool) -> None:
    action = schema_changes.merge if merges else schema_changes.rename
    with st.spinner("Changing the documents"):
        past = change(visit, "dialog", action, term.name, name, within, visit.curator)
        if past:
            announce(past)
            st.session_state[CHOSEN_TYPE] = term.within or past.renaming.new
    if past:
        st.rerun()


@st.dialog("Remove")
def _ask_removal(visit: Visit, term: Term) -> None:
    if users := schema_changes.count_documents(visit.workspace, term.key):
        st.write(f"{plain(term.name)} is in use in {counted(users, 'document')}, so it stays. Retire it or merge it.")
        return

    st.write(f"No document has {plain(term.name)}. Remove it from the schema, with its settings and guidelines?")
    if st.button("Remove", type="primary") and change(
        visit, "dialog", schema_changes.remove, term.name, term.within or ""
    ):
        announce(f"Removed {term.name}.")
        st.rerun()
    show_fault("dialog")


def show_history(visit: Visit) -> None:
    past = schema_changes.renamings(visit.workspace)
    if not past:
        st.caption("Renames and merges are listed here, and can be undone, the latest first.")
        return

    if st.button("Undo the latest", icon=":material/undo:", disabled=not visit.lead):
        _ask_undo(visit, past[0])
    rows = []
    for renaming, curator, time, documents in past:
        rows.append([str(renaming), f"{documents:,}", curator, f"{time.astimezone():%Y-%m-%d %H:%M}"])
    show_table(["Change", "Documents", "By", "When"], rows)


@st.dialog("Undo this change?")
def _ask_undo(visit: Visit, past: PastRenaming) -> None:
    st.write(plain(past))
    st.caption("All the work that was done since is kept.")
    if st.button("Undo it", type="primary"):
        with st.spinner("Changing the documents"):
            undo(visit, past)
        st.rerun()
