from collections.abc import Iterable
from pathlib import Path

from eventmine.document import Document, Layer
from eventmine.formats import manifest
from eventmine.formats.output import OutputFolder, safe_path
from eventmine.formats.standoff import standoff_files
from eventmine.schema import Schema

FORMATS = ("standoff", "coref")


def write(documents: Iterable[Document], out: Path, format: str = "standoff", schema: Schema | None = None) -> None:
    folder = OutputFolder(Path(out))
    left_out = Layer.COREFERENCE if format == "standoff" else Layer.ANSWERS
    entries = {}
    for document in documents:
        stem = safe_path(document.name)
        kept = document.with_annotations(each for each in document.annotations if each.layer is not left_out)
        folder.write({stem + suffix: text.encode() for suffix, text in standoff_files(kept).items()})
        if entry := manifest.describe(document, one_file=False):
            entries[stem] = entry
    if entries:
        folder.write({manifest.NAME: manifest.dumps(entries).encode()})
