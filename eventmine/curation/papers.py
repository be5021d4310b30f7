"""What a workspace knows of a document as a paper: its original file, its citation and its sections."""

from sqlalchemy import select

from eventmine.curation.store.records import storable
from eventmine.curation.store.tables import documents, originals
from eventmine.curation.workspace import Workspace


def original(workspace: Workspace, name: str) -> bytes | None:
    """The PDF that a document was read from."""
    query = select(originals.c.content).join(documents).where(documents.c.name == storable(name))
    with workspace.reading() as connection:
        return connection.scalar(query)


def has_original(workspace: Workspace, name: str) -> bool:
    query = select(originals.c.document_id).join(documents).where(documents.c.name == storable(name))
    with workspace.reading() as connection:
        return connection.scalar(query) is not None
