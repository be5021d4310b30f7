"""What a type takes: an event's roles, a relation's ends, and what an attribute marks, with its values."""

from collections.abc import Callable, Iterable

import streamlit as st

from eventmine.curation import schema_changes
from eventmine.curation.project.names import MODIFICATIONS, stored_name
from eventmine.schema import Role, Schema
from eventmine.ui.frame import Visit
from eventmine.ui.settings.acting import change, show_fault
from eventmine.ui.settings.naming import Term, show_actions
from eventmine.ui.text import plain

_COUNTS = {(0, 1): "At most one", (1, 1): "Exactly one", (0, None): "Any number", (1, None): "One or more"}


def show_roles(visit: Visit, schema: Schema, type: str) -> None:
    roles = schema.events[type]
    st.markdown("**Roles**")
    for name in sorted(roles, key=lambda name: (-roles[name].least, name)):
        term = Term(name, type, sorted(roles.keys() - {name}))
        with st.container(border=True, gap="xsmall", key=f"role-{name}"):
            _show_part(visit, schema, term)
            _role_form(visit, schema, term, roles[name])

    with st.expander("Add a role", icon=":material/add:", key=f"new role of {type} beside {sorted(roles)}"):
        _role_form(visit, schema, Term("", type), Role(frozenset()))


def _role_form(visit: Visit, schema: Schema, term: Term, role: Role) -> None:
    type, counts = term.within or "", (role.least, role.most)
    place = f"role {term.key}"
    key = f"{place} {sorted(role.targets)} {counts} {sorted(schema.events[type])}"  # what was saved starts it afresh
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = term.name or st.text_input("Role", width=150, key=f"name {key}", disabled=not visit.lead)
        targets = _ask_types(visit, schema, "Takes", role.targets, key)
        least, most = st.selectbox(
            "How many",
            choices := list(dict.fromkeys([*_COUNTS, counts])),
            index=choices.index(counts),
            format_func=lambda pair: _COUNTS.get(pair) or f"{pair[0]} to {pair[1] or 'any'}",
            width=150,
            key=f"count {key}",
            disabled=not visit.lead,
        )
        if st.form_submit_button("Save" if term.name else "Add role", disabled=not visit.lead):
            if not term.name and stored_name(name) in schema.events[type]:
                st.warning(f"It has a {plain(name)} already.")
            else:
                _save(visit, place, schema_changes.set_role, type, name, Role(targets, least, most))
    show_fault(place)


def show_ends(visit: Visit, schema: Schema, type: str) -> None:
    ends, place = list(schema.relations[type].items())[:2], f"ends {type}"
    symmetric = type in schema.symmetric
    if len(ends) < 2:
        return

    key = f"{place} {[(name, sorted(role.targets)) for name, role in ends]} {symmetric}"
    with st.form(key):
        chosen = []
        for label, (name, role) in zip(("From", "To"), ends, strict=True):
            chosen.append(_ask_types(visit, schema, f"{label} ({plain(name)})", role.targets, f"{label} {key}"))
        symmetric = st.checkbox("It has no direction", symmetric, key=f"symmetric {key}", disabled=not visit.lead)
        if st.form_submit_button("Save", disabled=not visit.lead):
            _save(visit, place, schema_changes.set_ends, type, *chosen, symmetric)
    show_fault(place)

    st.markdown("**The names of its ends**")
    for name, _ in ends:
        _show_part(visit, schema, Term(name, type))


def show_attribute(visit: Visit, schema: Schema, type: str) -> None:
    place = f"marks {type}"
    key = f"{place} {sorted(schema.attributes[type])}"
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        marked = _ask_types(visit, schema, "It may be on", schema.attributes[type], key)
        if st.form_submit_button("Save", disabled=not visit.lead):
            _save(visit, place, schema_changes.set_marked, type, marked)
    show_fault(place)
    if type in MODIFICATIONS:
        return

    values = sorted(schema.values.get(type, ()))
    st.markdown("**Values**" if values else "**Values**: none, so it is on or off")
    for value in values:
        _show_part(visit, schema, Term(value, type, [other for other in values if other != value]))

    place = f"values {type}"
    with st.form(f"{place} {values}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        value = st.text_input("New value", key=f"new {place} {values}", width=260, disabled=not visit.lead)
        if st.form_submit_button("Add value", disabled=not visit.lead):
            _save(visit, place, schema_changes.add_value, type, value)
    show_fault(place)


def _show_part(visit: Visit, schema: Schema, term: Term) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"part-{term.name}"):
        retired = " :gray-badge[retired]" if term.key in schema.retired else ""
        st.markdown(plain(term.name) + retired, width="stretch")
        show_actions(visit, schema, term)
    show_fault(term.key)


def _ask_types(visit: Visit, schema: Schema, label: str, present: frozenset[str], key: str) -> frozenset[str]:
    """A whole kind of types is one choice, so that a role that takes a hundred events stays readable."""
    kinds = {"All entities": schema.offered.entities, "All events": frozenset(schema.offered.events)}
    groups = {name: types for name, types in kinds.items() if len(types) > 2}
    whole = [name for name, types in groups.items() if types <= present]

    def members(choices: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*(groups.get(choice, [choice]) for choice in choices))

    singles = [*sorted(schema.entities), *sorted(schema.secondary), *sorted(schema.events), *sorted(present)]
    options = list(dict.fromkeys([*groups, *singles]))
    default = [*whole, *sorted(present - members(whole))]
    return members(
        st.multiselect(label, options, default, key=f"types {key} {whole}", wrap=True, disabled=not visit.lead)
    )


def _save(visit: Visit, place: str, action: Callable[..., object], *arguments: object) -> None:
    if change(visit, place, action, *arguments):
        st.toast("Saved", icon=":material/check:")
        st.rerun()
