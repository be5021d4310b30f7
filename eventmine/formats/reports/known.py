"""What a user's database already has (a SIGNOR download, SIF, or our own table), and what is new to it."""

import csv
import os
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice

from eventmine.entities.concepts import look_up
from eventmine.entities.meanings import ranked
from eventmine.entities.tables import bundled_tables
from eventmine.entities.words import name_key
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import Input
from eventmine.formats.files.notices import Notice, OnError, stop
from eventmine.formats.reports.signor import COLUMNS, DIRECTIONS, FORM_COMPLEX, UNKNOWN
from eventmine.phrasing import counted
from eventmine.statements import Agent, Statement
from eventmine.statements.meanings import BINDS, DECREASES, INCREASES, MODIFICATIONS, REGULATES
from eventmine.statements.merging import StatementKey

KNOWN, CONTRADICTING, NEW = "known", "contradicting", "new"
_EFFECTS = (INCREASES, DECREASES, REGULATES, BINDS)
_TITLE_LINES = 20  # that may come before the headings
# An effect and an aspect, by the labels of other programs' SIF, such as Pathway Commons's and OmniPath's.
_SIF_LABELS = {
    **dict.fromkeys(("activates", "activation", "stimulates", "->", "+", "1", "+1"), (INCREASES, "")),
    **dict.fromkeys(("inhibits", "inhibition", "-|", "-", "-1"), (DECREASES, "")),
    **dict.fromkeys(("pp", "binding", "in-complex-with", "interacts-with"), (BINDS, "binding")),
    "phosphorylates": (INCREASES, "phosphorylation"),
    "dephosphorylates": (DECREASES, "phosphorylation"),
    "controls-state-change-of": (REGULATES, ""),
    "controls-expression-of": (REGULATES, "amount"),
    "controls-phosphorylation-of": (REGULATES, "phosphorylation"),
    "controls-transport-of": (REGULATES, "localization"),
}

Cells = Mapping[str, str]
Change = tuple[str, str]  # an effect and an aspect


def matching_keys(key: StatementKey) -> list[StatementKey]:
    """The keys of which any one makes this one known. A known sign covers a statement that gives none."""
    aspects = [key.aspect, ""] if key.aspect in ("activity", "amount") else [key.aspect]
    effects = [REGULATES, INCREASES, DECREASES] if key.effect == REGULATES and not key.negated else [key.effect]
    return [key._replace(effect=effect, aspect=aspect) for effect in effects for aspect in aspects]


def novelty(key: StatementKey, known: Container[StatementKey]) -> str:
    """`contradicting` is for the opposite sign, or for denying what is known."""
    if any(match in known for match in matching_keys(key)):
        return KNOWN
    against = key.opposite or (key.negated and key._replace(negated=False))
    return CONTRADICTING if against and any(match in known for match in matching_keys(against)) else NEW


def read_known(given: Input, on_error: OnError | None = None) -> set[StatementKey]:
    """The statements in a file or an upload. Where it does not say what changes, the aspect is empty."""
    file = File(*given) if isinstance(given, tuple) else File(os.fspath(given))
    lines = ((number, line) for number, line in file.lines() if line.strip(" \t,;") and not line.startswith("#"))
    first = list(islice(lines, _TITLE_LINES))
    read_line, skipped = _line_reader([line for _, line in first])

    known: set[StatementKey] = set()
    unused = []
    for number, line in chain(first[skipped:], lines):
        try:
            keys = [StatementKey.of(statement) for statement in read_line(line)]
        except (csv.Error, KeyError):
            keys = []
        known.update(keys)
        unused += [number] * (not keys)
    if not known:
        raise InputError(file.label, None, "holds no statements; give a SIGNOR download, SIF, or a statements.tsv")
    if unused:
        cause = f"left out {counted(len(unused), 'row')}, from this one on, with no effect that a statement can have"
        (on_error or stop)(Notice(file.label, unused[0], cause))
    return known


