"""What a workspace knows of a document as a paper: its name, citation, sections and original file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, select

from eventmine.curation.store.naming import is_taken
from eventmine.curation.store.records import load_record, storable
from eventmine.curation.store.tables import contents, documents, originals
from eventmine.curation.workspace import Workspace
from eventmine.document import Citation, Document, Section
from eventmine.errors import EventMineError
from eventmine.formats.papers.identifiers import cite

SECTION_KINDS = ("title", "abstract", "introduction", "methods", "results", "discussion", "caption", "other")
_IDS = ("pmid", "pmcid", "doi")
_EXAMPLES = {
    "pmid": "a PMID, such as 22539668",
    "pmcid": "a PMC id, such as PMC3381963",
    "doi": "a DOI, such as 10.1000/182",
    "year": "a year, such as 2012",
}
_LONGEST_NAME = 500


class SectionStart(NamedTuple):
    """A section runs to the start of the next."""

    heading: str
    kind: str
    start: int


def paper(workspace: Workspace, name: str) -> Document:
    """A document's text with its sentences, sections and citation."""
    with workspace.reading() as connection:
        return load_record(connection, name).paper


def original(workspace: Workspace, name: str) -> bytes | None:
    """The PDF that a document was read from."""
    query = select(originals.c.content).join(documents).where(documents.c.name == storable(name))
    with workspace.reading() as connection:
        return connection.scalar(query)


def has_original(workspace: Workspace, name: str) -> bool:
    query = select(originals.c.document_id).join(documents).where(documents.c.name == storable(name))
    with workspace.reading() as connection:
        return connection.scalar(query) is not None


def edit_details(
    workspace: Workspace,
    name: str,
    new_name: str | None = None,
    citation: Citation | None = None,
    sections: Sequence[SectionStart] | None = None,
) -> None:
    """Change whichever of these is given, or nothing if one is wrong. Ids may be written as links."""
    with workspace.writing() as connection:
        record = load_record(connection, name)
        changes: dict[str, object] = {"stale": True}
        if new_name is not None and new_name != name:
            changes["name"] = _checked_name(connection, name, new_name)
        if citation is not None:
            changes |= vars(_checked_citation(citation))
        connection.execute(documents.update().where(documents.c.id == record.row.id), changes)
        if sections is not None:
            stored = {"sections": _with_ends(sections, len(record.row.text))}
            connection.execute(contents.update().where(contents.c.document_id == record.row.id), stored)


def find_twins(connection: Connection, names: Sequence[str]) -> dict[str, list[str]]:
    """For each of these documents that shares a PMID, a PMC id or a DOI with others, their names."""
    twin = documents.alias()
    found: defaultdict[str, set[str]] = defaultdict(set)
    for id in _IDS:
        query = select(documents.c.name, twin.c.name).join(twin, twin.c[id] == documents.c[id])
        query = query.where(documents.c.name.in_(names), documents.c[id] != "", twin.c.id != documents.c.id)
        for name, other in connection.execute(query.where(~documents.c.deleted, ~twin.c.deleted)):
            found[name].add(other)
    return {name: sorted(found[name]) for name in sorted(found)}


def _checked_name(connection: Connection, old: str, new: str) -> str:
    new = " ".join(storable(new).split())
    if not 0 < len(new) <= _LONGEST_NAME:
        raise EventMineError(f"A name has 1 to {_LONGEST_NAME} characters.")
    if new != old and is_taken(connection, new):
        raise EventMineError(f"Another document, perhaps a deleted one, is named {new}. Choose another name.")
    return new


def _checked_citation(typed: Citation) -> Citation:
    typed = replace(typed, **{part: storable(value).strip() for part, value in vars(typed).items()})
    citation = cite(typed.pmid, typed.pmcid, typed.doi, typed.title, typed.year, typed.journal)
    for part, example in _EXAMPLES.items():
        if getattr(typed, part) and not getattr(citation, part):
            raise EventMineError(f"{getattr(typed, part)[:60]} is not {example}.")
    return citation


def _with_ends(starts: Sequence[SectionStart], length: int) -> list[Section]:
    ordered = sorted(starts, key=lambda section: section.start)
    ends = [*(section.start for section in ordered[1:]), length]
    sections = []
    for (heading, kind, start), end in zip(ordered, ends, strict=False):
        heading = " ".join(storable(heading).split()) or kind.capitalize()
        if kind not in SECTION_KINDS:
            raise EventMineError(f"{kind} is not a kind of section; those are {', '.join(SECTION_KINDS)}.")
        if not 0 <= start < end:
            raise EventMineError(f"The section {heading} has no text. Give each section a start of its own.")
        sections.append(Section(heading, kind, start, end))
    return sections
