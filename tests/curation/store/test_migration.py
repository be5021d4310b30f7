"""A workspace of format 1 opens whole, on either database."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from eventmine.curation import backup, papers, workspace
from eventmine.curation import edits as e
from eventmine.curation.queries import collection
from eventmine.curation.queries.search import search
from eventmine.curation.workspace import Workspace
from tests.curation.examples import Curator, add_paper

# Two more documents: one that gave up its name, and one from PubMed. "ana" has reviewed that, and Ana's too.
MORE = """
INSERT INTO documents SELECT 2, 'paper (deleted, no. 2)', title, 'b', 0, 1, 0, 0, 1, updated FROM documents LIMIT 1;
INSERT INTO documents SELECT 3, 'PMID-77', 'Über', 'c', 0, 0, 0, 0, 1, updated FROM documents LIMIT 1;
INSERT INTO contents SELECT id, entities_given, sentences, abbreviations, text, suggestions
    FROM documents, contents WHERE id > 1;
INSERT INTO reviews SELECT 2, 3, 'ana', 1, 0, 0, 'd', NULL, NULL, sheet FROM reviews LIMIT 1;
INSERT INTO reviews SELECT 3, 1, 'ANA', 0, 0, 0, NULL, NULL, NULL, sheet FROM reviews LIMIT 1;
"""


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    with closing(sqlite3.connect(tmp_path / "old" / "eventmine.db")) as connection:
        connection.executescript((Path(__file__).parent / "formats" / "0001.sql").read_text("utf-8") + MORE)
    return tmp_path / "old"


def test_format_1_is_migrated_with_all_its_work(old, tmp_path, new_url, monkeypatch):
    monkeypatch.setattr(workspace, "DEFAULT_MODEL", "epi")
    with backup.restore(old, tmp_path / "new", new_url()) as migrated:
        assert migrated.active_model == "ge"
        assert collection.curators(migrated) == ["Ana"]
        assert collection.list_documents(migrated, curator="Ana").total == 2
        assert [row.name for row in collection.list_documents(migrated, name="über").rows] == ["PMID-77"]
        assert papers.paper(migrated, "PMID-77").citation.pmid == "77"
        assert search(migrated, "IL‑4").total == 2
        assert add_paper(migrated).unchanged == ["paper"]
        assert Curator(migrated, "Ana")(e.Redo()).view.finished
        assert collection.restore(migrated, ["paper (deleted, no. 2)"]) == ["paper (2)"]


def test_a_chosen_model_stays_and_a_new_workspace_records_its_default(old, tmp_path, monkeypatch):
    with closing(sqlite3.connect(old / "eventmine.db")) as connection:
        connection.executescript("""INSERT INTO settings VALUES ('active model', '"id"')""")
    with monkeypatch.context() as earlier:
        earlier.setattr(workspace, "DEFAULT_MODEL", "epi")
        Workspace(tmp_path / "new").__exit__()
    with Workspace(old) as migrated, Workspace(tmp_path / "new") as new:
        assert (migrated.active_model, new.active_model) == ("id", "epi")
