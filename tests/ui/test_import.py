"""Each way of bringing documents in through the app."""

import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import product
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from eventmine.curation.exporting import settled_document
from eventmine.curation.importing import import_files
from eventmine.curation.queries.collection import Status, list_documents
from eventmine.curation.retraining import jobs
from eventmine.curation.workspace import Workspace
from eventmine.formats import read
from eventmine.resources import resource
from tests.curation.examples import PDF
from tests.remote.test_pubmed import answer as ncbi_answer
from tests.ui.running import App
from tests.ui.steps import choose, eventually, upload, visit

pytestmark = pytest.mark.browser


class Remote(BaseHTTPRequestHandler):
    """PubMed, and the host of the corpora."""

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, body, _ = ncbi_answer(SimpleNamespace(path=self.path, form=form))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        with ZipFile(self.wfile, "w") as archive:
            for split, path in product(("train", "devel"), resource("sample_docs").glob("sample-05*")):
                archive.write(path, f"corpus/original-data/{split}/{path.name}")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with HTTPServer(("127.0.0.1", 0), Remote) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        env = dict.fromkeys(("EVENTMINE_PUBMED_URL", "EVENTMINE_CORPUS_URL"), f"http://127.0.0.1:{server.server_port}/")
        with App(tmp_path_factory.mktemp("import") / "workspace", env=env) as app:
            yield app
        server.shutdown()


@pytest.fixture(scope="module")
def workspace(app):
    with Workspace(app.workspace) as workspace:
        yield workspace


