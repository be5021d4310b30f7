"""What `extract` and `coref` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import batch, progress_bar, say
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.batch.tasks import Task

OutOption = Annotated[Path, typer.Option("--out", help="The folder to write to. An interrupted run resumes there.")]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="How many cores to use. Default: all of them, up to 8.")
]


def run_batch(
    task: "Task", inputs: list[Path], out: Path, format: str | None, jobs: int | None, scheduler: str | None = None
) -> None:
    from eventmine.batch import run
    from eventmine.batch.workers import dedicate_process

    dedicate_process()
    with batch() as on_error:
        with progress_bar() as progress:
            summary = run(task, inputs, out, format, jobs, scheduler, on_error, progress)
        kept = f"; {summary.kept:,} more were there already" if summary.kept else ""
        print(f"Wrote {counted(summary.written, 'document')} to {out}{kept}.")
        for note in summary.notes:
            say(note)
