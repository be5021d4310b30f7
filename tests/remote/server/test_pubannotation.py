import json
import os
from urllib.parse import urlencode

import pytest

from tests.formats.examples import one
from tests.remote.server.running import JSON, serving

TEXT = "TRAF2 binds to CD40."
TOKEN = "a-long-enough-token"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def server():
    with serving("--max-bytes", "5000") as server:
        yield server


@pytest.fixture
def ask(server):
    return server.ask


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


def test_a_browser_gets_utf16_offsets(server):
    def first_span(headers, **query):
        return server.ask(headers=headers, text=f"🧬 {TEXT}", **query)[1]["denotations"][0]["span"]

    browser = {"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Mode": "cors", "Sec-Fetch-Site": "same-site"}
    assert first_span({}) == first_span(browser, offsets="code-points") == {"begin": 2, "end": 7}
    assert first_span({}, offsets="utf-16") == first_span(browser) == {"begin": 3, "end": 8}


@pytest.mark.browser
def test_a_page_on_this_machine_loads_annotations_as_textae_does(server, service, browser):
    script = """async url => {
        const headers = {Accept: "application/json", "Content-Type": "application/json"};
        const {text, denotations} = await (await fetch(url, {credentials: "include", headers})).json();
        return denotations.map(({span}) => text.substring(span.begin, span.end));
    }"""
    service.answer = lambda request: (200, b"<p>The editor's page</p>", {"Content-Type": "text/html"})
    with browser.new_page() as page:
        page.goto(os.environ["EVENTMINE_PUBMED_URL"])
        words = page.evaluate(script, f"{server.address.geturl()}?{urlencode({'text': f'🧬 {TEXT}'})}")
    assert words == ["TRAF2", "CD40", "binds"]


def test_entity_types_that_the_model_cannot_use_are_named_briefly(server):
    denotations = [{"span": {"begin": 0, "end": 5}, "obj": f"Type{number}"} for number in range(50)]
    warning = server.ask(json.dumps({"text": TEXT, "denotations": denotations}), JSON)[1]["warning"]
    assert "Type0, Type1, Type10, Type11 and 46 more: the model takes only Protein" in warning
    assert warning in server.log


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
    with serving(EVENTMINE_TOKEN=TOKEN) as server:
        ask = server.ask
        assert ask(text=TEXT)[0] == ask(text=TEXT, token="wröng")[0] == 401
        status, answer = ask(text=TEXT, token=TOKEN)
        assert status == 200
        assert TOKEN not in json.dumps(answer)
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert not service.requests
        assert ask(path=f"/token/{TOKEN}/", text=TEXT) == (200, answer)
        assert ask(TEXT, path="/token/wrong/brat")[0] == ask("{}", JSON, "/inception/train")[0] == 401
        assert ask(headers=bearer, sourcedb="PubMed", sourceid="7")[1]["text"] == "Abc7 binds Xyzα.\n"
        assert ask(headers=bearer, sourcedb="PubMed", sourceid="70")[0] == 404


@pytest.mark.parametrize("token", ["", "short"])
def test_it_does_not_start_beyond_loopback_without_a_token(cli, token):
    result = cli("serve", "--host", "0.0.0.0", "--port", "0", env=os.environ | {"EVENTMINE_TOKEN": token}, timeout=60)
    assert result.returncode == 1
    assert "requires a token" in result.stderr