def open_tab(page, app, name):
    visit(page, app, "import")
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_files_as_windows_saves_them_are_read_and_broken_ones_named(app, page, workspace, tmp_path):
    files = {
        "Crème v1.2.TXT": "\ufeffTitle.\r\nTNF-α binds.\r\n".encode(),
        "Crème v1.2.a1": "T1\tProtein 8 13\tTNF-α\r\n".encode(),
        "Crème v1.2.a2": b"T2\tBinding 14 19\tbinds\r\nE1\tBinding:T2 Theme:T1",
        "broken.txt": b"IL-2 binds.",
        "broken.a2": b"T1\tBinding 5 10\tbinds\nE1\tBinding:T1 Theme:T9\n",
        "figure.png": b"\x89PNG",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    visit(page, app, "import")
    upload(page, [tmp_path / name for name in files])
    report = page.locator(".st-key-report")
    for _ in range(2):
        for expected in ("Added 1 document.", "broken.a2:2: E1 refers to T9", "figure.png"):
            expect(report).to_contain_text(expected)
        page.reload()
    page.get_by_role("button", name="Dismiss this report").click()
    expect(page.get_by_text("Added 1 document.")).to_have_count(0)
    document = settled_document(workspace, "Crème v1.2")
    assert [document.quote(span) for span in document.spans] == ["TNF-α", "binds"]


def test_entity_types_that_the_model_cannot_use_are_named(app, page, tmp_path):
    (tmp_path / "genes.txt").write_text("TRAF2 binds CD40.")
    (tmp_path / "genes.a1").write_text("T1\tWidget 0 5\tTRAF2\n")
    visit(page, app, "import")
    upload(page, [tmp_path / "genes.txt", tmp_path / "genes.a1"])
    expect(page.get_by_test_id("stAlertContentWarning")).to_contain_text("Widget: the model takes")


def test_an_archive_can_be_taken_as_finished_work_and_twice_changes_nothing(
    app, page, workspace, sample_docs, tmp_path
):
    shutil.copytree(sample_docs, tmp_path / "corpus", ignore=shutil.ignore_patterns("sample-0*"))
    archive = shutil.make_archive(tmp_path / "corpus", "gztar", tmp_path, "corpus")
    for expected in ("Added 1 document.", "already had 1 document."):
        open_tab(page, app, "Files").get_by_text("my finished work").click()
        upload(page, archive)
        expect(page.get_by_text(expected)).to_be_visible()
    assert list_documents(workspace, Status.FINISHED, "sample-10").total == 1


def test_a_text_of_a_known_name_is_kept_beside_it_unless_asked(app, page, workspace, tmp_path):
    for number, expected in enumerate(["Added 1", "this one as abstract (2)", "Replaced abstract."]):
        (tmp_path / "abstract.txt").write_text(f"Text {number}.")
        panel = open_tab(page, app, "Files")
        if number == 2:
            panel.get_by_text("Replace documents").click()
        upload(page, tmp_path / "abstract.txt")
        eventually(lambda number=number: list_documents(workspace, name=f"abstract text {number}.").total)
        expect(page.get_by_text(expected)).to_be_visible()
    assert [row.title for row in list_documents(workspace, name="abstract").rows] == ["Text 2.", "Text 1."]
    assert [row.title for row in list_documents(workspace, deleted=True).rows] == ["Text 0."]


def test_a_folder_can_be_uploaded_or_named(app, page, workspace, sample_docs, tmp_path):
    for folder, sample in (("up/a", "sample-02*"), ("up/b", "sample-02*"), ("named", "sample-03*")):
        (tmp_path / folder).mkdir(parents=True)
        for path in sample_docs.glob(sample):
            shutil.copy(path, tmp_path / folder)
    panel = open_tab(page, app, "Folder")
    upload(page, tmp_path / "up", "Folder")
    expect(page.get_by_text("Added 2 documents.")).to_be_visible()

    for path, expected in ((tmp_path / "absent", "1 problem"), (f'"{tmp_path / "named"}"', "Added 1 document.")):
        panel.get_by_role("textbox").fill(str(path))
        panel.get_by_role("button", name="Import folder").click()
        expect(page.get_by_text(expected)).to_be_visible()
    names = {row.name for row in list_documents(workspace).rows}
    assert {"a/sample-02-traf2-cd40", "b/sample-02-traf2-cd40", "sample-03-ikba-degradation"} <= names


def test_pasted_text_is_extracted_even_if_the_curator_leaves_the_page(app, page, workspace):
    panel = open_tab(page, app, "Paste text")
    panel.get_by_role("textbox", name="Text").fill("IL-4 induced the phosphorylation of STAT6.")
    panel.get_by_role("textbox", name="Name").fill("my note")
    panel.get_by_role("button", name="Import text").click()
    page.locator(".st-key-report").get_by_text("Importing").or_(page.get_by_text("Added 1")).wait_for()
    visit(page, app, "search")
    eventually(lambda: list_documents(workspace, name="my note").total)
    assert "Phosphorylation" in [event.type for event in settled_document(workspace, "my note").events]


def test_papers_are_fetched_by_any_id_or_a_query_and_the_report_says_how_much_came(app, page, workspace):
    panel, report = open_tab(page, app, "PubMed"), page.locator(".st-key-report")
    panel.get_by_role("textbox", name="PMIDs").fill("PMC10, https://doi.org/10.5555/P3 PMC99")
    panel.get_by_role("button", name="Fetch and import").click()
    expect(report).to_contain_text("1 with the full text, 1 with only the abstract (PMID-3)")
    expect(report).to_contain_text("PMC99 was not found")
    assert [row.title for row in list_documents(workspace, name="10.5555/p1").rows] == ["Paper 1."]

    panel.get_by_role("textbox", name="query").fill("STAT3")
    panel.get_by_role("spinbutton").fill("3")
    panel.get_by_role("button", name="Search and import").click()
    expect(report).to_contain_text("the best 3 of 30 matches")
    expect(report).to_contain_text("the same paper as PMC10")


def test_a_pdf_is_read_and_a_reference_lists_papers_can_be_fetched(app, page, workspace, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(PDF)
    (tmp_path / "list.csv").write_text("PMID,Title\n7,Paper 7.\n8,\n")
    visit(page, app, "import")
    upload(page, [tmp_path / "scan.pdf", tmp_path / "list.csv"])
    page.get_by_role("button", name="Fetch 2 listed papers").click()
    expect(page.get_by_text("Added 1 document. Replaced 1 document.")).to_be_visible()
    assert "Binding" in [event.type for event in settled_document(workspace, "scan").events]
    (row,) = list_documents(workspace, name="Paper 7.").rows
    assert "TRAF2" in settled_document(workspace, row.name).text


def test_a_list_of_names_is_uploaded(app, page, workspace, tmp_path):
    (tmp_path / "mine.csv").write_text("name,identifier\nmy kinase,HGNC:391\n")
    panel = open_tab(page, app, "Names")
    panel.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(panel.get_by_test_id("stFileChip")).to_be_visible()
    panel.get_by_role("button", name="Use this list").click()
    expect(panel).to_contain_text("has 1 name.")
    panel.get_by_role("button", name="Stop using it").click()
    eventually(lambda: not (workspace.folder / "names.csv").exists())


def test_the_base_corpus_is_downloaded_and_given_to_the_job(app, page, workspace, sample_docs):
    import_files(workspace, [sample_docs / "sample-06-il10-stat3.txt"], "ada", reviewed=True)
    visit(page, app, "retrain")
    page.get_by_text("Download", exact=True).click()
    choose(page, "Corpus", "ge11")
    expect(page.get_by_text("non-profit research only")).to_be_visible()
    expect(page.get_by_role("button", name="Retrain")).to_be_disabled()
    page.get_by_role("button", name="Download the corpus").click()
    page.get_by_role("button", name="Retrain").click()
    job = eventually(lambda: jobs.latest(workspace))
    jobs.cancel(workspace)
    assert [document.name for document in read(job.base_corpus)] == ["sample-05-smad-bmp"]


def test_an_empty_workspace_leads_to_the_samples(start_app, page):
    visit(page, start_app(), "search")
    page.get_by_role("link", name="Try the samples").click()
    page.get_by_role("button", name="Import the samples").click()
    expect(page.get_by_text("Extracted events from 15 documents.")).to_be_visible()
