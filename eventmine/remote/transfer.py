"""One HTTP request, tried again when the failure may pass."""

import time
from collections.abc import Callable
from http.client import HTTPException, IncompleteRead
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from eventmine.errors import EventMineError
from eventmine.formats.files.limits import MB

PAUSES = (1.0, 2.0, 4.0)  # seconds before each further try, unless the server names its own
_LONGEST_PAUSE = 60
_TIMEOUT = 60
PASSING = (408, 429, 500, 502, 503, 504)


class PassingFault(Exception):
    """An answer is of no use, but the next may be."""


def transfer(
    url: str,
    into: IO[bytes],
    limit: int,
    form: bytes | None = None,
    before_each: Callable[[], None] = lambda: None,
    on_progress: Callable[[float], None] = lambda fraction: None,
    accept: Callable[[int], bool] = lambda status: status == 200,
) -> None:
    """Put the whole body in `into`, or raise an EventMineError. With a `form` the request is a POST.

    `accept` is given the status once the body is there. It says whether the answer will do, or raises a PassingFault.
    """
    for pause in (*PAUSES, None):
        before_each()
        into.seek(0)
        into.truncate()
        asked = ""
        try:
            with _open(Request(url, form, {"User-Agent": "eventmine"})) as response:
                asked = response.headers.get("Retry-After", "")
                _copy(response, into, limit, on_progress)
            if accept(response.status):
                return
            cause = f"it answered {response.status} {response.reason}"
            if response.status not in PASSING:
                break
        except (PassingFault, HTTPException, OSError) as error:
            cause = str(getattr(error, "reason", error))
        if pause is not None:
            time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
    raise EventMineError(f"Could not download from {urlsplit(url).netloc}: {cause}. Check the network and try again.")


def _open(request: Request) -> Any:
    """The response, whatever its status."""
    try:
        return urlopen(request, timeout=_TIMEOUT)
    except HTTPError as response:
        return response


def _copy(response: Any, into: IO[bytes], limit: int, on_progress: Callable[[float], None]) -> None:
    size = response.length
    while chunk := response.read(1 << 16):
        into.write(chunk)
        if max(into.tell(), size or 0) > limit:
            raise EventMineError(f"{urlsplit(response.url).netloc} sent more than the limit of {limit // MB:,} MB.")
        on_progress(into.tell() / size if size else 0.0)
    if response.length:
        raise IncompleteRead(b"", response.length)
