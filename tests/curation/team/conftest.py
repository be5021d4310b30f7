from dataclasses import replace

import pytest

from eventmine.curation.importing import add_documents
from tests.curation.examples import PAPER, SCHEMA


@pytest.fixture
def add_papers(workspace):
    """Adds copies of the example paper under these names."""

    def add(names):
        papers = [replace(PAPER, name=name, text=f"{PAPER.text} See {name}.") for name in names]
        add_documents(workspace, papers, "importer", schema=SCHEMA)

    return add
