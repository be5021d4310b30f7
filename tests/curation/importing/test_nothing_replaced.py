"""No import loses a text, an annotation or a review."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eventmine.curation import edits as e
from eventmine.curation.exporting import export, settled_document
from eventmine.curation.importing import add_documents, import_files
from eventmine.curation.papers import edit_details
from eventmine.curation.queries import collection
from eventmine.curation.store.records import load_records
from eventmine.curation.store.tables import documents
from eventmine.curation.workspace import Workspace
from eventmine.errors import InputError
from tests.curation.examples import ENTITIES, PAPER, TEXT, Curator, add_paper

REWORDED = replace(PAPER, text=TEXT.replace("rose", "fell"))
UNMARKED = PAPER.with_annotations(PAPER.annotations[:-1])


def texts(workspace, deleted=False):
    with workspace.reading() as connection:
        return {record.row.name: record.row.text for record in load_records(connection, documents.c.deleted == deleted)}


def pubmed(*records, deleted=""):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article>"
        "</MedlineCitation></PubmedArticle>"
        for id, title in records
    )
    deletion = "".join(f"<DeleteCitation><PMID>{id}</PMID></DeleteCitation>" for id in deleted.split())
    return f"<PubmedArticleSet>{articles}{deletion}</PubmedArticleSet>".encode()


@pytest.mark.parametrize("curated", [False, True])
def test_another_text_of_the_same_name_is_kept_beside_the_first(workspace, ana, curated):
    if curated:
        ana(e.Remove("E3"))
    imported = add_paper(workspace, REWORDED)
    assert imported.added == ["paper (2)"] and "Both are kept, this one as paper (2)" in imported.notes[0]
    assert add_paper(workspace, REWORDED).unchanged == ["paper (2)"]
    assert add_paper(workspace, PAPER).unchanged == ["paper"]
    assert texts(workspace) == {"paper": TEXT, "paper (2)": REWORDED.text}


def test_two_of_one_name_in_one_import_are_both_kept(workspace):
    numbered = replace(PAPER, name="paper (2)")
    assert sorted(add_documents(workspace, [PAPER, REWORDED, numbered], "Ana").added) == [
        *("paper", "paper (2)", "paper (3)")
    ]
    assert texts(workspace)["paper (3)"] == REWORDED.text


def test_a_deleted_document_outlives_another_of_its_name(workspace, ana):
    collection.delete(workspace, ["paper"])
    assert add_paper(workspace, REWORDED).added == ["paper"]
    assert collection.restore(workspace, texts(workspace, deleted=True)) == ["paper (2)"]
    assert texts(workspace) == {"paper": REWORDED.text, "paper (2)": TEXT}


def test_what_is_replaced_on_request_comes_back_with_its_reviews(workspace, ana):
    ana(e.Remove("E3"))
    assert add_paper(workspace, REWORDED, replace=True).replaced == ["paper"]
    assert texts(workspace) == {"paper": REWORDED.text} and len(ana.view.pending) == 3
    assert add_paper(workspace, PAPER, replace=True).replaced == ["paper"]
    assert texts(workspace) == {"paper": TEXT} and ana.view.pending == ("E1", "E2")
    assert list(texts(workspace, deleted=True).values()) == [REWORDED.text]


@pytest.mark.parametrize("annotations", [(), ENTITIES])
def test_a_bare_text_leaves_imported_events_alone(workspace, ana, annotations):
    before = settled_document(workspace, "paper")
    bare = replace(PAPER, annotations=annotations, entities_given=bool(annotations), answers_given=False)
    assert add_paper(workspace, bare).unchanged == ["paper"]
    assert settled_document(workspace, "paper") == before


def test_other_annotations_update_a_document_only_if_they_drop_none(workspace):
    add_paper(workspace, UNMARKED)
    assert add_paper(workspace, PAPER).updated == ["paper"]
    assert add_paper(workspace, UNMARKED).added == ["paper (2)"]
    assert settled_document(workspace, "paper").attributes


def test_curated_work_is_refused_other_annotations_but_knows_its_own_export(workspace, ana, tmp_path):
    ana(e.Remove("E1"), e.Finish("accept"))
    with pytest.raises(InputError, match="would replace a curated document"):
        add_paper(workspace, UNMARKED)
    with pytest.raises(InputError, match="would replace a curated document"):
        add_paper(workspace, PAPER, "ana", reviewed=True)
    export(workspace, tmp_path / "out")
    for reviewed in (False, True):
        assert import_files(workspace, [tmp_path / "out"], "Ana", reviewed).unchanged == ["paper"]


def test_edits_that_were_all_undone_do_not_count_as_curation(workspace):
    add_paper(workspace, UNMARKED)
    ana = Curator(workspace, "Ana")
    ana(e.Remove("E3"), e.Undo())
    assert add_paper(workspace, PAPER).updated == ["paper"]
    assert ana.view.document.attributes and not ana.view.can_redo
    assert collection.totals(workspace)["new"] == 1


def test_a_renamed_document_is_still_known_to_its_file(workspace, ana):
    edit_details(workspace, "paper", "IL-4 study")
    assert add_paper(workspace).unchanged == ["IL-4 study"]


def test_files_without_answers_are_not_finished_work(tmp_path, cli):
    text, entities = "TRAF2 binds to CD40.", "T1\tProtein 0 5\tTRAF2\nT2\tProtein 15 19\tCD40\n"
    files = {"brat.ann": "", "entities.a1": entities, "none.a1": entities, "none.a2": ""}
    (tmp_path / "in").mkdir()
    for name, content in {**files, **{f"{stem}.txt": text for stem in ("bare", "brat", "entities", "none")}}.items():
        (tmp_path / "in" / name).write_text(content)
    (tmp_path / "in" / "figure.png").write_bytes(b"\x89PNG")
    run = cli("import", tmp_path / "in", "--reviewed")
    assert "Not taken as reviewed, having no answers: bare, brat, entities." in run.stderr
    assert "figure.png" in run.stderr
    with Workspace() as workspace:
        statuses = {row.name: (row.status, row.events) for row in collection.list_documents(workspace).rows}
    assert statuses == {"none": ("finished", 0), **dict.fromkeys(("bare", "brat", "entities"), ("new", 1))}


def test_a_later_pubmed_update_revises_and_deletes_all_but_curated_records(workspace):
    baseline = ("baseline/1.xml", pubmed(*((id, "First wording.") for id in range(1, 5))))
    update = ("updates/2.xml", pubmed((1, "Revised."), (3, "Revised."), deleted="2 4 9"))
    names = import_files(workspace, [baseline], "Ana").added
    for name in names[2:]:
        Curator(workspace, "Ana", name)(e.Finish("accept"))

    imported = import_files(workspace, [update], "Ana")
    assert (imported.replaced, imported.removed) == ([names[0]], [names[1]])
    assert f"{names[3]}: PubMed has deleted this citation. It is kept" in " ".join(imported.notes)
    now = texts(workspace)
    assert [now.get(name, "").strip() for name in names] == ["Revised.", "", "First wording.", "First wording."]
    assert len(now) == 4 and len(texts(workspace, deleted=True)) == 2

    import_files(workspace, [update], "Ana")
    assert texts(workspace) == now
    import_files(workspace, [baseline], "Ana")
    assert texts(workspace)[names[0]].strip() == "Revised."


_STEP = st.tuples(
    st.sampled_from(["import", "replace", "reviewed", "delete", "restore", "edit", "rename"]),
    st.sampled_from(["paper", "paper (2)", "other"]),
    st.sampled_from([PAPER, REWORDED, UNMARKED]),
)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_STEP, min_size=4, max_size=12))
def test_no_run_of_imports_loses_a_text_or_a_note(tmp_path_factory, steps):
    imported, notes = set(), 0
    with Workspace(tmp_path_factory.mktemp("imports")) as workspace:
        for action, name, document in steps:
            present = texts(workspace)
            if action in ("import", "replace", "reviewed"):
                options = {"reviewed": action == "reviewed", "replace": action == "replace", "on_error": print}
                add_paper(workspace, replace(document, name=name), **options)
                imported.add(document.text)
                again = add_paper(workspace, replace(document, name=name), **options)
                assert not (again.added or again.updated or again.replaced)
            elif action == "restore":
                collection.restore(workspace, texts(workspace, deleted=True))
            elif action == "delete":
                collection.delete(workspace, [name])
            elif name in present and action == "rename":
                edit_details(workspace, name, f"{name} {len(present)} {len(texts(workspace, deleted=True))}")
            elif name in present:
                notes += Curator(workspace, f"curator {notes}", name)(e.SetNote("T1", "seen")).changed

        collection.restore(workspace, texts(workspace, deleted=True))
        assert set(texts(workspace).values()) == imported
        assert len([name for name in collection.curators(workspace) if name != "importer"]) == notes
