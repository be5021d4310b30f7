"""Mounts the browser's modules as Streamlit components."""

import json
from functools import cache

import streamlit as st

from eventmine.curation.workspace import Workspace
from eventmine.display.picture import Json
from eventmine.ui.editor import scripts
from eventmine.ui.editor.routes import identity


def mount(module: str, key: str, data: Json, *styles: str) -> None:
    """Calls the module's `mount` with the component, at each run of the page and each change of theme."""
    name = f"eventmine_{module.rpartition('/')[2].removesuffix('.js')}"
    css = "\n".join(map(scripts.source, styles))
    st.components.v2.component(name, js=_loader(module), css=css or None, isolate_styles=False)(key=key, data=data)


def show_editor(workspace: Workspace, curator: str, name: str) -> None:
    """`name` is for an address that names no document, in a tab that has left none unfinished."""
    data = identity(workspace, curator) | {"name": name, "styles": scripts.editor_styles()}
    mount("ui/editor/js/editor.js", "editor", data)


def deliver_waiting_edits(workspace: Workspace, curator: str) -> None:
    """For every page: sends the edits that an outage left in this browser, and warns until they are saved."""
    mount("ui/editor/js/courier.js", "waiting-edits", identity(workspace, curator), "ui/editor/css/courier.css")


@cache
def _loader(module: str) -> str:
    return f"""
        const loaded = import(new URL({json.dumps(scripts.address(scripts.BUNDLE))}, location.href));
        export default (component) => {{
            loaded.then(({{ modules }}) => modules[{json.dumps(module)}].mount(component));
        }};
    """
