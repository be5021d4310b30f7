import logging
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
    max_bytes: Annotated[int, typer.Option(min=1, help="The largest request; INCEpTION's may be larger.")] = 1_000_000,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the extractor over HTTP, to INCEpTION, PubAnnotation, TextAE and brat."""
    import socket

    import uvicorn

    from eventmine.cli._workspace import chosen_model
    from eventmine.curation.store.location import workspace_folder
    from eventmine.remote.loopback import is_loopback
    from eventmine.remote.server.access import Admission
    from eventmine.remote.server.application import application

    token = (token_file.read_text("utf-8-sig") if token_file else os.environ.get("EVENTMINE_TOKEN", "")).strip()
    if (token_file or not is_loopback(host)) and len(token) < _SHORTEST_TOKEN:
        raise EventMineError(
            f"Serving on {host} requires a token of at least {_SHORTEST_TOKEN} characters, "
            "in $EVENTMINE_TOKEN or in the file that --token-file names."
        )
    admission = Admission(token or None, is_loopback(host))
    served = application(
        chosen_model(workspace, model), workspace_folder(workspace) / "inception", admission, max_bytes, say
    )

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer's body waits for an ACK
        address = f"[{host}]" if ":" in host else host
        print(f"The annotator is at http://{address}:{listener.getsockname()[1]}/", flush=True)
        say("Press Ctrl+C to stop it.")
        # No access log: a GET request's URL holds its text and perhaps the token.
        config = uvicorn.Config(
            served,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            http="h11",
            h11_max_incomplete_event_size=max_bytes + 65536,
        )
        # Java's client offers HTTP/2 with each of INCEpTION's requests, and then does well without it.
        logging.getLogger("uvicorn.error").addFilter(lambda record: record.msg != "Unsupported upgrade request.")
        uvicorn.Server(config).run([listener])
