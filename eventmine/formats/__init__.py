"""Reading and writing documents. docs/formats.md lists the formats and what each keeps."""

from eventmine.formats.annotations.brat_conf import read_schema
from eventmine.formats.files.output import guard_output
from eventmine.formats.finding import Source, brings_answers, sources
from eventmine.formats.reading import pasted, read
from eventmine.formats.reports.tables import events_frame
from eventmine.formats.table import FORMATS, SUFFIXES
from eventmine.formats.validity import validate
from eventmine.formats.writing import Written, document_files, write, write_zip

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
    "validate",
    "write",
    "write_zip",
]
