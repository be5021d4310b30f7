import os
from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import batch, progress_bar
from eventmine.errors import EventMineError
from eventmine.phrasing import counted


def command(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="PubMed ids or links, or files that list them.")],
    out: Annotated[Path, typer.Option(help="The folder to write PMID-123.txt files to.")],
) -> None:
    """Download titles and abstracts from PubMed."""
    from eventmine.formats import guard_output
    from eventmine.formats.files import limits
    from eventmine.formats.files.inputs import File
    from eventmine.formats.files.output import OutputFolder, safe_path
    from eventmine.remote.pubmed import fetch_batches

    guard_output(out, ())
    # Path.is_file raises on a list of ids that is too long to be a file's name.
    files = {each for each in ids if not each.isdecimal() and os.path.isfile(each)}  # noqa: PTH113
    listed = [File(each).text(limits.STANDOFF_BYTES) if each in files else each for each in ids]
    folder, count = OutputFolder(out, "fetch"), 0
    with batch() as problems:
        with progress_bar() as progress:
            for documents, missing in fetch_batches(listed, progress):
                for document in documents:
                    try:
                        folder.write({f"{safe_path(document.name)}.txt": document.text.encode()})
                        count += 1
                    except EventMineError as error:
                        problems(error)
                for id in missing:
                    problems(EventMineError(f"PMID {id} was not found in PubMed."))
        print(f"Wrote {counted(count, 'document')} to {out}.")
