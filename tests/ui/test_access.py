"""The lists in secrets.toml."""

import pytest
import streamlit as st

from eventmine.errors import EventMineError
from eventmine.ui import access

AUTH = dict.fromkeys(("cookie_secret", "client_id", "client_secret", "server_metadata_url"), "x")
AUTH["redirect_uri"] = "http://localhost/oauth2callback"
ALLOWED = {"allowed": ["ben@example.org"]}


@pytest.fixture
def configure(monkeypatch):
    def configure(**secrets):
        monkeypatch.setattr(st, "secrets", {"auth": AUTH} | secrets)
        access.team.cache_clear()

    yield configure
    access.team.cache_clear()


def test_leads_may_enter_and_without_a_list_everybody_is_one(configure):
    configure(eventmine=ALLOWED)
    assert access.is_lead("ben@example.org")

    configure(eventmine=ALLOWED | {"leads": ["Ada@Example.org "]})
    assert access.team().admit({"email": "ada@example.org"}) and access.is_lead("ADA@example.org")
    with pytest.raises(EventMineError, match=r"Only a lead can retrain\. Ask ada@example\.org\."):
        access.require_lead("ben@example.org", "retrain")


@pytest.mark.parametrize(
    ("secrets", "message"),
    [
        ({"eventmine": ALLOWED | {"lead": ["ada@example.org"]}}, "takes allowed and leads, not lead"),
        ({"eventmine": ALLOWED | {"leads": "ada@example.org"}}, "List the leads"),
        ({"eventmine": ALLOWED | {"leads": []}}, "List the leads"),
        ({"eventmine": ALLOWED, "leads": ["ada@example.org"]}, "belongs under"),
        ({"eventmine": ALLOWED, "auth": AUTH | {"leads": ["ada@example.org"]}}, "belongs under"),
    ],
)
def test_a_faulty_list_of_leads_does_not_make_everybody_one(configure, secrets, message):
    configure(**secrets)
    with pytest.raises(EventMineError, match=message):
        access.team()
