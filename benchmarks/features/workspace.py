"""What changes or reads a whole workspace. `benchmarks.corpus` times agreement and publishing."""

import random
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

from benchmarks import workloads
from benchmarks.features import Feature, Work
from eventmine import Workspace
from eventmine.curation.backup import backup, restore
from eventmine.curation.exporting import export
from eventmine.curation.importing import add_documents
from eventmine.curation.known import load_known
from eventmine.curation.queries.statements import list_statements
from eventmine.curation.schema_changes import rename
from eventmine.curation.store import tables
from eventmine.curation.store.location import DATABASE_FILE
from eventmine.curation.team.assignments import set_reviews_needed, share_out
from eventmine.document import Document, Section

_FORMAT_1 = Path(__file__).parents[2] / "tests" / "curation" / "store" / "formats" / "0001.sql"


def within(folder: Path, action: Callable[[Workspace], object]) -> None:
    with Workspace(folder / "workspace") as workspace:
        action(workspace)


def _adding(documents: Iterable[Document], folder: Path, reviewed: bool) -> Work:
    return partial(within, folder, partial(add_documents, documents=list(documents), curator="Ana", reviewed=reviewed))


def importing(size: int, folder: Path) -> Work:
    return _adding(workloads.abstracts(size), folder, reviewed=True)


def importing_long(size: int, folder: Path) -> Work:
    return _adding([workloads.joined(workloads.abstracts(size))], folder, reviewed=True)


def importing_text(size: int, folder: Path) -> Work:
    return _adding([Document("paper", workloads.modern(size).text)], folder, reviewed=False)


def importing_lines(line: str, size: int, folder: Path) -> Work:
    """Text that is no prose: a line for each of so many genes, each line a section."""
    lines = [line.format(gene=gene, number=number) for number, gene in enumerate(workloads.gene_symbols(size))]
    edges = pairwise(accumulate(map(len, lines), initial=0))
    sections = tuple(Section("", "results", start, end) for start, end in edges)
    return _adding([Document("odd", "".join(lines), sections=sections)], folder, reviewed=False)


def after_import(action: Callable[[Workspace], object]) -> Callable[[int, Path], Work]:
    def prepare(size: int, folder: Path) -> Work:
        importing(size, folder)()
        return partial(within, folder, action)

    return prepare


def exporting(format: str, workspace: Workspace) -> None:
    export(workspace, workspace.folder.with_name("out"), format)


def indexing_again(workspace: Workspace) -> None:
    with workspace.writing() as connection:
        connection.execute(tables.documents.update().values(stale=True))
    list_statements(workspace)


def backing_up(workspace: Workspace) -> None:
    with restore(backup(workspace), workspace.folder.with_name("restored")):
        pass


def renaming(workspace: Workspace) -> None:
    rename(workspace, "Positive_regulation", "Stimulation")
    list_statements(workspace)


def sharing_out(size: int, folder: Path) -> Work:
    _adding((Document(f"d{number}", "Text.", answers_given=True) for number in range(size)), folder, reviewed=False)()
    within(folder, partial(set_reviews_needed, number=2))
    return partial(within, folder, partial(share_out, curators=[f"Curator {number}" for number in range(10)]))


def loading_known(size: int, folder: Path) -> Work:
    importing(20, folder)()
    chance, genes = random.Random(0), workloads.gene_symbols(size // 3 + 2)
    lines = ("{}\tactivates\t{}\n".format(*chance.sample(genes, 2)) for _ in range(size))
    return partial(within, folder, partial(load_known, given=("known.sif", "".join(lines).encode())))


def migrating(size: int, folder: Path) -> Work:
    """Copies of the tests' reviewed document of three sentences, from opening to the first list of statements."""
    (folder / "workspace").mkdir()
    with closing(sqlite3.connect(folder / "workspace" / DATABASE_FILE)) as database:
        database.executescript(_FORMAT_1.read_text("utf-8"))
        for table in ("documents", "contents", "reviews"):
            found = database.execute(f"SELECT * FROM {table}")
            first = dict(zip((column for column, *_ in found.description), found.fetchone(), strict=True))
            for id in range(100, 100 + size):
                own = {"id": id, "document_id": id, "name": f"paper {id}"}
                row = [own.get(column, value) for column, value in first.items()]
                database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
        database.commit()
    return partial(within, folder, list_statements)


FEATURES = (
    Feature("import reviewed", 50, "abstracts", importing),
    Feature("import reviewed, long", 20, "abstracts in one", importing_long),
    Feature("import text, long", 5, "abstracts in one", importing_text),
    Feature("import a table", 100, "lines", partial(importing_lines, "{gene}\t{number}\t0.05\tup\n")),
    Feature("import a list", 100, "genes", partial(importing_lines, "{gene}, ")),
    Feature("import a glossary", 100, "lines", partial(importing_lines, "The {gene} kinase {number} (K{number}). ")),
    Feature("import one hub", 100, "lines", partial(importing_lines, "TP53 inhibits {gene} and it binds MDM2.\n")),
    Feature("index again", 30, "abstracts", after_import(indexing_again)),
    Feature("export standoff", 30, "abstracts", after_import(partial(exporting, "standoff"))),
    Feature("export signor", 30, "abstracts", after_import(partial(exporting, "signor"))),
    Feature("rename a type", 30, "abstracts", after_import(renaming)),
    Feature("share out", 300, "documents", sharing_out),
    Feature("back up and restore", 30, "abstracts", after_import(backing_up)),
    Feature("load known statements", 4000, "lines", loading_known),
    Feature("migrate from format 1", 100, "documents", migrating),
)
