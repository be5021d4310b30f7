"""The review page's own HTTP routes. An edit needs no Streamlit session, so it outlives a reload and a restart."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

import streamlit as st
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import (
    _get_signed_cookie_with_chunks,
    _parse_decoded_user_cookie,
)

from eventmine.curation.store.curators import known_name
from eventmine.curation.workspace import Workspace
from eventmine.display.embedding import script_json
from eventmine.display.picture import Json
from eventmine.errors import EventMineError
from eventmine.ui.access import remembered_name, team
from eventmine.ui.editor import exchange, scripts
from eventmine.ui.editor.start_page import editor_page, streamlit_page

_MOST_BYTES = 1_000_000  # of one request; an edit takes a few hundred


def account(workspace: Workspace, curator: str) -> str:
    """Names whose waiting edits these are, since one address may serve another workspace or another person later."""
    return sha256(f"{workspace.place}\n{curator.lower() if team() else ''}".encode(errors="replace")).hexdigest()[:16]


def identity(workspace: Workspace, curator: str) -> Json:
    return {"curator": curator, "account": account(workspace, curator)}


def editor_routes(workspace: Callable[[], Workspace]) -> list[BaseRoute]:
    def route(path: str, kind: type[exchange.PageRequest], answer: Callable[[Workspace, Any], object]) -> Route:
        async def endpoint(request: Request) -> Response:
            body = await _body(request)
            if body is None:
                return PlainTextResponse("That is too long to be saved from this page.", 413)
            return await run_in_threadpool(_respond, workspace(), request, body, kind, answer)

        return Route(path, endpoint, methods=["POST"])

    def start_page(request: Request) -> Response:
        return HTMLResponse(_start_page(workspace(), request), headers={"Cache-Control": "no-cache, private"})

    routes = [
        route("/snapshot", exchange.SnapshotRequest, exchange.read_snapshot),
        route("/edit", exchange.EditRequest, exchange.make_edit),
        route("/import", exchange.ImportRequest, exchange.import_text),
        route("/choices", exchange.ChoicesRequest, exchange.list_choices),
        route("/identifiers", exchange.IdentifierRequest, exchange.list_identifiers),
        route("/history", exchange.HistoryRequest, exchange.list_history),
        route("/page", exchange.PdfRequest, exchange.render_page),
        Route("/code/{version}/{name:path}", scripts.serve),
    ]
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [Route(f"{base}/review", start_page), Mount(f"{base}/eventmine", routes=routes)]


def _start_page(workspace: Workspace, request: Request) -> str:
    """Streamlit's own page asks a stranger to sign in, finds the next document, and explains a failure."""
    curator = _signed_in(request) if team() else remembered_name(request.cookies)
    if curator and request.query_params.get("doc"):
        with suppress(EventMineError), workspace.reading() as connection:
            return editor_page(identity(workspace, known_name(connection, curator)))
    return streamlit_page()


async def _body(request: Request) -> bytes | None:
    """None if it is too long."""
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            return None
    return body


def _respond(
    workspace: Workspace,
    request: Request,
    body: bytes,
    kind: type[exchange.PageRequest],
    answer: Callable[[Workspace, Any], object],
) -> Response:
    """The page sends an edit again after any status but 200, 413 and 422."""
    try:
        asked = kind.model_validate_json(body)
    except ValidationError as error:
        return PlainTextResponse(f"The request cannot be read: {error.errors()[0]['msg']}.", 422)

    if team() and _signed_in(request) != asked.curator.lower():
        return PlainTextResponse("Reload the page and sign in again", 403)
    if request.headers.get("eventmine-account") != account(workspace, asked.curator):
        return PlainTextResponse("This address now serves another workspace", 409)

    try:
        return Response(script_json(answer(workspace, asked)), media_type="application/json")
    except EventMineError as error:
        return PlainTextResponse(str(error), 503 if exchange.is_passing(error) else 422)


def _signed_in(request: Request) -> str | None:
    """Who sent a request, by the cookie from which Streamlit makes `st.user`. It has no public way to ask."""
    settings = team()
    cookie = _get_signed_cookie_with_chunks(request.cookies, USER_COOKIE_NAME)
    if settings is None or not cookie:
        return None

    # A browser names no origin when it opens a page.
    origin = settings.origin if request.method == "GET" else request.headers.get("origin", "")
    claims = _parse_decoded_user_cookie(cookie, origin)
    return settings.admit(claims) if claims.get("is_logged_in") else None
