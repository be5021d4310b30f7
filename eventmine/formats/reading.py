"""From the files in a user's inputs to documents."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from eventmine.document import Document
from eventmine.errors import EventMineError, InputError
from eventmine.formats import revisions
from eventmine.formats.annotations.standoff import plain_text
from eventmine.formats.files.listing import Input
from eventmine.formats.files.notices import Aside, OnError, Withdrawal, stop
from eventmine.formats.finding import NoDocuments, ReadDocument, Source, entities_only, sources
from eventmine.formats.naming import DocumentNames
from eventmine.formats.validity import validate
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent

__all__ = [
    "NoDocuments",
    "ReadDocument",
    "Source",
    "entities_only",
    "pasted",
    "read",
    "read_sources",
    "read_with_origins",
    "sources",
]


def read(*inputs: Input, on_error: OnError | None = None, answers: bool = True) -> Iterator[Document]:
    """Read documents one at a time, in the order of their files' names.

    Parameters
    ----------
    *inputs
        Files, folders and archives by path, or uploads as `(name, bytes)`. The format is found from each file.
    on_error
        Takes the InputError of each bad document, so that the rest are read; by default the first is raised.
        It also takes a `Notice` of each file or annotation that is passed over; by default those are logged.
    answers
        If false, only the entities are kept, and no `.a2` is opened.

    Examples
    --------
    >>> import eventmine
    >>> text, entities = b"TRAF2 binds to CD40.", b"T1\\tProtein 0 5\\tTRAF2"
    >>> [document] = eventmine.read(("note.txt", text), ("note.a1", entities))
    >>> document.name, [entity.text for entity in document.entities]
    ('note', ['TRAF2'])
    """
    yield from read_sources(sources(*inputs, on_error=on_error), on_error, answers)


def read_sources(
    found: Iterable[Source], on_error: OnError | None = None, answers: bool = True, progress: Progress = silent
) -> Iterator[Document]:
    return (result.document for result in read_with_origins(found, on_error, answers, progress))


def read_with_origins(
    found: Iterable[Source], on_error: OnError | None = None, answers: bool = True, progress: Progress = silent
) -> Iterator[ReadDocument]:
    """Read the sources so that no name comes twice, and a PubMed citation comes only as its latest record has it."""
    found, report = list(found), on_error or stop
    names = DocumentNames(found)
    progress("Reading documents", 0)
    outdated = revisions.outdated([source.file for source in found if source.revises()])

    for number, source in enumerate(found):
        progress("Reading documents", number / len(found))
        label = source.file.label
        stale = outdated.pop(source.file, None) if outdated else None
        for result in _current(source, stale or Counter(), report, answers):
            document = result.document
            if original := names.copied_from(source, document):
                report(Aside(label, None, f"passed over {document.name!r}: it is read from {original.file.label}"))
            elif (name := names.assign(source, document)) == document.name:
                yield result
            else:
                report(Aside(label, None, f"another document is called {document.name!r}, so this is read as {name!r}"))
                yield replace(result, document=replace(document, name=name))


def _current(source: Source, outdated: Counter[str], on_error: OnError, answers: bool) -> Iterator[ReadDocument]:
    """The source's documents and deletions, less the first records of each citation that are `outdated`."""

    def is_outdated(name: str) -> bool:
        citation = name.rpartition("/")[2]
        if outdated[citation] == 0:
            return False
        outdated[citation] -= 1
        return True

    def report(error: InputError) -> None:
        if not (isinstance(error, Withdrawal) and is_outdated(error.name)):
            on_error(error)

    left_out = 0
    for result in source.read_with_origins(report, answers):
        if is_outdated(result.document.name):
            left_out += 1
        else:
            yield result
    if left_out:
        cause = f"left out {counted(left_out, 'citation')} that later records revise or delete"
        on_error(Aside(source.file.label, None, cause))


def pasted(text: str, name: str | None = None) -> Document:
    """A document of typed or pasted text. With no name it is called after its first words and its digest."""
    text = plain_text(text)
    if not text.strip():
        raise EventMineError("There is no text.")
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
    return validate(
        Document((name or "").strip() or "-".join([*re.findall(r"\w{1,20}", text[:200])[:4], digest]), text)
    )
