"""One HTTP request, tried again when the failure may pass."""

import time
from collections.abc import Callable
from http.client import HTTPException, IncompleteRead
from typing import IO
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from eventmine.errors import EventMineError
from eventmine.formats.files.limits import MB

PAUSES = (1.0, 2.0, 4.0)  # seconds before each further try, unless the server names its own
_LONGEST_PAUSE = 60
_TIMEOUT = 60
_PASSING = (408, 429, 500, 502, 503, 504)


def transfer(
    url: str,
    into: IO[bytes],
    limit: int,
    form: bytes | None = None,
    before_each: Callable[[], None] = lambda: None,
    on_progress: Callable[[float], None] = lambda fraction: None,
) -> None:
    """Put the whole body in `into`, or raise an EventMineError. With a `form` the request is a POST."""
    for pause in (*PAUSES, None):
        before_each()
        into.seek(0)
        into.truncate()
        try:
            return _copy(Request(url, form, {"User-Agent": "eventmine"}), into, limit, on_progress)
        except HTTPError as error:
            with error:
                cause, asked = f"it answered {error.code} {error.reason}", error.headers.get("Retry-After", "")
            if error.code not in _PASSING:
                break
        except (HTTPException, OSError) as error:
            cause, asked = str(getattr(error, "reason", error)), ""
        if pause is not None:
            time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
    raise EventMineError(f"Could not download from {urlsplit(url).netloc}: {cause}. Check the network and try again.")


def _copy(request: Request, into: IO[bytes], limit: int, on_progress: Callable[[float], None]) -> None:
    with urlopen(request, timeout=_TIMEOUT) as response:
        size = response.length
        while chunk := response.read(1 << 16):
            into.write(chunk)
            if max(into.tell(), size or 0) > limit:
                raise EventMineError(f"{request.host} sent more than the limit of {limit // MB:,} MB.")
            on_progress(into.tell() / size if size else 0.0)
        if response.length:
            raise IncompleteRead(b"", response.length)
