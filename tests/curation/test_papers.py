"""Citations, sections, names and original files."""

from dataclasses import replace

import pytest

from eventmine.curation import backup, papers
from eventmine.curation import edits as e
from eventmine.curation.exporting import export, settled_document
from eventmine.curation.importing import import_files
from eventmine.curation.papers import SectionStart
from eventmine.curation.queries import collection
from eventmine.curation.queries.search import search
from eventmine.curation.workspace import Workspace
from eventmine.document import Citation, Document, Section
from eventmine.errors import EventMineError
from tests.curation.examples import PAPER, PDF, TEXT, add_paper

CITATION = Citation("11", "PMC22", "10.1000/x", "Über NF‑κB", "2020", "J Sig")
SECTIONS = (Section("Results", "results", 0, 114), Section("Figure 1", "caption", 114, len(TEXT)))
CITED = replace(PAPER, citation=CITATION, sections=SECTIONS)


def details(workspace, name="paper"):
    document = settled_document(workspace, name)
    return document.citation, document.sections


@pytest.mark.parametrize("format", ["standoff", "brat", "documents", "corrections"])
def test_a_citation_and_sections_survive_export_and_import(tmp_path, format):
    with Workspace(tmp_path / "first") as first, Workspace(tmp_path / "second") as second:
        add_paper(first, CITED, reviewed=True)
        export(first, tmp_path / "out", format)
        import_files(second, [tmp_path / "out"], "Ben")
        assert details(second) == (CITATION, SECTIONS)


def test_a_second_import_fills_in_details_and_overwrites_none(workspace, ana):
    papers.edit_details(workspace, "paper", citation=Citation(title="Mine"))
    assert add_paper(workspace, CITED).updated == ["paper"]
    assert details(workspace) == (replace(CITATION, title="Mine"), SECTIONS)
    assert add_paper(workspace, CITED).unchanged == ["paper"]


def test_details_are_edited_together_or_not_at_all(workspace, ana):
    add_paper(workspace, replace(PAPER, name="other"))
    ana(e.Remove("E3"))
    typed = replace(CITATION, pmid="PMID: 11", pmcid="22", doi="https://doi.org/10.1000/X")
    starts = [SectionStart("Figure 1", "caption", 114), SectionStart("", "results", 0)]
    for wrong, message in [
        ({"new_name": "other"}, "is named other"),
        ({"new_name": " "}, "A name has"),
        ({"citation": Citation(doi="nature 12")}, "is not a DOI"),
        ({"sections": [*starts, starts[0]]}, "a start of its own"),
    ]:
        with pytest.raises(EventMineError, match=message):
            papers.edit_details(workspace, "paper", **{"new_name": "mine", "citation": typed} | wrong)
    assert details(workspace) == (Citation(), ())

    papers.edit_details(workspace, "paper", "mine", typed, starts)
    assert details(workspace, "mine") == (CITATION, SECTIONS) and "E3" not in settled_document(workspace, "mine")
    assert [hit.document for hit in search(workspace, "recruits").rows] == ["mine", "other"]


@pytest.mark.parametrize("typed", ["über", "UBER nf-kappab", "10.1000/x", "j sig 2020"])
def test_the_list_shows_titles_and_finds_them_however_they_are_typed(workspace, typed):
    add_paper(workspace, CITED)
    add_paper(workspace, replace(PAPER, name="other"))
    assert [row.title for row in collection.list_documents(workspace, name=typed).rows] == [CITATION.title]


def test_text_search_ignores_how_letters_and_dashes_are_written(workspace):
    add_paper(workspace, Document("a", "The ﬁrst NF-kappaB site. Über NF‑κB.", answers_given=True))
    for typed in ("NF-κB", "nf-kappab"):
        hits = search(workspace, typed).rows
        assert [hit.sentence[slice(*hit.marks[0])] for hit in hits] == ["NF-kappaB", "NF‑κB"]


def test_the_same_paper_twice_is_noticed_by_any_one_id(workspace):
    add_paper(workspace, CITED)
    copy = Document("scan", "Another layout.", answers_given=True, citation=Citation(doi=CITATION.doi))
    assert "scan: by its ids, the same paper as paper" in add_paper(workspace, copy).notes[0]
    assert [row.twins for row in collection.list_documents(workspace).rows] == [["scan"], ["paper"]]
    collection.delete(workspace, ["scan"])
    assert not collection.list_documents(workspace).rows[0].twins


def test_a_pdf_is_kept_with_its_document_and_in_backups(workspace, ana, tmp_path, new_url):
    import_files(workspace, [("scan.pdf", PDF)], "Ana")
    papers.edit_details(workspace, "scan", "renamed")
    assert "TRAF2 binds to CD40." in papers.paper(workspace, "renamed").text
    with backup.restore(backup.backup(workspace), tmp_path / "restored", new_url()) as restored:
        assert papers.original(restored, "renamed") == PDF
        assert papers.has_original(restored, "renamed") and not papers.has_original(restored, "paper")
