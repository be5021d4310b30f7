"""What each type of event or relation says. `meanings.csv` has the bundled models' types; a user's table adds more."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from eventmine.errors import InputError
from eventmine.small_tables import records, table_bytes

MODIFICATIONS = (
    "phosphorylation",
    "ubiquitination",
    "acetylation",
    "methylation",
    "sumoylation",
    "glycosylation",
    "hydroxylation",
)
MODIFICATION_TYPES = tuple(f"{prefix}{name}".capitalize() for name in MODIFICATIONS for prefix in ("", "de"))

INCREASES, DECREASES, REGULATES, BINDS = "increases", "decreases", "regulates", "binds"
IS_PROCESS = "process"  # the event is itself an end of statements, as "apoptosis" is
IS_ENTITY = "entity"  # the type is a kind of entity, and its aspect is the standard one, such as "protein"
SIGNS = {INCREASES: 1, DECREASES: -1, REGULATES: 0, BINDS: 1, IS_PROCESS: 1}
_EFFECTS = (*SIGNS, IS_ENTITY)


class TypeMeaning(NamedTuple):
    """`subject` and `object` are roles. With no `aspect`, the object's own event or the wording gives it."""

    effect: str
    aspect: str = ""
    mechanism: str = ""
    subject: str = ""
    object: str = ""


Meanings = Mapping[str, TypeMeaning]
_HEADINGS = {column: column for column in ("type", *TypeMeaning._fields)}


def _read(path: str | Path) -> dict[str, TypeMeaning]:
    meanings: dict[str, TypeMeaning] = {}
    for line, cells in records(table_bytes(path), str(path), _HEADINGS, required=("type", "effect")):
        type, effect = cells.pop("type"), cells.pop("effect").lower()
        if not type:
            raise InputError(str(path), line, "the type is missing")
        if effect not in _EFFECTS:
            raise InputError(str(path), line, f"the effect is {effect!r}, not one of {', '.join(_EFFECTS)}")
        meaning = TypeMeaning(effect, **{**cells, "aspect": cells.get("aspect", "").lower()})
        if meanings.setdefault(type, meaning) != meaning:
            raise InputError(str(path), line, f"{type} has another meaning on an earlier line; keep one")
    return meanings


@cache
def bundled_meanings() -> Meanings:
    return _read(Path(__file__).with_suffix(".csv"))


def read_meanings(path: str | Path) -> Meanings:
    """The bundled meanings, with those of a CSV or TSV file added or in their place."""
    return {**bundled_meanings(), **_read(path)}
