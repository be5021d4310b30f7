from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import Inputs, batch, progress_bar, say
from eventmine.formats.table import FORMATS, find_writer
from eventmine.phrasing import counted


def command(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    format: Annotated[str, typer.Option("--format", "--to", help=f"One of {', '.join(FORMATS)}.")] = "standoff",
) -> None:
    """Write documents in another format, and say what that format cannot hold."""
    from eventmine.formats import guard_output, read_schema, sources, write
    from eventmine.formats.reading import read_sources

    find_writer(format)
    guard_output(out, inputs)
    with batch() as problems:
        with progress_bar() as progress:
            schema = read_schema(*inputs, on_error=problems) if format == "brat" else None
            documents = read_sources(sources(*inputs, on_error=problems, out=out), problems, progress=progress)
            written = write(documents, out, format, schema, on_error=problems, author="convert")
        for note in written.notes():
            say(note)
        print(f"Wrote {counted(written.documents, 'document')} to {out}.")
