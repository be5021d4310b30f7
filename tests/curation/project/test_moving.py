"""A project is whole after a backup and a restore, and one in an older format can be renamed and published."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from eventmine.curation import edits as e
from eventmine.curation import schema_changes as changes
from eventmine.curation.backup import backup, restore
from eventmine.curation.exporting import settled_document
from eventmine.curation.importing import add_documents
from eventmine.curation.publishing import publish_zip
from eventmine.curation.queries.index import catch_up
from eventmine.curation.store.openings import mark_opened
from eventmine.curation.store.tables import metadata
from eventmine.curation.team import assignments
from eventmine.curation.team.agreement import start_settling
from eventmine.curation.team.queue import next_document
from eventmine.curation.workspace import Workspace
from tests.curation import drugs
from tests.curation.examples import Curator


def all_rows(workspace):
    with workspace.reading() as connection:
        return {name: sorted(map(repr, connection.execute(table.select()))) for name, table in metadata.tables.items()}


def types(workspace, name):
    return sorted(entity.type for entity in settled_document(workspace, name).entities)


def test_a_project_in_mid_flight_goes_to_another_database_and_back(tmp_path, new_url):
    studies = list(map(drugs.study, range(5)))
    with Workspace(tmp_path / "first") as first:
        changes.start(first, drugs.SCHEMA)
        changes.set_guidelines(first, "Brand names too.", "Drug")
        assignments.set_reviews_needed(first, 2)
        add_documents(first, studies, "Ana", reviewed=True, blind=True)
        add_documents(first, studies[:4], "Ben", reviewed=True)
        assignments.assign(first, ["study-4"], ["Cleo"])
        mark_opened(first.database, next_document(first, "Cleo"), "Cleo").result()

        Curator(first, "Ben", "study-0")(e.Reopen(), e.Remove("R1"), e.Finish())
        start_settling(first, "study-0", "Ada")
        changes.rename(first, "Drug", "Medicine")
        changes.merge(first, "Enzyme", "Medicine")
        splits = publish_zip(first, seed=3)[1].splits
        catch_up(first)
        stored, copy = all_rows(first), backup(first)

    with restore(copy, tmp_path / "second", new_url()) as second:
        assert all_rows(second) == stored
        Curator(second, "Ada", "study-0")(e.Finish("accept"))
        changes.undo(second)
        copy = backup(second)

    with restore(copy, tmp_path / "third") as third:
        changes.undo(third)
        assert third.schema() == drugs.SCHEMA and third.guidelines().of("Drug") == "Brand names too."
        assert types(third, "study-0") == ["Drug", "Drug", "Enzyme", "Enzyme"]
        assert next_document(third, "Cleo") == "study-4" and not Curator(third, "Cleo", "study-4").view.document.events
        later = publish_zip(third)[1].splits
        assert all(set(names) <= set(later[split]) for split, names in splits.items())


@pytest.mark.parametrize("format", ["0001", "0002"])
def test_a_rename_reaches_the_history_of_an_older_workspace(tmp_path, format):
    dump = Path(__file__).parents[1] / "store" / "formats" / f"{format}.sql"
    with closing(sqlite3.connect(tmp_path / "eventmine.db")) as connection:
        connection.executescript(dump.read_text("utf-8"))

    with Workspace(tmp_path) as workspace:
        before = types(workspace, "paper")
        assert changes.rename(workspace, "Protein", "Gene").documents == 1
        assert Curator(workspace, "Ana")(e.Redo()).view.finished
        assert "Protein" in before and "Protein" not in types(workspace, "paper")
        assert publish_zip(workspace)[1].splits["train"] == ["paper"]
        changes.undo(workspace)
        assert types(workspace, "paper") == before
