"""`eventmine init`: start a workspace with a schema of its own."""

from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, say
from eventmine.errors import EventMineError
from eventmine.phrasing import counted


def command(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SCHEMA]",
            help="An annotation.conf or its folder, or pathway, ge, epi or id. Default: no types yet.",
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the workspace's schema. What its documents use stays, retired.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Start a workspace with a schema of its own, which no model or import widens."""
    from eventmine.curation import schema_changes
    from eventmine.curation.workspace import Workspace
    from eventmine.schema import Schema

    schema = schema_changes.read_source(source) if source else None
    with Workspace(workspace) as opened:
        say(f"Workspace: {opened.place}")
        if not (replace or opened.project().is_new or opened.schema() == (schema or Schema())):
            raise EventMineError("This workspace has a schema already. Give another --workspace, or --replace.")
        for note in schema_changes.start(opened, schema):
            say(note)
        print(f"The workspace has a schema of its own, with {counted(len(opened.schema().offered.types), 'type')}.")
