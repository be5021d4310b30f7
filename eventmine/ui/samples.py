"""The sample documents, which give a new user something to review."""

from collections.abc import Sequence

from eventmine.curation.importing import Imported, import_files
from eventmine.curation.workspace import Workspace
from eventmine.formats.files.listing import Input, OnError
from eventmine.progress import Progress
from eventmine.resources import resource

_ADDED = "samples added"


def add_samples(
    workspace: Workspace, curator: str, on_error: OnError, progress: Progress, blind: bool = False, as_lead: bool = True
) -> Imported:
    """Import their texts, with their proteins where those are given, and let the active model find the events."""
    paths = [*resource("sample_papers").glob("*.txt"), *resource("sample_docs").glob("*.txt")]
    samples: Sequence[Input] = paths
    if workspace.project().own:  # which need not have their proteins
        samples = [(path.name, path.read_bytes()) for path in paths]
    imported = import_files(
        workspace, samples, curator, answers=False, on_error=on_error, progress=progress, blind=blind, as_lead=as_lead
    )
    workspace.set_setting(_ADDED, True)
    return imported


def has_had_samples(workspace: Workspace) -> bool:
    """True even after they are deleted, so that starting the app does not bring them back."""
    return bool(workspace.setting(_ADDED))
