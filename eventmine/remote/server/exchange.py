"""What every protocol does with a request: read it within a limit, work on it while the client waits, and answer."""

import asyncio
import json
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from eventmine.progress import Progress

Result = TypeVar("Result")


async def read_body(request: Request, limit: int) -> bytes:
    """The query counts towards the limit too."""
    too_large = HTTPException(413, f"The request is over the limit of {limit:,} bytes.")
    room = limit - len(request.scope["query_string"])
    if int(request.headers.get("content-length", 0)) > room:
        raise too_large

    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > room:
            raise too_large
    return bytes(body)


def parse_json(body: bytes) -> Any:
    text = body.decode("utf-8-sig")
    try:
        return json.loads(text, parse_constant=lambda name: None)
    except (RecursionError, ValueError) as error:
        raise HTTPException(400, f"The request is not valid JSON: {error}") from None


def json_response(data: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(data), status, headers, "application/json")


async def while_connected(request: Request, work: Callable[[Progress], Result]) -> Result:
    """Run the work in a thread. Once the client has gone, its next report of progress ends it."""
    gone = threading.Event()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone.set()

    def progress(stage: str, fraction: float) -> None:
        if gone.is_set():
            raise ClientDisconnect

    watcher = asyncio.create_task(watch())
    try:
        return await run_in_threadpool(work, progress)
    finally:
        watcher.cancel()
