from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._batch import MeaningsOption, ReplaceOption, meanings_in
from eventmine.cli._console import Inputs, batch, progress_bar, say
from eventmine.formats.table import FORMATS, find_writer
from eventmine.phrasing import counted


def command(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    format: Annotated[str, typer.Option("--format", "--to", help=f"One of {', '.join(FORMATS)}.")] = "standoff",
    meanings: MeaningsOption = None,
    replace: ReplaceOption = False,
) -> None:
    """Write documents in another format, and say what that format cannot hold."""
    from eventmine.formats import guard_output, read_schema, sources, write
    from eventmine.formats.files.output import OutputFolder
    from eventmine.formats.placing import OutputNames
    from eventmine.formats.reading import read_with_origins

    writer, own_meanings = find_writer(format), meanings_in(meanings)
    guard_output(out, inputs)
    with batch() as problems:
        with progress_bar() as progress:
            found = sources(*inputs, on_error=problems, out=out)
            names = OutputNames(OutputFolder(out, "convert"), format, problems, replace)
            schema = names.widened(read_schema(*inputs, on_error=problems)) if writer.configure else None
            if writer.file and found:
                names.make_room(writer.file, inputs)
            documents = map(names.place, read_with_origins(found, names.report, progress=progress))
            written = write(documents, out, format, schema, None, problems, "convert", own_meanings)
        for note in written.notes():
            say(note)
        print(f"Wrote {counted(written.documents, 'document')} to {out}.")
