from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import progress_bar, say

command = typer.Typer(help="List and download the public corpora.", no_args_is_help=True)


@command.command("list")
def list_corpora() -> None:
    """Show each corpus with its terms."""
    from eventmine.remote.corpora import CORPORA

    for name, corpus in CORPORA.items():
        print(f"{name:9} {corpus.title} ({', '.join(corpus.splits)})\n{'':9} {corpus.terms}")


@command.command()
def download(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from `corpus list`, such as ge09.")],
    out: Annotated[Path, typer.Option(help="The corpus goes in a folder of its name inside this one.")] = Path(
        "corpora"
    ),
) -> None:
    """Show a corpus's terms and download it."""
    from eventmine.formats import guard_output
    from eventmine.remote import corpora

    corpus = corpora.find_corpus(name)
    guard_output(out, ())
    say(f"{corpus.title}\n{corpus.terms}\n{corpora.TEXTS}")
    with progress_bar() as progress:
        folder = corpora.download(name, out, progress)
    say(f"The full terms are in {folder / 'LICENSE'}.")
    for split in corpus.splits:
        print(folder / split)
