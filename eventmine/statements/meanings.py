"""What each type of event or relation says. `meanings.csv` has the bundled models' types; a user's table adds more."""

import csv
import io
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from eventmine.errors import EventMineError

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
SIGNS = {INCREASES: 1, DECREASES: -1, REGULATES: 0, BINDS: 1, IS_PROCESS: 1}


class Meaning(NamedTuple):
    """`subject` and `object` are roles. With no `aspect`, the object's own event or the wording gives it."""

    effect: str
    aspect: str = ""
    mechanism: str = ""
    subject: str = ""
    object: str = ""


Meanings = Mapping[str, Meaning]


def _read(path: Path) -> dict[str, Meaning]:
    from bs4 import UnicodeDammit

    try:
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    except OSError as error:
        raise EventMineError(f"Cannot read the table of meanings {path}: {error.strerror}") from error
    delimiter = max(",;\t", key=text.count)
    meanings: dict[str, Meaning] = {}
    header: list[str] = []
    for number, row in enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), 1):
        cells = [cell.strip() for cell in row]
        if not header:
            names = [cell.lower() for cell in cells]
            header = names if {"type", "effect"} <= set(names) else []
        elif any(cells) and [cell.lower() for cell in cells] != header:
            named = dict(zip(header, cells, strict=False))
            type, effect = named.get("type", ""), named.get("effect", "").lower()
            if effect not in SIGNS:
                raise EventMineError(f"{path}, line {number}: the effect is {effect!r}, not one of {', '.join(SIGNS)}")
            meaning = Meaning(effect, *(named.get(column, "") for column in Meaning._fields[1:]))
            if meanings.setdefault(type, meaning) != meaning:
                raise EventMineError(f"{path}, line {number}: {type} already has another meaning")
    if not header:
        raise EventMineError(f"{path} is no table of meanings: it needs a header with the columns type and effect")
    return meanings


@cache
def bundled_meanings() -> Meanings:
    return _read(Path(__file__).with_suffix(".csv"))


def read_meanings(path: str | Path) -> Meanings:
    """The bundled meanings, with those of a CSV or TSV file added or in their place."""
    return {**bundled_meanings(), **_read(Path(path))}
