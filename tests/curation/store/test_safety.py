"""Kills, full disks, backups and formats: nothing that was acknowledged is lost."""

import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from benchmarks import durability
from eventmine.cli._workspace import chosen_model
from eventmine.curation import backup
from eventmine.curation import edits as e
from eventmine.curation.exporting import settled_document
from eventmine.curation.queries import collection
from eventmine.curation.queries.search import search
from eventmine.curation.store import migration, tables
from eventmine.curation.store.location import DEFAULT_MODEL, resolve_model
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace
from eventmine.errors import EventMineError
from eventmine.formats.files.output import LEDGER
from eventmine.resources import resource
from tests.curation.examples import PAPER, TEXT, Curator, add_paper

FORMATS = Path(__file__).parent / "formats"
LIMITED = """
import os, resource, signal, sys
from eventmine.curation import edits, reviews
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
Workspace(sys.argv[1]).__exit__()
{}
try:
    workspace = Workspace(sys.argv[1])
    for number in range(1, 1000):
        reviews.apply(workspace, "paper", "Ana", edits.SetNote("T1", str(number)))
        print(number)
except EventMineError as error:
    print(error)
"""


def edit_until_it_fails(folder, limit):
    with Workspace(folder) as workspace:
        add_paper(workspace)
        Curator(workspace, "Ana")(e.SetNote("T1", "0"))
    run = subprocess.run([sys.executable, "-c", LIMITED.format(limit), folder], capture_output=True, text=True)
    Path(folder).chmod(0o755)
    *acknowledged, message = run.stdout.splitlines()
    with Workspace(folder) as workspace:
        notes = [each.text for each in Curator(workspace, "Ana").view.document.annotations if each.id[0] == "#"]
    assert notes == [str(len(acknowledged))] and not run.stderr
    return message


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(tmp_path):
    limit = "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (300_000,) * 2)"
    assert "The disk is full" in edit_until_it_fails(tmp_path, limit)


@pytest.mark.parametrize("command", ["import", "export", "backup"])
def test_a_command_on_a_full_disk_says_so_and_leaves_nothing_half_written(tmp_path, cli, command):
    (tmp_path / "long.txt").write_text("Nothing happens here. " * 10_000)
    (tmp_path / "long.a2").touch()
    with Workspace() as workspace:
        add_paper(workspace, replace(PAPER, text=TEXT + " Nor here." * 20_000), reviewed=True)
        before = settled_document(workspace, "paper")
    arguments = [tmp_path / "long.txt", "--reviewed"] if command == "import" else ["--out", tmp_path / "out"]
    run = cli(command, *arguments, preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (100_000, 100_000)))
    assert run.returncode == 1 and re.search("Error: .*Cannot .*(disk is full|File too large)", run.stderr)
    whole = {"long.txt", "long.a2", LEDGER, "paper.a1", "paper.a2"}
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} <= whole
    with Workspace() as workspace:
        assert settled_document(workspace, "paper") == before and collection.list_documents(workspace).total == 1


def test_a_read_only_folder_gives_a_clear_error_and_loses_nothing():
    with tempfile.TemporaryDirectory() as folder:  # where another user can see it, since root may write anywhere
        assert "read-only" in edit_until_it_fails(
            folder, "os.chmod(sys.argv[1], 0o555); os.getuid() or os.setuid(65534)"
        )


@pytest.mark.parametrize("task", ["edit", "import", "export"])
def test_a_kill_loses_no_acknowledged_edit(workspace, task):
    durability.prepare(workspace)
    durability.kill_once(workspace.folder, task, "killed", 0.4)


def test_a_backup_made_during_edits_restores_on_either_database(workspace, ana, tmp_path, new_url, cli):
    durability.prepare(workspace)
    ana(e.Remove("E3"), e.Accept("E1"), e.Undo())
    (workspace.folder / "models" / "v1").mkdir(parents=True)
    (workspace.folder / "models" / "v1" / "weights").write_text("numbers")
    busy = durability.start(workspace.folder, "curate", "busy")
    busy.stdout.readline()
    run = cli("backup", "--out", tmp_path / "copy")
    durability.stop(busy)
    assert run.stdout == f"{tmp_path / 'copy'}\n"
    with pytest.raises(EventMineError, match="is there already"):
        backup.backup(workspace, tmp_path / "copy")
    with pytest.raises(EventMineError, match="never overwritten"):
        backup.restore(tmp_path / "copy", workspace.folder)

    with backup.restore(tmp_path / "copy", tmp_path / "restored", new_url()) as restored:
        assert durability.saved(restored, "busy") >= 1
        assert Curator(restored, "Ana")(e.Redo()).view.pending == ()
        assert search(restored, "recruits TRAF3").total == 1
        assert Path(resolve_model(restored.folder, "v1"), "weights").read_text() == "numbers"
        collection.delete(restored, ["paper"])
        assert add_paper(restored, settled_document(workspace, "paper")).added == ["paper"]


def test_the_migrations_build_todays_tables(workspace):
    assert ScriptDirectory(str(resource("db"))).get_current_head() == migration.FORMAT
    with workspace.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


