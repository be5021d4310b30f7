"""`eventmine app`."""

import os
import sys
from typing import Annotated

import typer

from eventmine.cli._console import Problems, WorkspaceOption, progress_bar, say
from eventmine.errors import EventMineError
from eventmine.resources import resource


def command(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: the first free one from 8501.")] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. Beyond 127.0.0.1, the default, it requires sign-in.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in the browser.")] = True,
    samples: Annotated[bool, typer.Option("--samples", help="Add the sample documents, once per workspace.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the app for importing, reviewing, exporting and retraining."""
    import click
    from streamlit.web import cli

    from eventmine.ui.server import OPEN_BROWSER

    if workspace:
        os.environ["EVENTMINE_WORKSPACE"] = str(workspace.resolve())
    if samples:
        _add_samples_once()
    # With no desktop, Python would start a text browser in this terminal.
    if browser and (sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ):
        os.environ[OPEN_BROWSER] = "1"
    options = {"port": port, "address": host}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    try:
        cli.main(["run", str(resource("app.py")), *flags], prog_name="streamlit", standalone_mode=False)
    except click.Abort:
        print("EventMine has stopped.")
    except click.ClickException as error:
        raise EventMineError(error.format_message()) from error
    finally:
        _name_running_job()


def _name_running_job() -> None:
    """A job has a process of its own, which goes on without the app."""
    from eventmine.curation.retraining import jobs
    from eventmine.ui.frame import workspace

    if workspace.cache_info().currsize and (notice := jobs.left_running(workspace())):
        say(notice)


def _add_samples_once() -> None:
    from eventmine.curation.store.location import system_user
    from eventmine.ui.frame import workspace
    from eventmine.ui.samples import add_samples, has_had_samples

    if not has_had_samples(workspace()):
        with progress_bar() as progress:
            add_samples(workspace(), system_user(), Problems(), progress)
