"""Reading and writing documents. docs/formats.md lists the formats and what each keeps."""

from eventmine.formats.annotations.brat_conf import read_schema
from eventmine.formats.files.output import guard_output
from eventmine.formats.reading import Source, pasted, read, sources
from eventmine.formats.reports.tables import events_frame
from eventmine.formats.validity import validate
from eventmine.formats.writing import FORMATS, Written, document_files, write, write_zip

__all__ = [
    "FORMATS",
    "Source",
    "Written",
    "document_files",
    "events_frame",
    "guard_output",
    "pasted",
    "read",
    "read_schema",
    "sources",
    "validate",
    "write",
    "write_zip",
]
