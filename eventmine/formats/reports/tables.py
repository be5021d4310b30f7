"""Events as rows, with their evidence, confidence and review state."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from eventmine.document import Document, Event, Normalization
from eventmine.formats.reports.evidence import States, evidence, review_state, section_at, with_sentences
from eventmine.phrasing import Phrases
from eventmine.schema import base_role

if TYPE_CHECKING:
    import pandas


class EventRow(NamedTuple):
    document: str
    event: str
    type: str
    trigger: str
    start: int
    end: int
    phrase: str
    theme: str
    cause: str
    arguments: str
    identifiers: str
    negated: bool
    speculated: bool
    confidence: float | None
    state: str
    sentence: str
    section: str
    pmid: str
    pmcid: str
    doi: str
    title: str
    year: str
    journal: str


def event_rows(documents: Iterable[Document], states: States | None = None) -> Iterator[EventRow]:
    for document in map(with_sentences, documents):
        known = states(document.name) if states and document.events else {}
        phrases = Phrases(document)
        marks = {(each.target, each.type) for each in document.attributes}
        identifiers = defaultdict(list)
        for each in document.all(Normalization):
            identifiers[each.target].append(each.identifier)
        for event in document.events:
            trigger = document.anchor(event.id)
            fillers = [(base_role(role), _filler(document, phrases, id)) for role, id in event.arguments]
            yield EventRow(
                document.name,
                event.id,
                event.type,
                document.quote(trigger),
                trigger.start,
                trigger.end,
                phrases[event.id],
                "; ".join(text for role, text in fillers if role == "Theme"),
                "; ".join(text for role, text in fillers if role == "Cause"),
                "; ".join(map(": ".join, fillers)),
                "; ".join(each for _, id in event.arguments for each in identifiers[id]),
                (event.id, "Negation") in marks,
                (event.id, "Speculation") in marks,
                event.confidence,
                review_state(event, known),
                evidence(document, event),
                section_at(document, trigger.start),
                **vars(document.citation),
            )


def _filler(document: Document, phrases: Phrases, id: str) -> str:
    """An entity's text, or a nested event's id and phrase."""
    return f"{id} ({phrases[id]})" if isinstance(document[id], Event) else document.quote(document.anchor(id))


def events_frame(documents: Iterable[Document], states: States | None = None) -> "pandas.DataFrame":
    """One row for each event."""
    import pandas

    return pandas.DataFrame(event_rows(documents, states), columns=EventRow._fields).astype({"confidence": float})


def to_csv(documents: Iterable[Document], states: States | None) -> bytes:
    """With a byte-order mark, without which Excel garbles Greek letters."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(EventRow._fields)
    writer.writerows(map(inert, row) for row in event_rows(documents, states))
    return out.getvalue().encode("utf-8-sig")


def inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠")))
    return f"'{cell}" if risky else cell


def tab_separated(cells: Iterable[object]) -> str:
    """One line of a table that a spreadsheet may open."""
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerow(map(inert, cells))
    return out.getvalue()


def to_json_lines(documents: Iterable[Document], states: States | None) -> bytes:
    return "".join(json.dumps(row._asdict()) + "\n" for row in event_rows(documents, states)).encode()
