"""`eventmine team`."""

import json
from dataclasses import replace

from typer.testing import CliRunner

from eventmine.cli import build
from eventmine.curation.edits import Finish
from eventmine.curation.workspace import Workspace
from tests.curation.examples import PAPER, Curator, add_paper


def test_a_lead_organises_the_work_and_reads_its_progress(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(build(), ["team", "--workspace", str(tmp_path), *arguments])

    with Workspace(tmp_path) as workspace:
        for name in "abc":
            add_paper(workspace, replace(PAPER, name=name))
        Curator(workspace, "Ana", "a")(Finish("accept"))

    assert run("reviews", "2").stdout == "2 reviews for each document. Finished: 0; awaiting reviews: 1.\n"
    assert run("reviews", "1", "c").stdout.startswith("1 review for 1 document.")
    assert run("assign", "b", "--to", "[b]Cleo").stdout == "Assigned. To do: 1 review.\n"
    assert run("share", "ana", "Ben").stdout.startswith("Shared out. To do: Ana ")
    assert "no document named d" in str(run("assign", "d", "--to", "Ben").exception)

    table = run().stdout
    assert "Finished: 1 of 5 reviews. Open to anybody: 0." in table and "[b]Cleo" in table
    assert run("unassign", "--from", "[b]cleo").stdout == "Freed 1 review.\n"
    progress = json.loads(run("--json").stdout)
    assert (progress["number"], progress["own_numbers"], progress["unassigned"]) == (2, 1, 1)
    assert [(row["curator"], row["finished"]) for row in progress["curators"]] == [("Ana", 1), ("Ben", 0)]
