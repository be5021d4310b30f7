"""The page at `/review?doc=NAME`: Streamlit's own, but with the editor first.

Streamlit takes longer to start than a paper takes to fetch and draw. So its scripts are held back until the document
is on screen, and its top bar follows.
"""

import re
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.file_util import get_static_dir

from eventmine.display.embedding import script_json
from eventmine.display.picture import Json
from eventmine.ui.editor import scripts

_STREAMLIT_SCRIPT = re.compile(r'<script type="module"[^>]* src="([^"]+)"></script>')
# What start.js imports by itself, so that the document is asked for while the bundle loads.
_FIRST = ("ui/editor/js/fetching.js", "ui/editor/js/server.js", "display/js/dom.js")

# Each colour's name in Streamlit's settings, and the variable by which Streamlit hands it to a component.
_COLOURS = {
    "primaryColor": "--st-primary-color",
    "linkColor": "--st-link-color",
    "backgroundColor": "--st-background-color",
    "secondaryBackgroundColor": "--st-secondary-background-color",
    "textColor": "--st-text-color",
    "borderColor": "--st-border-color",
}


@cache
def streamlit_page() -> str:
    return Path(get_static_dir(), "index.html").read_text("utf-8")


def editor_page(identity: Json) -> str:
    page = streamlit_page()
    script = _STREAMLIT_SCRIPT.search(page)
    if script is None:  # in a Streamlit that starts in another way, the editor waits for it
        return page

    themes = {name: _theme(name) for name in ("light", "dark")}
    data = identity | {"styles": scripts.editor_styles(), "streamlit": script[1], "themes": themes}
    modules = map(scripts.address, (*_FIRST, scripts.BUNDLE))
    head = [
        f'<script type="application/json" id="eventmine-start">{script_json(data)}</script>',
        f'<script type="module" async src="{scripts.address(scripts.START)}"></script>',
        *(f'<link rel="modulepreload" href="{module}">' for module in modules),
        *(f'<link rel="stylesheet" href="{sheet}">' for sheet in scripts.editor_styles()),
    ]
    page = page.replace(script[0], "").replace("<title>Streamlit<", "<title>Review · EventMine<")
    return page.replace("</head>", "\n".join([*head, "</head>"]))


def _theme(name: str) -> dict[str, str]:
    colours = {variable: st.get_option(f"theme.{name}.{option}") for option, variable in _COLOURS.items()}
    return colours | {"--st-font": '"Source Sans", sans-serif'}
