"""Draws a document in a notebook with the review page's code. The HTML is complete, and loads nothing."""

from functools import cache
from html import escape
from uuid import uuid4

from eventmine.display.embedding import FOLDER, script_json
from eventmine.display.picture import picture
from eventmine.document import Document


def html(document: Document) -> str:
    """Where scripts do not run, as in an untrusted notebook, the plain text shows instead."""
    id = f"eventmine-{uuid4().hex}"
    styles, loader, modules = _assets()
    return (
        f'<div id="{id}"><p style="white-space: pre-wrap">{escape(document.text)}</p></div>'
        f"<style>{styles}</style>"
        f'<script type="module">{loader}\n'
        f'const {{ view }} = await importFrom({modules}, "viewer.js");\n'
        f'view(document.getElementById("{id}"), {script_json(picture(document))});</script>'
    )


@cache
def _assets() -> tuple[str, str, str]:
    modules = {path.name: path.read_text("utf-8") for path in sorted(FOLDER.glob("js/*.js"))}
    loader = (FOLDER / "notebook.js").read_text("utf-8")
    return (FOLDER / "css" / "drawing.css").read_text("utf-8"), loader, script_json(modules)
