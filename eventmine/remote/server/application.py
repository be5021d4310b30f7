"""The server's addresses, and what holds for all of them."""

from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from eventmine.errors import EventMineError
from eventmine.extraction.manifest import read_manifest
from eventmine.extraction.model import load
from eventmine.remote.server.access import Admission
from eventmine.remote.server.brat import BratTagger
from eventmine.remote.server.exchange import json_response
from eventmine.remote.server.inception.projects import Projects
from eventmine.remote.server.inception.recommender import Recommender
from eventmine.remote.server.pubannotation import Annotator

Endpoint = Callable[[Request], Awaitable[Response]]

# A page that is admitted may read its answer. TextAE asks with these headers, and with credentials.
_FOR_PAGES = {
    "Access-Control-Allow-Headers": "Content-Type",
    "Access-Control-Allow-Credentials": "true",
    "Vary": "Origin",
}


def application(
    model_name: str, folder: Path, admission: Admission, limit: int, say: Callable[[str], None]
) -> Starlette:
    """`folder` keeps INCEpTION's projects' models, `limit` is in bytes, and `say` writes to the server's log."""
    model = load(model_name)
    warn = lru_cache(maxsize=100)(say)  # each warning once, not for every request
    annotator = Annotator(model, read_manifest(model_name), limit, warn)
    recommender = Recommender(Projects(model, model_name, folder, say), limit, warn)

    def route(path: str, endpoint: Endpoint, *methods: str) -> Route:
        return Route(path, _guarded(admission, endpoint), methods=[*methods, "OPTIONS"])

    routes = [
        *(route(path, annotator.annotate, "GET", "POST") for path in ("/", "/annotate", "/annotate.json")),
        *(route(path, BratTagger(model, limit).tag, "POST") for path in ("/brat", "/brat/")),
        route("/inception/predict", recommender.predict, "POST"),
        route("/inception/train", recommender.train, "POST"),
    ]
    return Starlette(
        routes=[*routes, Mount("/token/{token}", routes=routes)], exception_handlers={HTTPException: _refusal}
    )


def _guarded(admission: Admission, endpoint: Endpoint) -> Endpoint:
    async def respond(request: Request) -> Response:
        admission.check(request)
        try:
            response = Response(status_code=204) if request.method == "OPTIONS" else await endpoint(request)
        except (EventMineError, ClientDisconnect) as error:
            raise HTTPException(400, str(error)) from None
        except UnicodeDecodeError:
            raise HTTPException(400, "The request is not UTF-8.") from None

        if origin := request.headers.get("origin"):
            response.headers.update({"Access-Control-Allow-Origin": origin, **_FOR_PAGES})
        return response

    return respond


def _refusal(request: Request, error: Any) -> Response:
    return json_response({"error": error.detail}, error.status_code, error.headers)
