"""What `extract`, `coref` and `convert` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import batch, progress_bar, say
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.batch.tasks import Task
    from eventmine.statements import Meanings

OutOption = Annotated[Path, typer.Option("--out", help="The folder to write to. An interrupted run resumes there.")]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="How many cores to use. Default: all of them, up to 8.")
]
ReplaceOption = Annotated[
    bool, typer.Option("--replace", help="Take a name from a different text in the folder. By default both are kept.")
]
MeaningsOption = Annotated[
    Path | None,
    typer.Option("--meanings", metavar="FILE", help="A CSV or TSV file of what your event types say as statements."),
]


def meanings_in(path: Path | None) -> "Meanings | None":
    if path is None:
        return None
    from eventmine.statements import read_meanings

    return read_meanings(path)


def run_batch(
    task: "Task",
    inputs: list[Path],
    out: Path,
    format: str | None,
    jobs: int | None,
    scheduler: str | None = None,
    replace: bool = False,
    meanings: "Meanings | None" = None,
) -> None:
    from eventmine.batch import run
    from eventmine.batch.workers import dedicate_process

    dedicate_process()
    with batch() as on_error:
        with progress_bar() as progress:
            summary = run(task, inputs, out, format, jobs, scheduler, on_error, progress, replace, meanings)
        kept = f"; {summary.kept:,} more were there already" if summary.kept else ""
        print(f"Wrote {counted(summary.written, 'document')} to {out}{kept}.")
        for note in summary.notes:
            say(note)
