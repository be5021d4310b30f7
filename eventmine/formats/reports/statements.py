"""Statements as rows: one for each statement in each sentence."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from eventmine.document import Document
from eventmine.formats.reports.evidence import States, review_state, section_at
from eventmine.formats.reports.tables import inert
from eventmine.statements import Meanings, Statement, derive

if TYPE_CHECKING:
    import pandas


class StatementRow(NamedTuple):
    document: str
    section: str
    sentence: str
    subject: str
    subject_id: str
    effect: str
    object: str
    object_id: str
    aspect: str
    mechanism: str
    site: str
    negated: bool
    speculated: bool
    confidence: float | None
    state: str
    pmid: str
    pmcid: str
    doi: str


def statement_state(document: Document, statement: Statement, states: Mapping[str, str]) -> str:
    """A statement is a suggestion while any event that it rests on is."""
    found = [review_state(document[id], states) for id in statement.annotations]
    return "suggested" if "suggested" in found else found[0]


def statement_rows(
    documents: Iterable[Document], states: States | None = None, meanings: Meanings | None = None
) -> Iterator[StatementRow]:
    for document in documents:
        statements = derive(document, meanings)
        known = states(document.name) if states and statements else {}
        for statement in statements:
            start, end = statement.sentence
            yield StatementRow(
                document.name,
                section_at(document, start),
                " ".join(document.text[start:end].split()),
                statement.subject.name,
                statement.subject.identifier,
                statement.effect,
                statement.object.name,
                statement.object.identifier,
                statement.aspect,
                statement.mechanism,
                "|".join(statement.sites),
                statement.negated,
                statement.speculated,
                statement.confidence,
                statement_state(document, statement, known),
                document.citation.pmid,
                document.citation.pmcid,
                document.citation.doi,
            )


def statements_frame(
    documents: Iterable[Document], states: States | None = None, meanings: Meanings | None = None
) -> "pandas.DataFrame":
    """One row for each statement in each sentence, with the columns of `statements.tsv`."""
    import pandas

    rows = statement_rows(documents, states, meanings)
    return pandas.DataFrame(rows, columns=StatementRow._fields).astype({"confidence": float})


def to_tsv(documents: Iterable[Document], states: States | None, meanings: Meanings | None = None) -> bytes:
    """With a byte-order mark, without which Excel garbles Greek letters."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(StatementRow._fields)
    for row in statement_rows(documents, states, meanings):
        writer.writerow(str(cell).lower() if isinstance(cell, bool) else inert(cell) for cell in row)
    return out.getvalue().encode("utf-8-sig")
