"""The annotated text without editing, for any page."""

from collections.abc import Iterable, Mapping

from eventmine.display.picture import picture
from eventmine.document import Document, Range
from eventmine.ui.editor.component import mount


def show(
    document: Document,
    key: str,
    within: Range | None = None,
    highlight: Iterable[str] = (),
    colours: Mapping[str, str] | None = None,
) -> None:
    """Draw the sentences that overlap `within`, or all of them, and pick out the annotations in `highlight`."""
    data = picture(document, within, highlight) | {"colours": dict(colours or {})}
    mount("display/js/viewer.js", key, data, "display/css/drawing.css")
