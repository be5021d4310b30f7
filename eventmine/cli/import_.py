"""`eventmine import`: add documents to the workspace."""

import gc
from typing import Annotated

import typer

from eventmine.cli._console import Inputs, WorkspaceOption, batch, progress_bar, say


def command(
    inputs: Inputs,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Take the annotations as finished work.")] = False,
    curator: Annotated[str | None, typer.Option(help="Whose work that is. Default: the system user.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace documents of the same names; the old ones can be restored.")
    ] = False,
    blind: Annotated[bool, typer.Option("--blind", help="Give them no suggestions, now or later.")] = False,
    add_types: Annotated[
        bool, typer.Option("--add-types", help="Let the project's own schema take in the types that it lacks.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Add documents to the workspace, with their own annotations or the active model's as suggestions."""
    from eventmine.curation.importing import import_files
    from eventmine.curation.store.location import system_user
    from eventmine.curation.workspace import Workspace

    gc.set_threshold(100_000)  # by default, collecting cycles takes a seventh of a large import
    with Workspace(workspace) as opened, batch() as on_error:
        say(f"Workspace: {opened.place}")
        with progress_bar() as progress:
            result = import_files(
                opened,
                inputs,
                curator or system_user(),
                reviewed,
                on_error,
                progress,
                replace=replace,
                blind=blind,
                add_types=add_types,
            )
        for note in result.notes:
            say(note)
        print(result)
