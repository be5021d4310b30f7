import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from eventmine.remote import transfer


def articles(request):
    """Answers as EFetch does, which leaves out the ids that it lacks: here, those that end in 0."""
    found = (
        f"<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>Abc{id} binds Xyzα.</ArticleTitle>"
        "</Article></MedlineCitation></PubmedArticle>"
        for id in reversed(request.form["id"].split(","))
        if not id.endswith("0")
    )
    return 200, f"<PubmedArticleSet>{''.join(found)}</PubmedArticleSet>".encode(), {}


@pytest.fixture
def service(monkeypatch):
    """A local stand-in for NCBI and GitHub. It gives its `failures` first, and then what `answer` returns."""
    state = SimpleNamespace(requests=[], failures=[], answer=articles)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
            state.requests.append(request := SimpleNamespace(path=self.path, form=form, time=time.monotonic()))
            status, body, headers = state.failures.pop(0) if state.failures else state.answer(request)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("EVENTMINE_PUBMED_URL", "EVENTMINE_CORPUS_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("NCBI_API_KEY", raising=False)
        monkeypatch.setattr(transfer, "PAUSES", (0, 0, 0))
        yield state
        server.shutdown()
