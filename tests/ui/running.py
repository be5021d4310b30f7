"""The app in a process of its own, and the browsers. None can reach past loopback. The benchmarks use them too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

EVENTMINE_APP = (sys.executable, "-m", "eventmine", "app", "--no-browser", "--port")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class App:
    """`command` is completed with the port. As a context manager it starts and stops the app."""

    def __init__(self, workspace, *, command=EVENTMINE_APP, cwd=None, env=None, port=None):
        self.workspace = Path(workspace)
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*map(str, command), str(self.port)]
        self._home = tempfile.TemporaryDirectory()  # keeps the developer's own Streamlit settings out
        self._log = Path(self._home.name, "app.log")
        self._cwd = cwd or self._home.name
        self._env = os.environ | {
            "EVENTMINE_WORKSPACE": str(workspace),
            "HOME": self._home.name,
            "PYTHONPATH": str(Path(__file__).parent / "offline"),
            **(env or {}),
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        assert "LEFT LOOPBACK" not in self.log, self.log

    @property
    def log(self):
        return self._log.read_text()

    def link(self, page="", **query):
        return f"{self.url}/{page}?{urlencode(query)}".rstrip("?")

    def get(self, path, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
            return connection.getresponse().status
        finally:
            connection.close()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(self._command, cwd=self._cwd, env=self._env, stdout=log, stderr=log)
        while self.process.poll() is None:
            try:
                self.get("/_stcore/health")
                return
            except ConnectionError:
                time.sleep(0.1)
        raise RuntimeError(f"The app stopped with status {self.process.returncode}:\n{self.log}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()


@contextmanager
def chromium():
    arguments = [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def firefox():
    """Debian's own build, driven through WebDriver BiDi."""
    switched_off = [
        "app.normandy.enabled",
        "app.update.enabled",
        "browser.region.update.enabled",
        "browser.safebrowsing.downloads.enabled",
        "browser.safebrowsing.malware.enabled",
        "browser.safebrowsing.phishing.enabled",
        "datareporting.policy.dataSubmissionEnabled",
        "dom.push.connection.enabled",
        "extensions.update.enabled",
        "media.gmp-manager.updateEnabled",
        "network.captive-portal-service.enabled",
        "network.connectivity-service.enabled",
        "toolkit.telemetry.enabled",
    ]
    # Whatever else it would ask for has a host name, and it resolves none but localhost.
    no_other_hosts = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=shutil.which("firefox-esr"),
            firefox_user_prefs=dict.fromkeys(switched_off, False) | no_other_hosts,
        )
        try:
            yield browser
        finally:
            browser.close()


def settle(page):
    """Wait until the page's script has run to its end."""
    page.locator(".st-key-curator-corner").wait_for()
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