@pytest.mark.parametrize("works", [True, False])
def test_a_migration_backs_up_first_and_is_all_or_nothing(workspace, ana, tmp_path, monkeypatch, works):
    ana(e.Remove("E3"))
    shutil.copytree(resource("db"), tmp_path / "db")
    (tmp_path / "db" / "versions" / "9000_next.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{migration.FORMAT}'\n"
        f"def upgrade():\n    op.drop_table('tallies')\n    assert {works}\n"
    )
    with monkeypatch.context() as future:
        future.setattr(migration, "resource", lambda name: tmp_path / name)
        future.setattr(migration, "FORMAT", "9000")
        if works:
            Workspace().__exit__()
        else:
            with pytest.raises(AssertionError):
                Workspace()
    if works:
        with pytest.raises(EventMineError, match="newer EventMine"):
            Workspace()
    else:
        assert collection.list_documents(workspace).rows[0].pending == 2
    monkeypatch.delenv("EVENTMINE_DATABASE_URL")
    with Workspace(*(workspace.folder / "backups").iterdir()) as saved:
        assert collection.list_documents(saved).rows[0].pending == 2


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9000')", "newer EventMine"),
        ("CREATE TABLE recipes (name)", "another program"),
        (None, "damaged"),
    ],
)
def test_a_database_that_is_not_ours_to_open_is_left_untouched(tmp_path, script, message):
    file = tmp_path / "eventmine.db"
    if script:
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(script)
    else:
        file.write_text("not a database " * 100)
    before = file.read_bytes()
    with pytest.raises(EventMineError, match=message):
        Workspace(tmp_path)
    with pytest.raises(EventMineError, match=message):
        backup.restore(tmp_path, tmp_path / "restored")
    assert file.read_bytes() == before and list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("number", range(1, int(migration.FORMAT) + 1))
def test_a_workspace_of_each_format_opens(tmp_path, number):
    with closing(sqlite3.connect(tmp_path / "eventmine.db")) as connection:
        connection.executescript((FORMATS / f"{number:04}.sql").read_text("utf-8"))
    with Workspace(tmp_path) as workspace:
        ana = Curator(workspace, "Ana")
        assert ana.view.document["E1"].type == "Negative_regulation"
        assert {type(each).__name__ for each in ana.view.document.annotations} == {
            *("Span", "Event", "Attribute", "Link", "Equivalence", "Normalization", "Note")
        }
        assert ana(e.Redo()).view.finished and search(workspace, event_type="Negative_regulation").total == 1


def test_asking_for_the_default_model_creates_no_workspace(tmp_path):
    assert chosen_model(tmp_path / "none", None) == DEFAULT_MODEL and chosen_model(tmp_path / "none", "epi") == "epi"
    assert not (tmp_path / "none").exists()


def test_a_wrong_place_gives_a_message(tmp_path, cli):
    (tmp_path / "file").touch()
    with pytest.raises(EventMineError, match="as the workspace"):
        Workspace(tmp_path / "file")
    with pytest.raises(EventMineError, match="must look like"):
        Workspace(tmp_path, "mysql://host/database")
    assert "There is no workspace" in cli("backup", "--workspace", tmp_path / "typo").stderr


def test_a_command_that_only_reads_creates_no_workspace(tmp_path, cli, new_url, monkeypatch):
    monkeypatch.setenv("EVENTMINE_DATABASE_URL", new_url() or "")
    run = cli("export", "--workspace", tmp_path / "typo", "--out", tmp_path / "out")
    assert run.returncode == 1 and "There is no workspace" in run.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("script", ["", "PRAGMA journal_mode=WAL"])
def test_an_empty_database_file_is_no_new_workspace_but_can_be_restored(tmp_path, script):
    with Workspace(tmp_path / "old") as workspace:
        add_paper(workspace)
    with closing(sqlite3.connect(tmp_path / "eventmine.db")) as connection:
        connection.executescript(script)
    with pytest.raises(EventMineError, match="is empty"):
        Workspace(tmp_path)
    with pytest.raises(EventMineError, match="is empty"):
        backup.restore(tmp_path, tmp_path / "new")
    with backup.restore(tmp_path / "old", tmp_path) as restored:
        assert collection.list_documents(restored).total == 1


def test_a_creation_that_fails_leaves_no_empty_database(tmp_path, monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(migration, "migrate", lambda *_: 1 / 0)
        Workspace(tmp_path)
    with Workspace(tmp_path) as workspace:
        assert workspace.active_model == DEFAULT_MODEL


def test_a_backup_holds_a_model_that_was_activated_from_elsewhere(workspace, tmp_path, new_url):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "weights").write_text("numbers")
    workspace.set_setting(ACTIVE_MODEL, str(tmp_path / "mine"))
    saved = backup.backup(workspace)
    shutil.rmtree(tmp_path / "mine")
    with backup.restore(saved, tmp_path / "restored", new_url()) as restored:
        assert Path(resolve_model(restored.folder, restored.active_model), "weights").read_text() == "numbers"
