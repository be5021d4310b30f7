import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation import schema_changes
from eventmine.curation.importing import add_documents, import_files
from eventmine.curation.papers import edit_details
from eventmine.curation.project.guidelines import Guidelines, write_guidelines
from eventmine.curation.publishing import CORPUS_FORMATS, latest_options, publish, publish_zip
from eventmine.curation.team.agreement import start_settling
from eventmine.curation.team.agreement_scores import measure_agreement
from eventmine.curation.workspace import Workspace
from eventmine.document import Section
from eventmine.errors import EventMineError
from eventmine.scoring.mutual import compare
from tests.curation import drugs
from tests.curation.conftest import sqlite_only
from tests.curation.examples import PAPER, PREDICTED, TEXT, Curator, add_paper, at
from tests.formats.brat_rules import objections


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Ten studies. Ben has reviewed the first four as Ana has."""
    with Workspace(tmp_path_factory.mktemp("project")) as workspace:
        for curator, studies in (("Ana", 10), ("Ben", 4)):
            add_documents(workspace, list(map(drugs.study, range(studies))), curator, True, drugs.SCHEMA)
        yield workspace


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file()}


def test_the_command_writes_a_corpus_that_brat_and_our_commands_accept(project, tmp_path, cli):
    out = tmp_path / "corpus"
    run = cli("publish", "--out", out, "--splits", "60/20/20", "--title", "Drugs", "--workspace", project.folder)
    assert run.stdout == "Published 10 documents: 6 in train, 2 in devel, 2 in test.\n"
    for split in ("train", "devel", "test"):
        assert objections(out / split) == []
        assert "Inhibits\tArg1:Drug, Arg2:Enzyme\n" in (out / split / "annotation.conf").read_text()

    checked = cli("check", out)
    assert checked.returncode == 0 and "Sound documents: 10" in checked.stdout and "warning" not in checked.stderr
    assert cli("train", out / "train", "--linear", "--out", tmp_path / "model").returncode == 0
    assert cli("extract", out / "test", "--model", tmp_path / "model", "--out", tmp_path / "answers").returncode == 0
    scores = json.loads(cli("evaluate", out / "test", tmp_path / "answers", "--task", "relations", "--json").stdout)
    assert (scores["total"]["gold"], scores["total"]["f"]) == (2, 100)

    card = json.loads(cli("publish", "--out", out, "--json", "--workspace", project.folder).stdout)
    assert (card["title"], card["shares"], card["documents_by_reviews"]) == ("Drugs", [60, 20, 20], {"1": 6, "2": 4})
    assert card["splits"]["train"]["entities"] == {"Drug": 12, "Enzyme": 12}
    assert (card["agreement"]["documents"], card["agreement"]["relations"]["f"]) == (4, 100)
    assert "| Inhibits | 6 | 2 | 2 | 10 |" in (out / "README.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "objection"),
    [
        ("Arg1:T1 Arg2:T2", "Arg1:T2 Arg2:T1", "is not allowed"),
        (" Substrate:T4", "", "has 0 of Substrate"),
        ("Potency T1", "Potency T2", "Enzyme cannot take Potency"),
        ("Drug 0 ", "Drug 1 ", "does not match the text"),
    ],
)
def test_brats_rules_notice_damage(project, tmp_path, old, new, objection):
    publish(project, tmp_path, format="brat")
    path = next((tmp_path / "test").glob("*.ann"))
    path.write_text(path.read_text().replace(old, new))
    (found,) = objections(tmp_path / "test")
    assert objection in found


@pytest.mark.parametrize("format", CORPUS_FORMATS)
def test_each_format_is_read_again_with_its_schema(project, tmp_path, format):
    published = publish(project, tmp_path, format=format)
    train = list(formats.read(tmp_path / "train"))
    assert len(train) == len(published.splits["train"])
    assert formats.read_schema(tmp_path / "train").types == drugs.SCHEMA.types
    if format == "pubtator":
        assert "cannot hold" in str(published)
        return
    for document in train:
        found = compare(document, drugs.study(int(document.name.removeprefix("study-"))))
        assert [found.total(kind).f for kind in found.kinds] == [100] * 4


def test_publishing_again_leaves_no_old_file_behind_and_overwrites_nobodys_work(workspace, tmp_path):
    out = tmp_path / "corpus"
    with pytest.raises(EventMineError, match="nothing to publish"):
        publish(workspace, out)
    add_documents(workspace, list(map(drugs.study, range(6))), "Ana", True, drugs.SCHEMA)
    publish(workspace, out)
    (out / "LICENSE").write_text("Ours.")
    edit_details(workspace, "study-0", "renamed")
    publish(workspace, out, seed=1, format="standoff")
    assert files(out) == {"LICENSE", *ZipFile(BytesIO(publish_zip(workspace)[0])).namelist()}

    before = files(out)
    next(out.glob("test/*.a2")).write_text("")
    with pytest.raises(EventMineError, match="not overwritten"):
        publish(workspace, out, format="brat")
    assert files(out) == before and latest_options(workspace).format == "standoff"


@pytest.mark.parametrize("format", ["brat", "documents"])
@sqlite_only
def test_no_curators_address_is_published_unless_asked(workspace, format):
    add_paper(workspace)
    with workspace.writing() as connection:
        write_guidelines(connection, Guidelines("# Rules\nAsk lead@example.org.", {"Protein": "Genes too."}))
    ana, ben = Curator(workspace, "zed@example.org"), Curator(workspace, "ben@example.org")
    ana(e.SetNote("T1", "ben@example.org, is this right?"), e.Finish("accept"))
    ben(e.Remove("E1"), e.Finish("accept"))
    start_settling(workspace, "paper", ana.name)
    ana(e.Finish("accept"))

    def everything(**options):
        content, published = publish_zip(workspace, format=format, **options)
        archive = ZipFile(BytesIO(content))
        return "".join(archive.read(name).decode() for name in archive.namelist()) + str(published.card.to_json())

    assert everything(curator_names=True).count("@example.org") > 3 and "is this right?" in everything(notes=True)
    text = everything()
    assert "example.org" not in text
    assert "| Curator 2 and Curator 1 | 1 | 100.0 | 80.0 |" in text
    assert "### Rules\nAsk (address removed)." in text and "Genes too." in text


@sqlite_only
def test_the_card_says_how_each_annotation_began(workspace):
    add_paper(workspace, PREDICTED)
    ana, ben = Curator(workspace, "Ana"), Curator(workspace, "Ben")
    for curator in (ana, ben):
        curator(e.ChangeArgument("E3", "Theme2", "T5", new_target="T6"), e.AddSpan("Protein", at("JAK1")))
    ana(e.Finish("accept"))
    ben(e.Remove("E1"), e.Finish("accept"))
    start_settling(workspace, "paper", "Ana")
    ana(e.AddEvent("Gene_expression", at("levels"), (("Theme", "T7"),)), e.Finish("accept"))

    card = publish_zip(workspace)[1].card.to_json()
    # E1 was disputed and E2 was not; both were suggested. The site is the one suggested entity.
    assert card["beginnings"]["events"] == {"accepted": 2, "changed": 1, "added": 1, "imported": 0}
    assert card["beginnings"]["entities"] == {"accepted": 1, "changed": 0, "added": 1, "imported": 7}
    assert (card["settled"], card["blind"]) == (1, 0)


@sqlite_only
def test_a_partly_read_paper_is_cut_to_what_was_read(workspace, tmp_path):
    edges = {"Introduction": (0, 65), "Results": (65, 114), "Methods": (114, len(TEXT))}
    add_paper(workspace, replace(PAPER, sections=tuple(Section(name, "other", *at) for name, at in edges.items())))
    Curator(workspace, "Ana")(e.Finish("accept", folded=(0, 2)))
    add_paper(workspace, replace(PAPER, name="folded", sections=(Section("Methods", "methods", 0, len(TEXT)),)))
    Curator(workspace, "Ana", "folded")(e.Finish("accept", folded=(0,)))
    message = str(publish(workspace, tmp_path / "out"))
    assert "Cut to the text that was read: 1 document" in message and "read to its end: folded" in message
    (document,) = formats.read(tmp_path / "out" / "train")
    assert document.text == "TRAF2 does not bind CD40, but it recruits TRAF3.\n"
    assert [(event.text, event.negated) for event in document.events] == [("bind", True)]
    assert document.sections == (Section("Results", "other", 0, 49),)
    assert objections(tmp_path / "out" / "train") == []


@pytest.mark.corpora
@pytest.mark.parametrize("corpus", ["cg13", "drugprot", "ge11"])
def test_brat_accepts_public_corpora_as_we_publish_them(tmp_path, shared, corpus):
    with Workspace(tmp_path / "workspace") as workspace:
        texts = sorted((shared / "corpora" / corpus / "devel").glob("*.txt"))[:20]
        import_files(workspace, texts, "Ana", reviewed=True)
        publish(workspace, tmp_path / "out")
    assert objections(tmp_path / "out" / "train") == []


def test_names_that_brat_cannot_spell_are_listed_once_and_come_back(tmp_path):
    with Workspace(tmp_path / "workspace") as workspace:
        schema_changes.start(workspace, drugs.SCHEMA)
        add_documents(workspace, [drugs.study(0)], "Ana", reviewed=True)
        schema_changes.rename(workspace, "Drug", "Médicament")
        schema_changes.rename(workspace, "Clearance", "Élimination")
        schema_changes.rename(workspace, "Catalyst", "Catalysé_par", "Élimination")
        schema_changes.rename(workspace, "Inhibits", "Hemmt_β")
        publish(workspace, tmp_path / "corpus")

        conf = (tmp_path / "corpus/train/annotation.conf").read_text()
        assert (
            conf.count("\nM_dicament\n") == conf.count("Hemmt__") == 1 and objections(tmp_path / "corpus/train") == []
        )
        assert import_files(workspace, [tmp_path / "corpus/train"], "Ben", reviewed=True).notes == []
        assert measure_agreement(workspace).pooled.total("events").f == 100


def test_guidelines_and_titles_stay_in_their_places_in_the_card(project):
    _, published = publish_zip(project)
    guidelines = Guidelines("# Rules\n```\n# no heading", {"Drug": "# Brands", "Enzyme": "Families too."})
    card = replace(published.card, title="From $5 to $6", guidelines=guidelines).markdown()
    assert card.startswith("# From \\$5 to \\$6\n")
    assert "### Rules\n```\n# no heading\n```\n\n### `Drug`\n\n#### Brands\n\n### `Enzyme`" in card
