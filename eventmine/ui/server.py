"""What the app's web server does around Streamlit: the checks at its start, and on every request."""

import gc
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web.server.server_util import get_url

from eventmine.curation.retraining import automatic
from eventmine.errors import EventMineError
from eventmine.remote.loopback import host_name, is_loopback
from eventmine.ui.access import Team, team
from eventmine.ui.frame import workspace

OPEN_BROWSER = "EVENTMINE_OPEN_BROWSER"

_NEEDS_SIGN_IN = (
    "Serving other machines requires sign-in. Put an [auth] section and the list of who may enter in "
    ".streamlit/secrets.toml (see docs/server.md), or listen on 127.0.0.1."
)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Refuse to start unsafely, and say where the app and its workspace are."""
    try:
        settings = team()
        address = st.get_option("server.address")
        if settings is None and not is_loopback(address):
            raise EventMineError(_NEEDS_SIGN_IN)
        place = workspace().place
    except (EventMineError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # Uvicorn would follow any exception, SystemExit too, with a traceback.
    url = settings.origin if settings else get_url(f"[{address}]" if ":" in address else address)
    print(f"EventMine is at {url}\nIts workspace is {place}\nPress Ctrl+C to stop it.", flush=True)
    if os.environ.get(OPEN_BROWSER):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    # A full collection would walk every loaded library, and stall an edit for as long as the edit itself takes.
    gc.freeze()
    with automatic.watching(workspace()):
        yield


class Gate:
    """Turns away requests from other machines, under other host names, and from other sites' pages."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            _check(scope, team())
        except EventMineError as error:
            refusal = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse(str(error), 403)
            return await refusal(scope, receive, send)
        if scope["type"] == "websocket":
            # Streamlit looks up this machine's external address when Origin and Host differ, as behind a proxy.
            headers = Headers(scope=scope)
            host = urlsplit(headers["origin"]).netloc if "origin" in headers else headers["host"]
            scope["headers"] = [(b"host", host.encode()), *(pair for pair in headers.raw if pair[0] != b"host")]
        elif team() is None:
            # Within one machine, compressing an answer takes longer than sending it.
            scope["headers"] = [pair for pair in scope["headers"] if pair[0] != b"accept-encoding"]
        return await self.app(scope, receive, send)


def _check(scope: Scope, settings: Team | None) -> None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    # The connection's own two ends count, since another ASGI server takes no notice of Streamlit's address.
    if settings is None and not all(end and is_loopback(end[0]) for end in (scope["server"], scope["client"])):
        raise EventMineError(_NEEDS_SIGN_IN)
    name = host_name(host)
    if not is_loopback(name) and not (settings and name == urlsplit(settings.origin).hostname):
        raise EventMineError("EventMine does not answer under this host name.")
    own = {f"http://{host}", f"https://{host}", *([settings.origin] if settings else [])}
    can_write = scope["type"] == "websocket" or scope.get("method") not in ("GET", "HEAD")
    if can_write and headers.get("origin", f"http://{host}").lower() not in own:
        raise EventMineError("EventMine does not answer other sites' pages.")
