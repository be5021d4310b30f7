"""Fixtures for browser tests. A test fails if the app or its pages ask anything of another host."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.ui.running import App

PATIENCE_MS = 45_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def new_page(browser):
    """Open a page in a browser profile of its own; options such as `color_scheme` go to Playwright's context."""
    contexts, addresses = [], []

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: addresses.append(request.url))
        context.on("page", lambda page: page.on("websocket", lambda socket: addresses.append(socket.url)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert [url for url in addresses if urlsplit(url).hostname not in (None, "127.0.0.1", "localhost")] == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """One app for a module's tests, on a workspace that starts empty."""
    with App(tmp_path_factory.mktemp("app") / "workspace") as app:
        yield app


@pytest.fixture
def start_app(tmp_path):
    """Start an app for one test, with the options of `App`."""
    with ExitStack() as apps:
        yield lambda workspace=tmp_path / "workspace", **options: apps.enter_context(App(workspace, **options))
