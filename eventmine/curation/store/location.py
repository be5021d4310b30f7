"""Where a workspace is and who is working. Cheap to import, and creates nothing."""

import getpass
import os
from pathlib import Path

from platformdirs import user_data_path

DATABASE_FILE, MODELS_FOLDER = "eventmine.db", "models"
DEFAULT_MODEL = "pathway"


def workspace_folder(folder: Path | str | None = None) -> Path:
    chosen = folder or os.environ.get("EVENTMINE_WORKSPACE") or user_data_path("eventmine", appauthor=False)
    return Path(chosen).expanduser().absolute()


def database_url() -> str | None:
    """A PostgreSQL database that takes the place of the workspace's SQLite file."""
    return os.environ.get("EVENTMINE_DATABASE_URL") or None


def has_database(folder: Path) -> bool:
    return bool(database_url()) or (folder / DATABASE_FILE).exists()


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "curator"


def resolve_model(folder: Path | str | None, name: str) -> str:
    """What to give `eventmine.load` for a bundled model, a version in the workspace or a folder."""
    folder = workspace_folder(folder)
    version = version_folder(folder, name)
    return str(version) if name.isalnum() and version.is_dir() else name


def version_folder(folder: Path, name: str) -> Path:
    return folder / MODELS_FOLDER / name
