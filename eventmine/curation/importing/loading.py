"""Loads the model for an import, if possible while the curator is still choosing files."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from threading import Lock, Thread
from typing import TYPE_CHECKING

from eventmine.batch.sharing import is_worth_sharing, on_all_cores
from eventmine.batch.tasks import Extraction
from eventmine.curation.own_tables import own_table
from eventmine.curation.retraining.refreshing import load_model
from eventmine.curation.store.location import resolve_model
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.errors import EventMineError

if TYPE_CHECKING:
    from eventmine.extraction.model import Model

_loading = Lock()


def loaded_model(workspace: Workspace, name: str) -> "Model":
    """Waits for a load that is under way, and does not start a second."""
    with _loading:
        return load_model(workspace, name)


def extracted(workspace: Workspace, name: str, documents: Sequence[Document]) -> Iterable[Document]:
    """What the model finds in the documents, on all cores if there are many."""
    if not is_worth_sharing(documents):
        return loaded_model(workspace, name).pipe(documents)
    task = Extraction(resolve_model(workspace.folder, name), names=own_table(workspace.folder, "names"))
    return on_all_cores(task, documents)


def load_ahead(workspace: Workspace) -> None:
    """Start to load the active model, and return at once."""
    _start_loading(workspace, workspace.active_model)


@cache
def _start_loading(workspace: Workspace, name: str) -> None:
    def load() -> None:
        # The import itself reports a failure. A model loads some of its parts at first use.
        with suppress(EventMineError, OSError), _loading:
            load_model(workspace, name)("TRAF2 binds to CD40, and it induces the expression of IL-4.")

    Thread(target=load, daemon=True).start()
