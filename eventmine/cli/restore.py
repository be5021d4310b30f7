"""`eventmine restore`: make a workspace from a backup."""

from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption


def command(
    backup: Annotated[Path, typer.Argument(help="A folder that `eventmine backup` made.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Fill a new workspace from a backup."""
    from eventmine.curation.backup import restore

    with restore(backup, workspace) as opened:
        print(f"Restored to {opened.place}")
