"""`eventmine serve` in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

JSON = {"Content-Type": "Application/json"}


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log
        started = process.stdout.readline()
        assert started, self.log
        self.address = urlsplit(started.split()[-1])
        assert self.address.hostname == "127.0.0.1"

    @property
    def log(self):
        return self._log.read_text()

    def connect(self):
        return closing(HTTPConnection(self.address.netloc, timeout=300))

    def ask(self, body=None, headers=None, path="/", **query):
        """The status and the JSON."""
        with self.connect() as connection:
            connection.request("GET" if body is None else "POST", f"{path}?{urlencode(query)}", body, headers or {})
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")


@contextmanager
def serving(*options, model="ge", **environment):
    command = [sys.executable, "-m", "eventmine", "serve", "--model", model, "--port", "0", *map(str, options)]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        environment = os.environ | {"EVENTMINE_WORKSPACE": str(Path(folder, "workspace"))} | environment
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment) as process:
            try:
                server = Server(process, Path(log.name))
                yield server
                assert "Traceback" not in server.log, server.log
            finally:
                process.kill()
