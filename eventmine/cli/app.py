"""`eventmine app`."""

import os
import sys
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption
from eventmine.resources import resource


def command(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: the first free one from 8501.")] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. Beyond 127.0.0.1, the default, it requires sign-in.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in the browser.")] = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the app for importing, reviewing, exporting and retraining."""
    from streamlit.web import cli

    from eventmine.ui.server import OPEN_BROWSER

    if workspace:
        os.environ["EVENTMINE_WORKSPACE"] = str(workspace.resolve())
    # With no desktop, Python would start a text browser in this terminal.
    if browser and (sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ):
        os.environ[OPEN_BROWSER] = "1"
    options = {"port": port, "address": host}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(resource("app.py")), *flags], prog_name="streamlit")