def _line_reader(first: Sequence[str]) -> tuple[Callable[[str], Iterator[Statement]], int]:
    """What reads a line, and how many lines come before the first that it should."""
    for place, line in enumerate(first):
        for delimiter in "\t;,":
            headings = [cell.lower() for cell in _cells(line, delimiter)]
            if {"entitya", "entityb", "effect"} <= set(headings):
                return _table_reader(_signor, headings, delimiter), place + 1
            if {"subject", "object", "effect"} <= set(headings):
                return _table_reader(_own, headings, delimiter), place + 1
    if first and first[0].count("\t") >= len(COLUMNS) - 1:  # SIGNOR's web service gives no headings
        return _table_reader(_signor, [column.lower() for column in COLUMNS], "\t"), 0
    return _sif, 0


def _cells(line: str, delimiter: str) -> list[str]:
    """Each line is read alone, since SIGNOR's sentences have stray quotes. The columns that matter come before them."""
    return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))]


def _table_reader(
    read_row: Callable[[Cells], Iterator[Statement]], headings: Sequence[str], delimiter: str
) -> Callable[[str], Iterator[Statement]]:
    return lambda line: read_row(dict(zip(headings, _cells(line, delimiter), strict=False)))


@lru_cache(maxsize=50_000)
def _agent(name: str, identifier: str = "") -> Agent:
    """By its identifier if the tables know that, or else by its name."""
    name = name.removeprefix("'")  # which kept a spreadsheet from running it
    candidates = (identifier, f"UniProt:{identifier.partition('-')[0]}", name, f"UniProt:{name}")
    concept = next(filter(None, map(look_up, candidates)), None)
    if not concept and ":" in identifier and not identifier.startswith("CID"):
        return Agent(name, identifier)
    if not concept and (meanings := ranked(bundled_tables().senses(name_key(name)), name)):
        concept = meanings[0].concept
    return Agent(name, concept.identifier if concept else "")


def _own(cells: Cells) -> Iterator[Statement]:
    effect = cells["effect"].lower()
    subject, object = (_agent(cells[end], cells.get(f"{end}_id", "")) for end in ("subject", "object"))
    aspect = "binding" if effect == BINDS else cells.get("aspect", "").lower()
    negated, speculated = (cells.get(flag, "").lower() in ("true", "yes", "1") for flag in ("negated", "speculated"))
    if effect in _EFFECTS and not speculated:
        yield Statement(subject, effect, object, aspect, negated=negated)


def _signor(cells: Cells) -> Iterator[Statement]:
    subject, object = (_agent(cells[f"entity{side}"], cells.get(f"id{side}", "")) for side in "ab")
    changes = [*_signor_effect(cells["effect"].lower()), *_signor_mechanism(cells.get("mechanism", "").lower())]
    if not changes and cells["effect"].lower() == UNKNOWN:
        changes = [(REGULATES, "")]
    yield from (Statement(subject, effect, object, aspect) for effect, aspect in changes)


def _signor_effect(words: str) -> list[Change]:
    aspect = "activity" if "activity" in words else "amount" if "quantity" in words else ""
    signed = [(effect, aspect) for effect, direction in DIRECTIONS.items() if words.startswith(direction)]
    return [(BINDS, "binding")] if words == FORM_COMPLEX else signed


def _signor_mechanism(mechanism: str) -> list[Change]:
    name = re.sub("^(poly|mono|tri)", "", mechanism)
    if name in (*MODIFICATIONS, "cleavage"):
        return [(INCREASES, name)]
    if name.removeprefix("de") in MODIFICATIONS:
        return [(DECREASES, name.removeprefix("de"))]
    return {"binding": [(BINDS, "binding")], "relocalization": [(INCREASES, "localization")]}.get(name, [])


def _sif(line: str) -> Iterator[Statement]:
    """A source, a label and any number of targets. With a tab in the line, names may have spaces."""
    words = [word.strip() for word in (line.split("\t") if "\t" in line else line.split())]
    for effect, aspect in _sif_changes(words[1].lower()) if len(words) > 2 else ():
        yield from (Statement(_agent(words[0]), effect, _agent(target), aspect) for target in words[2:] if target)


def _sif_changes(label: str) -> list[Change]:
    effect, _, aspect = label.removesuffix("_suggested").replace(" ", "_").partition("_")
    if effect in _EFFECTS:
        return [(effect, "binding" if effect == BINDS else aspect.replace("_", " "))]
    listed = _SIF_LABELS.get(re.sub("[ _]", "-", label))
    return [listed] if listed else _signor_effect(label) or _signor_mechanism(label)
