"""The stored documents that an arriving one may be."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from eventmine.curation.importing.plan import Arrival
from eventmine.curation.store.records import Record, load_records
from eventmine.curation.store.tables import documents


def find_namesakes(connection: Connection, arrivals: Sequence[Arrival]) -> dict[str, list[Record]]:
    """For each arrival's name, the documents that have it or were imported under it."""
    names = [arrival.document.name for arrival in arrivals]
    found: dict[str, dict[int, Record]] = {name: {} for name in names}
    for record in load_records(connection, documents.c.name.in_(names) | documents.c.origin.in_(names)):
        for name in found.keys() & {record.row.name, record.row.origin}:
            found[name][record.row.id] = record

    revised = [arrival.document.name for arrival in arrivals if arrival.revises]
    for name, record in pubmed_records(connection, revised):
        found[name][record.row.id] = record
    return {name: list(records.values()) for name, records in found.items()}


def pubmed_records(connection: Connection, names: Sequence[str]) -> Iterator[tuple[str, Record]]:
    """The documents that came as these PubMed records, from whichever folder."""
    by_citation = {name.rpartition("/")[2]: name for name in names}
    pmids = [citation.removeprefix("PMID-") for citation in by_citation]
    for record in load_records(connection, documents.c.pmid.in_(pmids)) if pmids else ():
        if name := by_citation.get(record.row.origin.rpartition("/")[2]):
            yield name, record
