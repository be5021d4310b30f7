"""Which names a type, a role or a value may have."""

import re
from collections.abc import Iterable
from typing import Literal

from eventmine.annotations import ANAPHOR, ANTECEDENT, COREFERENCE, MENTION, NEGATION, SPECULATION, base_role
from eventmine.errors import EventMineError
from eventmine.formats.annotations.brat_names import storable, storable_value
from eventmine.phrasing import SITE

TypeKind = Literal["entity", "site", "event", "relation", "attribute"]
MODIFICATIONS = (NEGATION, SPECULATION)

_LONGEST = 60
_BRATS_OWN = ("ENTITY-NESTING", "SEPARATOR", "SPAN_DEFAULT", "ARC_DEFAULT", "ATTRIBUTE_DEFAULT")
# What each of them means already, here, in standoff files or to brat.
RESERVED = {
    **dict.fromkeys((MENTION, COREFERENCE, ANAPHOR, ANTECEDENT), "coreference"),
    "Equiv": "names of one thing",
    "Reference": "database identifiers",
    "AnnotatorNotes": "notes",
    **dict.fromkeys(_BRATS_OWN, "brat's configuration"),
}
# In formats that write events as arcs, an arc of one of these names makes its source an event.
_ONLY_ROLES = ("Theme", "Participant", "Product")
# The review page, statements and scores know these by name.
_FIXED = {
    ("type", NEGATION): "marks a statement as negated",
    ("type", SPECULATION): "marks a statement as speculated",
    ("role", SITE): "gives a statement its site",
}


def stored_name(typed: str) -> str:
    return "_".join(typed.split())


def type_name(name: str, kind: TypeKind, others: Iterable[str]) -> str:
    """The name as it is stored, with underscores for spaces. It must differ from the `others`."""
    name = _checked(name, others)
    if name in MODIFICATIONS and kind != "attribute":
        raise EventMineError(f"{name} is reserved for the attribute of that name. Choose another name.")
    if name in _ONLY_ROLES and kind == "relation":
        raise EventMineError(f"{name} is reserved for the role of events. Choose another name.")
    return name


def role_name(name: str, others: Iterable[str] = (), of_relation: bool = False) -> str:
    name = _checked(name, others)
    if name != base_role(name) and not of_relation:
        raise EventMineError("A role's name cannot end in a digit, which only numbers its repeats.")
    return name


def value_name(name: str, others: Iterable[str] = ()) -> str:
    name = stored_name(name)
    if not 0 < len(name) <= _LONGEST or not name.isprintable() or name != storable_value(name) or name[0] == "<":
        raise EventMineError(f"A value has 1 to {_LONGEST} characters, with no comma or | and no < at its start.")
    if name in others:
        raise EventMineError(f"The schema already has {name}.")
    return name


def require_renamable(kind: str, name: str) -> None:
    if purpose := _FIXED.get((kind, name)):
        raise EventMineError(f"{name} keeps its name, since that is what {purpose}. It can be retired.")


def _checked(name: str, others: Iterable[str]) -> str:
    name = stored_name(name)
    if len(name) > _LONGEST or not re.fullmatch(r"[^\W\d_][\w-]*", name):
        raise EventMineError(
            f"A name starts with a letter, and has at most {_LONGEST} letters, digits, hyphens and underscores."
        )
    if name in RESERVED:
        raise EventMineError(f"{name} is reserved for {RESERVED[name]}. Choose another name.")

    for other in others:
        if other.casefold() == name.casefold():
            raise EventMineError(f"The schema already has {other}.")
        if storable(other) == storable(name):
            raise EventMineError(f"brat could not tell {name} from {other}, as its names have only ASCII letters.")
    return name
