"""Reading and writing documents. docs/formats.md lists the formats and what each keeps."""

from typing import TYPE_CHECKING, Any

from eventmine.formats.files.output import guard_output
from eventmine.formats.finding import Source, brings_answers, read_schema, sources
from eventmine.formats.reading import pasted, read
from eventmine.formats.reports.tables import events_frame
from eventmine.formats.table import FORMATS, SUFFIXES, function
from eventmine.formats.validity import validate
from eventmine.formats.writing import Written, document_files, write, write_zip

if TYPE_CHECKING:
    from eventmine.formats.reports.statements import statements_frame

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "Source",
    "Written",
    "brings_answers",
    "document_files",
    "events_frame",
    "guard_output",
    "pasted",
    "read",
    "read_schema",
    "sources",
    "statements_frame",
    "validate",
    "write",
    "write_zip",
]


def __getattr__(name: str) -> Any:
    """Statements need the name tables, which reading and converting do without."""
    if name != "statements_frame":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return function("reports.statements:statements_frame")
