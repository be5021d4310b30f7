from itertools import count

import pytest

from eventmine.curation.exporting import export
from eventmine.curation.importing import add_documents
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace
from eventmine.formats import read
from eventmine.schema import Schema
from tests.ui.editor.desk import Desk
from tests.ui.editor.paper import paper
from tests.ui.running import App, firefox


@pytest.fixture(scope="session")
def browser(request):
    if request.config.getoption("firefox"):
        with firefox() as browser:
            yield browser
    else:
        yield request.getfixturevalue("browser")


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """One app for all of the editor's tests. Each works on a document of its own."""
    with App(tmp_path_factory.mktemp("editor") / "workspace") as app:
        yield app


@pytest.fixture(scope="session")
def workspace(app):
    workspace = Workspace(app.workspace)
    workspace.set_setting(ACTIVE_MODEL, "ge")
    return workspace


@pytest.fixture(scope="session")
def add(workspace, sample_docs):
    schema = Schema.learn(read(sample_docs))
    return lambda document: add_documents(workspace, [document], system_user(), schema=schema)


@pytest.fixture
def name(request):
    return request.node.name


@pytest.fixture
def blank_desk(page):
    desk = Desk(page)
    yield desk
    assert desk.errors == []


@pytest.fixture
def desk(blank_desk, app, add, name):
    add(paper(name))
    blank_desk.open(app.link("review", doc=name))
    return blank_desk


@pytest.fixture
def exported(workspace, blank_desk, name, tmp_path):
    """Waits until the page says that all is saved, exports, and returns one file's lines with spaces for tabs."""
    folders = (tmp_path / f"export-{number}" for number in count())

    def lines(suffix, format="standoff", document=name):
        blank_desk.saved()
        out = next(folders)
        export(workspace, out, format, everything=True, names=[document])
        (file,) = out.rglob(f"*{suffix}")
        return file.read_text(encoding="utf-8").replace("\t", " ").splitlines()

    return lines
