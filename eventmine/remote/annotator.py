"""The extractor as a PubAnnotation annotation server. It answers at once, so it has no asynchronous half.

The protocol is described at https://www.pubannotation.org/docs/annotation-server-api/.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.formats import validate
from eventmine.formats.annotations import pubannotation
from eventmine.formats.reading import entities_only
from eventmine.formats.serialization import MALFORMED, Json, explain
from eventmine.remote.loopback import host_name, is_loopback
from eventmine.remote.pubmed import fetch, parse_ids

Pipe = Callable[[Iterable[Document]], Iterator[Document]]


@dataclass(frozen=True)
class Annotator:
    """With no token it answers only requests that are made on this machine and to one of its own names."""

    pipe: Pipe
    token: str | None
    limit: int  # bytes in one request
    on_loopback: bool = True

    def application(self) -> Starlette:
        routes = [Route(path, self._respond, methods=["GET", "POST"]) for path in ("/", "/annotate", "/annotate.json")]
        return Starlette(routes=routes, exception_handlers={HTTPException: _refusal})

    async def _respond(self, request: Request) -> Response:
        self._admit(request)
        try:
            asked = await self._read(request)
            answers = await run_in_threadpool(self._annotate, asked if isinstance(asked, list) else [asked])
        except EventMineError as error:
            raise HTTPException(400, str(error)) from None
        return _json(answers if isinstance(asked, list) else answers[0])

    def _admit(self, request: Request) -> None:
        if self.token:
            # PubAnnotation lets an annotator be given parameters but no headers.
            scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
            given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
            if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
                message = "Send the token as 'Authorization: Bearer TOKEN' or as the parameter 'token' in the URL."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        elif not (request.client and is_loopback(request.client.host)):
            raise HTTPException(403, "Serving other machines requires a token.")
        elif request.headers.get("sec-fetch-site") == "cross-site" or not is_loopback(
            host_name(request.headers.get("origin", "//localhost").partition("//")[2])
        ):
            raise HTTPException(403, "EventMine does not answer other sites' pages.")
        if self.on_loopback and not is_loopback(host_name(request.headers.get("host", ""))):
            raise HTTPException(403, "EventMine does not answer under this host name.")

    async def _read(self, request: Request) -> Any:
        """The request as JSON, whether it came as that, as a form, as a query or as plain text."""
        too_large = HTTPException(413, f"The request is over the limit of {self.limit:,} bytes.")
        query, body = request.scope["query_string"], bytearray()
        if len(query) + int(request.headers.get("content-length", 0)) > self.limit:
            raise too_large
        try:
            async for chunk in request.stream():
                body += chunk
                if len(query) + len(body) > self.limit:
                    raise too_large
            kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            text = body.decode("utf-8-sig")
            if body and kind == "application/json":
                return json.loads(text, parse_constant=lambda name: None)
            fields = dict(parse_qsl(query.decode(), keep_blank_values=True, errors="strict"))
            if kind == "text/plain":
                fields["text"] = text
            elif not body or kind in ("", "application/x-www-form-urlencoded"):
                fields.update(parse_qsl(text, keep_blank_values=True, errors="strict"))
            else:
                raise HTTPException(415, "Send application/json, a URL-encoded form or text/plain.")
        except UnicodeDecodeError:
            raise HTTPException(400, "The request is not UTF-8.") from None
        except (ClientDisconnect, RecursionError, ValueError) as error:
            raise HTTPException(400, f"The request is cut short or is not valid JSON: {error}") from None
        return {key: value for key, value in fields.items() if key != "token"}

    def _annotate(self, items: list[Any]) -> list[Json]:
        """Each item comes back as it was, but for its annotations. Entities that it brought are kept as given."""
        if not all(isinstance(item, dict) and ("text" in item or "sourceid" in item) for item in items):
            raise EventMineError("Give 'text', or 'sourcedb' and 'sourceid'.")
        documents = [_document(number, item) for number, item in enumerate(_with_texts(items), 1)]
        return [
            {
                **{key: value for key, value in item.items() if key not in pubannotation.ANNOTATION_KEYS},
                **pubannotation.to_json(document),
            }
            for item, document in zip(items, self.pipe(documents), strict=True)
        ]


def _with_texts(items: list[Json]) -> list[Json]:
    bare = [item for item in items if "text" not in item]
    if not bare:
        return items
    if not all(str(item.get("sourcedb")).lower() == "pubmed" and str(item["sourceid"]).isdecimal() for item in bare):
        raise EventMineError("Only PubMed abstracts can be fetched by their number; send any other as 'text'.")
    ids = parse_ids(str(item["sourceid"]) for item in bare)  # a bad id is the client's fault, not NCBI's
    try:
        documents, missing = fetch(ids)
    except EventMineError as error:
        raise HTTPException(503, str(error)) from None
    if missing:
        raise HTTPException(404, f"PubMed has no {', '.join(missing)}.")
    texts = {int(each.name.removeprefix("PMID-").partition(".")[0]): each.text for each in documents}
    return [item if "text" in item else {"text": texts[int(item["sourceid"])]} for item in items]


def _document(number: int, item: Json) -> Document:
    try:
        return entities_only(validate(pubannotation.from_json(f"item {number}", item)))
    except MALFORMED as error:
        raise EventMineError(f"item {number}: {explain(error)}") from None


def _json(data: Any, status: int = 200, headers: Any = None) -> Response:
    return Response(json.dumps(data), status, headers, "application/json")


def _refusal(request: Request, error: Any) -> Response:
    return _json({"error": error.detail}, error.status_code, error.headers)
