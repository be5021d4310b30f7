"""Who gets an answer from the app, however it was started."""

import asyncio
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from eventmine.curation.reviews import history
from eventmine.curation.workspace import Workspace
from eventmine.resources import resource
from eventmine.ui.server import Gate
from tests.ui.provider import Provider, sign_in, sign_in_settings, write_secrets
from tests.ui.running import EVENTMINE_APP, App, free_port
from tests.ui.steps import eventually, upload

STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", resource("app.py"), "--server.port")
PAGES = sorted(path.stem for path in resource("pages").glob("*.py"))


def handshake(app, **options):
    try:
        with connect(f"ws://127.0.0.1:{app.port}/_stcore/stream", proxy=None, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


@pytest.mark.parametrize("command", [EVENTMINE_APP, STREAMLIT_RUN], ids=["eventmine", "streamlit"])
def test_started_from_another_folder_it_serves_only_this_machine(start_app, command):
    app = start_app(command=command)
    sockets = psutil.Process(app.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    assert app.url in app.log
    assert str(app.workspace) in app.log

    for host in ("localhost", f"127.0.0.1:{app.port}", f"[::1]:{app.port}"):
        assert app.get("/", Host=host) == 200
    for host in ("example.test", "localhost.example.test", "127.0.0.1.example.test", "[", ""):
        assert app.get("/", Host=host) == app.get("/_stcore/health", Host=host) == 403
    assert app.get("/", X_Forwarded_For="192.0.2.1") == 403  # a proxy on this machine passes on a visitor

    assert handshake(app, origin=app.url) == 101
    for origin in ("http://example.test", "http://127.0.0.1:1", "null"):
        assert handshake(app, origin=origin) == 403

    app.process.send_signal(signal.SIGINT)
    app.process.wait()
    assert "Traceback" not in app.log


@pytest.mark.parametrize(
    ("secrets", "message"),
    [
        (sign_in_settings("http://127.0.0.1:1", 1), "List who may enter"),
        ('[auth]\nclient_id = "x"', "lacks redirect_uri"),
        ("[auth", "secrets"),
    ],
    ids=["no list", "incomplete", "unreadable"],
)
def test_faulty_sign_in_settings_never_leave_the_app_open(start_app, tmp_path, secrets, message):
    write_secrets(tmp_path, secrets)
    with pytest.raises(RuntimeError, match=f"Error: .*{message}") as refusal:
        start_app(cwd=tmp_path)
    assert "Traceback" not in str(refusal.value)


@pytest.mark.parametrize(
    "options",
    [
        {"command": (*EVENTMINE_APP[:-1], "--host", "0.0.0.0", "--port")},
        {"command": STREAMLIT_RUN, "env": {"STREAMLIT_SERVER_ADDRESS": "0.0.0.0"}},
    ],
    ids=["eventmine", "streamlit"],
)
def test_it_does_not_listen_beyond_loopback_without_sign_in(start_app, options):
    with pytest.raises(RuntimeError, match="requires sign-in"):
        start_app(**options)


def test_another_asgi_server_cannot_open_it_to_other_machines():
    """Such a server chooses its own address. The connection is only described here, not made."""
    statuses = []

    async def send(message):
        statuses.append(message.get("status"))

    for address, status in (("127.0.0.1", 200), ("192.0.2.1", 403)):
        scope = {"type": "http", "server": (address, 80), "client": (address, 1), "headers": [(b"host", b"localhost")]}
        # Playwright may have an event loop running in this thread.
        with ThreadPoolExecutor() as pool:
            pool.submit(asyncio.run, Gate(PlainTextResponse("page"))(scope, None, send)).result()
        assert statuses[-2] == status


@pytest.mark.browser
def test_a_page_run_on_its_own_shows_nothing(start_app, page):
    command = (*STREAMLIT_RUN[:4], resource("pages/import.py"), "--server.port")
    page.goto(start_app(command=command, cwd=resource("")).url)
    expect(page.get_by_text("Start EventMine with")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_count(0)


@pytest.fixture(scope="module")
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def team(provider, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("team"), free_port()
    write_secrets(folder, sign_in_settings(provider.url, port) + '[eventmine]\nallowed = ["Ada@example.org"]')
    with App(folder / "workspace", cwd=folder, port=port) as app:
        app.url = f"http://localhost:{port}"
        yield app


@pytest.mark.browser
def test_every_page_asks_for_sign_in(team, page):
    for name in reversed(PAGES):
        page.goto(team.link(name))
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        expect(page.get_by_role("heading")).to_have_text(["EventMine"])


def test_behind_a_proxy_only_the_teams_own_origin_is_let_in(team):
    assert handshake(team, origin=team.url) == 101
    assert handshake(team, origin="http://example.test") == 403
    assert team.get("/", Host="example.test") == 403


@pytest.mark.browser
@pytest.mark.parametrize(
    "claims",
    [{"email": "eve@example.org", "name": "ada@example.org"}, {"email": "ada@example.org", "email_verified": False}],
    ids=["not listed", "not verified"],
)
def test_others_may_not_enter(team, provider, page, claims):
    sign_in(page, team, provider, **claims)
    expect(page.get_by_text("may not enter")).to_be_visible()
    page.goto(team.link("import"))
    expect(page.get_by_text("may not enter")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_count(0)


@pytest.mark.browser
def test_the_signed_in_curator_owns_the_edits_and_names_no_server_path(team, provider, page, sample_docs):
    sign_in(page, team, provider, email="ada@example.org", email_verified=True)
    page.get_by_role("link", name="Import documents").click()
    page.get_by_role("tab", name="Folder").click()
    expect(page.get_by_role("button", name="Import folder")).to_be_visible()
    expect(page.get_by_role("tabpanel", name="Folder").get_by_role("textbox")).to_have_count(0)
    page.get_by_role("tab", name="Files").click()
    upload(page, sorted(sample_docs.glob("sample-01*")))
    page.get_by_role("link", name="Start reviewing").click()
    page.locator('[data-id="E2"]').first.click()
    page.keyboard.press("Delete")
    with Workspace(team.workspace) as workspace:
        steps = eventually(lambda: history(workspace, "sample-01-il4-stat6"))
    assert [step.curator for step in steps] == ["ada@example.org"]

    page.goto(team.link("retrain"))
    expect(page.get_by_role("radiogroup").get_by_role("radio")).to_have_count(2)
    expect(page.get_by_text("From a folder")).to_have_count(0)
    page.locator(".st-key-curator-corner button").first.click()
    expect(page.get_by_label("Curator")).to_have_count(0)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
