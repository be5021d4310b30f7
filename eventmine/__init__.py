"""Biomedical event extraction and curation. docs/api.md shows the whole API.

>>> model = eventmine.load("ge")
>>> for event in model("TRAF2 binds to CD40.").events:
...     print(event.type, [theme.text for theme in event.role("Theme")])
Binding ['TRAF2', 'CD40']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from eventmine.document import VIEWS, Document, Event, Link, Span
from eventmine.errors import EventMineError
from eventmine.schema import Schema

__version__ = "0.3.0"

__all__ = [
    "Document",
    "Event",
    "EventMineError",
    "Link",
    "Model",
    "Schema",
    "Span",
    "Workspace",
    "__version__",
    "evaluate",
    "load",
    "read",
    "train",
    "write",
]

VIEWS.update(html="eventmine.display.notebook:html", statements="eventmine.statements:derive")

# Imported on first use, so that `eventmine --help` does not wait for spaCy.
_HOMES = {
    "Model": "extraction.model",
    "Workspace": "curation.workspace",
    "evaluate": "scoring",
    "load": "extraction.model",
    "read": "formats",
    "train": "extraction.training",
    "write": "formats",
}

if TYPE_CHECKING:
    from eventmine.curation.workspace import Workspace
    from eventmine.extraction.model import Model, load
    from eventmine.extraction.training import train
    from eventmine.formats import read, write
    from eventmine.scoring import evaluate
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'eventmine' has no attribute {name!r}")
        return getattr(import_module(f"eventmine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
