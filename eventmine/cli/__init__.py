"""The `eventmine` command. Each public module here is one subcommand: its `command` is a function or a Typer group.

They import their heavy parts inside the function, so that `--help` answers at once.
"""

import pkgutil
from importlib import import_module

import typer

from eventmine.cli._console import say
from eventmine.errors import EventMineError
from eventmine.formats.files.output import plain_cause


def build() -> typer.Typer:
    app = typer.Typer(
        help="Extract biomedical events, correct them, and retrain on the corrections.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            command = import_module(f"{__name__}.{module.name}").command
            name = module.name.rstrip("_").replace("_", "-")
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name)
            else:
                app.command(name)(command)
    return app


def main() -> None:
    try:
        build()(prog_name="eventmine")
    except (EventMineError, OSError, MemoryError) as error:
        say(f"Error: {_plain(error)}")
        raise SystemExit(1) from None


def _plain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or give fewer files at once."
    if isinstance(error, OSError):
        return f"{error.filename}: {plain_cause(error)}." if error.filename else f"{plain_cause(error).capitalize()}."
    return str(error)
