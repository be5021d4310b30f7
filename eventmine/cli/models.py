"""`eventmine models`: list the model versions, or make one active."""

from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, say
from eventmine.phrasing import counted

command = typer.Typer(help="List the model versions, or make one active.")


@command.callback(invoke_without_command=True)
def show(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    context.obj = workspace
    if context.invoked_subcommand:
        return
    from eventmine.curation.retraining.versions import acceptance, versions
    from eventmine.curation.workspace import Workspace
    from eventmine.extraction.manifest import BUNDLED

    with Workspace(workspace) as opened:
        say(f"Workspace: {opened.place}")
        active, rates, lines = opened.active_model, acceptance(opened), dict.fromkeys(BUNDLED, "bundled")
        for each in versions(opened):
            line = f"{each.created.astimezone():%Y-%m-%d %H:%M}, "
            line += f"{each.base} and {counted(each.documents, 'reviewed document')}"
            if scores := each.comparison:
                line += f", held-out F {scores.new_f:.1f} ({scores.old_model}: {scores.old_f:.1f})"
            lines[each.name] = line
        lines.setdefault(active, "folder")
        for name, line in lines.items():
            accepted = f", {rates[name].rate:.0%} of its events accepted" if name in rates else ""
            print(f"{'*' if name == active else ' '} {name:<5} {line}{accepted}{' (active)' * (name == active)}")


@command.command()
def use(
    context: typer.Context,
    model: Annotated[str, typer.Argument(metavar="M", help="ge, epi, id, a version in the workspace, or a folder.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Make a model the active one."""
    from eventmine.curation.retraining.versions import activate
    from eventmine.curation.workspace import Workspace

    with Workspace(workspace or context.obj) as opened:
        say(f"Workspace: {opened.place}")
        activate(opened, model)
        print(f"{opened.active_model} is now active.")
