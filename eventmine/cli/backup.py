"""`eventmine backup`: copy the workspace."""

from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, say


def command(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder. Default: one under backups/ in the workspace.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Make a consistent copy of the workspace, also while the app runs."""
    from eventmine.curation.backup import backup
    from eventmine.curation.workspace import Workspace

    with Workspace.existing(workspace) as opened:
        say(f"Workspace: {opened.place}")
        print(backup(opened, out))
