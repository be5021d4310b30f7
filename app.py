"""The Streamlit entry point: `streamlit run app.py`, or `eventmine app`."""

import streamlit as st
from starlette.middleware import Middleware

from eventmine.ui import frame, server
from eventmine.ui.editor.routes import editor_routes


def main() -> None:
    frame.show()


app = st.App(
    main,
    routes=editor_routes(frame.workspace),
    lifespan=server.lifespan,
    middleware=[Middleware(server.Gate)],
    on_script_error=frame.explain,
)
