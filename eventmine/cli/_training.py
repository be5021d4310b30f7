"""What the two training commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import batch, say

if TYPE_CHECKING:
    from eventmine.document import Document

OutOption = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the model.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same model.")]
CacheOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep parses here for the next run.")]


def read_corpus(corpora: Sequence[Sequence[Path]]) -> list[list["Document"]]:
    """Read each corpus. Any bad document stops the command, since a model trained without it would not show the loss.

    A text with no annotation file at all was not annotated, and says nothing about what is not an event.
    """
    from eventmine.formats import read

    with batch() as problems:
        found = [list(read(*paths, on_error=problems)) for paths in corpora]
    annotated = [
        [each for each in corpus if each.annotations or each.entities_given or each.coverage] for corpus in found
    ]
    if left_out := sum(map(len, found)) - sum(map(len, annotated)):
        say(f"Left out {left_out} texts that have no annotation file.")
    return annotated
