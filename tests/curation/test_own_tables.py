import csv

import pytest

from eventmine.curation import backup, own_tables
from eventmine.curation import edits as e
from eventmine.curation.exporting import export
from eventmine.errors import InputError

NAMES = b"name,identifier\nmy kinase,HGNC:391\n"


def test_a_list_of_names_is_checked_kept_when_replaced_and_backed_up(workspace, tmp_path, new_url):
    own_tables.save_names(workspace.folder, "mine.csv", NAMES)
    with pytest.raises(InputError, match=r"notes\.csv"):
        own_tables.save_names(workspace.folder, "notes.csv", b"name,identifier\nmy kinase,not an id\n")
    assert own_tables.own_names(workspace.folder).get("My-Kinase").identifiers == ("HGNC:391",)

    own_tables.save_names(workspace.folder, "later.tsv", b"name\tidentifier\nmy factor\tHGNC:11998\n")
    assert [path.read_bytes() for path in (workspace.folder / "backups").iterdir()] == [NAMES]
    with backup.restore(backup.backup(workspace), tmp_path / "restored", new_url()) as restored:
        assert [name.text for name in own_tables.own_names(restored.folder).names] == ["my factor"]


def test_exported_statements_follow_the_workspaces_meanings(workspace, ana, tmp_path):
    def effects():
        export(workspace, tmp_path / "out", "statements")
        lines = (tmp_path / "out" / "statements.tsv").read_text("utf-8").splitlines()
        return [row["effect"] for row in csv.DictReader(lines, delimiter="\t")]

    ana(e.Remove("E3"), e.Finish("accept"))
    assert effects() == ["increases"]
    (workspace.folder / "meanings.csv").write_text("type,effect\nPositive_regulation,decreases\n")
    assert effects() == ["decreases"]
