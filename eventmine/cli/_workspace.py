"""What commands that run a model need of the workspace. Nothing here creates one."""

from pathlib import Path

from eventmine.cli._console import say
from eventmine.curation.store.location import DEFAULT_MODEL, has_database, resolve_model, workspace_folder


def chosen_model(workspace: Path | None, name: str | None) -> str:
    """What to give `eventmine.load` for the options `--workspace` and `--model`."""
    return resolve_model(workspace, name or _active_model(workspace))


def _active_model(workspace: Path | None) -> str:
    folder = workspace_folder(workspace)
    if not has_database(folder):
        if workspace:
            say(f"There is no workspace at {folder}, so the model is {DEFAULT_MODEL}.")
        return DEFAULT_MODEL

    from eventmine.curation.workspace import Workspace

    with Workspace.existing(folder) as opened:
        return opened.active_model
