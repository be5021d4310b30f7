"""`eventmine schema`: print the workspace's schema, or change its names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from eventmine.cli._console import WorkspaceOption, say

if TYPE_CHECKING:
    from eventmine.curation.workspace import Workspace

command = typer.Typer(help="Print the workspace's schema as an annotation.conf, or change its names.")

Within = Annotated[str | None, typer.Option("--of", metavar="TYPE", help="It is a role or a value of this type.")]
EveryEvent = Annotated[bool, typer.Option("--role", help="It is a role, in all the event types that have it.")]


@contextmanager
def _opened(context: typer.Context, folder: Path | None) -> Iterator["Workspace"]:
    from eventmine.curation.workspace import Workspace

    with Workspace.existing(folder or context.obj) as workspace:
        say(f"Workspace: {workspace.place}")
        yield workspace


@command.callback(invoke_without_command=True)
def show(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    context.obj = workspace
    if not context.invoked_subcommand:
        from eventmine.curation import schema_changes

        with _opened(context, workspace) as opened:
            print(schema_changes.annotation_conf(opened), end="")


@command.command()
def add(
    context: typer.Context,
    kind: Literal["entity", "site", "event", "relation", "attribute"],
    name: str,
    workspace: WorkspaceOption = None,
) -> None:
    """Add a type."""
    with _opened(context, workspace) as opened:
        print(f"Added {opened.add_type(name, kind)}.")


@command.command()
def rename(
    context: typer.Context,
    old: str,
    new: str,
    of: Within = None,
    role: EveryEvent = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Rename a type, a role or a value, in every document."""
    from eventmine.curation import schema_changes

    with _opened(context, workspace) as opened:
        print(schema_changes.rename(opened, old, new, of or (schema_changes.EVERY_EVENT if role else None)))


@command.command()
def merge(
    context: typer.Context,
    old: str,
    into: str,
    of: Within = None,
    role: EveryEvent = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Merge a type, a role or a value into another, in every document."""
    from eventmine.curation import schema_changes

    with _opened(context, workspace) as opened:
        print(schema_changes.merge(opened, old, into, of or (schema_changes.EVERY_EVENT if role else None)))


@command.command()
def undo(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Take back the latest rename or merge."""
    from eventmine.curation import schema_changes

    with _opened(context, workspace) as opened:
        print(schema_changes.undo(opened))


@command.command()
def retire(
    context: typer.Context,
    name: str,
    of: Within = None,
    back: Annotated[bool, typer.Option("--back", help="Offer it again.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Stop offering and suggesting a type, a role or a value. Its annotations stay."""
    from eventmine.curation import schema_changes

    with _opened(context, workspace) as opened:
        schema_changes.retire(opened, name, of or "", retired=not back)
        print(f"{name} is offered again." if back else f"{name} is retired.")
