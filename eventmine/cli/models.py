"""`eventmine models`: list the model versions, or make one active."""

from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import WorkspaceOption, say
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.curation.retraining.versions import Version

command = typer.Typer(help="List the model versions, or make one active.")


@command.callback(invoke_without_command=True)
def show(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    context.obj = workspace
    if context.invoked_subcommand:
        return
    from eventmine.curation.retraining.versions import acceptance, versions
    from eventmine.curation.store.location import DEFAULT_MODEL, has_database, workspace_folder
    from eventmine.curation.workspace import Workspace
    from eventmine.extraction.manifest import BUNDLED

    active, descriptions, rates = DEFAULT_MODEL, dict.fromkeys(BUNDLED, "bundled"), {}
    if workspace or has_database(workspace_folder()):
        with Workspace.existing(workspace) as opened:
            say(f"Workspace: {opened.place}")
            active, rates = opened.active_model, acceptance(opened)
            descriptions |= {version.name: _description(version) for version in versions(opened)}
    descriptions.setdefault(active, "folder")

    for name, description in descriptions.items():
        if name in rates:
            description += f", {rates[name].rate:.0%} of its events accepted"
        print(f"* {name:<7} {description} (active)" if name == active else f"  {name:<7} {description}")


def _description(version: "Version") -> str:
    parts = [
        f"{version.created.astimezone():%Y-%m-%d %H:%M}",
        f"{version.base} and {counted(version.documents, 'reviewed document')}",
    ]
    if scores := version.comparison:
        parts.append(f"held-out F {scores.new_f:.1f} ({scores.old_model}: {scores.old_f:.1f})")
    return ", ".join(parts)


@command.command()
def use(
    context: typer.Context,
    model: Annotated[
        str, typer.Argument(metavar="M", help="A bundled model, a version in the workspace, or a folder.")
    ],
    workspace: WorkspaceOption = None,
) -> None:
    """Make a model the active one."""
    from eventmine.curation.retraining.versions import activate
    from eventmine.curation.workspace import Workspace

    with Workspace(workspace or context.obj) as opened:
        say(f"Workspace: {opened.place}")
        activate(opened, model)
        print(f"{opened.active_model} is now active.")
