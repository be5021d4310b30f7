"""`eventmine export`: write the workspace's finished documents."""

from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, batch, progress_bar, say

_FORMAT = "standoff, brat, signor or another that `eventmine convert` writes; or corrections, a corpus to train on."


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    format: Annotated[str, typer.Option(metavar="F", help=_FORMAT)] = "standoff",
    everything: Annotated[
        bool, typer.Option("--all", help="Add the unfinished documents, with their unreviewed suggestions.")
    ] = False,
    reviewed: Annotated[
        bool, typer.Option("--reviewed", help="For statements: add those that were accepted in unfinished documents.")
    ] = False,
    curator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this curator's own reviews, not the settled version.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the workspace's finished documents."""
    from eventmine.curation.exporting import export
    from eventmine.curation.workspace import Workspace

    with Workspace.existing(workspace) as opened, batch() as on_error:
        say(f"Workspace: {opened.place}")
        with progress_bar() as progress:
            result = export(
                opened,
                out,
                format,
                everything,
                progress=progress,
                on_error=on_error,
                reviewed=reviewed,
                curator=curator,
            )
        print(result)
