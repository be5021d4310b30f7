"""Times agreement and publishing on documents that two curators have reviewed and settled.

Ana's reviews are the gold annotations of GE11, EPI11 and DrugProt. Ben's lack a tenth of the events and relations.
"""

import random
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Annotated

import typer

from eventmine import formats
from eventmine.curation import edits, reviews
from eventmine.curation.importing import add_documents
from eventmine.curation.publishing import publish
from eventmine.curation.queries import collection
from eventmine.curation.team.agreement import start_settling
from eventmine.curation.team.agreement_scores import measure_agreement
from eventmine.curation.workspace import Workspace
from eventmine.document import Document, Event, Link, without_dangling

SHARES = {"ge11": 0.4, "epi11": 0.3, "drugprot": 0.3}


def main(
    documents: int = 2000,
    corpora: Annotated[Path, typer.Option(help="Holds each corpus's train.")] = Path("../shared/corpora"),
) -> None:
    with TemporaryDirectory() as folder:
        with Workspace(Path(folder, "workspace")) as workspace:
            fill(workspace, corpora, documents)

        # Each workspace that is opened anew remembers no agreement.
        with Workspace(workspace.folder) as fresh:
            for label in ("agreement", "agreement again"):
                start = process_time()
                measure_agreement(fresh)
                print(f"{label}: {process_time() - start:.2f} s of CPU")
        with Workspace(workspace.folder) as fresh:
            start = process_time()
            published = publish(fresh, Path(folder, "corpus"))
            print(f"publishing: {process_time() - start:.2f} s of CPU. {published}")


def fill(workspace: Workspace, corpora: Path, size: int) -> None:
    gold = []
    for corpus, share in SHARES.items():
        read = islice(formats.read(corpora / corpus / "train"), round(size * share))
        gold += [replace(document, name=f"{corpus}/{document.name}") for document in read]
    add_documents(workspace, gold, "Ana", reviewed=True)
    add_documents(workspace, list(map(with_omissions, gold)), "Ben", reviewed=True)

    for row in collection.list_documents(workspace, collection.Status.DISPUTED, limit=size).rows:
        start_settling(workspace, row.name, "Ana")
        reviews.apply(workspace, row.name, "Ana", edits.Finish("accept"))
    collection.totals(workspace)  # brings the index up to date


def with_omissions(document: Document) -> Document:
    chance = random.Random(document.name).random
    kept = (found for found in document.annotations if not isinstance(found, Event | Link) or chance() > 0.1)
    return document.with_annotations(without_dangling(kept))


if __name__ == "__main__":
    typer.run(main)
