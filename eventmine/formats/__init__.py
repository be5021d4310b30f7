"""Reading and writing documents. docs/formats.md lists the formats and what each keeps."""

from eventmine.formats.output import guard_output
from eventmine.formats.reading import Source, read, sources
from eventmine.formats.validity import validate
from eventmine.formats.writing import FORMATS, write

__all__ = ["FORMATS", "Source", "guard_output", "read", "sources", "validate", "write"]
