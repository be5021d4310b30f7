import io
import zipfile
from dataclasses import replace

import pytest

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation.exporting import export, export_zip
from eventmine.curation.importing import import_files
from eventmine.curation.queries import collection
from eventmine.curation.retraining.corrections import corrections
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError, InputError
from tests.curation.examples import PAPER, add_paper, at


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".txt", ".a1", ".a2")}


def test_the_commands_go_on_past_a_bad_file_and_give_the_rest_back_unchanged(workspace, tmp_path, sample_docs, cli):
    for name, content in {
        "broken.txt": "CD40",
        "broken.a2": "E1\tBinding:T9",
        "calm.txt": "Calm.",
        "calm.a1": "",
        "calm.a2": "",
    }.items():
        (tmp_path / "in").mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_text(content)
    run = cli("import", sample_docs, tmp_path / "in")
    assert (run.returncode, run.stdout) == (1, "Imported 11 new documents.\n")
    assert "broken.a2:1: E1 refers to T9" in run.stderr and str(workspace.folder) in run.stderr
    assert "Exported 0 documents; left out 11 unfinished" in cli("export", "--out", tmp_path / "out").stdout
    assert cli("export", "--all", "--out", tmp_path / "out").returncode == 0
    assert files(tmp_path / "out") == files(sample_docs) | {"calm.txt": b"Calm.", "calm.a1": b"", "calm.a2": b""}


@pytest.mark.corpora
@pytest.mark.parametrize("corpus", ["cg13", "coref11", "epi11", "id11"])
def test_public_corpora_come_back_line_for_line(tmp_path, shared, corpus):
    texts = sorted((shared / "corpora" / corpus / "devel").glob("*.txt"))[:25]
    with Workspace(tmp_path / "workspace") as workspace:
        import_files(workspace, texts, "Ana", reviewed=True)
        assert export(workspace, tmp_path / "out").written == 25
    for name, content in files(tmp_path / "out").items():
        assert content == (texts[0].parent / name).read_bytes()


def test_entity_types_that_the_model_cannot_use_are_named(tmp_path, cli):
    for name, type in (("asked", "Widget"), ("answered", "Gadget")):
        (tmp_path / f"{name}.txt").write_text("TRAF2 binds CD40.")
        (tmp_path / f"{name}.a1").write_text(f"T1\t{type} 0 5\tTRAF2\nT2\tProtein 12 16\tCD40\n")
    (tmp_path / "answered.a2").touch()
    run = cli("import", tmp_path)
    assert (run.returncode, run.stdout) == (0, "Imported 2 new documents; 1 extracted.\n")
    assert "of type Widget: the model takes" in run.stderr and "Gadget" not in run.stderr


def test_annotations_that_were_not_read_are_counted(workspace):
    pubtator = b"7|t|Aspirin and pain.\n7|a|It helps.\n7\t0\t7\tAspirin\tChemical\tD1\n7\tCID\tD1\tD2\n"
    *_, note = import_files(workspace, [("a.pubtator", pubtator)], "Ana").notes
    assert note.startswith("Left out 1 annotation on no span")


def test_two_curators_files_can_be_imported_and_compared(workspace):
    add_paper(workspace, PAPER, "Ana", reviewed=True)
    assert add_paper(workspace, PAPER, "Ana", reviewed=True).unchanged == ["paper"]
    assert collection.totals(workspace)["finished"] == 1
    add_paper(workspace, PAPER.with_annotations(PAPER.annotations[:-1]), "Ben", reviewed=True)
    assert collection.totals(workspace)["disputed"] == 1


def test_an_annotation_conf_gives_its_types(workspace):
    conf = b"[entities]\nProtein\nOrgan\n[relations]\n[events]\nGrowth\tTheme:Organ\n[attributes]\n"
    uploads = [("annotation.conf", conf), ("a.txt", b"Livers grow."), ("a.ann", b"T1\tOrgan 0 6\tLivers\n")]
    import_files(workspace, uploads, "Ana", reviewed=True)
    assert workspace.schema().allows("Growth", "Theme", "Organ")


