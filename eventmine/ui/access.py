"""Who may use the app: anyone on this machine or, once sign-in is set up, the people on a list.

Where some of them are listed as leads, only those may change what the whole team shares.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import unquote, urlsplit

import streamlit as st

from eventmine.curation.store.location import system_user
from eventmine.curation.team.independence import edits_settled_version
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError

# It carries a local curator's name over a reload, which starts a new Streamlit session.
NAME_COOKIE = "eventmine_curator"
_REQUIRED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")


@dataclass(frozen=True)
class Team:
    """A team's server: the address that its curators open, and their e-mail addresses in lower case.

    The leads are among those allowed. Where none is listed, everybody is one.
    """

    origin: str
    allowed: frozenset[str]
    leads: frozenset[str] = frozenset()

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

    lists = st.secrets.get("eventmine", {})
    if unknown := sorted(set(lists) - {"allowed", "leads"}):  # a misspelt "leads" would make everybody one
        raise EventMineError(f"The [eventmine] section of secrets.toml takes allowed and leads, not {unknown[0]}.")
    if "leads" in auth or "leads" in st.secrets:
        raise EventMineError("In secrets.toml, leads belongs under [eventmine].")
    allowed = _addresses(lists, "allowed", "who may enter")
    leads = _addresses(lists, "leads", "the leads") if "leads" in lists else frozenset()

    address = urlsplit(auth["redirect_uri"].replace("{port}", str(st.get_option("server.port"))))
    return Team(f"{address.scheme}://{address.netloc}".lower(), allowed | leads, leads)


def remembered_name(cookies: Mapping[str, str]) -> str:
    """The curator's name where nobody signs in."""
    return unquote(cookies.get(NAME_COOKIE, "")).strip() or system_user()


def is_lead(curator: str) -> bool:
    settings = team()
    return settings is None or not settings.leads or curator.lower() in settings.leads


def leads_only(action: str) -> str:
    """Says who may do something, such as "delete documents"."""
    settings = team()
    return f"Only a lead can {action}. Ask {' or '.join(sorted(settings.leads if settings else ()))}."


def require_lead(curator: str, action: str) -> None:
    """Call this where the action is done, so that the rule does not rest on how a page draws its buttons."""
    if not is_lead(curator):
        raise EventMineError(leads_only(action))


def require_may_edit(workspace: Workspace, name: str, curator: str) -> None:
    """Anybody may edit their own review. To edit the one that is shared for settling is to settle."""
    if not is_lead(curator) and edits_settled_version(workspace, name, curator):
        raise EventMineError(leads_only("change a document once its settling has begun"))


def _addresses(lists: Mapping[str, Any], key: str, who: str) -> frozenset[str]:
    listed = lists.get(key)
    if not listed or not isinstance(listed, list):
        raise EventMineError(f'List {who} in secrets.toml: under [eventmine], {key} = ["ada@example.org"].')
    return frozenset(str(address).strip().lower() for address in listed)
