"""`eventmine team`: each curator's progress, the number of reviews, and who makes them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import WorkspaceOption, progress_bar, say
from eventmine.errors import EventMineError
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.curation.workspace import Workspace

command = typer.Typer(help="Show each curator's progress, set the number of reviews, and assign documents.")

Documents = Annotated[list[str] | None, typer.Argument(metavar="[DOCUMENT]...", help="Default: all of them.")]


@command.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with times in seconds.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    context.obj = workspace
    if context.invoked_subcommand:
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from eventmine.curation.team.workload import COLUMNS, team_progress

    with _opened(context, workspace) as opened:
        progress = team_progress(opened)
    if as_json:
        print(json.dumps(asdict(progress), default=_json_time, indent=2, ensure_ascii=False))
        return

    print(progress)
    if progress.curators:
        first, *figures = COLUMNS
        table = Table(Column(first, overflow="fold"), *(Column(name, justify="right") for name in figures), box=None)
        for curator in progress.curators:
            table.add_row(*map(Text, curator.cells()))
        Console().print(table)


@command.command()
def reviews(
    context: typer.Context,
    number: Annotated[int, typer.Argument(metavar="N", help="For single documents, 0 means the project's number.")],
    documents: Annotated[
        list[str] | None, typer.Argument(metavar="[DOCUMENT]...", help="Default: the whole project.")
    ] = None,
    keep_finished: Annotated[
        bool, typer.Option("--keep-finished", help="Documents that are finished now need no more.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Set how many independent reviews a document needs."""
    from eventmine.curation.queries.collection import Status, totals
    from eventmine.curation.queries.index import catch_up
    from eventmine.curation.team import assignments

    if documents and keep_finished:
        raise EventMineError("--keep-finished is for the whole project. Leave it out, or name no documents.")
    with _opened(context, workspace) as opened, progress_bar() as progress:
        if documents:
            which = counted(assignments.set_own_number(opened, documents, number or None), "document")
        else:
            assignments.set_reviews_needed(opened, number, keep_finished)
            which = "each document"
        catch_up(opened, progress)
        needed, counts = number or assignments.reviews_needed(opened), totals(opened)
    print(
        f"{counted(needed, 'review')} for {which}. "
        f"Finished: {counts[Status.FINISHED]:,}; awaiting reviews: {counts[Status.AWAITING]:,}."
    )


@command.command()
def assign(
    context: typer.Context,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...")],
    curators: Annotated[list[str], typer.Option("--to", metavar="CURATOR", help="Repeat it for each curator.")],
    replace: Annotated[bool, typer.Option("--replace", help="Take them from the others who have them.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Give each of these documents to each of these curators."""
    from eventmine.curation.team import assignments

    with _opened(context, workspace) as opened:
        expected = assignments.assign(opened, documents, curators, replace)
    print(f"Assigned. To do: {counted(expected, 'review')}.")


@command.command()
def unassign(
    context: typer.Context,
    documents: Documents = None,
    curators: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="CURATOR", help="Also frees the documents that they have begun."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Take documents from some curators, or from all. No review is changed."""
    from eventmine.curation.team import assignments

    with _opened(context, workspace) as opened:
        print(f"Freed {counted(assignments.unassign(opened, documents or None, curators or None), 'review')}.")


@command.command()
def share(
    context: typer.Context,
    curators: Annotated[list[str], typer.Argument(metavar="CURATOR...", help="Everyone who is to have a share.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same shares.")] = 0,
    workspace: WorkspaceOption = None,
) -> None:
    """Share the reviews that are still needed out evenly."""
    from eventmine.curation.team import assignments

    with _opened(context, workspace) as opened:
        print(assignments.share_out(opened, curators, seed))


@contextmanager
def _opened(context: typer.Context, folder: Path | None) -> Iterator["Workspace"]:
    from eventmine.curation.workspace import Workspace

    with Workspace.existing(folder or context.obj) as opened:
        say(f"Workspace: {opened.place}")
        yield opened


def _json_time(time: datetime | timedelta) -> str | int:
    return time.isoformat() if isinstance(time, datetime) else round(time.total_seconds())
