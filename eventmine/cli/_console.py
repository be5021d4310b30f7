"""What commands share: standard error, progress bars, and going on past a bad document."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from eventmine.errors import EventMineError
from eventmine.formats.files.notices import Notice
from eventmine.phrasing import counted
from eventmine.progress import Progress

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files, folders or archives.")]
WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", help="The workspace folder. Default: $EVENTMINE_WORKSPACE, else the user data folder."),
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", help="pathway, ge, epi, id, a version in the workspace, or a folder. Default: the active one."
    ),
]


def say(message: str) -> None:
    """Write to standard error, with no markup read in the message."""
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, one line for each stage."""
    if not sys.stderr.isatty():
        stages: set[str] = set()

        def log(stage: str, fraction: float) -> None:
            if stage not in stages:
                stages.add(stage)
                say(stage)

        yield log
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1.0)
        yield lambda stage, fraction: bar.update(task, description=stage, completed=fraction)


@contextmanager
def batch() -> Iterator["Problems"]:
    """Yield an `on_error` callback that prints what it is told; exit non-zero at the end if a document was bad."""
    problems = Problems()
    yield problems
    if problems.count:
        say(f"{counted(problems.count, 'problem')} found.")
        raise typer.Exit(1)


class Problems:
    count = 0

    def __call__(self, error: EventMineError) -> None:
        self.count += not isinstance(error, Notice)
        say(str(error))
