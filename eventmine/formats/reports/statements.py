"""Statements as rows: one for each statement in each sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from eventmine.document import Document
from eventmine.formats.reports.evidence import States
from eventmine.formats.reports.stated import PaperStatements, stated
from eventmine.formats.reports.tables import tab_separated
from eventmine.statements import Meanings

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
    curator: str


def statement_rows(papers: Iterable[PaperStatements]) -> Iterator[StatementRow]:
    for paper in papers:
        for assertion in paper.assertions:
            statement = assertion.statement
            yield StatementRow(
                paper.name,
                assertion.section,
                assertion.sentence,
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
                assertion.state,
                paper.citation.pmid,
                paper.citation.pmcid,
                paper.citation.doi,
                paper.curator_of(assertion),
            )


def statements_frame(
    documents: Iterable[Document], states: States | None = None, meanings: Meanings | None = None
) -> "pandas.DataFrame":
    """One row for each statement in each sentence, with the columns of `statements.tsv`."""
    import pandas

    rows = statement_rows(stated(document, states, meanings) for document in documents)
    return pandas.DataFrame(rows, columns=StatementRow._fields).astype({"confidence": float})


def to_tsv(papers: Iterable[PaperStatements], losses: Counter[str]) -> Iterator[str]:
    """With a byte-order mark, without which Excel garbles Greek letters."""
    yield "\ufeff" + tab_separated(StatementRow._fields)
    for row in statement_rows(papers):
        yield tab_separated(str(cell).lower() if isinstance(cell, bool) else cell for cell in row)
