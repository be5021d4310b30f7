"""`eventmine publish`: write the finished documents as a corpus with splits and a data card."""

import json
from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, progress_bar, say

_SPLITS = "Percentages for train, devel and test. At first 80/10/10."
_FORMAT = "brat, standoff or another that can be read again. At first brat."
_NAMES = "Name the curators in the card; on a server, that is by their e-mail addresses."


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    splits: Annotated[str | None, typer.Option(metavar="A/B/C", help=_SPLITS)] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Deals out the documents. At first 0.")] = None,
    format: Annotated[str | None, typer.Option(metavar="F", help=_FORMAT)] = None,
    title: Annotated[str | None, typer.Option(help="The corpus's name, for the card.")] = None,
    licence: Annotated[str | None, typer.Option("--licence", "--license", help="For the card.")] = None,
    curator_names: Annotated[bool, typer.Option("--curator-names", help=_NAMES)] = False,
    notes: Annotated[bool, typer.Option("--notes", help="Keep the curators' notes on annotations.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the card's figures as JSON.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the finished documents as a corpus: train, devel and test splits, and a data card.

    The splits, seed, format, title and licence stay as they were the last time, unless you give others.
    """
    from eventmine.curation.publishing import publish
    from eventmine.curation.workspace import Workspace

    lasting = {"splits": splits, "seed": seed, "format": format, "title": title, "licence": licence}
    given = {name: value for name, value in lasting.items() if value is not None}
    with Workspace.existing(workspace) as opened:
        say(f"Workspace: {opened.place}")
        with progress_bar() as progress:
            published = publish(opened, out, progress, curator_names=curator_names, notes=notes, **given)

    if as_json:
        say(str(published))
        print(json.dumps({**published.card.to_json(), "names": published.splits}, indent=2))
    else:
        print(published)
