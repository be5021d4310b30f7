import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import Problems, batch, progress_bar, say
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.phrasing import counted
from eventmine.progress import Progress

# A mistyped id or file name must not be taken for a query.
_ID_OR_PATH = re.compile(r"\s*(?:(?:PMID|PMC|doi)\W*\d|https?:|10\.\d|\d+(?:[\s,;]|$))|\S*(?:[/\\]\S*|\.\w+)$", re.I)


def command(
    out: Annotated[Path, typer.Option(help="The folder to write PMID-123.txt and PMC123.txt files to.")],
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID...", help="PubMed ids, PMC ids, DOIs or links; files that list them; or a query."),
    ] = None,
    query: Annotated[str | None, typer.Option(help="A PubMed query, whose matches are fetched.")] = None,
    most: Annotated[int | None, typer.Option(min=1, help="Take only this many of the query's best matches.")] = None,
    full_text: Annotated[
        bool, typer.Option("--full-text", help="Take the open-access full text for PubMed ids too.")
    ] = False,
) -> None:
    """Download papers from PubMed and PMC: the open-access full text, or else the abstract."""
    from eventmine.formats import guard_output, write
    from eventmine.remote import pubmed

    guard_output(out, ())
    arguments = list(ids or ())
    if query is None and len(arguments) == 1 and not (_is_file(arguments[0]) or _ID_OR_PATH.match(arguments[0])):
        query = arguments.pop()
    full_text = full_text or query is not None
    extents: Counter[str] = Counter()

    def documents(wanted: list[str], problems: Problems, progress: Progress) -> Iterator[Document]:
        only_abstracts = not full_text and all(map(str.isdecimal, wanted))
        for found, missing in pubmed.fetch_batches(wanted, progress, full_text):
            for document in found:
                extents[extent := pubmed.extent(document)] += 1
                if not only_abstracts:
                    say(f"{document.name}: {extent}")
                yield document
            for id in missing:
                problems(EventMineError(pubmed.not_found(id)))

    with batch() as problems:
        with progress_bar() as progress:
            listed = [id for argument in arguments for id in _listed(argument, problems)]
            wanted = pubmed.parse_ids(listed + (_matches(query, most, progress) if query is not None else []))
            written = write(documents(wanted, problems, progress), out, on_error=problems, author="fetch")
        summary = ", ".join(f"{count:,} with {extent}" for extent, count in extents.items())
        print(f"Wrote {counted(written.documents, 'document')} to {out}{': ' * bool(summary)}{summary}.")


def _is_file(argument: str) -> bool:
    # Path.is_file raises on a list of ids that is too long to be a file's name.
    return not argument.isdecimal() and os.path.isfile(argument)  # noqa: PTH113


def _listed(argument: str, problems: Problems) -> list[str]:
    """The argument itself, or the ids in the file that it names: a plain list of them, or a reference list."""
    from eventmine.formats import sources
    from eventmine.formats.files import limits
    from eventmine.formats.files.inputs import File
    from eventmine.remote import pubmed

    if not _is_file(argument):
        return [argument]
    try:
        return pubmed.parse_ids(File(argument).text(limits.COLLECTION_BYTES))
    except EventMineError:
        if not any(source.readers() for source in sources(argument, on_error=lambda error: None)):
            raise
    return pubmed.listed_ids(argument, on_error=problems)


def _matches(query: str, most: int | None, progress: Progress) -> list[str]:
    from eventmine.remote import pubmed

    ids, total = pubmed.search(query, most, progress)
    if not ids:
        raise EventMineError(f"Nothing in PubMed matches the query {query!r}.")
    say(f"PubMed has {counted(total, 'paper')} for the query {query!r}. Fetching {len(ids):,}.")
    return ids
