"""Who may use the app: anyone on this machine or, once sign-in is set up, the people on a list."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from eventmine.errors import EventMineError

_REQUIRED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")


@dataclass(frozen=True)
class Team:
    """A team's server: the address that its curators open, and their e-mail addresses in lower case."""

    origin: str
    allowed: frozenset[str]

    def admit(self, claims: Mapping[str, Any]) -> str | None:
        """The curator's name for a signed-in user who may enter.

        It is the e-mail address, since a display name is neither unique nor beyond the user's reach.
        """
        email = str(claims.get("email") or "").lower()
        # Some providers leave the claim out, and some send it as a string.
        verified = claims.get("email_verified", True) in (True, "true")
        return email if verified and email in self.allowed else None


@cache
def team() -> Team | None:
    """The sign-in settings in Streamlit's `secrets.toml`; None if it has no `[auth]` section.

    They are read once, so that losing the file cannot open a running server.
    """
    try:
        auth = st.secrets.get("auth")
    except FileNotFoundError as error:
        # Streamlit raises this for a file that it cannot parse too, which must not switch sign-in off.
        if getattr(error, "error_id", None) == "no-secrets-found":
            return None
        raise EventMineError(str(error)) from error
    if auth is None:
        return None
    if missing := [key for key in _REQUIRED if not auth.get(key)]:
        raise EventMineError(f"The [auth] section of secrets.toml lacks {', '.join(missing)}.")
    allowed = st.secrets.get("eventmine", {}).get("allowed")
    if not allowed or not isinstance(allowed, list):
        raise EventMineError('List who may enter in secrets.toml: under [eventmine], allowed = ["ada@example.org"].')
    address = urlsplit(auth["redirect_uri"].replace("{port}", str(st.get_option("server.port"))))
    return Team(f"{address.scheme}://{address.netloc}".lower(), frozenset(str(each).lower() for each in allowed))
