"""Where `app.py`, `pages/`, `db/` and `sample_docs/` are."""

from pathlib import Path


def resource(name: str) -> Path:
    """A top-level file or folder of the checkout. A wheel carries them inside the package."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "_resources"
    return (in_wheel if in_wheel.is_dir() else package.parent) / name
