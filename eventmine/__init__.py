"""Biomedical event extraction and curation.

>>> model = eventmine.load("ge")
>>> model("TRAF2 binds to CD40.").events
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eventmine.document import Document, Event, Link, Span
    from eventmine.errors import EventMineError
    from eventmine.extraction.storage import load
    from eventmine.formats import read

__all__ = ["Document", "Event", "EventMineError", "Link", "Span", "load", "read"]

# Imported on first use, so that `eventmine --help` does not wait for spaCy.
_HOMES = {"EventMineError": "errors", "load": "extraction.storage", "read": "formats"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'eventmine' has no attribute {name!r}")
    return getattr(import_module(f"eventmine.{_HOMES.get(name, 'document')}"), name)
