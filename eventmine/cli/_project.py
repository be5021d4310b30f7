"""Whether a command's model is one whose names a workspace has changed."""

from pathlib import Path
from typing import TYPE_CHECKING

from eventmine.curation.store.location import has_database, resolve_model, workspace_folder

if TYPE_CHECKING:
    from eventmine.curation.project import Project


def renaming_project(workspace: Path | None, model: str | None) -> "Project | None":
    """The workspace's project, if it has renamed anything and `--model` is left out or names one of its versions."""
    folder = workspace_folder(workspace)
    if not has_database(folder) or (model and resolve_model(folder, model) == model):
        return None

    from eventmine.curation.workspace import Workspace

    with Workspace.existing(folder) as opened:
        project = opened.project()
    return project if project.renamings else None
