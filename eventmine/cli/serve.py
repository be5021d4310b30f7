import os
from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import ModelOption, WorkspaceOption, say
from eventmine.errors import EventMineError

_SHORTEST_TOKEN = 16


def command(
    model: ModelOption = None,
    host: Annotated[str, typer.Option(help="Any address but loopback requires a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8502,
    token_file: Annotated[
        Path | None, typer.Option(help="A file with the token that clients must send. Default: $EVENTMINE_TOKEN.")
    ] = None,
    max_bytes: Annotated[int, typer.Option(min=1, help="The largest request that is accepted.")] = 1_000_000,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the extractor over HTTP, as an annotator that PubAnnotation can call."""
    import socket

    import uvicorn

    import eventmine
    from eventmine.curation.store.location import resolve_model
    from eventmine.remote.annotator import Annotator
    from eventmine.remote.loopback import is_loopback

    token = (token_file.read_text("utf-8-sig") if token_file else os.environ.get("EVENTMINE_TOKEN", "")).strip()
    if (token_file or not is_loopback(host)) and len(token) < _SHORTEST_TOKEN:
        raise EventMineError(
            f"Serving on {host} requires a token of at least {_SHORTEST_TOKEN} characters, "
            "in $EVENTMINE_TOKEN or in the file that --token-file names."
        )
    annotator = Annotator(
        eventmine.load(resolve_model(workspace, model)).pipe, token or None, max_bytes, is_loopback(host)
    )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer's body waits for an ACK
        address = f"[{host}]" if ":" in host else host
        print(f"The annotator is at http://{address}:{listener.getsockname()[1]}/", flush=True)
        say("Press Ctrl+C to stop it.")
        # No access log: a GET request's URL holds its text and perhaps the token.
        config = uvicorn.Config(
            annotator.application(),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            http="h11",
            h11_max_incomplete_event_size=max_bytes + 65536,
        )
        uvicorn.Server(config).run([listener])
