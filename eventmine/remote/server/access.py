"""Who the server answers."""

import secrets
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request

from eventmine.remote.loopback import host_name, is_loopback


@dataclass(frozen=True)
class Admission:
    """With no token it admits only requests that are made on this machine and to one of its own names."""

    token: str | None = None
    on_loopback: bool = True

    def check(self, request: Request) -> None:
        if self.token:
            if not secrets.compare_digest(_given_token(request).encode(errors="replace"), self.token.encode()):
                message = (
                    "Send the token as 'Authorization: Bearer TOKEN', as the parameter 'token' in the URL, "
                    "or in a path that starts with /token/TOKEN/."
                )
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        elif not (request.client and is_loopback(request.client.host)):
            raise HTTPException(403, "Serving other machines requires a token.")
        elif _is_from_another_site(request):
            raise HTTPException(403, "EventMine does not answer other sites' pages.")

        if self.on_loopback and not is_loopback(host_name(request.headers.get("host", ""))):
            raise HTTPException(403, "EventMine does not answer under this host name.")


def _given_token(request: Request) -> str:
    """PubAnnotation sends no headers of ours, and INCEpTION and brat 1.3 drop a URL's query too."""
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return bearer
    return str(request.path_params.get("token") or request.query_params.get("token", ""))


def _is_from_another_site(request: Request) -> bool:
    origin = request.headers.get("origin", "//localhost").partition("//")[2]
    return request.headers.get("sec-fetch-site") == "cross-site" or not is_loopback(host_name(origin))