def test_unreviewed_and_half_built_work_never_passes_for_reviewed(workspace, ana, tmp_path):
    out = tmp_path / "out"
    ana(e.ChangeType("E1", "Negative_regulation"), e.AddEvent("Gene_expression", at("levels")))
    assert export(workspace, out).left_out == 1 and not files(out)
    assert export(workspace, out, everything=True).incomplete == 1
    assert b"Gene_expression" not in files(out)["paper.a2"]
    assert export(workspace, out).unfinished == 1 and (out / "UNFINISHED").read_text() == "paper\n"
    assert zipfile.ZipFile(io.BytesIO(export_zip(workspace, everything=True)[0])).read("UNFINISHED") == b"paper\n"

    ana(e.AddArgument("E5", "Theme", "T7"), e.AddCoreference(at("it", 90)[0], "T4"), e.Finish("accept"))
    assert export(workspace, out).written == 1 and not (out / "UNFINISHED").exists()
    lines = (out / "paper.a2").read_text().splitlines()
    assert {"E1\tNegative_regulation:T11 Theme:E2 Cause:T2", "T11\tNegative_regulation 21 28\tinduces"} <= set(lines)
    assert not [line for line in lines if "Coref" in line or "Exp" in line]
    export(workspace, tmp_path / "coref", "coref")
    assert "Coref Anaphora" in (tmp_path / "coref" / "paper.a2").read_text()


def test_files_of_an_unfinished_document_stay_listed_after_it_is_deleted(workspace, ana, tmp_path):
    export(workspace, tmp_path / "out", everything=True)
    collection.delete(workspace, ["paper"])
    assert export(workspace, tmp_path / "out", everything=True).written == 0
    assert (tmp_path / "out" / "UNFINISHED").read_text() == "paper\n"


def test_an_export_does_not_overwrite_gold_files(workspace, ana, tmp_path):
    ana(e.Finish("reject"))
    (tmp_path / "paper.a2").write_text("gold")
    with pytest.raises(InputError, match="not overwritten"):
        export(workspace, tmp_path)
    assert (tmp_path / "paper.a2").read_text() == "gold"


def test_corrections_export_as_a_corpus_that_keeps_how_far_they_go(workspace, ana, tmp_path, monkeypatch):
    add_paper(workspace, replace(PAPER, name="untouched"))
    ana(e.Remove("E1"), e.AcceptSentence(1))
    assert export(workspace, tmp_path / "corpus", "corrections").written == 1
    (taught,) = corrections(workspace)
    assert list(formats.read(tmp_path / "corpus")) == [taught]
    monkeypatch.delenv("EVENTMINE_DATABASE_URL")
    with Workspace(tmp_path / "another") as another:
        import_files(another, [tmp_path / "corpus"], "Ben", reviewed=True)
        assert list(corrections(another)) == [taught] and collection.totals(another)["started"] == 1


def test_statements_accepted_in_unfinished_documents_are_exported_on_request(workspace, ana, tmp_path):
    ana(e.Accept("E1"), e.SetIdentifier("T2", "UniProt:P05112"), e.SetIdentifier("T3", "UniProt:P42226"))
    assert export(workspace, tmp_path / "out", "statements").written == 0
    assert export(workspace, tmp_path / "out", "statements", reviewed=True).unfinished == 0
    _, row = (tmp_path / "out" / "statements.tsv").read_text("utf-8").splitlines()
    assert "\tincreases\tSTAT6\t" in row and "\taccepted" in row
    export(workspace, tmp_path / "out", "signor", reviewed=True)
    assert "\tAna\t" in (tmp_path / "out" / "signor.tsv").read_text("utf-8")
    with pytest.raises(EventMineError, match="is for statements"):
        export(workspace, tmp_path / "out", reviewed=True)
