import json
import os
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from tests.formats.examples import one

TEXT = "TRAF2 binds to CD40."
TOKEN = "a-long-enough-token"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
JSON = {"Content-Type": "Application/json"}


@contextmanager
def serving(*options, **environment):
    """Yield a function that asks a running `eventmine serve`, and returns the status and the JSON."""
    command = [sys.executable, "-m", "eventmine", "serve", "--model", "ge", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            address = urlsplit(process.stdout.readline().split()[-1])
            assert address.hostname == "127.0.0.1"

            def ask(body=None, headers=None, **query):
                connection = HTTPConnection(address.netloc, timeout=120)
                connection.request("GET" if body is None else "POST", f"/?{urlencode(query)}", body, headers or {})
                with connection.getresponse() as response:
                    answer = response.status, json.load(response)
                connection.close()
                return answer

            yield ask
        finally:
            process.kill()


@pytest.fixture(scope="module")
def ask():
    with serving("--max-bytes", "5000") as ask:
        yield ask


def test_every_way_of_asking_gives_the_same_events(ask):
    status, answer = ask(text=TEXT)
    assert status == 200
    document = one({"a.json": json.dumps(answer).encode()})
    (event,) = document.events
    assert (event.type, [document.quote(document[id]) for _, id in event.arguments]) == ("Binding", ["TRAF2", "CD40"])
    assert ask(urlencode({"text": TEXT}), FORM) == (200, answer)
    assert ask(json.dumps({"text": TEXT}), JSON) == (200, answer)
    assert ask(TEXT, {"Content-Type": "text/plain"}) == (200, answer)
    assert ask(json.dumps([{"text": TEXT}] * 2), JSON) == (200, [answer] * 2)


def test_other_fields_and_given_entities_come_back(ask):
    given = {"id": "T7", "span": {"begin": 3, "end": 8}, "obj": "Protein"}
    request = {"text": "🧬\r\n" + TEXT, "sourcedb": "PMC", "sourceid": "1", "divid": 2}
    status, answer = ask(json.dumps({**request, "denotations": [given]}), JSON)
    assert status == 200
    assert answer.items() >= request.items()
    assert [each for each in answer["denotations"] if each["obj"] == "Protein"] == [{**given, "layer": "entities"}]


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ("{", JSON, 400),
        ("[" * 4000, JSON, 400),
        ('{"text": 5}', JSON, 400),
        ('{"text": "\\ud800"}', JSON, 400),
        ('{"text": "a", "denotations": [{"span": {"begin": 0, "end": 9}, "obj": "Protein"}]}', JSON, 400),
        ('{"sourcedb": "PMC", "sourceid": "1"}', JSON, 400),
        ('{"sourcedb": "PubMed", "sourceid": "0"}', JSON, 400),
        ("text=%FF", FORM, 400),
        ("other=1", FORM, 400),
        ("x", {"Content-Type": "image/png"}, 415),
        ("text=" + "a" * 5000, FORM, 413),
        ([b"text=", b"a" * 5000], FORM, 413),
        ("text=a", {**FORM, "Host": "other.example"}, 403),
        ("text=a", {**FORM, "Origin": "https://other.example"}, 403),
    ],
)
def test_refusals_give_their_cause(ask, body, headers, status):
    answered, answer = ask(body, headers)
    assert answered == status
    assert answer["error"]


def test_with_a_token_it_is_needed_and_never_echoed(service):
    with serving(EVENTMINE_TOKEN=TOKEN) as ask:
        assert ask(text=TEXT)[0] == ask(text=TEXT, token="wröng")[0] == 401
        status, answer = ask(text=TEXT, token=TOKEN)
        assert status == 200
        assert TOKEN not in json.dumps(answer)
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert not service.requests
        assert ask(headers=bearer, sourcedb="PubMed", sourceid="7")[1]["text"] == "Abc7 binds Xyzα.\n"
        assert ask(headers=bearer, sourcedb="PubMed", sourceid="70")[0] == 404


@pytest.mark.parametrize("token", ["", "short"])
def test_it_does_not_start_beyond_loopback_without_a_token(cli, token):
    result = cli("serve", "--host", "0.0.0.0", "--port", "0", env=os.environ | {"EVENTMINE_TOKEN": token}, timeout=60)
    assert result.returncode == 1
    assert "requires a token" in result.stderr
