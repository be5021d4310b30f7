"""Draws a document in a notebook with the review page's code. The HTML is complete, and loads nothing."""

import json
from html import escape
from uuid import uuid4

from eventmine.document import Document
from eventmine.ui.editor.assets import script, styles
from eventmine.ui.editor.picture import picture


def html(document: Document) -> str:
    """Where scripts do not run, as in an untrusted notebook, the plain text shows instead."""
    id = f"eventmine-{uuid4().hex}"
    # Inside a script element, "<" could end the script or start a comment.
    data = json.dumps(picture(document)).replace("<", "\\u003c")
    return (
        f'<div id="{id}"><p style="white-space: pre-wrap">{escape(document.text)}</p></div>'
        f"<style>{styles('drawing')}</style>"
        f'<script>(() => {{\n{script("viewer")}const parent = document.getElementById("{id}");\n'
        f"parent.replaceChildren();\nmodules.viewer.view(parent, {data});\n}})();</script>"
    )
